"""What a formatter would accept and spoil: templates, unfinished merges, unknown styles."""

from __future__ import annotations

import re

from hookpack.runtime._tools.usage import Usage

# Braces are part of these languages, and their formatters know it.
_OWN_BRACES = (".jsx", ".tsx", ".vue", ".svelte", ".astro", ".hbs", ".component.html")
_PAGES = (".html", ".htm")
_PROSE = (".md", ".markdown", ".mdx")
_DATA = (".yaml", ".yml", ".json", ".jsonc", ".json5", ".toml", ".css", ".scss", ".less")
# Jinja, Django, Liquid, Go, ERB and PHP. `${{ }}` is GitHub's, and `={{ }}` is JSX.
_TAG = r"(?<![$=])\{\{(.{0,400}?\}\}|[-/<% ])|\{%(.{0,400}?%\}|[- ])|<%.{0,400}?%>|<\?php"
_CODE_IN_PROSE = r"(?m)^ *```[\s\S]*?(?:^ *```|\Z)|`[^`\n]*`"
_STRING = r""""(?:\\.|[^"\\\n])*"|'[^'\n]*'"""
_STRING_OR_COMMENT = (
    r"(\"\"\"|'''|`)[\s\S]*?(?:\1|\Z)|/\*[\s\S]*?(?:\*/|\Z)|(?://|#\s).*|" + _STRING
)
# `{{ name }}` or `{{ name|filter }}`, but not `[]T{{x}}`; and `@NAME@` of CMake and Autoconf.
_PLACEHOLDER = r"(?<![\w\]>)$={])\{\{-? *\.?[A-Za-z_][\w.]* *(\|[^{}\n]*)?-?\}\}|@[A-Z][A-Z0-9_]+@"


def reason_to_leave(usage: Usage, text: bytes) -> str:
    if has_conflict(text):
        return "it holds a merge conflict"
    if _is_template(usage, text):
        return "it is a template"
    if usage.call and usage.call.unread_flags and not usage.tool.custom:
        flag, where = usage.call.unread_flags[0].partition("=")[0], usage.call.where
        return f"{where} gives {usage.tool.name} {flag}, whose effect on the style is not known"
    return ""


def has_conflict(text: bytes) -> bool:
    return b"\n<<<<<<< " in b"\n" + text or b"\n>>>>>>> " in text


def has_placeholder(usage: Usage, content: bytes) -> bool:
    """In source code. It may also be valid code, so this decides only for a file with no past."""
    if usage.tool.custom or usage.path.endswith(_OWN_BRACES + _PAGES + _PROSE + _DATA):
        return False
    if b"{{" not in content and b"@" not in content:
        return False
    code = re.sub(_STRING_OR_COMMENT, "", content.decode("utf-8", "replace"))
    return re.search(_PLACEHOLDER, code) is not None


def _is_template(usage: Usage, content: bytes) -> bool:
    name = usage.folders[-1].relative(usage.path)
    if usage.tool.custom:
        return False
    if "{{" in name:  # cookiecutter and copier
        return True
    if name.endswith(_OWN_BRACES):
        return False
    if name.endswith(_PAGES) and any("angular.json" in folder.names for folder in usage.folders):
        return False
    among_templates = bool(re.search(r"(^|/)(_?templates?|_?layouts|_includes|jinja2)/", name))
    is_in_chart = any("Chart.yaml" in folder.names for folder in usage.folders)
    if among_templates and (is_in_chart or name.endswith(_PAGES)):
        return True
    text = content.decode("utf-8", "replace")
    if name.endswith(_PROSE):
        text = re.sub(_CODE_IN_PROSE, "", text)
    elif not name.endswith(_PAGES):
        if not (among_templates or name.endswith(_DATA)):
            return False
        text = re.sub(_STRING, "", text)  # a formatter keeps what is inside a string
    return re.search(_TAG, text) is not None
