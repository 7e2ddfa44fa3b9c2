"""Why a hook would silently not work, on any machine. Nothing is run, and no file outside the
project is opened."""

from collections.abc import Collection, Iterator
from pathlib import Path

from hookpack.diagnostics import Diagnostic
from hookpack.lint.matchers import condition_faults, matcher_faults
from hookpack.project.handlers import is_hookpacks
from hookpack.runtime._facts.events import event_info
from hookpack.settings.entries import Entry


def hook_faults(
    entry: Entry, project: Path | None, env: Collection[str] = (), plugin: bool = False
) -> list[Diagnostic]:
    """With no `project`, files are not looked for.

    `env` names the variables that settings define; `plugin` says that the entry is a plugin's.
    """
    faults = [*matcher_faults(entry), *condition_faults(entry), *_type_faults(entry)]
    if is_hookpacks(entry):
        return faults  # The rest is hookpack's own text, which `verify` compares with the lock.
    if entry.handler.get("asyncRewake") is not True:  # Such a hook is meant to wait for hours.
        faults += _timeout_faults(entry.handler.get("timeout"))
    if entry.handler.get("type") == "command" and isinstance(entry.handler.get("command"), str):
        from hookpack.lint.commands import command_faults

        faults += command_faults(entry, project, env, plugin)
    return list(dict.fromkeys(faults))


def _type_faults(entry: Entry) -> Iterator[Diagnostic]:
    kind = str(entry.handler.get("type"))
    if kind in event_info(entry.event).unsupported:
        problem = f"The client runs no `{kind}` handler on {entry.event}."
        yield Diagnostic("unsupported-handler", problem, "Use a `command` handler.")
    if entry.event == "WorktreeCreate" and entry.handler.get("async") is True:
        problem = "The client reads no path from an `async` hook, so every worktree fails."
        yield Diagnostic("worktree-observer", problem, "Remove the hook, or its `async`.")


def _timeout_faults(timeout: object) -> Iterator[Diagnostic]:
    if not isinstance(timeout, int | float) or not 1000 <= timeout < 1e15:
        return
    if timeout <= 7200 and timeout % 300 == 0 and timeout % 500 != 0:
        return  # 1200, 1800 and 3600 are round numbers of minutes.
    units = {"days": 86400, "hours": 3600, "minutes": 60}
    unit, size = next((unit, size) for unit, size in units.items() if timeout >= 2 * size)
    yield Diagnostic(
        "timeout-in-milliseconds",
        f"`timeout` is in seconds, not milliseconds: {timeout} waits {timeout / size:.0f} {unit}.",
        f'Write `"timeout": {timeout / 1000:g}`.',
    )
