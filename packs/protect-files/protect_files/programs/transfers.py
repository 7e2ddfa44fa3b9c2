"""Programs that upload and download."""

from __future__ import annotations

import os

from hookpack.runtime import _wildcards
from hookpack.runtime._shell.programs.arguments import Arguments
from hookpack.runtime._shell.programs.copying import overwrite_tree
from hookpack.runtime._shell.programs.effects import is_folder, path_of
from hookpack.runtime._shell.programs.rows import parse
from hookpack.runtime.shell.model import Call, Stream, Word
from protect_files.programs.archivers import gathered, lines_of, matches_a_run
from protect_files.shell_guard import Guard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def _is_remote(name: str) -> bool:
    host, colon, _ = name.partition(":")
    return bool(colon) and "/" not in host and len(host) > 1


def transfer(
    operands: list[Word],
    call: Call,
    guard: Guard,
    is_excluded: Callable[[str, str], bool] = lambda source, name: False,
    follow: bool = True,
) -> Stream:
    """Copy sources to a destination, where either end may be `host:path` or a URL."""
    *sources, destination = operands or [Word("")]
    for source in sources:
        if source == "-":
            guard.sends(guard.marks_of(source, call))
        elif not _is_remote(source):
            excluded = lambda name, source=source: is_excluded(source, name)  # noqa: E731
            guard.sends(gathered([source], call.cwd, guard, excluded, follow))
        if _is_remote(destination) or destination == "-":
            continue
        origin, target = path_of(source, call.cwd), path_of(destination, call.cwd)
        if is_folder(target) or destination.endswith("/"):
            target = os.path.join(target, os.path.basename(source.rpartition(":")[2]))
        if is_folder(origin):
            overwrite_tree(guard.known(origin), guard.known(target), guard)
        elif not target.endswith("/"):
            marks = frozenset() if _is_remote(source) else guard.contents(origin)
            guard.changes(target, marks, is_copy=True)
    return Stream()


def scp(call: Call, guard: Guard) -> Stream:
    return transfer(parse(call.program, call.argv[1:]).operands, call, guard)


def rsync(call: Call, guard: Guard) -> Stream:
    from hookpack.runtime.patterns import Patterns

    arguments = parse(call.program, call.argv[1:])
    if arguments.has("-n --dry-run --list-only"):
        return Stream()
    # rsync obeys the first rule that matches, and gitignore the last.
    rules = Patterns(reversed(_rsync_rules(arguments, call, guard)))
    # Unlike gitignore, rsync lets `a/b` match at any depth.
    with_folders = [glob for glob in arguments.values("--exclude") if "/" in glob.strip("/")]

    def is_excluded(source: str, name: str) -> bool:
        kept = len(source) if source.endswith(("/", ".")) else len(os.path.dirname(source))
        below = name[kept:].lstrip("/")
        return rules.matches(below) or matches_a_run(with_folders, below)

    if any(name.startswith("--delete") for name, _ in arguments.options):
        _delete_extras(arguments.operands, call, guard, rules.matches)
    follow = arguments.has("-L --copy-links")
    return transfer(arguments.operands, call, guard, is_excluded, follow)


def _rsync_rules(arguments: Arguments, call: Call, guard: Guard) -> list[str]:
    rules: list[str] = []
    for option, value in arguments.options:
        kind, _, rest = value.partition(" ")
        is_filter = option in ("-f", "--filter")
        if option == "--exclude-from" or (is_filter and kind.startswith((":", "dir-merge"))):
            rules += lines_of(rest if is_filter else value, call, guard)[::-1]
        elif option == "--exclude" or (is_filter and kind in ("-", "exclude")):
            rules.append(rest if is_filter else value)
        elif option == "--include" or (is_filter and kind in ("+", "include")):
            rules.append("!" + (rest if is_filter else value))
    return rules


def _delete_extras(
    operands: list[Word], call: Call, guard: Guard, is_kept: Callable[[str], bool]
) -> None:
    if len(operands) != 2 or _is_remote(operands[1]):
        return
    source, destination = (guard.known(path_of(word, call.cwd)) for word in operands)
    top = os.path.normpath(os.path.join(destination, os.path.basename(operands[0])))
    for path in guard.notable(top, changing=True):
        below = os.path.relpath(path, top)
        if not is_kept(below) and not os.path.lexists(os.path.join(source, below)):
            guard.removes(path)


def cloud(call: Call, guard: Guard) -> Stream:
    """`aws s3`, `gsutil`, `gcloud storage`, `gcloud compute scp` and rclone."""
    arguments = parse(call.program, call.argv[1:])
    verbs = ("cp", "mv", "sync", "rsync", "scp", "copy", "copyto", "move")
    at = next((n for n, word in enumerate(arguments.operands[:3]) if word in verbs), None)
    if at is None:
        guard.apply(call, [("send", word) for word in arguments.having("send")], "name")
        return guard.unknown(call)
    if arguments.has("--dryrun --dry-run"):
        return Stream()

    def is_excluded(source: str, name: str) -> bool:
        below = name[len(source.rstrip("/")) :].lstrip("/")
        names = [below, os.path.basename(below)] if call.program == "rclone" else [below]
        rules = [pair for pair in arguments.options if pair[0] in ("--exclude", "--include")]
        hits = [rule for rule, glob in rules if any(_wildcards.matches(glob, n) for n in names)]
        return hits[-1:] == ["--exclude"]

    return transfer(arguments.operands[at + 1 :], call, guard, is_excluded)


def curl(call: Call, guard: Guard) -> Stream:
    """An address may name a local file, to read or to write."""
    usage = parse(call.program, call.argv[1:])
    for url in usage.having("host"):
        if url.startswith("file://"):
            usage.roles.append(("in", Word(url.removeprefix("file://"))))
        elif usage.has("-O --remote-name"):
            usage.roles.append(("save", Word(url.partition("?")[0].rpartition("/")[2])))
    return guard.apply(call, usage.roles, usage.usual)
