"""Subversion. `svn status` reads the working copy alone."""

from __future__ import annotations

import os

from hookpack.runtime import _status, process
from hookpack.runtime._shell.programs.arguments import Arguments
from protect_work.content import EDITED, IGNORED, NEW, PROPERTY, TRACKED
from protect_work.places import is_within
from protect_work.vcs.checkout import Checkout, working_copy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from hookpack.runtime.shell.model import Call, Stream
    from protect_work.content import Content
    from protect_work.disk import Disk
    from protect_work.watcher import Watcher

_VALUED = """-m --message -F --file --depth -r --revision --username --password --config-dir
    --config-option --changelist --cl --targets --accept"""


class WorkingCopy(Checkout):
    program = "svn"
    advice = "commit it, or copy the files out of the working copy"

    def __init__(self, marker: str, disk: Disk) -> None:
        super().__init__(marker, disk)
        self.added: set[str] = set()  # With no history, so that a revert leaves the file.
        self.properties: set[str] = set()

    def output(self, *words: str, must_work: bool = False) -> bytes | None:
        argv, locale = ["svn", "--non-interactive", *words], _status.SVN_LOCALE
        return self.ask(lambda left: process.query(argv, timeout=left, extra=locale), must_work)

    def read_status(self) -> None:
        output = self.output("status", "--no-ignore", f"{self.top}@", must_work=True)
        for code, name in _status.svn_rows(process.decode(output or b""), self.top):
            path = self.path(name)
            if code[1] in "MC":
                self.properties.add(path)
            if code[0] in "?I":
                self.disk.add(path, NEW if code[0] == "?" else IGNORED)
            elif code[0] in "AMRC~" and not os.path.isdir(path):
                self.disk.add(path, TRACKED, (EDITED, path))
            if code[0] == "A" and code[3] != "+":
                self.added.add(path)

    def committed(self, path: str) -> bytes | None:
        return self.output("cat", f"{path}@BASE")

    def stored(self) -> Iterable[Content]:
        return [(PROPERTY, path) for path in self.properties]

    def revert(self, target: str, arguments: Arguments) -> None:
        depth = "infinity" if arguments.has("-R --recursive") else arguments.last("--depth")
        for path in (*self.disk.below(target), *self.properties):
            is_child = depth in ("files", "immediates") and os.path.dirname(path) == target
            is_below = depth == "infinity" and is_within(path, target)
            if not (path == target or is_child or is_below):
                continue
            if path in self.properties:
                self.properties.remove(path)
                self.disk.drop(frozenset([(PROPERTY, path)]))
            entry = self.disk.entries.get(path)
            if entry and path in self.added and not arguments.has("--remove-added"):
                entry.status = NEW
            elif entry and entry.status == TRACKED:
                self.disk.take(path, by_name=path == target)
            self.added.discard(path)

    def add(self, target: str, arguments: Arguments) -> None:
        for path in self.disk.below(target):
            entry = self.disk.entries[path]
            if entry.status == NEW or (entry.status == IGNORED and path == target):
                entry.status = TRACKED
                self.added.add(path)

    def commit(self, target: str, arguments: Arguments) -> None:
        self.save_tracked(target)
        self.added = {path for path in self.added if not is_within(path, target)}
        self.properties = {path for path in self.properties if not is_within(path, target)}

    def cleanup(self, target: str, arguments: Arguments) -> None:
        options = {NEW: "--remove-unversioned", IGNORED: "--remove-ignored"}
        for path in self.disk.below(target):
            if arguments.has(options.get(self.disk.entries[path].status, "")):
                self.disk.take(path)

    def delete(self, target: str, arguments: Arguments) -> None:
        if arguments.has("--force") and not arguments.has("--keep-local"):
            self.disk.remove(target)


_STEPS = {
    "add": WorkingCopy.add,
    "cleanup": WorkingCopy.cleanup,
    "revert": WorkingCopy.revert,
    **dict.fromkeys(("commit", "ci"), WorkingCopy.commit),
    **dict.fromkeys(("delete", "del", "remove", "rm"), WorkingCopy.delete),
}


def svn(call: Call, watcher: Watcher) -> Stream | None:
    arguments = Arguments(call.argv[1:], _VALUED)
    names: list[str] = [*arguments.operands]
    name, *targets = names or [""]
    if name in ("status", "stat", "st", "diff", "di"):
        return _printed(name, targets or ["."], arguments, call, watcher)
    step = _STEPS.get(name)
    if not step or arguments.has("-h --help"):
        watcher.has_run_others = True
        return None
    if name in ("cleanup", "commit", "ci") or arguments.has("--changelist --cl --targets"):
        targets = targets or ["."]
    for word in targets:
        copy, target = working_copy(word.removesuffix("@"), call.cwd, watcher)
        if isinstance(copy, WorkingCopy):
            copy.follow(step, target, arguments, saves=name in ("add", "commit", "ci"))
    return None


def _printed(
    name: str, names: list[str], arguments: Arguments, call: Call, watcher: Watcher
) -> Stream | None:
    found = [working_copy(word, call.cwd, watcher) for word in names]
    copy, targets = found[0][0], [path for _, path in found]
    if not isinstance(copy, WorkingCopy):
        return None
    if name.startswith("di"):
        return None if arguments.has("--summarize -r --revision -c") else copy.patch(targets)
    options = [option for option in ("-q", "--quiet", "--no-ignore") if arguments.has(option)]
    listing = copy.listing(["status", *options, "--", *(f"{t}@" for t in targets)], call, watcher)
    if listing:  # As it would be printed in the command's own folder.
        listing.text = listing.text.replace(f" {os.path.realpath(call.cwd)}{os.sep}", " ")
    return listing
