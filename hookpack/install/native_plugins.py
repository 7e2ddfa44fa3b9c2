"""Checking a copy that the client installed as a plugin of its own. The client checks none."""

import json
from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple

from hookpack.bundle.bundle import Bundle, open_bundle
from hookpack.bundle.folder import read_folder
from hookpack.bundle.limits import MAX_ARCHIVE_BYTES
from hookpack.diagnostics import Diagnostic
from hookpack.errors import HookpackError
from hookpack.index.errors import Revoked
from hookpack.index.transport.location import FolderTransport
from hookpack.index.writing.edits import open_index
from hookpack.index.writing.marketplace import PLUGINS
from hookpack.project.scopes import user_base
from hookpack.project.signers import check_policy, is_trusted, withdrawal
from hookpack.project.small_files import read_if_present

# What the client adds to its copy, to know when it may delete it.
_CLIENTS_OWN = (".in_use", ".orphaned_at")


class NativeCopy(NamedTuple):
    folder: Path
    title: str
    problems: list[Diagnostic]


def check_plugin(subject: str, fingerprints: Collection[str]) -> list[NativeCopy]:
    """`subject` is a folder, or NAME[@MARKETPLACE] for every copy that the client may run."""
    if Path(subject).is_dir() and "@" not in subject:
        folder = Path(subject).resolve()
        return [_check(folder, None, folder.parent.parent, fingerprints)]
    markets, copies = _records("known_marketplaces.json"), []
    try:
        for key, installs in _records("installed_plugins.json").get("plugins", {}).items():
            name, _, market = key.partition("@")
            if subject not in (key, name):
                continue
            record = markets.get(market, {})
            index = Path(record.get("installLocation", ""))
            folders = [Path(each["installPath"]) for each in installs]
            # From a marketplace that is a folder, the client runs the files where they lie.
            if record.get("source", {}).get("source") == "directory":
                folders += filter(Path.is_dir, [index / PLUGINS / name])
            copies += [_check(each, name, index, fingerprints) for each in dict.fromkeys(folders)]
    except (AttributeError, KeyError, TypeError) as error:
        raise HookpackError(
            f"The client's records in {user_base() / 'plugins'} are of an unknown form. "
            "Name the plugin's folder instead."
        ) from error
    if not copies:
        raise HookpackError(f"{subject} is neither a folder nor in `claude plugin list`.")
    return copies


def _records(name: str) -> Any:
    file = user_base() / "plugins" / name
    try:
        return json.loads(read_if_present(file) or b"{}")
    except (ValueError, RecursionError) as error:
        raise HookpackError(f"{file} is not valid JSON: {error}.") from error


def _check(
    folder: Path, name: str | None, index: Path, fingerprints: Collection[str]
) -> NativeCopy:
    try:
        bundle = open_bundle(read_folder(folder, lambda path: path in _CLIENTS_OWN))
        if name not in (None, bundle.metadata.name):
            raise HookpackError(f"it holds {bundle.metadata.name}")
    except HookpackError as error:
        problem = Diagnostic("files", f"{str(error).rstrip('.')}.", "Install the plugin again.")
        return NativeCopy(folder, name or folder.name, [problem])
    title = f"{bundle.metadata.name} {bundle.metadata.version}"
    return NativeCopy(folder, title, _trust_problems(bundle, index, fingerprints))


def _trust_problems(bundle: Bundle, index: Path, fingerprints: Collection[str]) -> list[Diagnostic]:
    try:
        receipt = _receipt(bundle, index)
        if revoked := withdrawal(bundle, receipt):
            raise revoked
        check_policy(bundle, receipt)
    except Revoked as error:
        return [Diagnostic("revoked", f"{str(error).rstrip('.')}.", "Update the plugin.")]
    except HookpackError as error:
        return [Diagnostic("policy", str(error))]
    if is_trusted(bundle, fingerprints, receipt):
        return []
    problem = f"It is signed by {bundle.signer}, for which no key that you trust vouches."
    return [Diagnostic("signer", problem, "Add its index, or pass the root as `--fingerprint`.")]


def _receipt(bundle: Bundle, folder: Path) -> dict[str, Any] | None:
    """From the client's copy of the marketplace, which is the index. It still has to be trusted."""
    name, transport = bundle.metadata.name, FolderTransport(str(folder))
    try:
        index = open_index(lambda path: transport.read(path, MAX_ARCHIVE_BYTES))
        return index.receipt(name, index.release(name, bundle.metadata.version))
    except Revoked:
        raise
    except HookpackError:
        return None
