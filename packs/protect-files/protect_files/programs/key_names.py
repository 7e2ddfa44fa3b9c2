"""Filters that leave only the names of a file of assignments, such as `cut -d= -f1`."""

from __future__ import annotations

from hookpack.runtime._masking.formats import read_text, secrets_in
from hookpack.runtime._masking.masker import Masker
from hookpack.runtime._masking.pasted import pasted_secrets
from hookpack.runtime._shell.programs.rows import parse
from hookpack.runtime.shell.model import Call

_AWK_SCRIPTS = ("{print$1}", "{print$1;}", '{print$1"="}')


def prints_only_names(call: Call, files: list[str]) -> bool:
    if call.program == "jq":
        return _lists_json_keys(call) and all(file.endswith(".json") for file in files)
    return _keeps_only_names(call) and all(file and _names_hide_all(file) for file in files)


def _keeps_only_names(call: Call) -> bool:
    usage = parse(call.program, call.argv[1:])
    scripts = usage.having("script")
    if usage.family == "cut":
        fields, delimiter = usage.last("-f --fields"), usage.last("-d --delimiter")
        return (fields, delimiter) == ("1", "=") and not usage.has("--complement")
    if len(scripts) != 1:
        return False
    script = scripts[0]
    if usage.family == "awk":
        condition, brace, action = script.replace(" ", "").partition("{")
        is_plain = not any(word in condition for word in ";\n") and script.count("{") == 1
        return usage.last("-F") == "=" and is_plain and brace + action in _AWK_SCRIPTS
    if usage.family == "sed":
        parts = script.split(script[1:2] or "/")
        is_one = len(parts) == 4 and parts[0] == "s" and parts[3] in ("", "g", "p")
        return is_one and parts[1] in ("=.*", "=.*$", "=.+") and not set("&\\") & set(parts[2])
    if usage.family in ("grep", "rg") and usage.has("-o --only-matching"):
        # One class of characters from the start of the line, which must stop at the `=`.
        kinds = script.removesuffix("=").removesuffix("(?==)").rstrip("+*\\")
        is_class = kinds.startswith("^[") and not kinds.strip("^[]AZaz09_-*")
        return kinds in ("^[^=]", "^[^#=]", "^[^=#]", "^\\w") or (is_class and "[^" not in kinds)
    return False


def _lists_json_keys(call: Call) -> bool:
    """Such as `jq keys` and `jq '.auths | keys[]'`."""
    scripts = parse(call.program, call.argv[1:]).having("script")
    if len(scripts) != 1:
        return False
    path, _, last = scripts[0].replace(" ", "").rpartition("|")
    is_path = not path or (path[0] == "." and all(c.isalnum() or c in "._[]" for c in path))
    return is_path and last.removesuffix("[]") in ("keys", "keys_unsorted")


def _names_hide_all(path: str) -> bool:
    """False if a secret is elsewhere than after a line's first `=`, as the lines of a key are."""
    text = read_text(path)
    lines = [line.strip() for line in text.split(b"\n")]
    if not all(b"=" in line or line[:1] in b"#[" for line in lines):
        return False
    names = b"\n".join(line.partition(b"=")[0] for line in lines)
    return not Masker(secrets_in(text, path) + pasted_secrets(names)).spans(names)
