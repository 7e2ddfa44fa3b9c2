"""What a project's formatters expect of new files, so that an install passes their checks."""

import json
import re
from pathlib import Path

from hookpack.project.scopes import Scope
from hookpack.runtime._tools.configs import json_setting
from hookpack.runtime._tools.folders import Folder, folders_above, names_in
from hookpack.runtime.files import read_start

_BIOME = ["biome.json", "biome.jsonc"]
_LIKE_PRETTIER = [
    *(".prettierrc", ".prettierrc.*", "prettier.config.*", ".oxfmtrc.*"),
    *("dprint.json*", ".dprint.json*", "deno.json*"),
]
_JSON_SECTION = re.compile(r"^\*+$|(^|[{,]|\*\*/)\*+\.(\{([^}]*,)?)?json([,}]|$)")
_TASK_FOLDERS = (".", ".github/workflows", "scripts", "hack", "bin")
_TASK_SUFFIXES = ("", ".sh", ".yml", ".yaml", ".toml", ".json", ".nix")
_MAX_TASK_FILES = 100  # in each folder
_MAX_TASK_BYTES = 2**16
_SHFMT_SIGNS = (b"shfmt", b"sh-checker", b"[[shell]]", b"[[bash]]", b"switch_case_indent")


def in_house_style(scope: Scope, new_file: bytes) -> bytes:
    """A settings file that did not exist, with the indentation that the project gives JSON."""
    if not scope.kind.in_project:
        return new_file
    indent = _json_indent(_folders(scope))
    return re.sub(rb"(?m)^ +", lambda margin: indent * (len(margin[0]) // 2), new_file)


def uses_shfmt(scope: Scope) -> bool:
    for folder in _folders(scope):
        for place in (Path(folder.path, name) for name in _TASK_FOLDERS):
            files = [place / name for name in names_in(str(place))[:_MAX_TASK_FILES]]
            texts = (
                read_start(str(file), _MAX_TASK_BYTES)
                for file in files
                if file.suffix in _TASK_SUFFIXES
            )
            if any(sign in text for text in texts for sign in _SHFMT_SIGNS):
                return True
    return False


def _folders(scope: Scope) -> list[Folder]:
    """The project's own, and those above it in its repository."""
    return folders_above(str(scope.base), str(scope.project))


def _json_indent(folders: list[Folder]) -> bytes:
    """A formatter's own settings win over .editorconfig."""
    style: dict[str, str] = {}
    for folder in reversed(folders):
        style |= _editorconfig(folder.text(".editorconfig"))
    for folder in reversed(folders):
        style |= _prettier(folder) | _biome(folder)
    if style.get("indent_style") == "tab":
        return b"\t"
    size = style.get("indent_size", "")
    return b" " * (int(size) if re.fullmatch("[1-8]", size) else 2)


def _editorconfig(text: str) -> dict[str, str]:
    style: dict[str, str] = {}
    for section, body in re.findall(r"(?ms)^\[([^\n]*)\](.*?)(?=^\[|\Z)", text.lower()):
        if _JSON_SECTION.search(section):
            style.update(re.findall(r"(?m)^[ \t]*(indent_\w+) *= *(\w+)", body))
    return style


def _prettier(folder: Folder) -> dict[str, str]:
    """Its settings may be JSON, YAML, TOML or code, and read much alike in each."""
    name = folder.find(_LIKE_PRETTIER)
    text = folder.text(name) if name else json.dumps(folder.package().get("prettier"))
    text = text.partition("overrides")[0]
    style = {}
    if tabs := re.search(r"useTabs\W+(true|false)", text):
        style["indent_style"] = "tab" if tabs[1] == "true" else "space"
    if width := re.search(r"(?:tab|indent)Width\W+(\d+)", text):
        style["indent_size"] = width[1]
    return style


def _biome(folder: Folder) -> dict[str, str]:
    if not (name := folder.find(_BIOME)):
        return {}
    options = {}
    for keys in (["formatter"], ["json", "formatter"]):
        if isinstance(found := json_setting(folder.text(name), *keys), dict):
            options.update(found)
    if options.get("enabled") is False:
        return {}
    style = {} if options.get("useEditorconfig") else {"indent_style": "tab", "indent_size": "2"}
    names = {"indentStyle": "indent_style", "indentWidth": "indent_size"}
    return style | {names[key]: str(options[key]) for key in names.keys() & options.keys()}
