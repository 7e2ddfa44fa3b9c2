#!/usr/bin/env python3
"""Bring registry.json up to date with packs/ and the runtime.

Only changed packs of the current version are signed again. Rows of other versions never change,
nor do this version's once CHANGELOG.md gives it a date. A development version needs no rows.
"""

import argparse
import re
import sys
from pathlib import Path

# Sign this checkout, whichever hookpack is installed.
sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from hookpack import __version__
from hookpack.authoring.keys import load_signer, signer_of
from hookpack.bundle.bundle import open_bundle, seal_bundle
from hookpack.bundle.keys import Signer
from hookpack.bundle.manifest import SIGNATURE
from hookpack.bundle.metadata import RUNTIME_NAME
from hookpack.errors import HookpackError
from hookpack.index.builtin import (
    BUILTIN_INDEX,
    BUILTIN_ROOT,
    IN_DEVELOPMENT,
    builtin_bundle,
    builtin_files,
    builtin_registry,
)
from hookpack.index.registry import (
    REGISTRY_FILE,
    Registry,
    Release,
    empty_registry,
    write_registry,
)
from hookpack.runtime.files import write_atomically

PACKS = BUILTIN_ROOT / "packs"
REGISTRY = BUILTIN_ROOT / REGISTRY_FILE
CHANGELOG = BUILTIN_ROOT / "CHANGELOG.md"


def is_released() -> bool:
    heading = rf"^#+ +\[?v?{re.escape(__version__)}[\] ].*\d{{4}}-\d\d-\d\d"
    return CHANGELOG.exists() and bool(re.search(heading, CHANGELOG.read_text("utf-8"), re.M))


def is_current(name: str, listed: Release) -> bool:
    try:
        bundle = open_bundle(builtin_bundle(name).files)  # No command verifies it again.
        return bundle.metadata.description == listed.description
    except HookpackError:
        return False


def sign_pack(name: str, key: Signer, serial: int) -> Release:
    bundle = seal_bundle(builtin_files(name), key.sign)
    if bundle.metadata.name != name:
        raise HookpackError(f"plugin.json calls it {bundle.metadata.name}; use the folder's name")
    return Release(
        __version__,
        bundle.metadata.description,
        bundle.digest,
        bundle.signer,
        serial,
        signature=bundle.files[SIGNATURE].decode(),
    )


def refresh(registry: Registry, key: Signer) -> tuple[Registry, list[str], bool]:
    """Return the registry as it should be, the packs that changed, and whether any was skipped."""
    sources = {path.name for path in PACKS.glob("[!._]*") if path.is_dir()} | {RUNTIME_NAME}
    registry = registry._replace(serial=registry.serial + 1)
    changed, skipped = [], False
    for name in sorted(sources | registry.packs.keys()):
        releases = registry.releases(name)
        listed = releases.pop(__version__, None)
        if is_current(name, listed) if listed else name not in sources:
            continue
        if name in sources:
            try:
                releases[__version__] = sign_pack(name, key, registry.serial)
            except HookpackError as error:
                print(f"skipped {name}: {error}", file=sys.stderr)
                skipped = True
                continue
        registry = registry.with_releases(name, list(releases.values()))
        changed.append(name)
    return registry, changed, skipped


def run(key_file: str | None, check: bool) -> int:
    if IN_DEVELOPMENT:
        print(f"{__version__} is a development version, which signs its packs as it goes.")
        return 0
    key = load_signer(key_file) if key_file else signer_of(Ed25519PrivateKey.generate())
    before = builtin_registry() if REGISTRY.exists() else empty_registry(BUILTIN_INDEX)
    registry, changed, skipped = refresh(before, key)
    if changed:
        names = ", ".join(changed)
        if is_released():
            raise HookpackError(
                f"{names} changed, but {CHANGELOG.name} shows {__version__} as released; "
                "raise the version in hookpack/__init__.py to the next development version"
            )
        if check:
            raise HookpackError(f"{REGISTRY_FILE} is stale for {names}; run {sys.argv[0]}")
        write_atomically(str(REGISTRY), write_registry(registry))
        print(f"updated {REGISTRY_FILE} for {names}")
    return 1 if skipped else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--key", help="as for `hookpack build` (default: a throwaway key)")
    parser.add_argument("--check", action="store_true", help="write nothing; exit 1 if stale")
    arguments = parser.parse_args()
    try:
        return run(arguments.key, arguments.check)
    except HookpackError as error:
        print(error, file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
