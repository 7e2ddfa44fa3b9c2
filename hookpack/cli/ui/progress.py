"""Word of a slow download, and the catalog that gives it."""

import sys
import time
from collections.abc import Collection

from hookpack.cli.ui import output
from hookpack.install.catalog import Catalog


def open_catalog(fingerprints: Collection[str] = ()) -> Catalog:
    return Catalog(ProgressLines(), output.warn, fingerprints)


class ProgressLines:
    """Whole lines, which suit a log too: there, one in five seconds."""

    def __init__(self) -> None:
        self._due = 0.0

    def __call__(self, subject: str, received: int, expected: int | None) -> None:
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + (0 if sys.stderr.isatty() else 5)
            total = f" of {expected >> 10} KiB ({100 * received // expected}%)" if expected else ""
            output.line(f"Downloading {subject}: {received >> 10} KiB{total}", err=True)
