"""The files that a shell command would write or remove, as far as its text shows."""

from __future__ import annotations

from hookpack.runtime._shell.evaluate import evaluate
from hookpack.runtime._shell.programs.arguments import Arguments
from hookpack.runtime._shell.programs.effects import NOTHING, Effects, path_of
from hookpack.runtime._shell.programs.interpreters import inline_code, uses_in
from hookpack.runtime._shell.programs.rows import row_of
from hookpack.runtime.paths import absolute, home
from hookpack.runtime.shell.model import UNKNOWN, ShellError, Stream

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookpack.runtime._shell.programs.effects import Marks
    from hookpack.runtime.shell.model import Call, Word

# What a version control system's subcommand does to the files that it names.
_AS_PROGRAM = {
    **dict.fromkeys(("rm", "remove", "delete", "del"), "rm"),
    **dict.fromkeys(("mv", "move", "rename", "ren"), "mv"),
}


class Writes(Effects):
    """texts    for each path, the text that a redirection or `tee` is known to put there
    removed  the paths that are deleted or moved away, which may be folders
    unclear  the calls of programs whose effects are not known
    """

    def __init__(self) -> None:
        self.texts: dict[str, str] = {}
        self.removed: list[str] = []
        self.unclear: list[Call] = []
        self.is_complete = True
        self._input = ""
        self._written_at: dict[tuple[str, ...], int] = {}

    def before(self, words: list[Word]) -> list[str]:
        """The paths that are written before the first call with these arguments."""
        return list(self.texts)[: self._written_at.get(tuple(words), 0)]

    def changes(self, path: str, marks: Marks = NOTHING, is_copy: bool = False) -> None:
        self._note(path, self._input)

    def removes(self, path: str) -> None:
        self._note(path, "")
        self.removed.append(absolute(path.replace(UNKNOWN, "?"), "/"))

    def write(self, path: str, stream: Stream, append: bool, line: int) -> None:
        self._note(path, stream.text)

    def call(self, call: Call) -> Stream:
        self._written_at.setdefault(tuple(call.argv[1:]), len(self.texts))
        if call.program in ("git", "hg", "svn"):
            _follow_version_control(call)
        self._input = call.stdin.text if call.stdin and call.program == "tee" else ""
        if code := inline_code(call):
            self.note_uses(uses_in(code[0], code[1].text), call.cwd)
        if call.program == "touch":
            for name in Arguments(call.argv[1:], "-d --date -r --reference -t").operands:
                self._note(path_of(name, call.cwd), "")
        if call.program in ("find", "chmod", "chown"):
            return self.unknown(call)
        return super().call(call)

    def unknown(self, call: Call) -> Stream:
        self.unclear.append(call)
        return Stream()

    def note_uses(self, uses: list[tuple[str, str]], cwd: str) -> None:
        for use, name in uses:
            if use == "write":
                self._note(path_of(name, cwd), "")
            elif use == "delete":
                self.removes(path_of(name, cwd))

    def _note(self, path: str, text: str) -> None:
        path = absolute(path.replace(UNKNOWN, "?"), "/")
        self.texts[path] = self.texts.get(path, "") + text.replace(UNKNOWN, "")


def _follow_version_control(call: Call) -> None:
    own = Arguments(call.argv[1:], " ".join(row_of(f"{call.program}/").valued), stop_after=1)
    if own.operands and (program := _AS_PROGRAM.get(own.operands[0])):
        given = Arguments(own.operands[1:], "-m --message")
        if not given.has("--cached --keep-local -n --dry-run"):
            call.shell.run([program, "--", *given.operands], call, own.last("-C"))


def shell_texts(tool: str, command: str) -> list[str]:
    """The command as POSIX shell. Of PowerShell, that is its calls of ordinary programs."""
    if tool != "PowerShell":
        return [command]
    from hookpack.runtime._shell.powershell import uses_of_powershell

    return [text for use, text in uses_of_powershell(command) if use == "shell"]


def writes_of(tool: str, command: str, cwd: str, project: str) -> Writes:
    writes = Writes()
    if tool == "PowerShell":
        from hookpack.runtime._shell.powershell import uses_of_powershell

        writes.note_uses(uses_of_powershell(command), cwd)
    variables = {"HOME": home().replace("\\", "/"), "CLAUDE_PROJECT_DIR": project}
    try:
        for text in shell_texts(tool, command):
            evaluate(text, cwd.replace("\\", "/"), writes, variables)
    except ShellError:
        writes.is_complete = False
    return writes
