"""Every settings file that the client reads in a project, the managed ones included."""

from pathlib import Path
from typing import Any, NamedTuple

from hookpack.errors import HookpackError
from hookpack.index.company import managed_base
from hookpack.project.scopes import MANAGED, all_scopes
from hookpack.project.small_files import read_if_present
from hookpack.settings.document import parse_settings


class Layer(NamedTuple):
    scope: str
    label: str
    data: bytes
    document: dict[str, Any]  # Empty if the client drops the file.
    error: HookpackError | OSError | None

    @property
    def env(self) -> dict[str, str]:
        table = self.document.get("env", {})
        return {name: str(value) for name, value in table.items()}


def read_layers(project: Path) -> list[Layer]:
    """The files that exist, each overriding those before it."""
    scopes = sorted((s for s in all_scopes(project) if not s.is_managed), key=lambda s: -s.breadth)
    own = [read_layer(s.name, s.label(s.settings_file), s.settings_file) for s in scopes]
    folder = managed_base()
    files = [
        folder / "managed-settings.json",
        *sorted(folder.glob("managed-settings.d/[!.]*.json")),
    ]
    managed = [read_layer(MANAGED, str(file), file) for file in files]
    return list(filter(None, own + managed))


def read_layer(scope: str, label: str, path: Path) -> Layer | None:
    try:
        data = read_if_present(path)
        if data is None:
            return None
        return Layer(scope, label, data, parse_settings(data, label), None)
    except (HookpackError, OSError) as error:
        return Layer(scope, label, b"", {}, error)
