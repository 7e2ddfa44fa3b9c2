"""`hookpack log`."""

from pathlib import Path

import click

from hookpack.cli.common import format_option
from hookpack.cli.projects import in_each_project
from hookpack.cli.ui import output
from hookpack.project.activity import Activity, Decision, read_activity


@click.command("log", short_help="Show what the packs decided here, and why.")
@format_option
def command(style: str) -> int:
    """Show what each pack decided in this project and why, newest session first.

    Sessions in its subfolders and worktrees are included. JSON is one object a line.

    \b
    Examples:
      hookpack log
      hookpack log --format json
    """

    def log_in(project: Path) -> int:
        activity = read_activity(project)
        if style == "text":
            _show(activity, project)
            return 0
        for session in activity.sessions():
            for decision in session:
                output.report({**decision._asdict(), "time": output.utc_time(decision.time)})
        return 0

    return in_each_project(log_in, style)


def _show(activity: Activity, project: Path) -> None:
    if activity.last_run is None:
        output.say("No pack has run here lately. If one should have, run `hookpack doctor`.")
        return
    output.say(f"Hooks last ran at {output.local_time(activity.last_run)}.")
    if not activity.decisions:
        output.say("They let everything pass, and had nothing to report.")
    for session in activity.sessions():
        output.line()
        _show_session(session, project)


def _show_session(decisions: list[Decision], project: Path) -> None:
    first = decisions[0]
    place = "" if Path(first.project) == project else f" in {first.project}"
    output.line(f"Session {first.session}{place}", color="bold")
    for each in decisions:
        when = output.local_time(each.time)
        output.line(f"  {when}  {each.pack}  {each.action} ({each.event})")
        if reason := each.reason.removeprefix(f"{each.pack}: "):
            output.line(f"    {' '.join(reason.split())}")
