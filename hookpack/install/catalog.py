"""The indexes as one command sees them: each fetched once, and each bundle verified once."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

from hookpack.bundle.bundle import Bundle
from hookpack.errors import HookpackError
from hookpack.index.company import source_names
from hookpack.index.refresh import refresh_in_background
from hookpack.project.signers import how_to_add

if TYPE_CHECKING:
    from hookpack.index.fetch import OpenIndex
    from hookpack.index.registry import Release
    from hookpack.index.sources import Source
    from hookpack.index.transport.location import Progress

_T = TypeVar("_T")
PATIENCE_SECONDS = 3  # For a command that can do without the answer.


class IndexNotAdded(HookpackError):
    """Only the repository names this index, which is no reason to trust it."""


class Catalog:
    def __init__(
        self, progress: "Progress", warn: Callable[[str], None], fingerprints: Collection[str] = ()
    ) -> None:
        self.progress = progress
        self.warn = warn
        self.fingerprints = fingerprints
        self._results: dict[object, Any] = {}
        self._asked: set[str] = set()

    def once(self, key: object, work: Callable[[], _T]) -> _T:
        """A failure is kept too: 200 projects must not wait for one dead server 200 times."""
        if key not in self._results:
            try:
                self._results[key] = work()
            except HookpackError as error:
                self._results[key] = error
        result: _T = self._results[key]
        if isinstance(result, HookpackError):
            raise result
        return result

    def sources(self) -> "list[Source]":
        if not source_names():
            return []
        from hookpack.index.sources import read_sources

        return self.once("sources", read_sources)

    def open(self, source: "Source", seconds: float = 0) -> "OpenIndex":
        from hookpack.index.fetch import open_source

        self._asked.add(source.alias)
        return self.once(
            ("index", source.alias), lambda: open_source(source, self.progress, seconds)
        )

    @contextmanager
    def refreshing(self) -> Iterator[None]:
        """For a command that may use the network: afterwards, the indexes that it did not ask."""
        try:
            yield
        finally:
            refresh_in_background(but=tuple(self._asked))

    def open_if_reachable(self, source: "Source") -> "OpenIndex | None":
        """The index if it answers soon and well; else a warning."""

        def attempt() -> "OpenIndex | None":
            try:
                return self.open(source, PATIENCE_SECONDS)
            except HookpackError as error:
                self.warn(f"Going on without the index {source.alias}. {error}")
                return None

        return self.once(("open_if_reachable", source.alias), attempt)

    def named(self, name: str) -> "OpenIndex":
        """By its alias or, failing that, by the name that it signs."""
        from hookpack.index.sources import read_source

        signing = [each for each in self.sources() if each.pin.name == name]
        found = [each for each in self.sources() if each.alias == name] or signing
        return self.open(found[0] if len(found) == 1 else read_source(name))

    def source_of(self, origin: dict[str, str]) -> "Source | None":
        root = origin.get("fingerprint")
        return next((each for each in self.sources() if root in each.pin.roots), None)

    def of_lock(self, pack: str, origin: dict[str, str]) -> "OpenIndex":
        """The index that a lock names, whatever the user calls it."""
        if source := self.source_of(origin):
            return self.open(source)
        if self.fingerprints and "url" in origin:
            from hookpack.index.fetch import open_unpinned
            from hookpack.index.transport.location import parse_location

            location = parse_location(origin["url"])
            index = self.once(
                location, lambda: open_unpinned(location, list(self.fingerprints), self.progress)
            )
            if origin["fingerprint"] in index.verified.pin.roots:
                return index
        if origin["fingerprint"] in self.fingerprints:
            raise IndexNotAdded(
                f"The lock has no address for the index of {pack}, which was a folder. Run "
                f"`hookpack index add NAME LOCATION --fingerprint {origin['fingerprint']}`."
            )
        raise IndexNotAdded(how_to_add(pack, origin))

    def bundle(self, index: "OpenIndex", pack: str, release: "Release") -> Bundle:
        return self.once((pack, release), lambda: index.bundle(pack, release))
