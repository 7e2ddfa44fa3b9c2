"""The packages of a workspace that depend on a changed one, directly or through others."""

from __future__ import annotations

import os
import re

from hookpack.runtime._tools.folders import read_text
from hookpack.runtime._turns import snapshot

MAX_MANIFESTS = 2000
# For each manifest: how it gives its own name, and how it gives the names that it depends on.
_MANIFESTS = {
    "package.json": (r'"name"\s*:\s*"([^"]+)"', r'"([^"\s]+)"\s*:\s*"(?:[\d*^~>]|\w+:)'),
    "Cargo.toml": (
        r'\[package\][^\[]*?^name\s*=\s*"([^"]+)"',
        r'^([\w-]+)(?:\.workspace\b|\s*=\s*\{)|dependencies\.([\w-]+)\]|package\s*=\s*"([\w-]+)"',
    ),
    "pyproject.toml": (
        r'\[(?:project|tool\.poetry)\][^\[]*?^name\s*=\s*"([^"]+)"',
        r'["\']([\w.-]+)\s*["\'\[<>=~@;]|^([\w.-]+)\s*=\s*\{',
    ),
    "go.mod": (r"^module\s+(\S+)", r"(\S+) v\d"),
    "mix.exs": (r"\bapp: :(\w+)", r"\{:(\w+),"),
}


def affected_packages(root: str, paths: list[str]) -> dict[str, list[str]]:
    """The manifest of each, with those of the changed or affected packages that it needs, in an
    order in which they can be built."""
    files = snapshot.project_files(root, *(f":(glob)**/{name}" for name in _MANIFESTS))
    found = {}
    for kind in _MANIFESTS:
        manifests = [path for path in files if os.path.basename(path) == kind]
        if len(manifests) > 1:
            found.update(_affected(root, kind, manifests[:MAX_MANIFESTS], paths))
    return found


def _affected(root: str, kind: str, manifests: list[str], paths: list[str]) -> dict[str, list[str]]:
    own_name, needed_names = (re.compile(pattern, re.M) for pattern in _MANIFESTS[kind])
    names: dict[str, str] = {}
    users: dict[str, list[str]] = {}
    for manifest in manifests:
        text = read_text(root, manifest)
        if named := own_name.search(text):
            names[manifest] = _plain(named[1])
        if named or kind == "package.json":
            for needed in needed_names.finditer(text):
                users.setdefault(_plain(needed[needed.lastindex or 0]), []).append(manifest)
    reached = sorted({_owner(path, kind, names) for path in paths} - {""})
    needs: dict[str, list[str]] = {manifest: [] for manifest in reached}
    for manifest in reached:
        for user in dict.fromkeys(users.get(names.get(manifest, ""), [])):
            if user not in needs:
                reached.append(user)
            needs.setdefault(user, []).append(manifest)
    return {user: _in_order(user, needs, {user}) for user in needs if set(needs[user]) - {user}}


def _in_order(user: str, needs: dict[str, list[str]], seen: set[str]) -> list[str]:
    ordered = []
    for manifest in needs[user]:
        if manifest not in seen:
            seen.add(manifest)
            ordered += [*_in_order(manifest, needs, seen), manifest]
    return ordered


def _owner(path: str, kind: str, names: dict[str, str]) -> str:
    parts = path.split("/")
    nearest_first = ("/".join([*parts[:depth], kind]) for depth in reversed(range(len(parts))))
    return next((manifest for manifest in nearest_first if manifest in names), "")


def _plain(name: str) -> str:
    return name.lower().replace("_", "-")
