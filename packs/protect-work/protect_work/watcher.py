"""Follow a command's steps, and apply each to the picture of the disk."""

from __future__ import annotations

import os

from hookpack.runtime import paths
from hookpack.runtime._shell.channels import Terminal
from hookpack.runtime.shell.model import UNKNOWN, Call, Observer, Stream
from protect_work.content import FOREIGN, NOTHING
from protect_work.places import OUTSIDE, SCRATCH
from protect_work.signs import PACKAGE_MANAGERS, may_run_script

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from protect_work.content import Contents
    from protect_work.disk import Disk

_DISKS = tuple(f"/dev/{name}" for name in "sd hd vd xvd nvme mmcblk disk rdisk mapper/ md".split())
_MOST_FOLLOWED = 500  # Past this, files that are edited in place do not become the agent's.


class Carried:
    """A mark on data that is a whole copy of some content, which is looked up only if needed."""

    def __init__(self, contents: Callable[[], Contents]) -> None:
        self.contents = contents


class Unpacked:
    """A mark on an archive of a commit, with what unpacking it in a folder does."""

    def __init__(self, into: Callable[[str], None]) -> None:
        self.into = into


class Watcher(Observer):
    """A mark that is a string says that the data was made from that file."""

    def __init__(self, disk: Disk, options: dict[str, Any], reads_listings: bool) -> None:
        self.disk = disk
        self.options = options
        self.reads_listings = reads_listings  # Whether to work out the names that programs print.
        self.met_unknown = False
        self.met_missing_folder = False
        self.is_exact = True  # False once a listing has left names out, or may be out of date.
        self.failing: Call | None = None  # The last call that is known to fail.
        self.has_run_others = False  # Programs that may have made any folder.
        self.is_remote = False  # Inside a container or on another machine.
        self.is_over_ssh = False
        self.mounts: dict[str, str] = {}  # The container's folders that are this machine's.
        self.plans_to_destroy = False
        self.by_name = True  # False while a step sweeps through a tree.
        self.stops: dict[str, str] = {}  # What the command does, and what to do instead.
        self.written: dict[str, dict[str, object]] = {}  # What is known of each file's new content.
        self.rewritten: list[str] = []  # Files that are edited in place; empty if unknown.
        self.follows_scripts = True
        self.scripts: list[str] = []  # The text of each that is being followed.
        self.typed_words: list[str] = []  # What the agent gave the outermost one.
        self.typed_input = ""
        self.dropping_script = ""  # The name of the last one that dropped some content.
        self.runs_routine = False  # A script named like `build` or `clean`.
        self.made_from: dict[str, frozenset[object]] = {}

    def stop(self, deed: str, advice: str, even_in_script: bool = False) -> None:
        if even_in_script or not self.disk.is_in_trusted_script:
            self.stops[deed] = advice

    def note_unknown(self, word: str) -> None:
        self.met_unknown |= UNKNOWN in word

    def is_captured(self, call: Call) -> bool:
        return not isinstance(call.shell.channels["1"], Terminal)

    def is_read(self, call: Call) -> bool:
        """Whether what this call prints could become another's arguments."""
        return self.reads_listings and self.is_captured(call)

    def carried(self, stream: Stream | None) -> Contents:
        marks = stream.marks if stream else ()
        return NOTHING.union(*[mark.contents() for mark in marks if isinstance(mark, Carried)])

    def copy_of(self, path: str) -> frozenset[object]:
        """The marks of a file's whole content."""
        if UNKNOWN in path:
            return frozenset()
        path = self.disk.places.resolve(path, follow=True)
        return frozenset([path, Carried(lambda: self.disk.holds(path))])

    def worth_a_look(self, folder: str) -> list[str]:
        """What is in a folder, apart from what cannot hold work."""
        from protect_work.output import is_disposable

        self.disk.time_left()
        self.is_exact = False
        entry = self.disk.entries.get(folder)
        status = entry.status if entry and folder != self.disk.places.root else FOREIGN
        if status != FOREIGN and is_disposable(status, folder):
            return []
        return self.disk.children(folder)

    def make_folder(self, path: str) -> None:
        for folder in paths.ancestors(path):
            if self.disk.exists(folder):
                break
            self.disk.made.update([folder, folder + os.sep])

    def delete(self, path: str, recursive: bool = True) -> None:
        disk = self.disk
        disk.time_left()
        self.note_unknown(path)
        if UNKNOWN in path:
            from protect_work.programs.names import candidates

            for candidate in candidates(path) if self.reads_listings else ():
                self.delete(candidate, recursive)
            return
        path = disk.places.resolve(path)
        area = disk.places.area(path)
        if disk.places.links.pop(path, None) or (os.path.islink(path) and area != OUTSIDE):
            return
        if disk.is_folder(path) and not recursive:
            return
        if area != OUTSIDE and not (disk.has_steps or disk.exists(path)):
            return
        if area == SCRATCH and not disk.has_moved:
            disk.later(lambda: disk.remove(path))
            return  # No work can have been moved there.
        is_absent = area == OUTSIDE and not os.path.lexists(path) and not disk.has_changed(path)
        if is_absent and not self.scripts:
            # It may well be there for root, or on the machine that the command was meant for.
            disk.drop(frozenset([(FOREIGN, path)]))
        disk.remove(path, self.by_name)

    def read(self, path: str, line: int) -> Stream:
        return Stream() if self.is_remote else Stream(self.text_of(path), self.copy_of(path))

    def text_of(self, path: str) -> str:
        """What the command itself is known to have put in a file."""
        if UNKNOWN in path:
            return UNKNOWN
        known = self.written.get(self.disk.places.resolve(path, follow=True), {})
        return str(known.get("text", UNKNOWN))

    def succeeds(self, call: Call) -> bool | None:
        if call.argv[0] != "test" and call.argv[:2] != ["grep", "-q"]:
            return False if call is self.failing else None
        from protect_work.conditions import outcome

        return outcome(call, self)

    def note_listing(self) -> None:
        """A listing shows the disk as it is now, and not as earlier steps will leave it."""
        self.is_exact &= not (self.has_run_others or self.disk.has_steps)

    def write(self, path: str, stream: Stream, append: bool, line: int) -> None:
        if path.startswith(_DISKS):
            self.stop(f"overwrites the disk {path}", "Leave that to the user.")
        self.note_unknown(path)
        self.disk.time_left()
        if self.is_remote or UNKNOWN in path or path.startswith(("/dev/", "/proc/", "/sys/")):
            return
        disk, path = self.disk, self.disk.places.resolve(path, follow=True)
        if os.path.isdir(path):
            return
        is_whole = not append and UNKNOWN not in stream.text
        is_copy = any(isinstance(mark, Carried) for mark in stream.marks)
        if is_copy or (append and "source" in self.written.get(path, {})):
            # It may hold the user's work: only an exact copy of a known file can be told apart.
            sources = [mark for mark in stream.marks if isinstance(mark, str)]
            self.written[path] = {"source": min(sources, default=path)}
        else:
            self.written[path] = {"text": stream.text} if is_whole else {}
        self.made_from[path] = stream.marks

        def step() -> None:
            # The shell empties the file before the program reads it.
            holds = self.carried(stream) - (NOTHING if append else disk.holds(path))
            disk.write(path, holds, append)

        self.replace(path, step, loses=not append)

    def rewrite(self, files: list[str], stream: Stream, line: int) -> None:
        """An edit in place, which is taken to keep what each file holds."""
        if self.is_remote:
            return
        is_followed = len(files) <= _MOST_FOLLOWED
        for path in files:
            is_known = UNKNOWN not in path
            self.rewritten.append(self.disk.places.resolve(path, is_followed) if is_known else "")
            if is_followed:
                self.write(path, stream, True, line)

    def replace(self, path: str, step: Callable[[], object], loses: bool = True) -> None:
        """Take a step that writes a path: at once if something may be there."""
        self.disk.later(step)
        if loses and self.disk.exists(path):
            if path in self.disk.made or self.disk.places.area(path) != SCRATCH:
                self.disk.catch_up()
        elif not os.path.lexists(path):
            self.disk.made.add(path)

    def reverse_patch(self, patch: Stream | None) -> None:
        self.disk.catch_up()
        for _, path in self.carried(patch):
            if checkout := self.disk.checkout(os.path.dirname(path)):
                checkout.check_out(path)

    def opaque(self, code: Stream, call: Call) -> None:
        self.met_unknown = True

    def save(self, path: str) -> None:
        """A program keeps a file's content in a form or a place that is not followed."""
        copy = Stream(marks=self.copy_of(path))
        self.disk.later(lambda: self.disk.saved.update(self.carried(copy)))

    def stop_skipping(self) -> None:
        self.stop("skips the repository's hooks", "Let the hooks run, and fix what they report.")

    def lacks(self, folder: str) -> bool:
        if self.has_run_others or self.is_remote:
            return False
        is_missing = not self.disk.is_folder(self.disk.places.resolve(folder, follow=True))
        self.met_missing_folder |= is_missing
        return is_missing

    def call(self, call: Call) -> Stream:
        from protect_work.models import model_for

        self.follow_script(call)
        model = model_for(call.program, self)
        if self.disk.is_in_trusted_script:
            from protect_work.scripts.following import is_passed_on

            if is_passed_on(call, self):
                self.disk.trust(False)
                output = model(call, self)
                self.disk.trust(True)
                return output or Stream()
        return model(call, self) or Stream()

    def wrapper(self, call: Call) -> frozenset[object]:
        if call.program in PACKAGE_MANAGERS:  # `yarn NAME` may run a script or a program.
            self.follow_script(call)
        return frozenset()

    def source(self, path: str, call: Call) -> Stream:
        self.follow_script(call)
        return Stream()

    def follow_script(self, call: Call) -> None:
        if self.follows_scripts and not self.is_remote and may_run_script(call.argv[0]):
            from protect_work.scripts.following import follow_script

            follow_script(call, self)
