"""From a pack's source folder to a signed bundle, refusing what could not work once installed."""

import posixpath
import re
from pathlib import Path

from hookpack.authoring.hook_checks import script_faults
from hookpack.authoring.wiring import wiring_faults
from hookpack.bundle.archive import open_zip_file
from hookpack.bundle.assemble import assemble
from hookpack.bundle.bundle import Bundle, seal_bundle
from hookpack.bundle.keys import Signer
from hookpack.bundle.metadata import VERSION_PATTERN, Metadata, read_metadata
from hookpack.errors import HookpackError
from hookpack.project.installable import check_installable

# A whole key, not a mention of the header, which a secret scanner's source has.
_PRIVATE_KEY = re.compile(rb"(?m)^-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----\r?\n[A-Za-z0-9+/]{60}")


class SecretInPack(HookpackError):
    """The bundle would hand a secret to everyone who installs it."""


class BrokenPlugin(HookpackError):
    """A hook could not start from the bundle."""


def archive_name(metadata: Metadata) -> str:
    return f"{metadata.name}-{metadata.version}.zip"


def build_bundle(source: Path, signer: Signer, version: str | None = None) -> Bundle:
    if not source.is_dir():
        raise HookpackError(f"{source} is not a folder. Name a pack's source folder.")
    files = assemble(source, version)
    metadata = read_metadata(files)
    earlier_build = re.compile(rf"{metadata.name}-{VERSION_PATTERN}\.zip")
    files = {
        name: data
        for name, data in files.items()
        if not earlier_build.fullmatch(posixpath.basename(name))
    }
    for name, data in files.items():
        if name == ".env" or _PRIVATE_KEY.search(data):
            kind = "environment file" if name == ".env" else "private key"
            raise SecretInPack(
                f"Everyone who installs the pack would get the {kind} {source / name}. "
                "Move it out of the folder."
            )
    check_installable(metadata)
    if faults := [*script_faults(files, metadata), *wiring_faults(files, metadata)]:
        reasons = "\n".join(fault.message for fault in faults)
        raise BrokenPlugin(f"{metadata.name} would not work once installed.\n{reasons}")
    return seal_bundle(files, signer.sign)


def bundle_to_publish(source: Path, signer: Signer) -> Bundle:
    """A folder is built and signed, while a ZIP keeps its author's signature."""
    if source.is_dir():
        return build_bundle(source, signer)
    bundle = open_zip_file(source)
    check_installable(bundle.metadata)
    return bundle
