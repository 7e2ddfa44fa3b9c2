"""What may go although no commit holds it."""

from __future__ import annotations

import os

from hookpack.runtime._facts import build_output
from protect_work.content import NEW

_SCRATCH_FOLDERS = ("tmp", "temp", ".tmp")
# One that was never committed pins nothing for anyone, and the next install writes it again.
_LOCK_FILES = """.terraform.lock.hcl Cargo.lock Gemfile.lock bun.lock composer.lock
    package-lock.json pnpm-lock.yaml poetry.lock uv.lock yarn.lock""".split()
_INSTALL_MARKER = os.path.join(".claude", "hookpack", ".keep")  # `hookpack install` writes it.


def is_disposable(kind: str, path: str) -> bool:
    """For what is ignored, its name is enough. A new file or folder needs proof."""
    above, name = os.path.split(path)
    if _INSTALL_MARKER in path:
        return True
    if not os.path.isdir(path):
        if name in _LOCK_FILES:
            return True
        if kind == NEW:
            return name.endswith((".pyc", ".DS_Store"))
        return build_output.looks_like_output_file(name)
    if kind != NEW and (name in _SCRATCH_FOLDERS or _looks_like_output(above, name)):
        return True
    if name.endswith(".egg-info") and os.path.isfile(os.path.join(path, "PKG-INFO")):
        return True
    from hookpack.runtime._rebuilt import is_rebuilt

    return is_rebuilt(path)


def is_configured(folder: str) -> bool:
    """Whether a build system has set the folder up for its output."""
    return any(
        os.path.exists(f"{folder}/{marker}") and not os.path.exists(f"{folder}/{source_marker}")
        for marker, source_marker in build_output.CONFIGURED_MARKERS.items()
    )


def _looks_like_output(above: str, name: str) -> bool:
    has_unity_settings = os.path.isdir(os.path.join(above, "ProjectSettings"))
    siblings = ["ProjectSettings"] if has_unity_settings else []
    return build_output.looks_like_output_folder(name, siblings)
