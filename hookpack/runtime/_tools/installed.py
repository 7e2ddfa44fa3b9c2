"""The installed copy of a tool that the project would run itself, and its environment."""

from __future__ import annotations

import os

from hookpack.runtime._tools import programs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from hookpack.runtime._tools.usage import Usage

_NODE_LIB = "Scripts" if os.name == "nt" else "lib"
_PLAIN_OUTPUT = {"RUST_LOG": "error", "PYTHONUTF8": "1", "NO_COLOR": "1"}
_FORCED_COLOUR = ("FORCE_COLOR", "CLICOLOR_FORCE")
# For tools that fetch plugins, settings or a runtime, and have no offline switch.
NO_DOWNLOADS = "hookpack-never-downloads://"
VOID_PROXY = {
    **dict.fromkeys(("HTTPS_PROXY", "HTTP_PROXY", "https_proxy", "http_proxy"), NO_DOWNLOADS),
    **dict.fromkeys(("NO_PROXY", "no_proxy"), ""),
}


def find_installed(
    usage: Usage, project: str, base: Mapping[str, str] | None = None
) -> tuple[str, dict[str, str]] | None:
    name, folder = usage.tool.command[0], usage.folders[0].path
    env = {**programs.offline_environment(base), **_PLAIN_OUTPUT}
    env = {key: value for key, value in env.items() if key not in _FORCED_COLOUR}
    if os.path.dirname(name):
        program = programs.find_in_project(name, folder, project)
        return (program, env) if program else None
    # The hook's pinned version comes first, since it is the one that judges the commit.
    for environment in usage.hook.environments() if usage.hook else ():
        bins = [os.path.join(environment, sub) for sub in {programs.BIN, "bin"}]
        if program := programs.first_program(bins, name):
            env["PATH"] = os.pathsep.join([os.path.dirname(program), *os.get_exec_path(env)])
            env["NODE_PATH"] = os.path.join(environment, _NODE_LIB, "node_modules")
            return program, env
    program = programs.find_program(name, folder, project, env)
    return (program, env) if program else None


def missing(usage: Usage) -> str:
    """What to tell the user, after the tool's name."""
    names = (usage.tool.name, *usage.tool.packages)
    manifests = "".join(folder.text("package.json") for folder in usage.folders)
    is_dependency = any(f'{name}":' in manifests for name in names)
    is_fresh = not any("node_modules" in folder.names for folder in usage.folders)
    remedy = "Install the project's dependencies" if is_dependency and is_fresh else "Install it"
    remedy = "Run `pre-commit install-hooks`" if usage.hook else remedy
    return f"is not installed, though the project uses it ({usage.why}). {remedy}."


def would_run_a_name(argv: list[str]) -> bool:
    """Whether cmd.exe, which runs a batch file, would read part of an argument as a command."""
    return argv[0].endswith((".cmd", ".bat")) and not set('&|<>^%!"').isdisjoint("".join(argv))
