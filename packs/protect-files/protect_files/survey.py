"""Before install: which committed files would the defaults lock? Often they are test fixtures."""

from __future__ import annotations

import os

from hookpack.runtime import _git, _wildcards, paths, process
from hookpack.runtime._facts.mercurial import PLAIN_HG
from hookpack.runtime._survey import Offer, Survey
from hookpack.runtime.text import printable, shorten
from protect_files.policy import Policy
from protect_files.walk import may_be_protected

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SHOWN = 8
SECONDS = 10
# Each lists tracked files, and none runs a program that the repository's configuration names.
_LISTERS = {
    ".hg": ["hg", "files", "-0", "."],
    ".svn": ["svn", "info", "--recursive", "--show-item", "kind"],
}


def survey(project: str, options: dict[str, Any]) -> Survey:
    policy = Policy({"secret": [], "read_only": [], "allow": options["allow"]}, project, project)
    locked = [
        name
        for name in _tracked(project)
        if (may_be_protected(name.rpartition("/")[2].lower()) or "secrets/" in name)
        and policy.judge(paths.absolute(name, project), folded=False, changing=False)
    ]
    summary = _summary(project, policy)
    if not locked:
        return Survey(summary=summary)
    lines = [f"  {printable(name)}" for name in locked[:SHOWN]]
    if len(locked) > SHOWN:
        lines.append(f"  and {len(locked) - SHOWN} more")
    heading = "These tracked files count as secrets, so the agent cannot read them:"
    patterns = ["/" + _wildcards.escape(name) for name in locked]
    offer = Offer("Are they all test fixtures, to allow?", "allow", patterns)
    return Survey(["\n".join([heading, *lines])], [offer], summary)


def _summary(project: str, policy: Policy) -> str:
    """Names the protected files at the top of the project, which its people will recognise."""
    names = [name for name in sorted(os.listdir(project)) if may_be_protected(name.lower())]
    files = [name for name in names if os.path.isfile(os.path.join(project, name))]
    found = [name for name in files if policy.on_write(os.path.join(project, name))]
    here = f", such as {shorten(printable(', '.join(found[:3])), 60)}" if found else ""
    return f"Keeps the agent from showing secrets and from editing them or lock files{here}."


def _tracked(project: str) -> list[str]:
    marker = paths.find_upward(project, paths.VCS_MARKERS)
    if not marker:
        return []
    kind = os.path.basename(marker)
    try:
        if kind == ".git":
            answer = _git.query(project, "ls-files", "-z", timeout=SECONDS)
        else:
            env = {**os.environ, **PLAIN_HG}
            answer = process.run(_LISTERS[kind], cwd=project, timeout=SECONDS, env=env)
    except OSError:
        return []
    listing = process.decode(answer.stdout)
    if kind == ".svn":
        return [line[4:].strip() for line in listing.splitlines() if line.startswith("file ")]
    return [name for name in listing.split("\0") if name]
