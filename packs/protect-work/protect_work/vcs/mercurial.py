"""Mercurial."""

from __future__ import annotations

import os

from hookpack.runtime import _status, _wildcards, process
from hookpack.runtime._facts.mercurial import PLAIN_HG
from hookpack.runtime._shell.programs.arguments import Arguments
from hookpack.runtime._shell.programs.effects import path_of
from hookpack.runtime.shell.model import Stream, Word
from protect_work.content import EDITED, IGNORED, NEW, TRACKED
from protect_work.disk import Entry
from protect_work.reading import list_folder
from protect_work.vcs.checkout import Checkout, working_copy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from hookpack.runtime.shell.model import Call
    from protect_work.content import Content
    from protect_work.disk import Disk
    from protect_work.watcher import Watcher

_VALUED = """-R --repository --cwd --config -r --rev -m --message -l --logfile -u --user -I
    --include -X --exclude -n --name -B --bookmark --date"""
_LISTING = """-0 --print0 -n --no-status -m --modified -a --added -r --removed -d --deleted -u
    --unknown -i --ignored -q""".split()


class Clone(Checkout):
    program = "hg"
    advice = "run `hg shelve --unknown`, or commit it"

    def __init__(self, marker: str, disk: Disk) -> None:
        super().__init__(marker, disk)
        self.added: set[str] = set()
        self.removed: set[str] = set()
        self.shelves: list[dict[str, Entry]] = []  # Those that the command makes.

    def output(self, *words: str, must_work: bool = False) -> bytes | None:
        argv = ["hg", "--cwd", self.top, *words]
        return self.ask(lambda left: process.query(argv, timeout=left, extra=PLAIN_HG), must_work)

    def read_status(self) -> None:
        output = self.output("status", "-0", "-marui", "--terse=iu", must_work=True)
        for code, name in _status.hg_rows(process.decode(output or b"")):
            path = self.path(name)
            if code in "?I":
                self.disk.add(path, NEW if code == "?" else IGNORED)
            elif os.path.lexists(path):
                self.disk.add(path, NEW if code == "R" else TRACKED, (EDITED, path))
            if code in "AR":
                (self.added if code == "A" else self.removed).add(path)

    def committed(self, path: str) -> bytes | None:
        return self.output("cat", "-r", ".", f"path:{self.name(path)}")

    def chosen(self, target: str, arguments: Arguments) -> list[str]:
        def fits(path: str, option: str) -> bool:
            patterns = [word.removeprefix("glob:").rstrip("/") for word in arguments.values(option)]
            name = self.name(path)
            return any(_wildcards.matches(p + end, name) for p in patterns for end in ("", "/*"))

        if arguments.has("-I --include -X --exclude"):  # Each file of a new folder may differ.
            folders = self.disk.below(target)
            for folder in folders:
                folders += self.disk.children(folder) if os.path.isdir(folder) else []
        return [
            path
            for path in self.disk.below(target)
            if not fits(path, "-X --exclude")
            and (fits(path, "-I --include") or not arguments.has("-I --include"))
        ]

    def revert(self, target: str, arguments: Arguments) -> None:
        for path in self.chosen(target, arguments):
            entry = self.disk.entries.get(path)
            if entry and path in self.added:
                entry.status = NEW
            elif entry and (entry.status == TRACKED or path in self.removed):
                holds = self.disk.take(path, by_name=path == target)
                if not arguments.has("-C --no-backup"):
                    self.disk.write(path + ".orig", holds)
            self.added.discard(path)
            self.removed.discard(path)

    def update(self, target: str, arguments: Arguments) -> None:
        self.revert(self.top, Arguments([Word("--no-backup")]))

    def purge(self, target: str, arguments: Arguments) -> None:
        statuses = [IGNORED] if arguments.has("-i --ignored") else [NEW]
        statuses += [IGNORED] if arguments.has("--all") else []
        if arguments.has("--files") or not arguments.has("--dirs"):
            for path in self.chosen(target, arguments):
                if self.disk.entries[path].status in statuses and path not in self.removed:
                    self.disk.take(path, by_name=path == target)

    def remove(self, target: str, arguments: Arguments) -> None:
        for path in self.chosen(target, arguments):
            if path in self.added:
                self.added.remove(path)
                self.disk.entries[path].status = NEW
            elif self.disk.entries[path].status == TRACKED:
                self.disk.take(path, by_name=path == target)

    def add(self, target: str, arguments: Arguments) -> None:
        for path in self.chosen(target, arguments):
            if self.disk.entries[path].status == NEW:
                self.disk.entries[path].status = TRACKED
                self.added.add(path)

    def commit(self, target: str, arguments: Arguments) -> None:
        if arguments.has("-A --addremove --unknown -u"):
            self.add(target, arguments)
        self.save_tracked(target)
        self.added.intersection_update(self.disk.entries)

    def shelve(self, target: str, arguments: Arguments) -> None:
        statuses = [TRACKED, NEW] if arguments.has("-A --addremove --unknown -u") else [TRACKED]
        entries = self.disk.entries
        paths = [p for p in self.chosen(target, arguments) if entries[p].status in statuses]
        self.shelves.append({path: entries.pop(path) for path in paths})

    def unshelve(self, target: str, arguments: Arguments) -> None:
        for path, entry in (self.shelves.pop() if self.shelves else {}).items():
            self.disk.put(path, entry)

    def stored(self) -> Iterable[Content]:
        return [each for shelf in self.shelves for entry in shelf.values() for each in entry.holds]


_SAVING = {
    **dict.fromkeys(("add", "addremove"), Clone.add),
    **dict.fromkeys(("commit", "ci"), Clone.commit),
    "shelve": Clone.shelve,
    "unshelve": Clone.unshelve,
}
# Each with the options of which it needs one in order to lose anything.
_DISCARDING = {
    "revert": (Clone.revert, ""),
    **dict.fromkeys(("update", "up", "checkout", "co"), (Clone.update, "-C --clean")),
    **dict.fromkeys(("purge", "clean"), (Clone.purge, "")),
    **dict.fromkeys(("remove", "rm"), (Clone.remove, "-f --force")),
    "strip": (Clone.update, "-f --force"),
}


def hg(call: Call, watcher: Watcher) -> Stream | None:
    words = call.argv[1:]
    valued = _VALUED.replace("-u ", "") if "shelve" in words else _VALUED.replace("-n ", "")
    if words[:1] in (["status"], ["st"]):  # Its short options choose kinds of files.
        valued = "-R --repository --cwd"
    arguments = Arguments(words, valued)
    names: list[str] = [*arguments.operands]
    name, *targets = names or [""]
    cwd = path_of(arguments.last("--cwd") or ".", call.cwd)
    clone, _ = working_copy(arguments.last("-R --repository") or ".", cwd, watcher)
    watcher.has_run_others |= name in ("clone", "init", "share")
    if not isinstance(clone, Clone) or arguments.has("-h --help --dry-run -p --print"):
        return None
    if name in ("status", "st") and all(option in _LISTING for option, _ in arguments.options):
        options = [option for option, _ in arguments.options]
        return clone.listing(["--cwd", cwd, "status", *options, "--", *targets], call, watcher)
    if name == "diff" and not arguments.has("--stat -r --rev -c --change -I -X"):
        return clone.patch([working_copy(word, cwd, watcher)[1] for word in targets or [clone.top]])
    _change(name, targets, arguments, clone, cwd, watcher)
    return None


def _change(
    name: str, targets: list[str], arguments: Arguments, clone: Clone, cwd: str, watcher: Watcher
) -> None:
    if name == "shelve" and arguments.has("-d --delete --cleanup"):
        _delete_shelves(clone, targets, watcher)
        return
    if name == "strip" and arguments.has("--no-backup") and not arguments.has("-k --keep"):
        _strip(clone, [*targets, *arguments.values("-r --rev")], watcher)
    step, needs = _DISCARDING.get(name) or (_SAVING.get(name), "")
    if not step or (needs and not arguments.has(needs)):
        return
    if name == "revert" and (arguments.has("-n") or not (targets or arguments.has("-a --all -I"))):
        return
    for word in (targets if step is not Clone.update else []) or [clone.top]:
        clone.follow(step, working_copy(word, cwd, watcher)[1], arguments, name in _SAVING)


def _delete_shelves(clone: Clone, names: list[str], watcher: Watcher) -> None:
    files = list_folder(os.path.join(clone.marker, "shelved"))
    for name in sorted({file.rpartition(".")[0] for file in files}):
        if name in names or not names:
            watcher.stop(f"deletes the shelf {name}", "Unshelve and commit it first.")


def _strip(clone: Clone, revisions: list[str], watcher: Watcher) -> None:
    wanted = " + ".join(f"({revision})" for revision in revisions).replace("\0", "")
    if clone.output("log", "-r", f"descendants({wanted}) and not public()", "-T", "x"):
        watcher.stop("strips commits that were never pushed", "Leave out --no-backup.")
