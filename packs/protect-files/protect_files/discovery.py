"""Bring the listing up to date: by a walk of the project, or from the folders that have changed."""

from __future__ import annotations

import os
import time

from hookpack.runtime import paths
from hookpack.runtime._masking.known import stamp
from protect_files import defaults
from protect_files.candidates import SECONDS, Candidates
from protect_files.held_values import HeldValues
from protect_files.policy import Policy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from protect_files.listing import Listing

# Each of these is looked at after every call.
WATCHED_BY_WALK, MAX_WATCHED = 32, 80
MAX_FILES = 1000
_WATCHED_OTHERS = 16
# These are looked at only when an output has something like a credential in it.
_MAX_UNWATCHED = 3000
# Files of no telling name that are opened where git cannot say which are ignored.
_MAX_OPENED = 2000
_ALSO_AT_HOME = (".env", ".envrc", ".p4tickets", "p4tickets.txt", ".p4enviro", ".p4config")
_TICK_NS = 10_000_000


class Discovery:
    def __init__(self, listing: Listing) -> None:
        self.listing = listing
        self.policy = Policy.of(listing.event)
        self.deadline = time.monotonic() + SECONDS
        self.patterns: list[str] = listing.event.pack.options["secret"]
        self.found = Candidates(self.policy.project, takes_all=bool(self.patterns))
        self.values = HeldValues(listing)
        self.unwatched = [folder for folder in listing.unwatched.split("\0") if folder]

    def walk(self) -> None:
        listing, project = self.listing, self.policy.project
        listing.folders, listing.files, listing.secret, listing.held = {}, {}, {}, {}
        listing.walked, listing.swept = (listing.event.session_id, time.time()), _now()
        self.unwatched = []
        self._walk_home()
        for folder in paths.ancestors(project, paths.checkout_top(project) or project)[1:]:
            self.found.add_names(folder, self._watch(folder))
        self._walk(project)
        self._finish(whole_project=True)

    def update(self, folders: list[str], files: list[str]) -> None:
        """These have changed, or are to be watched from now on."""
        watched = self.listing.folders
        for folder in folders:
            known = watched.get(folder)
            names = self._watch(folder) - set(known[1].split("/") if known else ())
            self._look_at(folder, names, descend=bool(known))
        for oldest in list(watched)[WATCHED_BY_WALK : WATCHED_BY_WALK - MAX_WATCHED]:
            del watched[oldest]
            self.unwatched.append(oldest)
        self.found.likely += files
        self._finish(whole_project=False)

    def sweep(self, changed: list[str]) -> None:
        """These folders are not watched, so only the times say what is new in them."""
        since, self.listing.swept = self.listing.swept, _now()
        known = {*self.unwatched, *self.listing.folders}
        for folder in changed:
            inside = {name: os.path.join(folder, name) for name in _names_in(folder)}
            new = {name for name, at in inside.items() if at not in known and stamp(at) >= since}
            self._look_at(folder, new, descend=True)
        self._finish(whole_project=False)

    def _walk_home(self) -> None:
        home = paths.profile()
        for folder in (".ssh", *defaults.HOME_SECRET_FOLDERS):
            if os.path.isdir(top := os.path.join(home, folder.rstrip("/"))):
                self._walk(top)
        named = [pattern[2:] for pattern in self.patterns if pattern.startswith("~/")]
        named += [*defaults.HOME_SECRETS, *defaults.HOME_IF_CREDENTIAL, *_ALSO_AT_HOME]
        # At once, so that a project with many secret files cannot crowd these out.
        self._judge([os.path.join(home, name) for name in named] + self.found.likely)
        self.found.likely = []

    def _look_at(self, folder: str, names: set[str], descend: bool) -> None:
        is_own = any(paths.relative(folder, root) is not None for root in self.policy.roots())
        for inner in self.found.add_names(folder, names):
            if descend and is_own:
                self._walk(inner)

    def _walk(self, top: str) -> None:
        """Shallow folders first, and build output last."""
        queue = [top]
        late: list[str] = []
        for folders in (queue, late):
            for folder in folders:
                if time.monotonic() > self.deadline:
                    self.listing.notice = f"it had no time to look for secret files in {folder}"
                    return
                has_room = folders is queue and len(self.listing.folders) < WATCHED_BY_WALK
                if has_room or folder == top:
                    self._watch(folder)
                else:
                    self.unwatched.append(folder)
                for inner in self.found.add_folder(folder):
                    is_output = os.path.basename(inner) in defaults.GENERATED_FOLDERS
                    (late if is_output else folders).append(inner)

    def _watch(self, folder: str) -> set[str]:
        """Returns the names in it."""
        seen, names = _settled_stamp(folder), _names_in(folder)
        self.listing.folders[folder] = seen, "/".join(names)
        return set(names)

    def _finish(self, whole_project: bool) -> None:
        likely, others = self.found.likely, self.found.others
        if self.patterns:
            in_time = (path for path in others if time.monotonic() < self.deadline + SECONDS / 2)
            likely += [path for path in in_time if self.policy.pattern("secret", path)]
        self._judge(sorted(likely, key=len))
        if whole_project:
            others = self.found.ignored_others()
            self._judge(others[:_WATCHED_OTHERS])
        self._judge(others[:_MAX_OPENED], are_awaited=False)
        self.values.note_committed()
        self.values.note_unread()
        self.listing.unwatched = "\0".join([*dict.fromkeys(self.unwatched)][:_MAX_UNWATCHED])
        self.listing.save()

    def _judge(self, files: list[str], are_awaited: bool = True) -> None:
        """An awaited file stays on the list though it is not secret, or not there, today."""
        listing = self.listing
        for path in files:
            seen = _settled_stamp(path)
            is_secret = seen and self.policy.on_read(path)
            if is_secret or are_awaited:
                listing.files[path] = seen
            if is_secret:
                self.values.read(path, self.policy.short_name(path), seen)
            else:
                self.values.forget(path)
            if len(listing.files) > MAX_FILES or time.monotonic() > self.deadline + SECONDS:
                listing.notice = f"it stopped looking for secret files at {path}"
                return


def _settled_stamp(path: str) -> int:
    """A second change within one tick of the disk's clock would leave the same stamp."""
    seen = stamp(path)
    tick = _TICK_NS if seen % 1_000_000_000 else 2_000_000_000
    return -1 if 0 <= time.time_ns() - seen < tick else seen


def _now() -> int:
    """No later than the stamp of a change that is still to come."""
    return time.time_ns() - _TICK_NS


def _names_in(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []
