"""Fetching an index afresh, checking it against its pin, and downloading its bundles."""

import os
from datetime import UTC, datetime
from typing import NamedTuple

from hookpack.bundle.bundle import Bundle
from hookpack.bundle.limits import MAX_ARCHIVE_BYTES, MAX_SIGNATURE_BYTES
from hookpack.errors import HookpackError
from hookpack.index.cache import cached_archive, keep_archive
from hookpack.index.errors import BadRegistry, Revoked, UnknownVersion
from hookpack.index.registry import MAX_REGISTRY_BYTES, REGISTRY_FILE, Release
from hookpack.index.sources import (
    Source,
    changing_sources,
    read_source,
    read_sources,
    share_revocations,
    write_source,
)
from hookpack.index.transport.credentials import SHARED_TOKEN, authorization, token_variable
from hookpack.index.transport.location import (
    AccessDenied,
    DownloadTooLarge,
    FolderTransport,
    Location,
    Progress,
    Transport,
    Unreachable,
)
from hookpack.index.verify.rules import VerifiedIndex, accept_index, read_signature
from hookpack.index.versions import best_version


class Download(NamedTuple):
    transport: Transport
    data: bytes
    signature: bytes
    used_shared_token: bool


class OpenIndex(NamedTuple):
    alias: str
    location: Location
    verified: VerifiedIndex
    transport: Transport

    @property
    def origin(self) -> dict[str, str]:
        """What a lock says of it: no alias, no secret and no machine's path."""
        url = {"url": self.location.text} if self.location.is_remote else {}
        return {"name": self.verified.registry.name, "fingerprint": self.verified.first_root, **url}

    def choose(self, pack: str, specifier: str = "") -> Release:
        """The best version that is not withdrawn. Any other fault in a row is an error."""
        versions = list(self.verified.registry.releases(pack))
        left = set(versions)
        withdrawn: HookpackError | None = None
        while version := best_version(left, specifier):
            try:
                return self.verified.release(pack, version)
            except Revoked as error:
                withdrawn = withdrawn or error
                left.remove(version)
        raise withdrawn or UnknownVersion(
            f"No version of {pack} matches {specifier}: the index {self.alias} has "
            f"{', '.join(versions[-10:]) or 'none'}."
        )

    def bundle(self, pack: str, release: Release) -> Bundle:
        archive = release.archive
        assert archive is not None  # `VerifiedIndex.release` refuses a row without one.
        if archive.size > MAX_ARCHIVE_BYTES:
            raise DownloadTooLarge(archive.path, MAX_ARCHIVE_BYTES)
        if self.location.kind != "folder" and (data := cached_archive(archive)):
            return self.verified.accept_archive(pack, release, data)
        try:
            data = self.transport.read(archive.path, archive.size)
        except DownloadTooLarge as error:
            error.args = (
                f"The bundle of {pack} {release.version} was changed or swapped, as it cannot "
                f"have the digest that the index signed. {error}",
            )
            raise
        if data is None:
            raise Unreachable(f"The index {self.alias} lacks {archive.path}. Tell its owner.")
        bundle = self.verified.accept_archive(pack, release, data)
        if self.location.kind != "folder":
            keep_archive(archive, data)
        return bundle


def open_source(source: Source, progress: Progress, seconds: float = 0) -> OpenIndex:
    """Fetch an added index and move its pin forward. There is no cached copy to fall back on."""
    others = [each for each in read_sources() if each.location.host != source.location.host]
    # With indexes on several hosts, only `index add` decides whose the shared token is.
    may_claim = not any(each.location.host for each in others)
    try:
        got = download(
            source.location, source.alias, progress, source.has_token, may_claim, seconds
        )
        stored = read_source(source.alias)
        verified, pin = accept_index(got.data, got.signature, stored.pin, None, now())
        # With no news nothing is written, so a read-only HOME will do.
        if (pin, got.used_shared_token) != (stored.pin, stored.has_token):
            with changing_sources():
                if (latest := read_source(source.alias)) != stored:
                    verified, pin = accept_index(got.data, got.signature, latest.pin, None, now())
                write_source(latest._replace(pin=pin, has_token=got.used_shared_token))
        elif pin.revocations or pin.revoked_keys:
            share_revocations()  # The pin may be older than the launcher's record.
    except Unreachable as error:
        raise type(error)(f"The index {source.alias} is unreachable: {error}") from error
    return OpenIndex(source.alias, source.location, verified, got.transport)


def open_unpinned(location: Location, fingerprints: list[str], progress: Progress) -> OpenIndex:
    """An index that only a lock names, on the strength of a fingerprint that the user gave."""
    got = download(location, None, progress, owns_token=False, may_claim=False)
    roots = accept_index(got.data, got.signature, None, None, now())[1].roots
    wanted = next((each for each in fingerprints if each in roots), fingerprints[0])
    verified, pin = accept_index(got.data, got.signature, None, wanted, now())
    return OpenIndex(pin.name, location, verified, got.transport)


def download(
    location: Location,
    alias: str | None,
    progress: Progress,
    owns_token: bool,
    may_claim: bool,
    seconds: float = 0,
) -> Download:
    """With `may_claim`, the shared token is offered if the host shows nothing without it."""
    header = authorization(location, alias, owns_token)
    try:
        return _download(_connect(location, header, progress, seconds), location, owns_token)
    except (AccessDenied, BadRegistry) as error:
        if may_claim and authorization(location, alias, True) != header:
            return download(location, alias, progress, True, False, seconds)
        if isinstance(error, BadRegistry):
            raise
        raise AccessDenied(f"{error}. {_credentials_advice(alias, sent=bool(header))}") from error


def _credentials_advice(alias: str | None, sent: bool) -> str:
    variable = token_variable(alias) if alias else f"{SHARED_TOKEN} and {SHARED_TOKEN}_HOST"
    advice = f"Set {variable}, or add the host to ~/.netrc."
    if sent:
        return f"Its credentials were refused. {advice}"
    if os.environ.get(SHARED_TOKEN):
        return f"{SHARED_TOKEN} is not bound to this host. {advice}"
    return advice


def now() -> datetime:
    return datetime.now(UTC)


def _download(transport: Transport, location: Location, with_token: bool) -> Download:
    data = transport.read(REGISTRY_FILE, MAX_REGISTRY_BYTES)
    if data is None:
        hint = " A private one needs a token; a git remote, git+https://." if location.host else ""
        raise BadRegistry(f"{location.address} has no {REGISTRY_FILE}, so is no index.{hint}")
    signature = read_signature(data, lambda path: transport.read(path, MAX_SIGNATURE_BYTES))
    return Download(transport, data, signature, with_token)


def _connect(
    location: Location, header: str | None, progress: Progress, seconds: float
) -> Transport:
    if location.kind == "git":
        from hookpack.index.transport.git import GitTransport

        return GitTransport(location, header, progress, seconds)
    if location.kind == "https":
        from hookpack.index.transport.https import HttpsTransport

        return HttpsTransport(location, header, progress, seconds)
    return FolderTransport(location.address)
