"""Commands run in a container or on another machine, whose files cannot be seen from here."""

from __future__ import annotations

from hookpack.runtime._facts.build_output import looks_like_output_folder
from hookpack.runtime._shell.programs.arguments import Arguments, after
from hookpack.runtime._shell.programs.effects import path_of
from hookpack.runtime.shell.model import Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookpack.runtime.shell.model import Call
    from protect_work.watcher import Watcher

_SSH_VALUED = "-i -F -o -p -l -J -L -R -D -E -b -c -S -W"
_VALUED = """-e --env -u --user -w --workdir --env-file -v --volume --name --network -p --publish
    --entrypoint --platform --index -a --app -r --remote -s --service"""


def run_elsewhere(call: Call, watcher: Watcher) -> None:
    former = watcher.is_remote, watcher.is_over_ssh, watcher.mounts
    watcher.mounts = {} if watcher.is_remote else _mounts(call)
    watcher.is_remote, watcher.is_over_ssh = True, call.program == "ssh"
    if call.program == "ssh":
        words = Arguments(call.argv[1:], _SSH_VALUED, stop_after=1).operands[1:]
        call.shell.run_text(" ".join(words) or (call.stdin.text if call.stdin else ""), call)
    elif "console" in call.argv and (script := Arguments(call.argv, "-C").last("-C")):
        call.shell.run_text(script, call)
    elif command := _inner_command(call):
        call.shell.run(["sh", "-c", *command] if " " in command[0] else command, call)
    watcher.is_remote, watcher.is_over_ssh, watcher.mounts = former


def check_delete(call: Call, watcher: Watcher) -> None:
    """On another machine, a whole folder may go only if it is scratch or looks like output."""
    from protect_work.programs.names import expand

    arguments = Arguments(call.argv[1:])
    recursive = arguments.has("-r -R --recursive")
    for name in arguments.operands:
        for inside, here in watcher.mounts.items():
            if f"{name}/".startswith(f"{inside}/"):
                for path in expand(here + name[len(inside) :], call):
                    watcher.delete(path, recursive)
    for name in arguments.operands if recursive and watcher.is_over_ssh else ():
        is_output = any(map(looks_like_output_folder, name.split("/")))
        if not is_output and not name.startswith(("/tmp/", "/var/tmp/")):
            watcher.stop(f"deletes {name} on another machine", "Leave that to the user.")


def _mounts(call: Call) -> dict[str, str]:
    volumes = Arguments(after(call.argv, "run"), _VALUED, stop_after=1).values("-v --volume")
    parts = [volume.split(":") for volume in volumes if volume.startswith(("/", "."))]
    return {p[1].rstrip("/"): path_of(p[0], call.cwd) for p in parts if p[1:] and "ro" not in p}


def _inner_command(call: Call) -> list[Word]:
    if call.program == "heroku" and "pg:psql" in call.argv:
        return [Word("psql"), *after(call.argv, "pg:psql")]
    words = after(call.argv, "exec") or after(call.argv, "run")
    if call.program in ("kubectl", "oc"):
        return after(words, "--")
    operands = Arguments(words, _VALUED, stop_after=1).operands
    return operands if call.program in ("heroku", "railway") else operands[1:]
