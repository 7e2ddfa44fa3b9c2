"""Match `command` patterns against the calls that a shell command would make."""

from __future__ import annotations

import os

from hookpack.runtime._shell.programs.arguments import Arguments
from hookpack.runtime._shell.programs.rows import most_specific, row_of
from hookpack.runtime._wildcards import matches
from hookpack.runtime.paths import absolute
from hookpack.runtime.shell import UNKNOWN, ShellError, calls
from hookpack.runtime.shell.model import Word

_MAX_FOLLOWED = 200  # Calls, after which what `find` starts is no longer evaluated.
_SHELLS = ("sh", "bash", "dash", "zsh")
_WINDOWS_ENDINGS = (".exe", ".cmd", ".bat")
_LONGEST_CLUSTER = len("-xyz")  # In a pattern, a longer word is one flag, such as `-delete`.
# The names that each program's help gives for one subcommand.
_OTHER_NAMES = {
    "svn": """blame praise annotate ann, changelist cl, checkout co, commit ci, copy cp,
        delete del remove rm, diff di, list ls, move mv rename ren, propdel pdel pd,
        propedit pedit pe, propget pget pg, proplist plist pl, propset pset ps, status stat st,
        switch sw, update up""",
    "hg": """commit ci, copy cp, log history, purge clean, remove rm, rename move mv, status st,
        update up checkout co""",
}
_OTHER_FLAGS = {
    "rm": "-r -R --recursive, -f --force",
    "git push": "-f --force, -d --delete, -n --dry-run",
    "git commit": "-a --all, -m --message, -n --no-verify",
    "git clean": "-f --force, -n --dry-run",
}


class Invocation:
    """`branch` is the one that an earlier call of the same command switched to, if any did."""

    wrapper: Invocation | None = None  # Such as the `uv run` of `uv run python`.

    def __init__(self, argv: list[Word], folder: str, branch: str = "") -> None:
        self.program = program_name(argv[0])
        self.words = argv[1:]
        self.folder = folder
        self.branch = branch

    def matches(self, pattern: str) -> bool:
        return any(map(self._matches_as_spelled, spellings(pattern)))

    def is_within(self, pattern: str) -> bool:
        """Whether it, or a wrapper that starts it, is such a call."""
        return self.matches(pattern) or bool(self.wrapper and self.wrapper.is_within(pattern))

    def _matches_as_spelled(self, pattern: str) -> bool:
        program, *words = map(Word, _split(pattern))
        if not _fits(program_name(program), self.program):
            return False
        before = row_of(f"{self.program}/")
        valued = {*before.valued, *most_specific(self.program, self.words)[0].valued}
        valued.update(word.partition("=")[0] for word in words if word[:2] == "--" and "=" in word)
        whole = [word for word in words if word[:1] == "-" and len(word) > _LONGEST_CLUSTER]
        wanted, given = (
            Arguments(each, " ".join(valued), flags=" ".join(whole)) for each in (words, self.words)
        )
        has_flags = all(
            any(
                _fits(spelling, flag) and (not value or matches(value, found))
                for spelling in flag_spellings(pattern, name)
                for flag, found in given.options
            )
            for name, value in wanted.options
        )
        return has_flags and self._has_operands(wanted.operands, given.operands, valued)

    def _has_operands(self, wanted: list[Word], given: list[Word], valued: set[str]) -> bool:
        """Words such as subcommands must lead. A path or a wildcard may come anywhere later."""
        # What follows a flag that the table lacks may be its value, as in `kubectl -n web delete`.
        is_described = bool(row_of(f"{self.program}/").valued)
        loose = {
            id(word)
            for flag, word in zip(["", *self.words], self.words)
            if word[:1] == "+" or (flag[:1] == "-" and "=" not in flag and flag not in valued)
        }
        reached = {0}  # How many of the wanted words may have been found so far.
        for word in given:
            following = set()
            for count in reached:
                if count == len(wanted):
                    return True
                if _fits(wanted[count], word) or wanted[count] == word.removeprefix("./"):
                    following.add(count + 1)
                is_value = id(word) in loose and bool(count or not is_described)
                if is_value or set(wanted[count].removesuffix(":*")) & set("./*"):
                    following.add(count)
            reached = following
        return len(wanted) in reached


class Cmdlet(Invocation):
    """PowerShell's own commands, of which it ignores the case."""

    def __init__(self, argv: list[str], folder: str) -> None:
        super().__init__([Word(word.lower()) for word in argv], folder)

    def matches(self, pattern: str) -> bool:
        return super().matches(pattern.lower())


def spellings(pattern: str) -> list[str]:
    """`svn commit` also stands for `svn ci`."""
    words = pattern.split(None, 2)
    if len(words) > 1 and words[0] in _OTHER_NAMES:
        for names in map(str.split, _OTHER_NAMES[words[0]].split(",")):
            if words[1].removesuffix(":*") in names:
                return [" ".join([words[0], name, *words[2:]]) for name in names]
    return [pattern]


def flag_spellings(pattern: str, flag: str) -> list[str]:
    """In a pattern for `git push`, `--force` also stands for `-f`."""
    words = pattern.split()
    groups = _OTHER_FLAGS.get(" ".join(words[:2])) or _OTHER_FLAGS.get(words[0], "")
    return next((names for names in map(str.split, groups.split(",")) if flag in names), [flag])


def invocations(command: str, cwd: str) -> list[Invocation]:
    found: list[Invocation] = []
    switched: dict[str, str] = {}
    pending = _calls_of(command, cwd)[::-1]
    while pending:
        call = pending.pop()
        if call.program == "git":
            _follow_git(call, switched)
        call.branch = call.branch or switched.get(call.folder, "")
        found.append(call)
        if inner := _handed_on(call):
            found.append(Invocation(inner, call.folder, call.branch))
            found[-1].wrapper = call
        if call.program == "find" and len(found) < _MAX_FOLLOWED:
            pending += reversed(_run_by_find(call))
    return found


def powershell_invocations(command: str, cwd: str) -> list[Invocation]:
    from hookpack.runtime._rules.writes import shell_texts
    from hookpack.runtime._shell.powershell import cmdlets_of

    found = [call for text in shell_texts("PowerShell", command) for call in invocations(text, cwd)]
    return found + [Cmdlet(argv, cwd) for argv in cmdlets_of(command)]


def _calls_of(command: str, cwd: str) -> list[Invocation]:
    try:
        started = calls(command, cwd)
    except ShellError:
        return [Invocation(argv, cwd) for argv in _roughly(command)]
    found = [Invocation(call.argv, cwd if UNKNOWN in call.cwd else call.cwd) for call in started]
    for outer, inner, call in zip(found, found[1:], started[1:]):
        is_wrapper = most_specific(outer.program, outer.words)[0].usual == "run"
        if is_wrapper and outer.words[-len(call.argv) :] == call.argv:
            inner.wrapper = outer
    return found


def _follow_git(call: Invocation, switched: dict[str, str]) -> None:
    own = Arguments(call.words, " ".join(row_of("git/").valued), stop_after=1)
    for folder in own.values("-C"):
        call.folder = call.folder if UNKNOWN in folder else absolute(folder, call.folder)
    if own.operands[:1] not in (["checkout"], ["switch"]) or "--" in own.operands:
        return
    makes = "-b -B -c -C --create --orphan"
    given = Arguments(own.operands[1:], makes)
    names = given.values(makes) or given.operands
    if len(names) == 1 and (given.has(makes) or not os.path.lexists(f"{call.folder}/{names[0]}")):
        from hookpack.runtime._rules.places import branch_at

        call.branch = switched.get(call.folder) or branch_at(call.folder)
        switched[call.folder] = names[0]


def _run_by_find(call: Invocation) -> list[Invocation]:
    from hookpack.runtime._shell.programs.find_expression import RUNNERS, Expression
    from hookpack.runtime.text import shell_word

    try:
        actions = Expression(call.words).actions
    except ShellError:
        return []
    texts = [" ".join(map(shell_word, argv)) for action, *argv in actions if action in RUNNERS]
    return _calls_of("\n".join(texts), call.folder)


def _handed_on(call: Invocation) -> list[Word]:
    """`python -m pip install` is also `pip install`, and `bash x.sh` is also `x.sh`."""
    if call.program == "corepack" and call.words:
        return [Word(call.words[0].partition("@")[0]), *call.words[1:]]
    if call.program.startswith("python") and "-m" in call.words:
        return call.words[call.words.index(Word("-m")) + 1 :]
    given = Arguments(call.words, "-o", stop_after=1)
    return given.operands if call.program in _SHELLS and not given.has("-c -n") else []


def _roughly(command: str) -> list[list[Word]]:
    """For a command that cannot be followed: its lines and parts, each taken as plain words."""
    parts = command.translate(str.maketrans(";&|()`", "\n" * 6, "'\"")).split("\n")
    return [list(map(Word, part.split())) for part in parts if part.strip()]


def program_name(path: str) -> str:
    name = path.rpartition("/")[2]
    return name.rpartition(".")[0] if name.endswith(_WINDOWS_ENDINGS) else name


def _fits(pattern: str, word: str) -> bool:
    """People write `git push:*` as in the client's permissions, where the colon is not needed."""
    return matches(pattern, word) or matches(pattern.removesuffix(":*"), word)


def _split(pattern: str) -> list[str]:
    if not any(sign in pattern for sign in "'\"\\"):
        return pattern.split()
    import shlex

    return shlex.split(pattern)
