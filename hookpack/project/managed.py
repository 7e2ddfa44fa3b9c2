"""What the managed scope holds beyond any other: pinned variables, and unpacked plugins."""

import json
from pathlib import Path

from hookpack.bundle.bundle import Bundle
from hookpack.bundle.folder import read_folder
from hookpack.diagnostics import Diagnostic
from hookpack.errors import HookpackError
from hookpack.project.scopes import Scope
from hookpack.project.small_files import read_if_present
from hookpack.runtime._facts.variables import CLIENT_MODES_WITHOUT_HOOKS, TAKE_OVER_SHELLS
from hookpack.settings.document import parse_settings

# These act before the launcher's first line, so only the client can undo them.
PINNED = {
    **dict.fromkeys(TAKE_OVER_SHELLS, ""),
    **dict.fromkeys(CLIENT_MODES_WITHOUT_HOOKS, "0"),
}


def with_pins(settings: bytes | None, label: str) -> bytes:
    """A value that the administrator has given one of these variables stays."""
    document = parse_settings(settings or b"{}", label)
    env = document.get("env", {})
    if settings and PINNED.keys() <= env.keys():
        return settings
    return json.dumps({**document, "env": PINNED | env}, indent=2).encode() + b"\n"


def without_pins(settings: bytes, label: str) -> bytes | None:
    document = parse_settings(settings, label)
    env = document.get("env", {})
    document["env"] = {name: value for name, value in env.items() if PINNED.get(name) != value}
    left = {key: value for key, value in document.items() if value not in ({}, [])}
    return json.dumps(left, indent=2).encode() + b"\n" if left else None


def pin_problems(scope: Scope) -> list[Diagnostic]:
    label, data = scope.label(scope.settings_file), read_if_present(scope.settings_file)
    if data is None or with_pins(data, label) == data:
        return []
    problem = f"{label} no longer pins the variables that can take over the launcher."
    return [Diagnostic("settings", problem, scope.repair_advice)]


def unpacked_folder(scope: Scope, bundle: Bundle) -> Path:
    """The launcher looks here, since a copy under HOME would be the user's to change."""
    return (
        scope.folder / "packs" / bundle.digest.removeprefix("sha256:")[:32] / bundle.metadata.name
    )


def is_unpacked(scope: Scope, bundle: Bundle) -> bool:
    try:
        return read_folder(unpacked_folder(scope, bundle)) == dict(bundle.files)
    except HookpackError:
        return False
