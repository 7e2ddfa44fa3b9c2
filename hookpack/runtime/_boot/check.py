"""Check each bundle against the lock. This is in run.sh too, as it must run before any ZIP."""

from __future__ import annotations

import hashlib
import json
import os
import re
import sys

RUNTIME = "_runtime"
LISTING = "lock.toml"
SUMS = "SHA256SUMS"
Bundle = tuple[dict[str, bytes], bool, str]  # Its files, whether it is built in, and its fault.


def locked(lock: bytes) -> dict[str, tuple[str, bool]]:
    """Each bundle's digest, and whether it is built in."""
    text = lock.decode("utf-8-sig", "replace").replace("\r\n", "\n")
    if text.count("<<<<<<< ") != text.count(">>>>>>> ") or "\n>>>> " in text:
        raise ValueError(f"{LISTING} has a merge conflict")
    # In a merge, git leaves our side's ZIPs. They go on running, so that the agent can settle it.
    text = re.sub(r"(?ms)^<{7} [^\n]*|^[|=]{7}.*?(^>{7} [^\n]*|\Z)", "", text)
    text = re.sub(r"[ \t]", "", text)  # A TOML formatter may indent and align.
    found = {}
    for section in re.split(r"^(?=\[)", text, flags=re.M):
        header = re.match(r"\[(?:runtime|packs\.([a-z0-9][a-z0-9-]*))\]", section)
        digest = re.search(r'^digest="sha256:(\w+)"', section, re.M)
        if header:
            found[header[1] or RUNTIME] = digest[1] if digest else "", "\nshared=true" in section
    return found


def checked(files: dict[str, bytes], digest: str) -> dict[str, bytes]:
    if hashlib.sha256(files.get(SUMS, b"")).hexdigest() != digest:
        raise ValueError("it does not match the lock")
    listed = {row[66:].removeprefix("./"): row[:64] for row in files[SUMS].decode().splitlines()}
    for name in (listed.keys() | files.keys()) - {SUMS, f"{SUMS}.sig"}:
        if name not in files or hashlib.sha256(files[name]).hexdigest() != listed.get(name):
            raise ValueError(f"{name!a} is not as it was signed")
    return files


def unzipped(path: str, digest: str) -> dict[str, bytes]:
    import zipfile  # The tool reads the lock with this module too, and never needs it.

    with zipfile.ZipFile(path) as archive:
        entries = [entry for entry in archive.infolist() if not entry.is_dir()]
        if sum(entry.file_size for entry in entries) > 64 << 20:
            raise ValueError("it is too large")
        return checked({entry.filename: archive.read(entry) for entry in entries}, digest)


def contents(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def read_bundles(folder: str) -> tuple[bytes, dict[str, Bundle]]:
    """The listing's bytes and each bundle. A plugin's own folder is its runtime too."""
    listing = contents(f"{folder}/{LISTING}")
    if LISTING == SUMS:
        names = [SUMS, *(row[66:] for row in listing.decode().splitlines())]
        files = {name: contents(f"{folder}/{name}") for name in names}
        checked(files, hashlib.sha256(listing).hexdigest())
        return listing, {RUNTIME: (files, False, ""), "_plugin": (files, False, "")}
    bundles: dict[str, Bundle] = {}
    for name, (digest, shared) in locked(listing).items():
        try:
            bundles[name] = unzipped(f"{folder}/{name}.zip", digest), shared, ""
        except Exception as error:  # A damaged ZIP raises errors of many kinds.
            bundles[name] = {}, shared, f"{name}.zip: {getattr(error, 'strerror', '') or error}"
    if RUNTIME not in bundles:
        raise ValueError(f"{LISTING} names no runtime, or is not in UTF-8")
    if problem := bundles[RUNTIME][2]:
        raise ValueError(problem)
    return listing, bundles


def read_or_leave() -> tuple[bytes, dict[str, Bundle]]:
    """With no runtime, only an entry that names guards blocks."""
    try:
        return read_bundles(".")
    except (OSError, ValueError) as error:
        problem = f"No pack in {os.getcwd()} runs until `hookpack install` mends this: {error}."
    off = os.getenv("HOOKPACK_DISABLE", "").replace(" ", "").split(",")
    if guards := ",".join(name for name in sys.argv[2].split() if name not in off):
        way_on = (
            "" if "--managed" in sys.argv else f" Or the user can set HOOKPACK_DISABLE={guards}."
        )
        print(problem + way_on, file=sys.stderr)
        sys.exit(2)
    if LISTING == SUMS or {"--root", "--run"} & {*sys.argv}:
        sys.exit(problem)
    print(json.dumps({"systemMessage": problem}))
    sys.exit(0)
