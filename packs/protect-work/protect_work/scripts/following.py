"""Follow a script as part of the command that runs it.

A project's script deletes its own output and test databases, and its author meant that. So the
files that it names may go once they are copied. Two kinds are judged like a typed command: one that
was never committed, and one whose name says that it destroys. So is a step to which the script only
passes on the agent's own destructive words, as in `./run psql -c 'DROP TABLE users'`.
"""

from __future__ import annotations

from hookpack.runtime.shell.model import UNKNOWN
from protect_work.content import NEW
from protect_work.places import OUTSIDE, SCRATCH
from protect_work.scripts.finding import MAX_DEPTH, Script, find_script
from protect_work.signs import has_risky_words
from protect_work.variables import starting_variables

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookpack.runtime.shell.model import Call
    from protect_work.watcher import Watcher

_ROUTINES = ("build", "clean", "dist", "test", "doc")


def follow_script(call: Call, watcher: Watcher) -> None:
    if UNKNOWN in call.cwd + call.argv[0] or len(watcher.scripts) >= MAX_DEPTH:
        return
    written = {path: watcher.text_of(path) for path in watcher.written}
    script = find_script([*call.argv], call.cwd, written)
    if not script or UNKNOWN in script.cwd:
        return
    given = [*script.arguments, _input_of(call)]
    if not (script.may_destroy() or _are_risky(given, watcher)):
        return
    if watcher.scripts.count(script.text) > 1:  # It may call itself once, with other arguments.
        return
    disk = watcher.disk
    if script.path and disk.places.area(disk.places.resolve(script.path)) == OUTSIDE:
        return
    disk.catch_up()
    was_trusted = disk.is_in_trusted_script
    if not watcher.scripts:
        watcher.typed_words, watcher.typed_input = script.arguments, _input_of(call)
    disk.is_in_trusted_script = was_trusted or _is_trusted(script, watcher)
    watcher.runs_routine |= any(word in script.name for word in _ROUTINES)
    watcher.scripts.append(script.text)
    dropped_before = len(disk.dropped)
    _run(script, call, watcher)
    disk.trust(was_trusted)
    if len(disk.dropped) > dropped_before:
        watcher.dropping_script = script.name
    watcher.scripts.pop()


def is_passed_on(call: Call, watcher: Watcher) -> bool:
    """Whether a script's step has destructive words from the agent, as its last ones or as text."""
    typed = watcher.typed_words
    ends_alike = call.argv[-1:] == typed[-1:]
    words: list[str] = [word for word in call.argv if word in typed and (ends_alike or " " in word)]
    if _input_of(call) == watcher.typed_input:
        words.append(watcher.typed_input)
    return _are_risky(words, watcher)


def _input_of(call: Call) -> str:
    return call.stdin.text if call.stdin else ""


def _are_risky(words: list[str], watcher: Watcher) -> bool:
    return any(words) and has_risky_words(" ".join(words), watcher.options["destructive"])


def _is_trusted(script: Script, watcher: Watcher) -> bool:
    if script.is_named_to_destroy:
        return False
    if not script.path:
        return True
    disk, path = watcher.disk, watcher.disk.places.resolve(script.path)
    if path in watcher.written or disk.places.area(path) == SCRATCH:
        return False
    return all(kind != NEW for kind, _ in disk.holds(path))


def _run(script: Script, call: Call, watcher: Watcher) -> None:
    text, shell, places = script.text, call.shell.fork(), watcher.disk.places
    for spelling in ("${BASH_SOURCE[0]}", "${BASH_SOURCE}", "$BASH_SOURCE"):
        text = text.replace(spelling, "$0")
    for name, value in starting_variables(text, places.home, places.root).items():
        if name not in shell.variables.values:
            shell.variables.assign_text(name, value)
    shell.run(["sh", "-c", text, script.path or "sh", *script.arguments], call, script.cwd)
