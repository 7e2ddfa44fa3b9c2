"""One installed pack. A signature that the user trusts stands in for reading its code."""

import os
import posixpath
from collections.abc import Collection, Mapping

from hookpack import __version__
from hookpack.audit.model import VerifiedPack
from hookpack.audit.surfaces.context import Context
from hookpack.bundle.bundle import Bundle
from hookpack.bundle.launcher import launcher_script, runtime_files
from hookpack.bundle.metadata import Metadata, read_metadata
from hookpack.bundle.rules_pack import WIRING_MODULES
from hookpack.errors import HookpackError
from hookpack.project.format1.runtime import is_runtime_file
from hookpack.project.lock import read_lock
from hookpack.project.scopes import Scope
from hookpack.project.signers import is_builtin, is_trusted, withdrawal

_ENTRY = ("/hooks.py", "boot.py")


def require_trusted(scope: Scope, bundle: Bundle, name: str, fingerprints: Collection[str]) -> None:
    if bundle.metadata.name != name:
        raise HookpackError(f"it holds {bundle.metadata.name}")
    lock = None if is_builtin(bundle) else read_lock(scope)
    receipt = lock.packs[name].receipt if lock and name in lock.packs else None
    if revoked := withdrawal(bundle, receipt):
        raise revoked
    if not is_trusted(bundle, fingerprints, receipt):
        raise HookpackError(f"signed by an unknown key, {bundle.signer}")


def list_revoked(context: Context, rel: str, bundle: Bundle, why: HookpackError) -> None:
    """Its code is not shown: the index has judged it, and the digest stands for all of it."""
    context.report("revoked-pack", str(why))
    context.lists("pack", f"{bundle.metadata.version}, revoked")
    context.scan.review(rel, f"{bundle.metadata.name} is revoked\n{bundle.digest}\n")


def list_verified(context: Context, rel: str, bundle: Bundle) -> None:
    metadata = bundle.metadata
    context.lists("pack", f"{metadata.version}, verified")
    context.scan.review(rel, f"{metadata.name} {metadata.version}\n{bundle.digest}\n")
    name = posixpath.join(posixpath.dirname(rel), metadata.name)
    context.scan.packs[rel] = VerifiedPack(name, metadata.version, bundle.digest)
    if "runs-project-code" in metadata.capabilities:
        context.scan.boundary(f"the tools that {metadata.name} finds")


def scan_unverified(context: Context, rel: str, files: dict[str, bytes]) -> list[Metadata]:
    """Follow what a launcher would load. Returns the pack's metadata, if it has any."""
    try:
        found = [read_metadata(files)]
    except HookpackError:
        found = []
    has_runtime = any(name.startswith(("hookpack/", "pack_info.py", "boot.py")) for name in files)
    if has_runtime or not found or found[0].uses_launcher:
        follow_launched_code(context, rel, files)
    # A launcher may load any of these, whatever following its entry finds.
    for name, data in files.items():
        context.scan.review(f"{rel}/{name}", data.decode(errors="backslashreplace"))
    if not files:
        context.scan.review(rel, "(no pack that can be read)")
    return found


def follow_launched_code(context: Context, folder: str, files: Mapping[str, bytes]) -> None:
    """The launcher loads modules by name, so all are followed, but for hookpack's own."""
    from hookpack.audit.follow import starts

    code = {name: data for name, data in files.items() if name.endswith(".py") or name == "run.sh"}
    own = {name for name, data in code.items() if _is_runtime(name, data)}
    context.scan.vouched.update(posixpath.join(folder, name) for name in own)
    root = os.path.normpath(os.path.join(context.scan.tree.root, folder))
    context = context.with_env({"PYTHONPATH": root})
    names = sorted(code.keys() - own)
    for name in names:
        rel = posixpath.join(folder, name)
        if name == "run.sh":
            context.follow_file(rel)
        elif name.endswith(_ENTRY):
            starts.program(context, ["python3", os.path.join(root, name)])
    # Following a module covers all of what it imports. The rest share what they import.
    paths = [posixpath.join(folder, name) for name in names if name != "run.sh"]
    rest = [rel for rel in paths if ("followed", rel) not in context.scan.visited]
    starts.python_modules(context, rest)


def _is_runtime(name: str, data: bytes) -> bool:
    if data in map(str.encode, WIRING_MODULES.values()):
        return True  # It does what its rules.json says, and that is read as rules.
    if name not in ("run.sh", "boot.py") and not name.startswith("hookpack/runtime/"):
        return False
    if name == "run.sh" and data == launcher_script(is_plugin=True):
        return True
    return data == runtime_files(__version__).get(name) or is_runtime_file(name, data)
