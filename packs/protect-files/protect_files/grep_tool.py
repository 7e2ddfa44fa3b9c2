"""The Grep tool: ripgrep with hidden files on, which prints lines only in `content` mode."""

from __future__ import annotations

import os

from hookpack.runtime._ignores import Ignores
from hookpack.runtime._shell.programs.query import Query
from hookpack.runtime.event import Event
from protect_files.policy import Finding, Policy
from protect_files.search import Reach, spares_secrets
from protect_files.walk import Walker


def check_grep(event: Event, policy: Policy) -> Finding | None:
    call = event.tool_input
    if call.get("output_mode") != "content":
        return None
    top = event.path(call.get("path") or ".")
    pattern = ("(?s)" if call.get("multiline") else "") + call.get("pattern", "")
    query = Query([pattern], ignore_case=bool(call.get("-i")))
    if not os.path.isdir(top):
        return None if spares_secrets(query, top, policy) else policy.on_read(top)
    # The client splits its one string at spaces, and at commas outside braces.
    words = (call.get("glob") or "").split()
    globs = [glob for word in words for glob in ([word] if "{" in word else word.split(","))]
    types = [call["type"]] if call.get("type") else []
    reach = Reach(event.cwd, globs, types, Ignores((".rgignore", ".ignore")), hidden=True)
    for path, finding in Walker(policy).protected_in(top, changing=False):
        is_shown = reach.opens(path, top) and query.prints_from(path)
        if is_shown and not spares_secrets(query, path, policy):
            finding.note = f"Add !{os.path.basename(finding.path)} to the search's glob."
            return finding
    return None
