"""grep, ripgrep and their kin print from a secret only if they open it and a line matches."""

from __future__ import annotations

import os

from hookpack.runtime import _wildcards, paths
from hookpack.runtime._shell.programs.arguments import Arguments
from hookpack.runtime._shell.programs.effects import NOTHING, is_folder, path_of
from hookpack.runtime._shell.programs.query import Query
from hookpack.runtime._shell.programs.rows import parse
from hookpack.runtime.shell.model import UNKNOWN, Call, Stream, Word
from protect_files.programs.names import listing
from protect_files.search import Reach, spares_secrets
from protect_files.shell_guard import Guard, secrets_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from hookpack.runtime._shell.programs.effects import Marks

_LISTS_FILES = "-l --files-with-matches --name-only --files"
_READS_IGNORED = "--no-ignore --no-ignore-files"
_PRINTS_NO_LINE = "-q --quiet --silent -c --count --count-matches --files-without-match --type-list"


def query_of(arguments: Arguments, syntax: str) -> tuple[Query, list[Word]]:
    """The search, and the operands that remain for files."""
    patterns, files = arguments.values("-e --regexp"), arguments.operands
    if not patterns and not arguments.has("-f --file --files"):
        patterns, files = files[:1], files[1:]
    if arguments.has("-F --fixed-strings"):
        syntax = "fixed"
    elif arguments.has("-E -P --extended-regexp --perl-regexp"):
        syntax = "extended"
    is_known = not any(UNKNOWN in pattern for pattern in patterns) and not arguments.has("-f")
    whole = "word" if arguments.has("-w --word-regexp") else ""
    query = Query(
        [*patterns] if is_known else [],
        syntax,
        ignore_case=arguments.has("-i -S --ignore-case --smart-case"),
        invert=arguments.has("-v --invert-match --passthru"),
        whole="line" if arguments.has("-x --line-regexp") else whole,
    )
    return query, files


def report(arguments: Arguments, query: Query, opened: Iterable[str], guard: Guard) -> Stream:
    """What the search prints, given the notable files that it opens."""
    if arguments.has(_PRINTS_NO_LINE):
        return Stream()
    matching = (path for path in opened if query.prints_from(path))
    if arguments.has(_LISTS_FILES):
        return listing(matching) if guard.has_pipes else Stream()
    return Stream(marks=guard.first_marks(matching))


def _search(
    call: Call, guard: Guard, arguments: Arguments, syntax: str, reach: Reach | None
) -> Stream:
    query, files = query_of(arguments, syntax)
    prints_lines = not (arguments.has(_PRINTS_NO_LINE) or arguments.has(_LISTS_FILES))
    if not files and (not reach or (call.stdin and call.program != "grep")):
        return _filter(call.stdin or Stream(), query) if prints_lines else Stream()
    follow = arguments.has("-R --dereference-recursive --follow")
    follow |= call.program == "rg" and arguments.has("-L")

    def opened() -> Iterable[str]:
        for word in files or [Word(".")]:
            top = os.path.normpath(guard.known(path_of(word, call.cwd)))
            if not is_folder(top):
                if not reach or reach.takes_operand(top):
                    yield top
            elif reach:
                found = guard.notable(top, arguments.has(_LISTS_FILES), follow)
                yield from (path for path in found if reach.opens(path, top))

    def shown(marks: Marks) -> Marks:
        spared = (f for f in secrets_in(marks) if spares_secrets(query, f.path, guard.policy))
        return marks.difference(spared)

    marks = NOTHING
    for word in files if prints_lines else ():
        # A secret that the agent has named is refused whether or not a line matches today.
        if word in guard.text or word.startswith(("/dev/", guard.policy.home + "/.")):
            marks |= shown(guard.marks_of(word, call))
    if marks:
        return Stream(marks=marks)
    found = (path for path in opened() if not prints_lines or shown(guard.contents(path)))
    printed = report(arguments, query, found, guard)
    for finding in secrets_in(printed.marks) if reach else ():
        option = "-g '!{}'" if call.program == "rg" else "--exclude='{}'"
        finding.note = f"Add {option.format(os.path.basename(finding.path))} to the search."
    return printed


def _filter(given: Stream, query: Query) -> Stream:
    lines = given.text.splitlines()
    if given.marks or not query.patterns or len(lines) > 500 or given.text == UNKNOWN:
        return given
    return listing(line for line in lines if UNKNOWN in line or query.finds(line) != query.invert)


class _GrepReach(Reach):
    """grep's globs match base names, and the last that matches decides."""

    def __init__(self, arguments: Arguments, guard: Guard) -> None:
        # The client's own grep skips ignored files, and masking covers the system's.
        self.skips_ignored = guard.policy.can_mask and not arguments.has(_READS_IGNORED)
        self.skips_ignored &= not arguments.has(_LISTS_FILES)  # A list may lead to an edit.
        self.roots = guard.policy.roots()
        self.rules = [pair for pair in arguments.options if pair[0] in ("--include", "--exclude")]
        self.skipped = [glob.rstrip("/") for glob in arguments.values("--exclude-dir")]

    def opens(self, path: str, top: str) -> bool:
        if not super().opens(path, top):
            return False
        is_own = any(paths.relative(path, root) for root in self.roots)
        globs = [glob for option, glob in self.rules if option == "--include"]
        is_included = any(_wildcards.matches(glob, os.path.basename(path)) for glob in globs)
        if not self.skips_ignored or not is_own or is_included:
            return True
        from hookpack.runtime._ignores import Ignores

        return not Ignores().covers(path, top)

    def takes_operand(self, path: str) -> bool:
        return self.takes(path, False)

    def takes(self, path: str, is_dir: bool) -> bool:
        name = os.path.basename(path)
        if is_dir:
            return not any(_wildcards.matches(glob, name) for glob in self.skipped)
        for option, glob in reversed(self.rules):
            if _wildcards.matches(glob, name):
                return option == "--include"
        return not self.rules or self.rules[0][0] == "--exclude"


def grep(call: Call, guard: Guard) -> Stream:
    arguments = parse(call.program, call.argv[1:])
    if arguments.has("-L"):
        return Stream()
    recursive = arguments.has("-r -R --recursive --dereference-recursive")
    recursive |= call.program == "rgrep" or "recurse" in arguments.values("-d --directories")
    syntax = {"egrep": "extended", "fgrep": "fixed"}.get(call.program, "basic")
    reach = _GrepReach(arguments, guard) if recursive else None
    return _search(call, guard, arguments, syntax, reach)


def ripgrep(call: Call, guard: Guard) -> Stream:
    """Also ag, which reads the same ignore files, and ack, which reads none."""
    from hookpack.runtime._ignores import Ignores

    is_rg = call.program == "rg"
    arguments = parse(call.program, call.argv[1:])
    # With 1 it reads no ignore file, and with 2 hidden files too, as rg does for each -u.
    unrestricted = len(arguments.values("-u --unrestricted"))
    if call.program == "ack" or (unrestricted and not is_rg):
        unrestricted = 2
    use_git = not arguments.has("--no-ignore-vcs" if is_rg else "-U --skip-vcs-ignores")
    ignoring = not unrestricted and not arguments.has("--no-ignore")
    globs = [*arguments.values("-g --glob --iglob")]
    globs += [Word(f"!{glob}") for glob in arguments.values("--ignore --ignore-dir")]
    reach = Reach(
        call.cwd,
        [*globs],
        [*arguments.values("-t --type")] if is_rg else [],
        Ignores((".rgignore", ".ignore"), use_git) if ignoring else None,
        hidden=unrestricted > 1 or arguments.has("--hidden -."),
    )
    return _search(call, guard, arguments, "extended", reach)
