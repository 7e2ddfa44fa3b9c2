"""Keeping options.schema.json in step with the installed packs."""

import contextlib
import json
from collections.abc import Iterable

from hookpack.bundle.folder import peek_metadata
from hookpack.bundle.metadata import Metadata
from hookpack.errors import HookpackError
from hookpack.install.writes import Write
from hookpack.project.options_schema import options_schema
from hookpack.project.scopes import Scope
from hookpack.project.stored import read_stored


def plan_schema(scope: Scope, names: Iterable[str], arriving: Iterable[Metadata] = ()) -> Write:
    """The schema of the packs `names`. Those not `arriving` are read from their folders."""
    path = scope.schema_file
    # A clone decides where its links point, and nobody is shown this write.
    if path.is_symlink() or path.is_dir():
        return Write(path, None, None)
    packs = {metadata.name: metadata for metadata in arriving}
    for name in set(names) - packs.keys():
        with contextlib.suppress(HookpackError, OSError):  # `verify` reports a damaged pack.
            packs[name] = peek_metadata(scope.folder / name)
    before, schema = read_stored(path), options_schema(packs.values())
    if schema is None:
        return Write(path, before, None)
    with contextlib.suppress(ValueError, RecursionError):
        if json.loads(before or b"") == schema:  # A project's formatter may have had its way.
            return Write(path, before, before)
    return Write(path, before, (json.dumps(schema, indent=2, default=str) + "\n").encode())
