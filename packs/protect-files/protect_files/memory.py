"""`@file` imports in CLAUDE.md, which the client sends with every request."""

from __future__ import annotations

import os

from hookpack.runtime import paths
from hookpack.runtime.files import read_start
from hookpack.runtime.state import file_name, state_path
from protect_files.defaults import MEMORY_NAMES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookpack.runtime.event import Event
    from hookpack.runtime.reply import Reply
    from protect_files.policy import Finding, Policy

_MAX_BYTES = 1 << 20
_MAX_FILES = 100


def check_imports(event: Event, policy: Policy) -> Reply | None:
    """The client reads these files once, so a refusal must last as long as its process."""
    client = os.getenv("CLAUDE_PID")
    folder = state_path("sessions", file_name(event.session_id), event.pack.name)
    sign = os.path.join(folder, f"imported-{file_name(client or '')}")
    imported = _imported_secret(_loaded_at_start(policy), policy)
    if not imported and not os.access(sign, os.F_OK):
        return None
    from protect_files.refusal import refuse_import, refuse_until_restart

    if not imported:
        return refuse_until_restart()
    if client:
        try:
            event.session_dir()
            open(sign, "wb").close()
        except OSError:
            pass  # This prompt is refused all the same.
    return refuse_import(*imported, policy, event.pack)


def check_late_imports(files: list[str], policy: Policy) -> Reply | None:
    """The client loads a folder's own CLAUDE.md when a file below it is read."""
    if not (imported := _imported_secret(files, policy)):
        return None
    from protect_files.refusal import refuse_late_import

    return refuse_late_import(*imported, policy)


def _loaded_at_start(policy: Policy) -> list[str]:
    folders = paths.ancestors(policy.project)
    files = [os.path.join(folder, name) for folder in folders for name in MEMORY_NAMES]
    files.append(os.path.join(paths.client_dir(), "CLAUDE.md"))
    if os.path.isdir(rules := os.path.join(policy.project, ".claude", "rules")):
        for folder, _, names in os.walk(rules):
            files += [os.path.join(folder, name) for name in names if name.endswith(".md")]
    return files


def _imported_secret(files: list[str], policy: Policy) -> tuple[Finding, str] | None:
    """The secret, and the file that imports it."""
    for file in files:
        for path in _imports(file):
            if finding := policy.on_read(path):
                if not _is_excluded(path, policy) and not _is_excluded(file, policy):
                    return finding, file
            elif path not in files and len(files) < _MAX_FILES:
                files.append(path)
    return None


def _imports(file: str) -> list[str]:
    text = read_start(file, _MAX_BYTES).decode(errors="replace")
    if "@" not in text:
        return []
    from protect_files.mentions import mentioned_names

    # The client imports nothing from code, whether fenced or in a line.
    prose = " ".join(" ".join(text.split("```")[::2]).split("`")[::2])
    folder = os.path.dirname(file)
    named = (paths.absolute(os.path.expanduser(name), folder) for name in mentioned_names(prose))
    return [path for path in dict.fromkeys(named) if os.path.isfile(path)]


def _is_excluded(path: str, policy: Policy) -> bool:
    from hookpack.runtime.fastjson import loads
    from hookpack.runtime.patterns import Patterns

    for file in policy.settings_files([policy.project]):
        try:
            globs = loads(read_start(file, _MAX_BYTES) or b"{}").get("claudeMdExcludes") or []
            # The client matches each against the whole absolute path.
            patterns = Patterns("/" + glob.lstrip("/") for glob in globs)
        except (AttributeError, TypeError, ValueError):
            continue
        if patterns.matches(path.replace(os.sep, "/").lstrip("/")):
            return True
    return False
