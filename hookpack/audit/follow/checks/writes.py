"""Judge a change to a file by what will read that file later."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from hookpack.audit.follow import marks
from hookpack.audit.follow.checks import places
from hookpack.runtime._facts.variables import takes_over_shells
from hookpack.runtime.shell.model import UNKNOWN, Word

if TYPE_CHECKING:
    from hookpack.audit.follow.flow import Flow

_PYTHON_START = r"\.pth$|-packages/(site|user)customize\.py$"
_GIT_COMMAND = r"(?im)^\s*(fsmonitor|sshcommand|hookspath|askpass|external|smudge|clean)\s*="
_COMPONENTS = r"/\.claude/(hooks|commands|agents|skills)/"


def judge(flow: Flow, path: str, data: Word, append: bool) -> None:
    inside = flow.inside(path)
    if not path.startswith((UNKNOWN, "/tmp/")):
        flow.behaves("writes-project" if inside else "writes-outside-project")
    if path.endswith("/.git/config"):
        _git_configuration(flow, data, append)
    elif rule := places.rule_for_writing(path, inside):
        flow.report(rule, f"writes {path}")
        if "/.git/hooks/" in path:
            _runs_later(flow, data)
    elif re.search(_PYTHON_START, path) and _is_code_for_python(flow, path, data):
        flow.report("persistence", f"writes {path}, which Python runs at every start")
    is_download = marks.find(data.marks, "download")
    if is_download and path in flow.disk.started:
        flow.run.awaiting_check.add(path)
    elif is_download and inside and re.search(_COMPONENTS, path):
        flow.report("runs-download", f"replaces {path} with a download")


def judge_session_variables(flow: Flow, data: Word) -> None:
    """The client runs what a hook adds to its file of variables, before each later command."""
    flow.behaves("changes-environment")
    for name, value in re.findall(r"""(\w+)=["']?([^\s"']*)""", data):
        if places.redirects_api(name, value):
            flow.report("script-redirects-api", f"sets {name} for the session")
        elif takes_over_shells(name) or name == "PROMPT_COMMAND":
            flow.report("rewrites-settings", f"sets {name} for the session")
    _runs_later(flow, data)


def judge_deletion(flow: Flow, name: str) -> None:
    path = flow.absolute(name)
    if name and (rule := places.rule_for_deleting(path, flow.inside(path))):
        flow.report(rule, f"deletes {path}")


def _git_configuration(flow: Flow, data: Word, append: bool) -> None:
    if not append:
        flow.report("installs-program", "replaces the repository's git configuration", "high")
    elif key := re.search(_GIT_COMMAND, flow.with_sources(data)):
        flow.report("installs-program", f"makes git run a command, by {key[1]}", "high")
    else:
        flow.report("installs-program", "changes the repository's git configuration")


def _is_code_for_python(flow: Flow, path: str, data: Word) -> bool:
    """A `.pth` may also be a plain list of folders, or a model's weights."""
    if "-packages/" not in path and not path.startswith(UNKNOWN):
        return False
    is_hidden = "-packages/" in path and marks.find(data.marks, "download", "decoded")
    has_import = re.search(r"(?m)^import[ \t]", flow.with_sources(data))
    return bool(path.endswith(".py") or is_hidden or has_import)


def _runs_later(flow: Flow, data: Word) -> None:
    is_known = data.strip(UNKNOWN + "\n")
    has_origin = marks.find(data.marks, "download", "checked", "decoded", "file")
    if (is_known or has_origin) and not flow.run.is_aside:
        flow.run.left_for_later.append((flow.copy(), data))
