"""Which formatter a file gets, or why it gets none. Runs nothing."""

from __future__ import annotations

import os

from format_on_edit.options import formatters_of
from format_on_edit.table import FORMATTERS, STAND_INS
from hookpack.runtime import paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from hookpack.runtime._pack import Pack
    from hookpack.runtime._tools.folders import Folder
    from hookpack.runtime._tools.tool import Tool
    from hookpack.runtime._tools.usage import Usage

_NOT_OURS = {"node_modules", "site-packages", *paths.VCS_MARKERS}


class Skip(Exception):
    """Why a file is left as it is."""


class LeftOut(Skip):
    """The project has a formatter for such files, and keeps this one from it."""


def choose(path: str, pack: Pack, cwd: str) -> list[Usage]:
    """The formatter, then any that may stand in if it is not installed. Raises Skip."""
    path = os.path.realpath(path)
    name = os.path.basename(path)
    if "." not in name:
        from hookpack.runtime._tools.shebangs import typed_name

        name = typed_name(path)
    candidates = [formatter for formatter in formatters_of(pack) if formatter.handles(name)]
    if not candidates:
        raise Skip(f"no formatter takes this kind of file; add one in {pack.name}.formatters")
    from hookpack.runtime._tools.folders import folders_above

    folders = folders_above(path, _root_holding(path, pack, cwd))
    built_in = {row.name for row in FORMATTERS}
    everywhere = [row.name for row in candidates if row.name not in built_in and not row.configs]
    return choose_among(candidates, path, folders, [*pack.options["enable"], *everywhere])


def choose_among(
    candidates: list[Tool], path: str, folders: list[Folder], enabled: Sequence[str]
) -> list[Usage]:
    from hookpack.runtime._tools import signs
    from hookpack.runtime._tools.usage import usage_of

    usages = [usage_of(formatter, path, folders) for formatter in candidates]
    for usage in usages:
        if usage.tool.name in enabled:
            usage.strength, usage.why = signs.CONFIG, usage.why or "the pack's options"
            usage.is_covered = True
    usages = [usage for usage in usages if usage.strength != signs.NONE]
    if usages:
        from format_on_edit import quirks

        usages = [usage for usage in usages if not quirks.declines(usage)]
    if not usages:
        names = ", ".join(formatter.name for formatter in candidates)
        raise Skip(f"there is no sign that the project formats it (looked for {names})")
    # What gofumpt writes satisfies gofmt, but not the other way round.
    usages.sort(key=lambda u: (u.tool.name not in enabled, u.tool.name == "gofmt", u.rank))
    # Another formatter takes over only on the word of the project's own calls.
    first = next((u for u in usages if not u.left_out and (u is usages[0] or u.call)), None)
    if not first:
        raise LeftOut(f"the project keeps it from {usages[0].tool.name}: {usages[0].left_out}")
    if rule := quirks.ignoring_rule(first):
        raise LeftOut(f"{first.tool.name} ignores it, by {rule}")
    kin = [usage for usage in usages if usage.tool.name == STAND_INS.get(first.tool.name)]
    usable = [u for u in kin if u.strength not in (signs.HINT, signs.DEPENDENCY) and not u.left_out]
    return [first, *(usage for usage in usable if not quirks.ignoring_rule(usage))]


def _root_holding(path: str, pack: Pack, cwd: str) -> str:
    """The project, or the worktree that the session has moved to."""
    project, cwd = os.path.realpath(pack.project), os.path.realpath(cwd)
    root = paths.work_root(cwd, project)
    moved = paths.relative(cwd, project) is None or paths.relative(root, project)
    if not moved or paths.relative(path, root) is None:
        root = project
    name = paths.relative(path, root)
    if name is None:
        raise Skip("it is outside the project")
    is_installed = "/.claude/hookpack" in path.replace(os.sep, "/").lower()
    if is_installed or paths.relative(path, pack.folder):
        raise Skip("it is one of hookpack's own files")
    if not _NOT_OURS.isdisjoint(name.split("/")):
        raise Skip("it belongs to a dependency or to version control")
    if pack.options["exclude"]:
        from hookpack.runtime.patterns import Patterns

        # The patterns start at the top of the project, or of its worktree.
        names = {name, paths.relative(path, project) or name}
        if any(map(Patterns(pack.options["exclude"]).matches, names)):
            raise Skip(f"the option {pack.name}.exclude matches it")
    return root
