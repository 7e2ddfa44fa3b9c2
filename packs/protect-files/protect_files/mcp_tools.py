"""What an MCP tool does with the files in its arguments, judged by its name and their keys."""

from __future__ import annotations

_VERBS = {
    verb: use
    for use, verbs in {
        "": "list ls stat info metadata exists glob find search tree size lock",
        "read": "read cat view show grep upload send attach parse head tail",
        "write": """write edit create append update patch replace insert save put set modify
            overwrite truncate touch download apply format screenshot export""",
        "delete": "delete remove rm rmdir unlink trash erase",
        "move": "move mv rename",
        "read-tree": "copy cp zip archive compress sync",
    }.items()
    for verb in verbs.split()
}
_PATH_KEYS = frozenset(
    """path file filename filepath pathname dir directory folder source src destination dest dst
    target attachment from to""".split()
)
_TARGET_WORDS = frozenset("destination dest dst target to new output out save".split())
_TEXT_KEYS = frozenset("content contents query message text body pattern exclude ignore".split())
_RUNNING = frozenset("exec execute run shell bash terminal command process spawn cmd".split())
_REMOTE_KEYS = ({"owner", "repo"}, {"project_id", "branch"}, {"project_id", "ref"})


def uses_of_mcp(tool_name: str, tool_input: object) -> list[tuple[str, str]]:
    """Return (use, name) pairs for the arguments, at any depth."""
    if not isinstance(tool_input, dict) or any(keys <= tool_input.keys() for keys in _REMOTE_KEYS):
        return []
    words = _words(tool_name.split("__", 2)[-1])
    verb = _verb(words)
    uses: list[tuple[str, str]] = []
    pending: list[tuple[list[str], object]] = [([], tool_input)]
    for key, value in pending:
        if isinstance(value, dict):
            if _RUNNING.intersection(words):
                uses += _commands(value)
            keyed = ((_words(str(name)), item) for name, item in value.items())
            pending += [(k, item) for k, item in keyed if k and k[0] not in ("exclude", "ignore")]
        elif isinstance(value, list):
            pending += [(key, item) for item in value]
        elif isinstance(value, str) and verb and (name := _file_name(key, value)):
            uses.append((_use(verb, key), name))
    return list(dict.fromkeys(uses))


def _words(name: str) -> list[str]:
    spaced = (
        f" {char}" if char.isupper() and before.islower() else char if char.isalnum() else " "
        for before, char in zip(" " + name, name[:200])
    )
    return "".join(spaced).lower().split()


def _verb(words: list[str]) -> str:
    verb = next((_VERBS[word] for word in words if word in _VERBS), "read")
    if not verb and "replace" in words:
        return "write"
    if not verb and {"content", "contents", "code", "text", "in"}.intersection(words):
        return "read"
    if verb == "write" and words[-1] in ("directory", "folder", "dir"):
        return ""
    if verb == "write" and {"issue", "comment", "message", "draft"}.intersection(words):
        return "read"
    return verb


def _file_name(key: list[str], value: str) -> str:
    if _TEXT_KEYS.intersection(key[-1:]) or "\n" in value or len(value) > 4096:
        return ""
    if value.startswith("file://"):
        from urllib.parse import unquote

        path = unquote("/" + value[7:].partition("/")[2])
        return path[1:] if path[2:3] == ":" else path
    last = key[-2] if key[-1] == "name" and len(key) > 1 else key[-1]
    is_path = last in _PATH_KEYS or last[:-1] in _PATH_KEYS or last == "directories"
    return value if is_path and "://" not in value else ""


def _use(verb: str, key: list[str]) -> str:
    if verb in ("move", "read-tree") and _TARGET_WORDS.intersection(key):
        return "write"
    if key[0] in ("output", "out", "save"):
        return "write"
    if verb == "write" and key[0] in ("source", "src", "from", "input", "template", "attachments"):
        return "read"
    return "delete" if verb == "move" else verb


def _commands(arguments: dict[str, object]) -> list[tuple[str, str]]:
    import shlex

    command = arguments.get("command") or arguments.get("cmd")
    if isinstance(command, list):
        command = shlex.join(map(str, command))
    if not isinstance(command, str):
        return []
    if isinstance(extra := arguments.get("args"), list):
        command += " " + shlex.join(map(str, extra))
    if isinstance(folder := arguments.get("cwd"), str):
        command = f"cd {shlex.quote(folder)}; {command}"
    return [("shell", command)]
