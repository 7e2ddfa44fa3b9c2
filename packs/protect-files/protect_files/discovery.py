"""Look for secret files, in the whole project or among the new names of one folder."""

from __future__ import annotations

import os
import time

from hookpack.runtime import paths
from hookpack.runtime._masking import READ_EACH_TIME
from hookpack.runtime._masking.digests import digests_of
from hookpack.runtime._masking.formats import MAX_BYTES, read_text, secrets_in
from hookpack.runtime._masking.known import places_of, stamp, write_listing
from hookpack.runtime.files import read_start
from protect_files import defaults
from protect_files.policy import Policy
from protect_files.walk import SECRET_FOLDERS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from protect_files.listing import Listing

SECONDS = 5
_TICK_NS = 10_000_000
# Each of these is looked at after every call.
WATCHED_BY_WALK, MAX_WATCHED = 32, 80
MAX_FILES = 1000
# These are looked at only when an output has something like a credential in it.
_MAX_SWEPT = 3000
_MAX_LOST, _LOST_SECONDS = 500, 30 * 86400
_SAVED = "rules folders others files secret places held lost unread salt walked".split()
_WATCHED_OTHERS = 16
# Files of no telling name that are opened where git cannot say which are ignored.
_MAX_OPENED = 2000
_SKIPPED = defaults.DEPENDENCY_FOLDERS | {*defaults.VCS_FOLDERS, "__pycache__", ".cache"}
_ALSO_AT_HOME = (".env", ".envrc", ".p4tickets", "p4tickets.txt", ".p4enviro", ".p4config")


class Discovery:
    def __init__(self, listing: Listing) -> None:
        self.listing = listing
        self.policy = Policy.of(listing.event)
        self.deadline = time.monotonic() + SECONDS
        self.likely: list[str] = []
        self.others: list[str] = []
        self.unwatched: list[str] = []
        self.known = {key: row for held in listing.held.values() for key, row in held.items()}

    def walk_project(self) -> None:
        listing = self.listing
        listing.folders, listing.files = {}, {}
        listing.secret, listing.places, listing.held = {}, {}, {}
        listing.walked, listing.others = (listing.event.session_id, time.time()), ("", _now())
        home, project = paths.profile(), self.policy.project
        for folder in (".ssh", *defaults.HOME_SECRET_FOLDERS):
            if os.path.isdir(top := os.path.join(home, folder.rstrip("/"))):
                self._walk(top)
        patterns = self.listing.event.pack.options["secret"]
        named = [pattern[2:] for pattern in patterns if pattern.startswith("~/")]
        named += [*defaults.HOME_SECRETS, *defaults.HOME_IF_CREDENTIAL, *_ALSO_AT_HOME]
        at_home = [os.path.join(home, name) for name in named]
        self.judge(at_home + self.likely)
        self.likely = []
        for folder in paths.ancestors(project, paths.checkout_top(project) or project)[1:]:
            self._sort(folder, self._watch(folder))
        self._walk(project)
        self._judge_found(whole_project=True)

    def update(self, folders: list[str], files: list[str]) -> None:
        """These have changed, or are to be watched from now on."""
        watched = self.listing.folders
        for folder in folders:
            known = watched.get(folder)
            names = self._watch(folder) - set(known[1].split("/") if known else ())
            self._look_at(folder, names, descend=bool(known))
        self.likely += files
        self._judge_found(whole_project=False)
        for oldest in list(watched)[WATCHED_BY_WALK : WATCHED_BY_WALK - MAX_WATCHED]:
            del watched[oldest]
            self.unwatched.append(oldest)
        self.save()

    def sweep(self, changed: list[str]) -> None:
        """These folders are not watched, so only the times say what is new in them."""
        joined, since = self.listing.others
        self.listing.others = joined, _now()
        known = {*joined.split("\0"), *self.listing.folders}
        for folder in changed:
            inside = {name: os.path.join(folder, name) for name in _names_in(folder)}
            new = {name for name, at in inside.items() if at not in known and stamp(at) >= since}
            self._look_at(folder, new, descend=True)
        self._judge_found(whole_project=False)
        self.save()

    def save(self) -> None:
        listing = self.listing
        joined, since = listing.others
        folders = dict.fromkeys(filter(None, [*joined.split("\0"), *self.unwatched]))
        listing.others = "\0".join([*folders][:_MAX_SWEPT]), since
        self._note_unread()
        write_listing(listing.event.pack.project, {name: vars(listing)[name] for name in _SAVED})

    def _note_unread(self) -> None:
        listing, now = self.listing, time.time()
        held = {key for digests in listing.held.values() for key in digests}
        lost = [*listing.lost.items(), *((key, now) for key in self.known)]
        lost = [(key, when) for key, when in lost if key not in held and now - when < _LOST_SECONDS]
        listing.lost = dict(lost[-_MAX_LOST:])
        rows = {**listing.unread, **self.known}
        listing.unread = {key: rows[key] for key in listing.lost}
        for path, digests in listing.held.items():
            if _size(path) > READ_EACH_TIME:
                listing.unread.update(digests)

    def _watch(self, folder: str) -> set[str]:
        """Returns the names in it."""
        seen, names = _settled_stamp(folder), _names_in(folder)
        self.listing.folders[folder] = seen, "/".join(names)
        return set(names)

    def _look_at(self, folder: str, names: set[str], descend: bool) -> None:
        is_own = any(paths.relative(folder, root) is not None for root in self.policy.roots())
        for inner in self._sort(folder, names):
            if descend and is_own:
                self._walk(inner)

    def judge(self, files: Iterable[str], are_awaited: bool = True) -> None:
        """An awaited file stays on the list though it is not secret, or not there, today."""
        listing = self.listing
        for path in files:
            seen = _settled_stamp(path)
            is_secret = seen and self.policy.on_read(path)
            if is_secret or are_awaited:
                listing.files[path] = seen
            if is_secret and (secrets := secrets_in(read_text(path, MAX_BYTES), path)):
                name = listing.secret[path] = self.policy.short_name(path)
                listing.places[path] = places_of(secrets, read_start(path, READ_EACH_TIME))
                listing.held[path] = digests_of(secrets, path, name, listing.salt)
                if _size(path) > MAX_BYTES:
                    listing.notice = f"it read only the first {MAX_BYTES >> 20} MB of {name}"
            elif listing.secret.pop(path, None):
                del listing.places[path], listing.held[path]
            if len(listing.files) > MAX_FILES or time.monotonic() > self.deadline + SECONDS:
                listing.notice = f"it stopped looking for secret files at {path}"
                return

    def _walk(self, top: str) -> None:
        """Shallow folders first, and build output last."""
        queue = [top]
        late: list[str] = []
        for folders in (queue, late):
            for folder in folders:
                if time.monotonic() > self.deadline:
                    self.listing.notice = f"it had no time to look for secret files in {folder}"
                    return
                if folders is queue and (
                    len(self.listing.folders) < WATCHED_BY_WALK or folder == top
                ):
                    self._watch(folder)
                else:
                    self.unwatched.append(folder)
                for inner in self._scan(folder):
                    is_output = os.path.basename(inner) in defaults.BUILD_FOLDERS
                    (late if is_output else folders).append(inner)

    def _scan(self, folder: str) -> list[str]:
        try:
            with os.scandir(folder) as entries:
                kinds = [(entry.name, entry.is_dir(follow_symlinks=False)) for entry in entries]
        except OSError:
            return []
        return self._take(folder, kinds)

    def _sort(self, folder: str, names: set[str]) -> list[str]:
        inside = [(name, os.path.join(folder, name)) for name in sorted(names)]
        kinds = [(name, os.path.isdir(at) and not os.path.islink(at)) for name, at in inside]
        return self._take(folder, kinds)

    def _take(self, folder: str, kinds: list[tuple[str, bool]]) -> list[str]:
        """Notes the files that may be secret, and returns the folders to go on into."""
        below = paths.relative(folder, self.policy.project)
        parts = (folder.replace(os.sep, "/") if below is None else below).lower().split("/")
        is_hot = not SECRET_FOLDERS.isdisjoint(parts)
        start, folders = os.path.join(folder, ""), []
        has_patterns = bool(self.listing.event.pack.options["secret"])
        for name, is_folder in kinds:
            if is_folder:
                if name not in _SKIPPED:
                    folders.append(start + name)
            elif is_hot or defaults.may_be_secret(name.lower()):
                self.likely.append(start + name)
            elif has_patterns or defaults.may_be_settings(name):
                self.others.append(start + name)
        return folders

    def _judge_found(self, whole_project: bool) -> None:
        others = self.others
        if custom := self.policy.custom:
            in_time = (path for path in others if time.monotonic() < self.deadline + SECONDS / 2)
            self.likely += [path for path in in_time if custom.find("secret", path, False)]
        self.judge(sorted(self.likely, key=len))
        if whole_project:
            others = self._ignored(others)
            self.judge(others[:_WATCHED_OTHERS])
        self.judge(others[:_MAX_OPENED], are_awaited=False)

    def _ignored(self, files: list[str]) -> list[str]:
        project = self.policy.project
        if not files or not paths.find_upward(project, (".git",)):
            return files
        from hookpack.runtime import _git, process

        words = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
        try:
            names = process.decode(_git.query(project, *words, timeout=SECONDS).stdout).split("\0")
        except OSError:
            return files
        ignored = {os.path.join(project, name).replace("/", os.sep) for name in names if name}
        folders = tuple(path for path in ignored if path.endswith(os.sep))[:200]
        return [path for path in files if path in ignored or path.startswith(folders)]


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


def _size(path: str) -> int:
    try:
        return os.stat(path).st_size
    except OSError:
        return 0
