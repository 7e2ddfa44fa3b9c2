"""Keep the list of a project's secret files current, without walking the tree on each call.

The list holds paths, times and salted digests, and never a value. One walk makes it. After that a
call costs a `stat` of each file that may be secret and of the folders where a new one is likeliest.
"""

from __future__ import annotations

import os
import time

from hookpack.runtime._masking.known import read_listing, stamp, write_listing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from hookpack.runtime._masking.digests import Digests
    from hookpack.runtime._masking.known import SecretFile
    from hookpack.runtime.event import Event
    from protect_files.discovery import Discovery

_WALK_AGAIN_SECONDS = 600
_STORED = """rules folders unwatched swept files secret committed held lost unread salt
    walked""".split()


class Listing:
    """folders    for each that is watched, its stamp and the names in it
    unwatched  the project's other folders, parted by NUL. `swept` is when they were last checked
    files      the stamp of each that is secret or may become so
    secret     each that holds a secret value
    committed  for each of those, the name and length of each weak value that the source has too
    held       for each of those, the digests of its values
    lost       the digests of values that have left their files, and when each did
    unread     the digests to look for: the lost, and those of files too large to read each time
    """

    def __init__(self, event: Event) -> None:
        self.event = event
        # The list is under HOME, so a managed pack makes its own at each call.
        saved = {} if event.pack.scope == "managed" else read_listing(event.pack.project)
        self.rules = [event.pack.options["secret"], event.pack.options["allow"]]
        if saved.get("rules") != self.rules:
            saved = {}
        self.folders: dict[str, tuple[int, str]] = saved.get("folders", {})
        self.unwatched: str = saved.get("unwatched", "")
        self.swept: int = saved.get("swept", 0)
        self.files: dict[str, int] = saved.get("files", {})
        self.secret: dict[str, SecretFile] = saved.get("secret", {})
        self.committed: dict[str, list[tuple[bytes, int]]] = saved.get("committed", {})
        self.held: dict[str, Digests] = saved.get("held", {})
        self.lost: dict[bytes, float] = saved.get("lost", {})
        self.unread: Digests = saved.get("unread", {})
        self.salt: bytes = saved.get("salt") or os.urandom(16)
        self.walked: tuple[str, float] = saved.get("walked", ("", 0))
        self.notice = ""

    def is_old(self) -> bool:
        session, when = self.walked
        return session != self.event.session_id or time.time() - when > _WALK_AGAIN_SECONDS

    def walk(self) -> None:
        self._discovery().walk()

    def refresh(self, named: Iterable[str] = ()) -> None:
        """`named` are folders that the call has to do with, wherever they are."""
        if not self.walked[1]:
            self.walk()
        folders = [folder for folder, seen in self.folders.items() if stamp(folder) != seen[0]]
        folders += [f for f in dict.fromkeys(named) if f not in self.folders and os.path.isdir(f)]
        files = [
            path
            for path, seen in self.files.items()
            if (stamp(path) != seen if seen else os.access(path, os.F_OK))
        ]
        if folders or files:
            self._discovery().update(folders, files)

    def sweep(self) -> bool:
        """Look at the folders that are not watched too. False if none has changed."""
        if changed := [each for each in self.unwatched.split("\0") if stamp(each) >= self.swept]:
            self._discovery().sweep(changed)
        return bool(changed)

    def save(self) -> None:
        write_listing(self.event.pack.project, {name: vars(self)[name] for name in _STORED})

    def _discovery(self) -> Discovery:
        from protect_files.discovery import Discovery

        return Discovery(self)
