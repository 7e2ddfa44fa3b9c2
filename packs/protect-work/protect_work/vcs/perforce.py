"""Perforce, judged without its server: a synced file stays read-only until someone works on it."""

from __future__ import annotations

import os

from hookpack.runtime import _wildcards
from hookpack.runtime._shell.programs.arguments import Arguments
from hookpack.runtime._shell.programs.effects import path_of
from hookpack.runtime.shell.model import UNKNOWN, Word
from protect_work.content import WRITABLE
from protect_work.reading import list_folder
from protect_work.vcs.checkout import Checkout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookpack.runtime.shell.model import Call
    from protect_work.watcher import Watcher

_GLOBAL = "-c -C -d -H -L -p -P -Q -r -u -v -x -z"


class Workspace(Checkout):
    program = "p4"
    advice = "run `p4 reconcile` and `p4 shelve`"

    def read_status(self) -> None:
        for name in list_folder(self.top):
            if not name.startswith((".p4", ".claude", os.path.basename(self.marker))):
                self.disk.add(os.path.join(self.top, name), WRITABLE)


def p4(call: Call, watcher: Watcher) -> None:
    options = Arguments(call.argv[1:], _GLOBAL, stop_after=1)
    name, *words = options.operands or call.argv[:1]
    arguments = Arguments(words, "-c -C -d" if name == "submit" else "-c -C")
    saves = name == "submit" or (name == "shelve" and not arguments.has("-d"))
    cleans = name == "clean" or (name in ("reconcile", "rec") and arguments.has("-w"))
    reverts = name == "revert" and not arguments.has("-a -k") and bool(arguments.operands)
    clobbers = name == "sync" and arguments.has("-f") and not arguments.has("-k")
    if arguments.has("-n -N") or not (saves or cleans or reverts or clobbers):
        return
    disk, cwd = watcher.disk, path_of(options.last("-d") or ".", call.cwd)
    if UNKNOWN in cwd:
        return
    cwd = disk.places.resolve(cwd, follow=True)
    workspace = disk.checkout(cwd)
    if not isinstance(workspace, Workspace):  # Its settings are not in a .p4config.
        marker = os.path.join(disk.places.root, ".p4config")
        workspace = disk.checkouts.setdefault(marker, Workspace(marker, disk))
    disk.catch_up()
    workspace.load()
    for spec in arguments.operands or [Word("..." if cleans else "//...")]:
        for path in _matching(spec, cwd, workspace, watcher):
            if saves:
                disk.saved.update(disk.entries[path].holds)
            else:
                disk.take(path, by_name=path == os.path.join(cwd, spec))


def _matching(spec: str, cwd: str, workspace: Checkout, watcher: Watcher) -> list[str]:
    """Only the server knows where a depot path lies, so its longest ending that exists is taken."""
    spec = spec.partition("#")[0].partition("@")[0].replace(UNKNOWN, "...") or "..."
    if spec.startswith("//"):
        names = spec[2:].split("/")
        endings = [os.path.join(workspace.top, *names[at:]) for at in range(len(names))]
        existing = (e for e in endings if os.path.lexists(e.partition("...")[0].partition("*")[0]))
        spec = next(existing, os.path.join(workspace.top, "..."))
    pattern = os.path.normpath(os.path.join(cwd, spec.replace("...", "*")))
    if "*" not in pattern or pattern.endswith(os.sep + "*"):
        return watcher.disk.below(pattern.removesuffix(os.sep + "*"))
    found = [os.path.dirname(pattern.partition("*")[0])]
    for folder in found:
        found += watcher.worth_a_look(folder) if os.path.isdir(folder) else []
    return [p for p in found if p in watcher.disk.entries and _wildcards.matches(pattern, p)]
