"""Follow shell text, or a program that is started without a shell."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress

from hookpack.audit.follow import marks
from hookpack.audit.follow.flow import Flow
from hookpack.audit.follow.shell.every_branch import EveryBranch
from hookpack.runtime._shell.parser import Parser
from hookpack.runtime._shell.simple import Jump, dispatch
from hookpack.runtime.shell.model import ShellError, Word


def run(
    flow: Flow, text: str, args: Sequence[Word] | None = None, is_excerpt: bool = False
) -> None:
    def walk(shell: EveryBranch) -> None:
        shell.variables.arguments = None if args is None else list(args)
        shell.observer.flags.are_absent = args is None and not (flow.inline or flow.run.is_guessing)
        shell.variables.taint = marks.of_text(text) if flow.inline else marks.NONE
        if is_excerpt:
            with suppress(ShellError):
                shell.nodes(Parser(text, shell.budget).script())
        else:
            shell.script(text)
            shell.call_the_rest()

    before, pulled = flow.run.allowance, dict(flow.run.pulled)
    saw_rivals = _evaluate(flow, walk, keeps_first=False)
    # Where branches disagree on a variable, the last one won. If there is room, let the first.
    if saw_rivals and flow.run.allowance > 4 * (before - flow.run.allowance):
        flow.run.pulled = pulled  # The text starts again, from before any pull of its own.
        _evaluate(flow, walk, keeps_first=True)


def spawn(flow: Flow, argv: list[Word]) -> None:
    _evaluate(flow, lambda shell: dispatch(shell, argv), keeps_first=False)


def _evaluate(flow: Flow, walk: Callable[[EveryBranch], object], keeps_first: bool) -> bool:
    """Returns whether branches gave a variable different values."""
    shell = EveryBranch(flow)
    shell.budget.keeps_first = keeps_first
    try:
        walk(shell)
    except Jump:
        pass
    except ShellError as error:
        flow.run.is_cut_short = True
        flow.doubts(f"shell text {error}")
    return shell.budget.saw_rivals
