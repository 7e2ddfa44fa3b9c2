"""The files through which the agent could switch this pack off."""

from __future__ import annotations

import os

from hookpack.runtime import paths
from hookpack.runtime._facts.agents import SETTINGS_FILES
from hookpack.runtime.state import state_path
from protect_files.policy import Policy


def guard_rule(policy: Policy, path: str) -> str:
    roots = policy.roots()
    # Installed packs, their options and lock, bytecode, pinned keys and trust records.
    folders = [policy.folder, state_path(), os.path.join(paths.client_dir(), "hookpack")]
    for root in roots:
        folders += [os.path.join(root, ".claude", name) for name in ("hookpack", "hookpack.local")]
    if _is_in_any(path, [folder for folder in folders if folder]):
        return "hookpack's own files"
    # Those of Codex, Gemini CLI and Copilot CLI start the packs there.
    files = [paths.absolute(name, top) for top in (*roots, policy.home) for name in SETTINGS_FILES]
    return "the client's settings" if _is_in_any(path, files + policy.settings_files(roots)) else ""


def _is_in_any(path: str, places: list[str]) -> bool:
    # Letter case is ignored on every disk: nobody has a use for a `.Claude/Settings.json`.
    return any(
        paths.relative(path.lower(), spelling.lower()) is not None
        for place in places
        for spelling in (place, os.path.realpath(place))
    )
