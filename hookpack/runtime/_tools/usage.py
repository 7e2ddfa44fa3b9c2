"""Whether a project uses a tool on one file, and how. Runs nothing."""

from __future__ import annotations

from hookpack.runtime._tools import signs
from hookpack.runtime._tools.folders import names_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hookpack.runtime._tools.calls import Call
    from hookpack.runtime._tools.folders import Folder
    from hookpack.runtime._tools.precommit import Hook
    from hookpack.runtime._tools.tool import Tool

_LEFTHOOK = ("lefthook.yml", ".lefthook.yml", "lefthook.yaml", ".lefthook.yaml")
_LINT_STAGED = (".lintstagedrc", "lint-staged.config.", ".nano-staged.")
_TASK_FILES = (
    "package.json", "Makefile", "makefile", "GNUmakefile", "justfile", "Justfile", ".justfile",
    "Taskfile.yml", "Taskfile.yaml", "tox.ini", "mise.toml", "pyproject.toml", "pixi.toml",
)  # fmt: skip
_WORKFLOWS = ".github/workflows"
_SCRIPT_FOLDERS = ("scripts", "script", "bin", ".husky")
_SCRIPT_NAMES = ("format", "fmt", "lint", "check", "style", "pre-commit")


class Usage:
    """The best sign of the tool, and what the project's calls of it say about the file."""

    def __init__(self, tool: Tool, folders: list[Folder], path: str) -> None:
        self.tool = tool
        self.path = path
        self.folders = folders  # from the file's own upward
        self.folder = folders[-1]  # where the sign is
        self.strength = signs.NONE
        self.why = ""
        self.hook: Hook | None = None  # of pre-commit, if one takes the file
        self.call: Call | None = None  # the call to imitate
        # A dependency, or a call whose files cannot be told, does not say which files are meant.
        self.is_covered = False
        self.left_out = ""  # why the project's calls pass it over

    @property
    def rank(self) -> tuple[bool, int, int]:
        """Lower is better: the nearest folder, then the strongest sign."""
        # A package may depend on a tool as a library, so being near does not count for that.
        folder = self.folders[-1] if self.strength == signs.DEPENDENCY else self.folder
        return self.strength >= signs.IMPLIED, self.folders.index(folder), self.strength

    @property
    def flags(self) -> list[str]:
        return self.call.flags if self.call and not self.tool.custom else []

    def flag_values(self, *names: str) -> list[str]:
        words = [part for word in self.flags for part in word.split("=", 1)]
        return [value for flag, value in zip(words, words[1:]) if flag in names]

    @property
    def start(self) -> str:
        """The folder to run in. Paths in a call's flags start where the call does."""
        return self.call.base if self.call and self.flags else self.folder.path


def usage_of(tool: Tool, path: str, folders: list[Folder]) -> Usage:
    usage = Usage(tool, folders, path)
    takers: list[Call] = []
    others: list[Call] = []
    for folder in folders:
        found = [sign] if (sign := signs.sign_of(tool, folder)) else []
        usage.is_covered |= bool(sign and sign[0] != signs.DEPENDENCY)
        for call in _calls(tool, folder, path):
            takes = call.takes(path)
            if call.hook and call.hook.excludes(path):
                usage.left_out = f"{call.where} excludes it"
            if takes is False:
                others.append(call)
            else:
                takers.append(call)
                usage.hook = usage.hook or call.hook
                usage.is_covered |= bool(takes)
            found.append((signs.HOOK if call.hook else signs.TASK, call.where))
        if _is_damaged(tool, folder) and folder.relative(path) != "package.json":
            usage.left_out = "package.json, which may say how to call it, is not valid JSON"
        # A better sign further up replaces only a weak one.
        is_weak = usage.strength in (signs.DEPENDENCY, signs.IMPLIED, signs.NONE)
        if found and is_weak and min(found)[0] < usage.strength:
            usage.folder = folder
            usage.strength, usage.why = min(found, key=lambda sign: sign[0])
    if takers:
        usage.call = min(takers, key=lambda call: (bool(call.unread_flags), not call.flags))
    elif narrowing := [call for call in others if not call.is_incidental]:
        usage.left_out = usage.left_out or f"{narrowing[0].where} does not take it"
    return usage


def _is_damaged(tool: Tool, folder: Folder) -> bool:
    return _may_call(tool, "package.json", folder.text("package.json")) and not folder.package()


def _calls(tool: Tool, folder: Folder, path: str) -> Iterator[Call]:
    if any(word in folder.text(signs.PRE_COMMIT) for word in (*tool.hooks, *tool.called_as)):
        from hookpack.runtime._tools.precommit import hooks_in

        yield from filter(None, (hook.call_of(tool, path) for hook in hooks_in(folder)))
    for name in _files_naming(tool, folder):
        if name in _LEFTHOOK:
            from hookpack.runtime._tools.staged import lefthook_calls

            yield from lefthook_calls(tool, folder, name, path)
            continue
        is_staged = name.startswith(_LINT_STAGED)
        if is_staged or (name == "package.json" and '-staged"' in folder.text(name)):
            from hookpack.runtime._tools.staged import lint_staged_calls

            yield from lint_staged_calls(tool, folder, name, path)
        if not is_staged:
            from hookpack.runtime._tools.scripts import script_calls

            yield from script_calls(tool, folder, name)


def _files_naming(tool: Tool, folder: Folder) -> list[str]:
    if not tool.called_as:
        return []
    names = [*_TASK_FILES, *_LEFTHOOK]
    names += sorted(name for name in folder.names if name.startswith(_LINT_STAGED))
    for sub in _SCRIPT_FOLDERS:
        names += [f"{sub}/{name}" for name in names_in(f"{folder.path}/{sub}") if _is_script(name)]
    names += [f"{_WORKFLOWS}/{name}" for name in names_in(f"{folder.path}/{_WORKFLOWS}")]
    return [name for name in names if _may_call(tool, name, folder.text(name))]


def _is_script(name: str) -> bool:
    return name.startswith(_SCRIPT_NAMES) and (name.endswith(".sh") or "." not in name)


def _may_call(tool: Tool, name: str, text: str) -> bool:
    """A quick look, which spares most files the parser."""
    if name.endswith(".toml"):
        has_tasks = "tasks" in text or "scripts" in text.replace("[project.scripts]", "")
        return has_tasks and any(words in text for words in tool.called_as)
    # A recipe may hold the program in a variable, apart from the words that follow it.
    return any(all(word in text for word in words.split()) for words in tool.called_as)
