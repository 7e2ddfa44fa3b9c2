"""Programs that delete, move, copy and archive files."""

from __future__ import annotations

import os

from hookpack.runtime._shell.programs.arguments import Arguments
from hookpack.runtime._shell.programs.effects import path_of
from hookpack.runtime._shell.programs.rows import parse, tar_with_dashes
from hookpack.runtime.shell.model import UNKNOWN, Call, Stream, Word
from protect_work.reading import list_folder
from protect_work.watcher import Unpacked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from protect_work.watcher import Watcher


def delete(call: Call, watcher: Watcher) -> None:
    arguments = Arguments(call.argv[1:])
    if arguments.has("--help --version --dry-run"):
        return
    recursive = arguments.has("-r -R --recursive")
    names = [word for word in arguments.operands if word]
    if call.program in ("rimraf", "del-cli"):  # They expand patterns themselves.
        from protect_work.programs.names import expand

        recursive, names = True, [match for name in names for match in expand(name, call)]
    paths = [path_of(name, call.cwd) for name in names]
    if UNKNOWN not in "".join(paths):
        watcher.disk.load_files([watcher.disk.places.resolve(path) for path in paths])
    by_name = watcher.by_name
    watcher.by_name &= not _is_whole_folder(names, call.cwd)
    for path in paths:
        watcher.delete(path, recursive)
    watcher.by_name = by_name


def _is_whole_folder(names: list[Word], folder: str) -> bool:
    """Whether the names are what `*` would give."""
    if len(names) < 2 or UNKNOWN in folder:
        return False
    visible = {name for name in list_folder(folder) if not name.startswith(".")}
    return bool(visible) and visible <= {name.removeprefix("./") for name in names}


def _pairs(arguments: Arguments, call: Call, watcher: Watcher) -> list[tuple[str, str]]:
    """Each source and where it ends up, with the folders that earlier steps made taken in."""
    from hookpack.runtime._shell.programs.copying import pairs

    disk, found = watcher.disk, []
    for word, target in pairs(arguments, call.cwd):
        source = path_of(word, call.cwd)
        watcher.note_unknown(source)
        if UNKNOWN in source:
            continue
        place = disk.places.resolve(target.replace(UNKNOWN, "…"))
        if place + os.sep in disk.made and not arguments.has("-T") and not word.endswith("/."):
            place = os.path.join(place, os.path.basename(word.rstrip("/")))
        if not (arguments.has("-n --no-clobber") and disk.exists(place)):
            found.append((disk.places.resolve(source), place))
    return found


def copy(call: Call, watcher: Watcher) -> None:
    arguments = parse("cp", call.argv[1:])
    keeps = arguments.has("-b --backup")
    for source, target in _pairs(arguments, call, watcher):
        if arguments.has("-r -R -a --recursive --archive") or not os.path.isdir(source):
            transfer(source, watcher.disk.places.resolve(target, follow=True), watcher, keeps)


def install(call: Call, watcher: Watcher) -> None:
    arguments = Arguments(call.argv[1:], "-m --mode -o --owner -g --group -t")
    for source, target in () if arguments.has("-d") else _pairs(arguments, call, watcher):
        transfer(source, target, watcher, arguments.has("-b --backup"))


def move(call: Call, watcher: Watcher) -> None:
    arguments = parse("mv", call.argv[1:])
    for source, target in _pairs(arguments, call, watcher):
        transfer(source, target, watcher, arguments.has("-b --backup"), moves=True)


def transfer(
    source: str, target: str, watcher: Watcher, keeps: bool = False, moves: bool = False
) -> None:
    disk = watcher.disk
    if source == target or not (disk.exists(source) or watcher.has_run_others):
        return
    if target == "/dev/null":
        if moves:
            watcher.delete(source)
        return
    if moves and os.path.join(".git", "hooks") in source:
        watcher.stop_skipping()
    # `sed … a > b && mv b a` edits a.
    edits = target in watcher.made_from.get(source, ())
    if edits:
        watcher.rewritten.append(target)
    is_folder = disk.is_folder(source)

    def step() -> None:
        if keeps or edits:
            disk.write(target, disk.holds(source), append=True)
        else:
            disk.copy(source, target)
        if moves:
            disk.remove(source)

    if not is_folder:
        known = {"source": source, **watcher.written.get(source, {})}
        watcher.written[target] = {} if edits else known
    elif not disk.exists(target):
        disk.made.add(target + os.sep)
    disk.has_moved |= moves
    watcher.replace(target, step)


def link(call: Call, watcher: Watcher) -> None:
    arguments = parse("ln", call.argv[1:])
    points_to = "".join(arguments.operands[:1])
    for _, target in _pairs(arguments, call, watcher):
        if arguments.has("-f --force") and os.path.isfile(target) and not os.path.islink(target):
            watcher.delete(target)
        if arguments.has("-s --symbolic") and len(arguments.operands) <= 2:
            base = call.cwd if arguments.has("-r --relative") else os.path.dirname(target)
            if arguments.has("-f --force") or not watcher.disk.exists(target):
                watcher.disk.places.links[target] = os.path.join(base, points_to)


def mkdir(call: Call, watcher: Watcher) -> None:
    for word in Arguments(call.argv[1:], "-m --mode").operands:
        if UNKNOWN not in (path := path_of(word, call.cwd)):
            watcher.make_folder(watcher.disk.places.resolve(path))


def mktemp(call: Call, watcher: Watcher) -> Stream:
    path = watcher.disk.places.resolve(f"/tmp/tmp.…{len(watcher.disk.made)}")
    watcher.disk.made.add(path)
    if Arguments(call.argv[1:]).has("-d --directory"):
        watcher.disk.made.add(path + os.sep)
    return Stream(path.replace(os.sep, "/") + "\n")


def chmod(call: Call, watcher: Watcher) -> None:
    mode, *names = [word for word in call.argv[1:] if word != "-R"] or [Word()]
    disables = ("-" in mode and "x" in mode) or (mode.isdigit() and mode[-3:-2] in ("0", "4", "6"))
    if disables and any(".git/hooks" in path_of(name, call.cwd) for name in names):
        watcher.stop_skipping()


def archive(call: Call, watcher: Watcher) -> Stream:
    """What goes into a new archive is saved there."""
    if call.program == "tar":
        usage = parse("tar", tar_with_dashes(call.argv[1:]))
        target, names = usage.last("-f --file") or "-", usage.operands
        if not usage.has("-c --create"):
            watcher.has_run_others = True
            into = path_of(usage.last("-C --directory") or ".", call.cwd)
            for mark in call.stdin.marks if call.stdin and usage.has("-x --extract") else ():
                if isinstance(mark, Unpacked) and UNKNOWN not in into:
                    mark.into(os.path.realpath(into))
            return Stream()
    else:
        usage = parse("zip", call.argv[1:])
        target, *names = [*usage.operands] or [Word("-")]
    folder = path_of(usage.last("-C --directory") or ".", call.cwd)
    marks = frozenset().union(*[watcher.copy_of(path_of(name, folder)) for name in names])
    if target != "-":
        path = path_of(target.replace(UNKNOWN, "…"), call.cwd)
        watcher.write(path, Stream(marks=marks), call.program == "zip", call.line)
    for name in names if "--remove-files" in call.argv else ():
        watcher.delete(path_of(name, folder))
    return Stream(marks=marks)


MODELS = {
    "chmod": chmod,
    "cp": copy,
    "install": install,
    "ln": link,
    "mkdir": mkdir,
    "mktemp": mktemp,
    "mv": move,
    "rmdir": lambda call, watcher: None,
    "tar": archive,
    "zip": archive,
}
