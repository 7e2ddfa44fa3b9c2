"""Packs that are installed as ZIPs. What counts is what the launcher would make of the lock."""

from collections.abc import Collection

from hookpack.audit.model import VerifiedPack
from hookpack.audit.surfaces.archives import WithArchive
from hookpack.audit.surfaces.context import Context
from hookpack.audit.surfaces.pack_code import (
    list_revoked,
    list_verified,
    require_trusted,
    scan_unverified,
)
from hookpack.audit.surfaces.rules import scan_pack_rules
from hookpack.bundle.bundle import open_bundle
from hookpack.bundle.metadata import LAUNCHER_COMMAND, Metadata
from hookpack.diagnostics import Place
from hookpack.errors import HookpackError
from hookpack.index.errors import RevokedKey, RevokedVersion
from hookpack.project.agents import AGENTS, entries_for
from hookpack.project.copies import archive_files
from hookpack.project.entries import launcher_entries
from hookpack.project.handlers import scope_entries
from hookpack.project.launcher_check import has_launcher, is_our_runtime, launchers_view
from hookpack.project.lock import lock_bytes
from hookpack.project.scopes import Scope
from hookpack.project.signers import is_builtin
from hookpack.runtime._boot.check import RUNTIME
from hookpack.runtime._rules.index import FILE_NAME
from hookpack.settings.entries import Entry, is_listed


def scan_zips(
    context: Context, scope: Scope, present: list[Entry], fingerprints: Collection[str]
) -> tuple[list[Metadata], list[Entry]]:
    """Returns the packs, and the entries that need not be followed."""
    calls = launcher_entries(scope, present)
    if not (calls or scope.runtime_file.exists()):
        return [], []
    locked = _locked(context, scope)
    digest, _ = locked.pop(RUNTIME, ("", False))
    genuine = bool(locked or digest) and _scan_runtime(context, scope, digest)
    packs, copied = [], []
    for name, (digest, shared) in locked.items():
        found, verified = _scan_pack(context, scope, name, digest, shared, fingerprints)
        packs += [each for each in found if each.name == name]
        if verified:
            copied += [entry for entry in found[0].entries if entry.handler["type"] != "command"]
    try:
        shared_names = [name for name, (_, shared) in locked.items() if shared]
        expected = launcher_entries(scope, scope_entries(scope, packs, shared_names))
        if genuine and scope.name == "project":
            _vouch_for_agents(context, scope, packs, shared_names)
    except HookpackError:
        expected = []
    if genuine and not all(is_listed(entry, expected) for entry in calls):
        here = context.via("launcher", Place(scope.label(scope.settings_file), 1))
        here.report("unverified-pack", "an entry is not one that the locked packs declare")
    return packs, copied + (expected if genuine else [])


def _vouch_for_agents(
    context: Context, scope: Scope, packs: list[Metadata], shared: list[str]
) -> None:
    for name in AGENTS:
        agent = scope._replace(agent=name)
        if context.scan.tree.is_file(scope.label(agent.settings_file)):
            handlers: list[object] = [entry.handler for entry in entries_for(agent, packs, shared)]
            context.scan.agent_handlers[scope.label(agent.settings_file)] = handlers


def _locked(context: Context, scope: Scope) -> dict[str, tuple[str, bool]]:
    rel = scope.label(scope.lock_file)
    if not context.scan.tree.is_file(rel):
        return {}
    try:
        return launchers_view(lock_bytes(scope) or b"")
    except (HookpackError, ValueError) as error:
        # The launcher may get further than this, with a link or a huge file.
        level = None if isinstance(error, ValueError) else "high"
        context.via("lock", Place(rel, 1)).report("unverified-pack", str(error), level)
        context.scan.review(rel, "(no lock that can be read)")
        return {}


def _scan_runtime(context: Context, scope: Scope, digest: str) -> bool:
    """Whether the runtime and the launcher are those of a release of hookpack."""
    rel, launcher = scope.label(scope.runtime_file), scope.label(scope.launcher_file)
    here = context.via("runtime", Place(rel, 1))
    context.scan.review(rel, f"{digest}\n")
    files = _files(here, scope, RUNTIME)
    try:
        bundle = open_bundle(files)
        if bundle.digest != digest or not is_our_runtime(bundle):
            raise HookpackError("it is not the runtime of a release that this hookpack knows")
        if not has_launcher(scope, bundle):
            here = context.via("launcher", Place(launcher, 1))
            raise HookpackError("it is not hookpack's launcher")
    except HookpackError as error:
        here.report("unverified-pack", str(error))
        _scan_inside(here, rel, files)
        return False
    context.scan.vouched.add(launcher)
    context.scan.packs[rel] = VerifiedPack("", bundle.metadata.version, digest)
    return True


def _scan_pack(
    context: Context,
    scope: Scope,
    name: str,
    digest: str,
    shared: bool,
    fingerprints: Collection[str],
) -> tuple[list[Metadata], bool]:
    rel = scope.label(scope.archive(name))
    here = context.via(f"pack {name}", Place(rel, 1))
    files = _files(here, scope, name)
    try:
        bundle = open_bundle(files)
        if bundle.digest != digest:
            raise HookpackError("it does not match the lock")
        if shared and not is_builtin(bundle):
            raise HookpackError("the lock calls it built in, and this hookpack does not know it")
        require_trusted(scope, bundle, name, fingerprints)
    except (RevokedKey, RevokedVersion) as error:
        list_revoked(here, rel, bundle, error)
        return [bundle.metadata], False
    except HookpackError as error:
        if files:
            here.report("unverified-pack", str(error))
        found = _scan_inside(here, rel, files)
        here.lists("pack", "not verified")
        context.scan.review(rel, f"{digest}{', shared' if shared else ''}\n")
        return found, False
    list_verified(here, rel, bundle)
    if FILE_NAME in files:  # A signature does not cover the project's scripts that rules run.
        context.scan.tree = WithArchive(context.scan.tree, rel, files)
        scan_pack_rules(here, rel)
    return [bundle.metadata], True


def _files(context: Context, scope: Scope, stem: str) -> dict[str, bytes]:
    path = scope.archive(stem)
    rel = scope.label(path)
    try:
        if context.scan.tree.relative(rel) != rel:
            raise HookpackError("it is behind a link")
        return archive_files(path)
    except HookpackError as error:
        # What is refused here, the launcher might still run.
        context.report("unverified-pack", str(error), "high" if path.exists() else None)
        return {}


def _scan_inside(context: Context, rel: str, files: dict[str, bytes]) -> list[Metadata]:
    from hookpack.audit.surfaces.hooks import scan_handler
    from hookpack.audit.surfaces.plugins import in_plugin

    context.scan.tree = WithArchive(context.scan.tree, rel, files)
    found = scan_unverified(context, rel, files)
    scan_pack_rules(context, rel)
    for entry in (entry for metadata in found for entry in metadata.entries):
        if entry.handler["type"] == "command" and entry.handler["command"] != LAUNCHER_COMMAND:
            here = in_plugin(context, rel).via(f"{entry.event} hook", Place(rel, 1))
            scan_handler(here, entry)
    return found
