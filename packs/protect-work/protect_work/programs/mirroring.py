"""rsync, which overwrites files and, on request, deletes those that its source lacks."""

from __future__ import annotations

import os

from hookpack.runtime import _wildcards
from hookpack.runtime._shell.programs.effects import path_of
from hookpack.runtime._shell.programs.rows import parse
from hookpack.runtime.shell.model import UNKNOWN, Call, Word
from protect_work.programs.files import transfer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from protect_work.watcher import Watcher


def rsync(call: Call, watcher: Watcher) -> None:
    arguments = parse("rsync", call.argv[1:])
    if len(arguments.operands) < 2 or arguments.has("-n --dry-run --list-only"):
        return
    *sources, destination = arguments.operands
    if ":" in destination[2:] or UNKNOWN in "".join([call.cwd, *arguments.operands]):
        return
    resolve = watcher.disk.places.resolve
    deletes = any(name.startswith("--del") for name, _ in arguments.options)
    for word in sources:
        source, target = resolve(path_of(word, call.cwd)), resolve(path_of(destination, call.cwd))
        is_into = os.path.isdir(source) or os.path.isdir(target) or destination.endswith("/")
        if is_into and not word.endswith(("/", ".")):
            target = os.path.join(target, os.path.basename(source))
        if deletes and watcher.disk.exists(target):
            watcher.disk.catch_up()
            watcher.disk.load(target)
            _delete_extras(source, target, arguments.values("--exclude"), watcher)
        if not arguments.has("--ignore-existing"):
            transfer(source, target, watcher, arguments.has("-b --backup"))


def _delete_extras(source: str, target: str, spared: list[Word], watcher: Watcher) -> None:
    for path in watcher.worth_a_look(target):
        name = os.path.basename(path)
        if any(_wildcards.matches(pattern.strip("/"), name) for pattern in spared):
            continue
        if not os.path.lexists(twin := os.path.join(source, name)):
            watcher.disk.remove(path, by_name=False)
        elif os.path.isdir(path) and not os.path.islink(path):
            _delete_extras(twin, path, spared, watcher)
