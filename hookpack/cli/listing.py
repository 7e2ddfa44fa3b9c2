"""What `hookpack list` does, once its arguments are known."""

from contextlib import nullcontext
from pathlib import Path

from hookpack.cli.projects import chosen_scopes, in_each_project
from hookpack.cli.ui import output
from hookpack.cli.ui.progress import open_catalog
from hookpack.cli.ui.status import show_statuses, status_document
from hookpack.install.pack_activity import pack_activities
from hookpack.install.revocations import add_revocations
from hookpack.project.obstacles import add_obstacles
from hookpack.project.verification import check_scope


def list_packs(scope_name: str | None = None, offline: bool = False, style: str = "text") -> int:
    catalog = open_catalog()

    def list_in(project: Path) -> int:
        statuses = [check_scope(scope) for scope in chosen_scopes(project, scope_name)]
        if not offline:
            add_revocations(catalog, statuses)
        add_obstacles(statuses)
        activities = pack_activities(project, statuses)
        if style == "json":
            output.report(status_document(project, statuses, activities))
        else:
            show_statuses(statuses, activities)
        # A damaged pack can still be listed; with a damaged lock the list is not complete.
        return int(any(status.problems and not status.packs for status in statuses))

    with nullcontext() if offline else catalog.refreshing():
        return in_each_project(list_in, style)
