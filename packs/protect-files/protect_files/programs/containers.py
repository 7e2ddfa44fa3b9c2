"""Container tools may be handed secrets to use. A few of their commands print or copy them."""

from __future__ import annotations

import os

from hookpack.runtime import paths
from hookpack.runtime._shell.programs.arguments import Arguments
from hookpack.runtime._shell.programs.effects import NOTHING, path_of
from hookpack.runtime._shell.programs.rows import describe, parse
from hookpack.runtime.shell.model import Call, Stream, Word
from protect_files.programs.env_files import loaded_by
from protect_files.programs.transfers import transfer
from protect_files.shell_guard import Guard

_CONFIG_WITHOUT_VALUES = """-q --quiet --services --volumes --profiles --images --hash --networks
    --no-interpolate"""


def docker(call: Call, guard: Guard) -> Stream:
    arguments = parse(call.program, call.argv[1:])
    words = [word for word in arguments.operands if word not in ("compose", "container")]
    is_compose = "compose" in call.program or "compose" in arguments.operands[:1]
    if words[:1] == ["cp"]:
        return transfer(words[1:], call, guard, follow=False)
    if words[:1] == ["login"]:
        return Stream()
    guard.hands_on(call.stdin.marks if call.stdin else NOTHING)
    loaded = loaded_by(call, guard)
    if is_compose and words[:1] in (["config"], ["convert"]):
        default = guard.known(path_of(".env", call.cwd))
        if not arguments.has("--env-file") and os.path.isfile(default):
            loaded = guard.contents(default)
        return Stream(marks=NOTHING if arguments.has(_CONFIG_WITHOUT_VALUES) else loaded)
    if words[:2] in (["secret", "create"], ["config", "create"]):
        return guard.apply(call, [("send", word) for word in words[3:]], "name")
    if words[:1] == ["run"]:
        printed = _run_on_mounts(arguments, words[2:], call, guard)
        if printed.marks:
            return printed
    prints_environment = call.argv[-1] == "env" or "printenv" in call.argv[2:]
    return Stream(marks=loaded if prints_environment else NOTHING)


def _run_on_mounts(arguments: Arguments, command: list[Word], call: Call, guard: Guard) -> Stream:
    """What the container's command prints of the files that are mounted into it."""
    inside = "".join(arguments.values("-w --workdir")[-1:]) or "/"
    mounts = [volume.split(":")[:2] for volume in arguments.values("-v --volume")]
    files = [
        Word(os.path.normpath(os.path.join(call.cwd, paths.native(mount[0]), below)))
        for word in command[1:]
        for mount in mounts
        if (below := paths.relative(os.path.join(inside, word), mount[-1])) is not None
    ]
    if not files:
        return Stream()
    usage = describe(command[0], files)
    return guard.apply(call, usage.roles, usage.usual)


def kubectl(call: Call, guard: Guard) -> Stream:
    arguments = parse(call.program, call.argv[1:])
    if arguments.operands[:1] == ["cp"]:
        return transfer(arguments.operands[1:], call, guard, follow=False)
    if arguments.operands[:2] == ["config", "view"] and arguments.has("--raw --flatten"):
        return Stream(marks=guard.contents(os.path.join(guard.policy.home, ".kube", "config")))
    # `--from-file=KEY=PATH` names its file last.
    for word in call.argv:
        if word.startswith("--from-file="):
            path = path_of(word.rpartition("=")[2], call.cwd)
            guard.sends(guard.contents(path) | guard.first_marks(guard.notable(path)))
    return guard.by_table(call)
