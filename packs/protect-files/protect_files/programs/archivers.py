"""Programs that take in whole folders, less what they are told to exclude."""

from __future__ import annotations

import os

from hookpack.runtime import _wildcards, paths
from hookpack.runtime._shell.programs.effects import NOTHING, is_folder, path_of
from hookpack.runtime._shell.programs.rows import parse, tar_with_dashes
from hookpack.runtime.files import read_start
from hookpack.runtime.paths import native
from hookpack.runtime.shell.model import Call, Stream, Word
from protect_files.shell_guard import Guard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    from hookpack.runtime._shell.programs.effects import Marks


def gathered(
    names: Sequence[str],
    cwd: str,
    guard: Guard,
    is_excluded: Callable[[str], bool],
    follow: bool = False,
) -> Marks:
    """The marks of a secret among these files and folders. `is_excluded` sees names as spelled."""

    def taken() -> Iterator[str]:
        for name in names:
            top = os.path.normpath(guard.known(path_of(name, cwd)))
            if not follow and os.path.islink(top) and not name.endswith("/"):
                continue
            for path in guard.notable(top, follow=follow) if is_folder(top) else [top]:
                below = paths.relative(path, top)
                if not is_excluded(f"{name.rstrip('/')}/{below}" if below else name):
                    yield path

    return guard.first_marks(taken())


def lines_of(name: str, call: Call, guard: Guard) -> list[str]:
    if name == "-":
        return call.stdin.text.splitlines() if call.stdin else []
    data = read_start(guard.known(path_of(name, call.cwd)), 1 << 20)
    return data.decode("utf-8-sig", "replace").splitlines()


def matches_a_run(globs: Sequence[str], name: str) -> bool:
    """As tar excludes: a glob may match any run of the name's parts, and `*` crosses folders."""
    parts = name.split("/")
    runs = ["/".join(parts[a:b]) for b in range(1, len(parts) + 1) for a in range(b)]
    return any(_wildcards.matches(glob.rstrip("/"), run) for glob in globs for run in runs)


def tar(call: Call, guard: Guard) -> Stream:
    arguments = parse("tar", tar_with_dashes(call.argv[1:]))
    cwd = os.path.join(call.cwd, *map(native, arguments.values("-C --directory")))
    if arguments.has("-x --extract"):
        for member in () if arguments.has("-O --to-stdout") else arguments.operands:
            guard.changes(path_of(member, cwd))
        shown = [guard.contents(path_of(member, cwd)) for member in arguments.operands]
        return Stream(marks=NOTHING.union(*shown))
    if not arguments.has("-c -r -u --create --append --update"):
        return Stream()
    names, globs = [*map(str, arguments.operands)], [*map(str, arguments.values("--exclude"))]
    for name in arguments.values("-T --files-from"):
        names += lines_of(name, call, guard)
    for name in arguments.values("-X --exclude-from"):
        globs += lines_of(name, call, guard)
    if arguments.has("--exclude-vcs-ignores"):
        globs += lines_of(".gitignore", call, guard)
    follow = arguments.has("-h --dereference")
    guard.sends(gathered(names, cwd, guard, lambda name: matches_a_run(globs, name), follow))
    roles = [("out", name) for name in arguments.values("-f --file")]
    roles += [("del", name) for name in arguments.operands if arguments.has("--remove-files")]
    return guard.apply(call, roles, "name")


def zip_(call: Call, guard: Guard) -> Stream:
    lists: dict[str, list[Word]] = {"": [], "-x": [], "-i": []}
    current = ""
    for word in call.argv[1:]:
        option, _, value = word.partition("=")
        if option in ("-x", "--exclude", "-i", "--include"):
            current = "-i" if option in ("-i", "--include") else "-x"
            lists[current] += [Word(value)] if value else []
        else:
            current = "" if word.startswith("-") else current
            lists[current].append(word)
    arguments = parse("zip", lists[""])
    names = [*arguments.operands[1:], *(lines_of("-", call, guard) if arguments.has("-@") else [])]
    if arguments.has("-d --delete"):
        return Stream()
    if not arguments.has("-r -R --recurse-paths"):
        names = [name for name in names if not is_folder(path_of(name, call.cwd))]

    def is_excluded(name: str) -> bool:
        def listed(option: str) -> bool:
            globs = (glob.removeprefix("./") for glob in lists[option])
            return any(_wildcards.matches(glob, name.removeprefix("./")) for glob in globs)

        return listed("-x") or (bool(lists["-i"]) and not listed("-i"))

    guard.sends(gathered(names, call.cwd, guard, is_excluded, follow=not arguments.has("-y")))
    return Stream()


def seven_zip(call: Call, guard: Guard) -> Stream:
    """Also jar: a command, the archive, then what goes in."""
    globs = [word.partition("!")[2] for word in call.argv if word.startswith("-x")]
    operands = [word for word in call.argv[1:] if word[:1] != "-" or word[:2] == "-c"]
    if operands and operands[0].lstrip("-")[:1] in ("a", "u", "c"):
        guard.sends(gathered(operands[2:], call.cwd, guard, lambda n: matches_a_run(globs, n)))
    return Stream()


def cpio(call: Call, guard: Guard) -> Stream:
    arguments = parse(call.program, call.argv[1:])
    if arguments.has("-o -p -w --create"):
        files = [path_of(name, call.cwd) for name in lines_of("-", call, guard)]
        guard.sends(guard.first_marks(files))
        if call.program == "pax":
            guard.sends(gathered(arguments.operands, call.cwd, guard, lambda _: False))
    return Stream()


def diff(call: Call, guard: Guard) -> Stream:
    """Of two folders it prints the files that both have or, with -N, that either has."""
    arguments = parse(call.program, call.argv[1:])
    folders = [guard.known(path_of(word, call.cwd)) for word in arguments.operands]
    if arguments.has("-q --brief") or not any(map(is_folder, folders)) or len(folders) != 2:
        return guard.by_table(call)
    marks = guard.by_table(call).marks
    for this, other in (folders, folders[::-1]):
        for path in guard.notable(this) if is_folder(this) else ():
            below = os.path.relpath(path, this)
            reached = arguments.has("-r --recursive") or os.sep not in below
            paired = arguments.has("-N --new-file") or os.path.exists(f"{other}/{below}")
            if reached and paired and not matches_a_run(arguments.values("-x --exclude"), below):
                marks |= guard.contents(path)
    return Stream(marks=marks)
