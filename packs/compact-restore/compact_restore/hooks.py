"""Save silently before a compaction, and give back after it."""

from __future__ import annotations

import os

from compact_restore import layout, workspace
from compact_restore.history import History
from hookpack.runtime import _transcript, paths
from hookpack.runtime._masking.outgoing import masked
from hookpack.runtime.event import Event
from hookpack.runtime.fastjson import dumps
from hookpack.runtime.files import read_start, write_atomically
from hookpack.runtime.reply import Reply
from hookpack.runtime.text import printable

_FILES_SHOWN = 20
_FILES_RECORDED = 1000


def save(event: Event) -> None:
    if not event.data.get("agent_id"):
        _keep(event, "history.json", dumps(_history(event).saved()))


def restore(event: Event) -> Reply | None:
    # A subagent's compaction must not receive the main conversation.
    if event.data.get("source") != "compact" or event.data.get("agent_id"):
        return None
    history = _history(event)
    root = paths.work_root(event.cwd, event.pack.project)
    notes, problems = _notes(event, root)
    sections = list(notes)
    if history.plan:
        sections.append(f"## The plan that the user approved (parts may be done)\n{history.plan}")
    if tasks := workspace.open_tasks(event.session_id, history.todos or []):
        sections.append("\n".join(["## Open tasks", *tasks]))
    edited = [paths.relative(file, root) or file for file in history.files]
    others = [name for name in workspace.changed_since(root, history.began) if name not in edited]
    lists = {
        "Files edited, latest first": edited,
        "Other files changed during the session, by commands or by people": others,
    }
    if branch := workspace.branch(event.cwd):
        sections.append(f"## Branch\n{printable(branch)}")
    if not (sections or history.said or edited):
        return Reply(message="\n".join(problems))
    where = f"Transcript: {event.data.get('transcript_path')}"
    whole = layout.in_full(
        [*sections, *_file_lists(lists, _FILES_RECORDED, where), where], history.said
    )
    if record := _keep(event, "record.md", whole):
        where = f"Full record: {record}"
    sections += _file_lists(lists, _FILES_SHOWN, where)
    context = layout.within_limit(sections, len(notes), history.said, where)
    event.log("restored", f"{len(context)} characters, from {len(history.said)} messages")
    return Reply(context=context, message="\n".join(problems))


def _file_lists(lists: dict[str, list[str]], most: int, where: str) -> list[str]:
    sections = []
    for heading, names in lists.items():
        lines = [f"- {printable(name)}" for name in names[:most]]
        if len(names) > most:
            lines.append(f"- and {len(names) - most} more. {where}")
        if lines:
            sections.append("\n".join([f"## {heading}", *lines]))
    return sections


def _notes(event: Event, root: str) -> tuple[list[str], list[str]]:
    sections, problems = [], []
    roots = [event.pack.project]
    if paths.relative(event.pack.project, root) in (None, ""):
        roots.insert(0, root)  # A worktree has its own copy of the notes.
    for name in event.pack.options["notes"]:
        text, problem = workspace.note(name, roots)
        if text:
            sections.append(f"## Pinned note, from the project's file {printable(name)}\n{text}")
        elif problem:
            problems.append(f"compact-restore left out the note {printable(name)}: {problem}.")
    return sections, problems


def _history(event: Event) -> History:
    history = History()
    history.read(event.path(event.data.get("transcript_path") or ""))
    try:
        saved = read_start(os.path.join(event.session_dir(), "history.json"), 64 << 20)
    except OSError:
        saved = b""
    if saved:
        history.add_earlier(_transcript.parse(saved))
    # Before anything is stored or cut, so that no part of a pasted token is left.
    texts = [history.plan, *(entry.text for entry in history.said)]
    history.plan, *said = masked(texts, event.pack.project, pasted=True)
    for entry, text in zip(history.said, said):
        entry.text = text
    return history


def _keep(event: Event, name: str, text: str) -> str:
    """The private file's path, or "" on a full or read-only disk, where restoring still works."""
    try:
        path = os.path.join(event.session_dir(), name)
        [text] = masked([text], event.pack.project)
        write_atomically(path, text.encode("utf-8", "replace"), 0o600, durable=False)
    except OSError:
        return ""
    return path


HOOKS = {"PreCompact": save, "SessionStart": restore}
