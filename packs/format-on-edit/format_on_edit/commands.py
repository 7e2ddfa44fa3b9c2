"""`hookpack run format-on-edit ...`"""

from __future__ import annotations

import sys

from format_on_edit.choice import Skip, choose
from format_on_edit.hazards import reason_to_leave
from format_on_edit.options import formatters_of, timeout_of
from format_on_edit.quirks import is_found_by_a_run
from format_on_edit.running import arguments, obstacle, runner_for, working_folder
from hookpack.runtime._tools.folders import MAX_BYTES
from hookpack.runtime._tools.installed import missing
from hookpack.runtime.files import read_start
from hookpack.runtime.paths import absolute
from hookpack.runtime.text import printable, shell_word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookpack.runtime._pack import Pack


def explain(pack: Pack, args: list[str]) -> int:
    if not args:
        print(f"Usage: hookpack run {pack.name} explain FILE...", file=sys.stderr)
        return 2
    for name in args:
        print(printable(f"{name}: {_explanation(absolute(name, pack.cwd), pack)}"))
    return 0


def _explanation(path: str, pack: Pack) -> str:
    try:
        choices = choose(path, pack, pack.project)
    except Skip as reason:
        return f"not formatted: {reason}"
    if hazard := reason_to_leave(choices[0], read_start(path, MAX_BYTES)):
        return f"not formatted: {hazard}"
    runner = runner_for(choices, pack.project, timeout_of(pack))
    if not runner:
        return f"not formatted: {choices[0].tool.name} {missing(choices[0])}"
    usage = runner.usage
    command = " ".join(map(shell_word, [runner.program, *arguments(usage, "COPY")]))
    or_new = ", or is new" if usage.is_covered and is_found_by_a_run(usage) else ""
    lines = [
        usage.tool.name,
        f"  why:     {usage.why}, in {usage.folder.path}",
        f"  command: {command}",
        f"  folder:  {working_folder(usage)}",
        f"  only if: the file is in this style when the agent first edits it{or_new}",
    ]
    if reason_not := obstacle(usage.path):
        lines.append(f"  but not now: {reason_not}")
    return "\n".join(lines)


def list_formatters(pack: Pack, args: list[str]) -> int:
    if args:
        print(f"Usage: hookpack run {pack.name} list", file=sys.stderr)
        return 2
    for formatter in formatters_of(pack):
        print(printable(f"{formatter.name:<13} {' '.join(formatter.files)}"))
    return 0


COMMANDS = {"explain": explain, "list": list_formatters}
