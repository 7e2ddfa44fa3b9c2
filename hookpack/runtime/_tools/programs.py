"""Finds a tool that is already installed. Nothing here fetches one."""

from __future__ import annotations

import os

from hookpack.runtime import paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping

BIN = "Scripts" if os.name == "nt" else "bin"
_SUFFIXES = (".exe", ".cmd", ".bat") if os.name == "nt" else ("",)
_PROJECT_BINS = (
    "node_modules/.bin", f".venv/{BIN}", f"venv/{BIN}", f"env/{BIN}",
    f".pixi/envs/default/{BIN}", "vendor/bin",
)  # fmt: skip
# Toolchain managers stand in for a missing program and would download it.
_OFFLINE = {
    "RUSTUP_AUTO_INSTALL": "0",
    "CARGO_NET_OFFLINE": "true",
    "GOTOOLCHAIN": "local",
    "GOPROXY": "off",
    "UV_OFFLINE": "1",
    "COREPACK_ENABLE_NETWORK": "0",
    "MISE_NOT_FOUND_AUTO_INSTALL": "false",
    "TFENV_AUTO_INSTALL": "false",
    "TOFUENV_AUTO_INSTALL": "false",
    "TENV_AUTO_INSTALL": "false",
    "CHECKPOINT_DISABLE": "1",
    "DENO_NO_UPDATE_CHECK": "1",
}


def find_program(
    name: str, folder: str, project: str, env: Mapping[str, str] | None = None
) -> str | None:
    """The project's own copy for work in `folder`; else the active virtualenv's; else PATH's."""
    env = env or os.environ
    path = env.get("PATH", "").split(os.pathsep)
    elsewhere = [os.path.join(env.get("VIRTUAL_ENV", ""), BIN), *path]
    own = find_in_project(name, folder, project)
    return own or first_program(filter(os.path.isabs, elsewhere), name)


def find_in_project(name: str, folder: str, project: str) -> str | None:
    """In node_modules, a virtualenv and the like. A name with a slash is a path in the project."""
    bins = ("",) if os.path.dirname(name) else _PROJECT_BINS
    bases = _search_folders(folder, project)
    return first_program((os.path.join(base, sub) for base in bases for sub in bins), name)


def _search_folders(folder: str, project: str) -> Iterator[str]:
    """From `folder` up to its checkout's top; in a worktree, the same folders of its source."""
    top = paths.work_root(folder, project)
    own = paths.ancestors(folder, top)
    yield from own
    from hookpack.runtime._worktrees import tree_and_source

    if made := tree_and_source(own):
        tree, source = made
        twin = paths.absolute(paths.relative(folder, tree) or ".", source)
        yield from paths.ancestors(twin, os.path.normpath(source))
    yield project


def first_program(places: Iterable[str], name: str) -> str | None:
    for place in places:
        for suffix in ("",) if name.endswith(_SUFFIXES) else _SUFFIXES:
            path = os.path.join(place, name + suffix)
            if os.access(path, os.X_OK) and os.path.isfile(path):
                return os.path.normpath(path)
    return None


def offline_environment(base: Mapping[str, str] | None = None) -> dict[str, str]:
    """`base`, or this process's environment, with downloads turned off."""
    return {**(os.environ if base is None else base), **_OFFLINE}
