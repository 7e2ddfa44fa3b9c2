"""The hookpack commands that change what runs, or what is trusted, are the user's to run."""

from __future__ import annotations

from hookpack.runtime._shell.programs.rows import parse
from hookpack.runtime.shell.model import Call, Stream, Word
from protect_files.policy import GUARD, Finding
from protect_files.shell_guard import Guard


def hookpack(call: Call, guard: Guard) -> Stream:
    arguments = parse(call.program, call.argv[1:])
    command, *rest = arguments.operands or [Word("")]
    changes = {
        "install": not arguments.has("--dry-run"),
        "upgrade": not arguments.has("--dry-run --check"),
        "doctor": arguments.has("--fix"),
        "uninstall": True,
        "config": len(rest) > 1 or arguments.has("--unset"),
        "trust": not arguments.has("--check"),
        "index": rest[:1] in (["add"], ["remove"]),
    }
    if changes.get(command) and not arguments.has("-h --help"):
        guard.refuse(Finding(guard.policy.folder, GUARD, f"`hookpack {command}` would change it"))
    return Stream()
