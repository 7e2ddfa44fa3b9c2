"""Note the agent's own test runs that show a pass. `credit` decides at the Stop what they prove.

A sixth of all commands come here, so this loads no `re` and asks no git. What it does not
recognise only costs a run of the tests.
"""

from __future__ import annotations

import time

from hookpack.runtime.errors import NamingFile
from hookpack.runtime.paths import absolute
from hookpack.runtime.state import file_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookpack.runtime.event import Event

_SUMMARY_LINES = 12
# These change what is printed or when a failing run ends, and not which tests must pass.
_NEUTRAL_FLAGS = (
    "-q", "-qq", "-v", "-vv", "-vvv", "-x", "-B", "-o", "-fae", "--quiet", "--verbose",
    "--no-header", "--no-fail-fast", "--noinput", "--no-input", "--nologo", "--offline",
    "--continue", "--console=plain", "-short", "-count=1", "--no-sync", "--frozen",
)  # fmt: skip
# Parts of a line's `_shape`.
_PASSED = (
    " N passed", " N passing", " N pass $", " pass N $", "^ ok $", "^ passed !", "summary passed",
    " N example , 0 failures", " N examples , 0 failures", " N test , 0 failures",
    " N tests , 0 failures", " N assertions , 0 failures", " tests run N , failures 0",
    " tests passed , 0 tests failed",
)  # fmt: skip
_FAILED = (
    " N fail", " N error", " fail N", " failed N", " failures N", " errors N", "^ fail", "^ error",
    "^ not ok", "^ npm err", "^ panic", " elifecycle", " *** ", "threshold", "✖", "✕", "✗", "●",
)  # fmt: skip
_EMPTY = (" no ", " 0 ", " zero ", "skipped", "deselected", "no-source")
_SPACED = str.maketrans({**dict.fromkeys(":=[]()", " "), ",": " , ", ";": " ; ", "!": " ! "})


def note(event: Event) -> None:
    response = event.data.get("tool_response")
    if not isinstance(response, dict) or event.tool_input.get("run_in_background"):
        return
    if response.get("interrupted") or response.get("backgroundTaskId"):
        return
    folder, line = _without_cd(str(event.tool_input.get("command")).strip(), event.cwd)
    command, pipe, last = line.rpartition("|")
    is_piped = bool(pipe) and _keeps_the_end(last.split())
    command = (command if is_piped else line).strip().removesuffix(" 2>&1")
    said = f"{response.get('stdout') or ''}\n{response.get('stderr') or ''}"
    # A call that gets this event exited 0, but after a pipe that is the filter's status.
    if shows_a_pass(command, said, status_is_known=not is_piped):
        path = record_path(event, folder, command)
        with NamingFile(path), open(path, "w") as file:
            file.write(str(time.time()))


def record_path(event: Event, folder: str, command: str) -> str:
    """The file that holds when this command, or one that runs the same tests, last passed."""
    return f"{event.session_dir()}/passed-{file_name(repr((folder, _essence(command))))}"


def shows_a_pass(command: str, text: str, status_is_known: bool) -> bool:
    """For a run that exited 0. If that was a pipe's status, the output must end in a pass."""
    lines = text.strip().split("\n")
    summary = "".join(map(_shape, lines[-_SUMMARY_LINES:]))
    whole = "".join(map(_shape, lines))
    if any(sign in (summary if status_is_known else whole) for sign in _FAILED):
        return False
    if "^ ran 0 tests" in summary:
        return False
    if " build success" in summary:  # Maven and Gradle, whose count of tests may be far above.
        is_empty = any(sign in whole for sign in ("no tests", " test no-source", "are skipped"))
        return not is_empty or " tests run N" in whole
    if any(sign in (whole if status_is_known else summary) for sign in _PASSED):
        return True
    # `dotnet test` says nothing at all of a project without tests.
    may_be_empty = command.startswith("dotnet test") or any(sign in whole for sign in _EMPTY)
    return status_is_known and not may_be_empty


def _shape(line: str) -> str:
    """Its words in lower case between ^ and $, with N for each count above 0."""
    if line.startswith("ok  \t") and "[no tests" not in line:
        return "^ ok $"  # A Go package.
    first, *coloured = line.split("\x1b[")
    plain = first + "".join(part.partition("m")[2] for part in coloured)
    words = plain.lower().translate(_SPACED).split()
    return " ".join(["^", *("N" if w.isdigit() and w != "0" else w for w in words), "$"])


def _without_cd(line: str, cwd: str) -> tuple[str, str]:
    """The folder that the command ran in, and the command."""
    if not line.startswith("cd "):
        return cwd, line
    name, _, rest = line[3:].partition(" && ")
    name = name.strip("'\"")
    # `cwd` is where the call ended, or where the client put the shell back.
    return cwd if cwd.endswith("/" + name.strip("./")) else absolute(name, cwd), rest


def _keeps_the_end(words: list[str]) -> bool:
    counts = all(word == "-n" or word.lstrip("-n").isdigit() for word in words[1:])
    return words == ["cat"] or (words[:1] == ["tail"] and counts)


def _essence(command: str) -> list[str]:
    words = [w for w in command.split(" ") if w not in _NEUTRAL_FLAGS and not w.startswith("--tb=")]
    if words[:2] in (["uv", "run"], ["poetry", "run"]):
        del words[:2]
    elif words and words[0].startswith(("PYTHONPATH=.", 'PYTHONPATH=".')):
        del words[0]
    if not words:
        return []
    program, rest = words[0].rpartition("/bin/")[2], words[1:]
    if program.rpartition("/")[2].rstrip("0123456789.") == "python":
        return rest[1:] if rest[:1] == ["-m"] else rest
    if [program, *rest[:1]] in (["npm", "run"], ["pnpm", "run"], ["yarn", "run"], ["make", "-k"]):
        del rest[0]
    return [program, *rest]
