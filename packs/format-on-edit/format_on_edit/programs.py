"""Finds an installed formatter. Nothing here fetches one."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from format_on_edit.choice import Choice

_BIN = "Scripts" if os.name == "nt" else "bin"
_NODE_LIB = "Scripts" if os.name == "nt" else "lib"
_SUFFIXES = (".exe", ".cmd", ".bat") if os.name == "nt" else ("",)
_PROJECT_BINS = (
    "node_modules/.bin", f".venv/{_BIN}", f"venv/{_BIN}", f"env/{_BIN}",
    f".pixi/envs/default/{_BIN}", "vendor/bin",
)  # fmt: skip
# Toolchain managers stand in for a missing program and would download it.
_OFFLINE = {
    "RUSTUP_AUTO_INSTALL": "0",
    "GOTOOLCHAIN": "local",
    "COREPACK_ENABLE_NETWORK": "0",
    "MISE_NOT_FOUND_AUTO_INSTALL": "false",
    "TFENV_AUTO_INSTALL": "false",
    "TOFUENV_AUTO_INSTALL": "false",
    "TENV_AUTO_INSTALL": "false",
    "CHECKPOINT_DISABLE": "1",
    "DENO_NO_UPDATE_CHECK": "1",
}
# dprint fetches plugins that are not cached. It has no offline switch, so it gets a void proxy.
NO_DOWNLOADS = "hookpack-never-downloads://"


def find_program(choice: Choice, project: str) -> tuple[str, dict[str, str]] | None:
    """The program's path and the environment to run it in."""
    name = choice.formatter.command[0]
    env = {**os.environ, **_OFFLINE, "NO_COLOR": "1", "RUST_LOG": "error", "PYTHONUTF8": "1"}
    for variable in ("FORCE_COLOR", "CLICOLOR_FORCE"):
        env.pop(variable, None)
    if choice.formatter.name == "dprint":
        env.update(
            dict.fromkeys(("HTTPS_PROXY", "HTTP_PROXY", "https_proxy", "http_proxy"), NO_DOWNLOADS)
        )
        env.update(NO_PROXY="", no_proxy="")
    bases = [*(folder.path for folder in choice.folders), project]
    if os.path.dirname(name):
        program = _first(bases, name)
        return (program, env) if program else None
    # The hook's pinned version comes first, since it is the one that judges the commit.
    for environment in choice.hook.environments() if choice.hook else ():
        if program := _first([os.path.join(environment, sub) for sub in {_BIN, "bin"}], name):
            env["PATH"] = os.pathsep.join([os.path.dirname(program), *os.get_exec_path()])
            env["NODE_PATH"] = os.path.join(environment, _NODE_LIB, "node_modules")
            return program, env
    places = [os.path.join(base, sub) for base in bases for sub in _PROJECT_BINS]
    places.append(os.path.join(os.getenv("VIRTUAL_ENV", ""), _BIN))
    program = _first([place for place in places + os.get_exec_path() if os.path.isabs(place)], name)
    return (program, env) if program else None


def _first(places: list[str], name: str) -> str | None:
    for place in places:
        for suffix in ("",) if name.endswith(_SUFFIXES) else _SUFFIXES:
            path = os.path.join(place, name + suffix)
            if os.access(path, os.X_OK) and os.path.isfile(path):
                return os.path.normpath(path)
    return None
