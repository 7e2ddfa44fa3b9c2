"""The files that may give a directory its environment."""

from __future__ import annotations

import os

from hookpack.runtime import paths

ENVRC = ".envrc"
VENV_MARKER = "pyvenv.cfg"
_COMMON = (ENVRC, "mise.toml", ".mise.toml", "mise.local.toml")
_RARE = (
    ".mise.local.toml",
    ".tool-versions",
    "mise/config.toml",
    ".mise/config.toml",
    ".config/mise.toml",
    ".config/mise/config.toml",
)
_VENVS = (f".venv/{VENV_MARKER}", f"venv/{VENV_MARKER}")


def find(cwd: str, project: str) -> tuple[list[str], list[str]]:
    """Those that exist, nearest first, and those whose arrival is worth watching for."""
    top = paths.work_root(cwd, project)
    inside = paths.ancestors(cwd, top)
    found = [
        os.path.join(folder, name)
        for folder in paths.ancestors(cwd)
        for name in _COMMON + _RARE + (_VENVS if folder in inside else ())
        if os.access(f"{folder}/{name}", os.F_OK)
    ]
    # A client started under direnv has that folder's values, which only direnv can take back.
    if inherited := os.getenv("DIRENV_FILE"):
        found.append(inherited if inherited.endswith(ENVRC) else f"{inherited}/{ENVRC}")
    return found, [os.path.join(folder, name) for folder in inside for name in _COMMON + _VENVS]
