"""`hookpack run lint-gate ...`"""

from __future__ import annotations

import os

from hookpack.runtime.paths import absolute
from hookpack.runtime.text import printable, shell_word
from lint_gate.running import CouldNotRun, Runner
from lint_gate.survey import NO_LINTER, plan_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookpack.runtime._pack import Pack


def explain(pack: Pack, args: list[str]) -> int:
    plan = plan_for(pack.project, [absolute(name, pack.cwd) for name in args], pack.options)
    lines = list(plan.left_out) if args else []
    for job in plan.jobs:
        try:
            runner = Runner(job, plan.root, pack.project, os.environ, deadline=0)
        except CouldNotRun as error:
            lines.append(f"{job.linter.name} {error}")
            continue
        is_known = args or job.targets is not None
        files = next(runner.operands(list(job.files))) if is_known else ["FILES"]
        argv = runner.argv(files, "CACHE")
        lines += [
            job.linter.name,
            f"  why:     {job.usage.why}, in {job.usage.folder.path}",
            f"  command: {' '.join(map(shell_word, argv))}",
            f"  folder:  {job.folder}",
        ]
        if (call := job.usage.call) and call.unread_flags:
            lines.append(f"  without: {' '.join(call.unread_flags)}, from {call.where}")
    print(printable("\n".join(lines or [NO_LINTER])))
    return 0


COMMANDS = {"explain": explain}
