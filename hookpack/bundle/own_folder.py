"""Whether a plugin's code would disturb, or be misled by, the folder that it is installed in.

Such a plugin is run from a private copy. This reads text and guesses: a wrong yes costs a copy,
and a wrong no is reported by `hookpack test` and `hookpack verify`.
"""

import re
from collections.abc import Iterable, Mapping

_SCRIPT_SUFFIXES = (".py", ".js", ".mjs", ".cjs", ".ts", ".sh", ".bash", ".rb", ".pl")
_OWN_LOCATION = ("CLAUDE_PLUGIN_ROOT", "__dirname", "__filename", "__file__", "__dir__")
_SCRIPT_PATH = r"import\.meta\b|\$\{?0\b|BASH_SOURCE|argv\[0\]"
# A path is built from left to right, so only the text before the first comma says where it is.
_ASSIGNMENT = r"\b(\w{1,80})(?:: ?\w{1,20})? ?=(?!=) ?([^,;\n]{1,200})"
_WRITES = (
    r"\b(?:writeFile|appendFile|createWriteStream|mkdir|makedirs|FileHandler|connect|File\.write)"
    r"(?:Sync)?\(\s{0,40}([^,;\n]{1,200})",
    r"\bopen(?:Sync)?\(([^,;\n]{1,200}),[^;\n]{0,200}?['\"][wax][bt+]?['\"]",
    r"(?m)^[ \t]{0,80}([^,=\n]{1,200})\.(?:write_text|write_bytes|touch|mkdir|open\(['\"][wax])",
    r"(?:[ \d]>|>>) ?(\"?\$(?:\([^)\n]{1,200}|[^\s;]{1,200}))",
    r"\b(?:touch|mkdir|tee|--prefix|venv) (?:-\w+ )?(\"?\$(?:\([^)\n]{1,200}|[^\s;]{1,200}))",
    r"\bcd ([^;&\n]{1,200})[;&\s]{1,9}(?:npm|pnpm|yarn|bun|uv|pip3?|make|cargo|go) ",
)
# These ignore PYTHONPYCACHEPREFIX, so Python would load a __pycache__ that nobody signed.
_IGNORES_ENVIRONMENT = (
    r"(?:python[\d.]{0,5}|executable)['\"]?(?:[ ,'\"\[]{1,6}-\w{1,9}){0,4}"
    r"[ ,'\"\[]{1,6}-[A-Za-z]{0,6}[IE]|\benv +(?:-i?|--ignore-environment) |PYTHONPYCACHEPREFIX"
    r"|\benv ?[=:] ?\{(?!\s*(?:\*\*os\.environ|\.\.\.process\.env))"
)


def needs_private_copy(files: Mapping[str, bytes], commands: Iterable[str]) -> bool:
    scripts = [
        data.decode("latin-1")
        for name, data in files.items()
        if name.endswith(_SCRIPT_SUFFIXES) or data.startswith(b"#!")
        if "node_modules/" not in name
    ]
    text = "\n".join([*commands, *scripts])
    if any(name.endswith(".py") for name in files) and re.search(_IGNORES_ENVIRONMENT, text):
        return True
    own = set(_OWN_LOCATION)

    def is_own(expression: str) -> bool:
        words = re.findall(r"\w+", expression)
        return not own.isdisjoint(words) or re.search(_SCRIPT_PATH, expression) is not None

    for variable, value in re.findall(_ASSIGNMENT, text):
        if is_own(value):
            own.add(variable)
    return any(is_own(target) for write in _WRITES for target in re.findall(write, text))
