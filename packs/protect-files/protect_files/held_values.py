"""Note in the listing what each secret file holds, by place and by digest, and what it has lost."""

from __future__ import annotations

import os
import time

from hookpack.runtime._masking import READ_EACH_TIME
from hookpack.runtime._masking.digests import digests_of
from hookpack.runtime._masking.formats import MAX_BYTES, read_text, secrets_in
from hookpack.runtime._masking.values import Secret, is_random, is_token, random_runs
from hookpack.runtime.files import read_start

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookpack.runtime._masking.known import Place
    from protect_files.listing import Listing

_MAX_LOST, _LOST_SECONDS = 500, 30 * 86400


class HeldValues:
    def __init__(self, listing: Listing) -> None:
        self.listing = listing
        self.before = {key: row for held in listing.held.values() for key, row in held.items()}
        self.weak: dict[str, list[tuple[bytes, bytes]]] = {}  # Names and values, by file.

    def read(self, path: str, source: str, stamp: int) -> None:
        listing = self.listing
        if not (secrets := secrets_in(read_text(path, MAX_BYTES), path)):
            self.forget(path)
            return
        data = read_start(path, READ_EACH_TIME)
        places = _places(secrets, data)
        values = ((name, data[start:end]) for name, start, end, is_word, _ in places if not is_word)
        self.weak[path] = [(name, value) for name, value in values if _is_weak(value)]
        # An escaped value has no place, so its file is parsed at each call, unless it is large.
        is_enough = len(places) == len(secrets) or _size(path) > READ_EACH_TIME
        listing.secret[path] = source, stamp, places if is_enough else None
        listing.held[path] = digests_of(secrets, path, source, listing.salt)
        if _size(path) > MAX_BYTES:
            listing.notice = f"it read only the first {MAX_BYTES >> 20} MB of {source}"

    def forget(self, path: str) -> None:
        self.listing.secret.pop(path, None)
        self.listing.held.pop(path, None)
        self.listing.committed.pop(path, None)

    def note_committed(self) -> None:
        """Once all the files are read, to ask git only once."""
        listing = self.listing
        if values := {value for pairs in self.weak.values() for _, value in pairs}:
            from protect_files.committed import committed_values

            values = committed_values(listing.event.pack.project, values, set(listing.secret))
        for path, pairs in self.weak.items():
            listing.committed[path] = [(name, len(each)) for name, each in pairs if each in values]

    def note_unread(self) -> None:
        """Once all the files are read, since a value may only have moved."""
        listing, now = self.listing, time.time()
        held = {key for digests in listing.held.values() for key in digests}
        lost = [*listing.lost.items(), *((key, now) for key in self.before)]
        lost = [(key, when) for key, when in lost if key not in held and now - when < _LOST_SECONDS]
        listing.lost = dict(lost[-_MAX_LOST:])
        rows = {**listing.unread, **self.before}
        listing.unread = {key: rows[key] for key in listing.lost}
        for path, digests in listing.held.items():
            if _size(path) > READ_EACH_TIME:
                listing.unread.update(digests)


def _places(secrets: list[Secret], data: bytes) -> list[Place]:
    starts = ((secret, data.find(secret.value)) for secret in secrets)
    return [(s.name, at, at + len(s.value), s.is_word, s.piece) for s, at in starts if at >= 0]


def _is_weak(value: bytes) -> bool:
    """Made of words, unlike a token or a key."""
    return not (is_random(value) or random_runs(value) or is_token(value) or b"\n" in value)


def _size(path: str) -> int:
    try:
        return os.stat(path).st_size
    except OSError:
        return 0
