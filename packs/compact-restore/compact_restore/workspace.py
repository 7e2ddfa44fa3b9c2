"""What is read from disk as it is now: pinned notes, open tasks, changed files, the branch."""

from __future__ import annotations

import os
import time

from hookpack.runtime import _git, paths, process
from hookpack.runtime._facts.secrets import is_secret_path
from hookpack.runtime._transcript import parse
from hookpack.runtime._turns import snapshot
from hookpack.runtime.files import read_start
from hookpack.runtime.state import file_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MAX_NOTE = 200_000
_GIT_TIMEOUT_S = 5
_DOCUMENTS = (".md", ".mdx", ".markdown", ".txt", ".rst", ".adoc", ".org")


def note(name: str, roots: list[str]) -> tuple[str, str]:
    """A note's text, or else why it is not given. A repository chooses `name`."""
    for root in map(os.path.realpath, roots):
        path = paths.absolute(name, root)
        real = os.path.realpath(path)
        inside = paths.relative(real, root)
        if inside is None:
            return "", "it is outside the project"
        inside = "/" + inside.lower()
        if is_secret_path(inside) or "/.git/" in inside:
            return "", "it may hold secrets"
        if real != path and not inside.endswith(_DOCUMENTS):
            return "", "it is a link to something other than a document"
        if os.path.isfile(real):
            text = read_start(real, _MAX_NOTE).decode("utf-8-sig", "replace")
            if "\0" in text or "PRIVATE KEY-----" in text:
                return "", "it is not UTF-8 text, or holds a private key"
            return text.replace("\r\n", "\n").strip(), ""
    return "", "there is no such file"


def open_tasks(session_id: str, todos: list[dict[str, Any]]) -> list[str]:
    shared = os.getenv("CLAUDE_CODE_TASK_LIST_ID")
    folder = os.path.join(paths.client_dir(), "tasks", file_name(shared or session_id))
    names = os.listdir(folder) if os.path.isdir(folder) else []
    names.sort(key=lambda name: (len(name), name))
    stored = [parse(read_start(os.path.join(folder, name), _MAX_NOTE)) for name in names]
    return [
        f"- [{task['status']}] {task.get('subject') or task.get('content')}"
        for task in stored + todos
        if task.get("status") in ("pending", "in_progress")
    ]


def changed_since(root: str, began: str) -> list[str]:
    """The files that were saved after this time in UTC, latest first. Ignored ones are left out."""
    if not began:
        return []
    times = {}
    for name in _in_git(root, began) if snapshot.is_git(root) else snapshot.walk(root):
        if name and snapshot.counts(name):
            seconds = snapshot.changed_at(f"{root}/{name}")
            whole = time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(seconds))
            times[name] = f"{whole}.{int(seconds % 1 * 1000):03}Z"
    return sorted((name for name in times if times[name] > began), key=times.__getitem__)[::-1]


def _in_git(root: str, began: str) -> list[str]:
    """What is uncommitted, and what has been committed since."""
    status = ("status", "--porcelain", "-z", "--no-renames")
    log = ("log", f"--since={began}", "--no-show-signature", "--format=", "--name-only", "-z")
    try:
        answers = [_git.query(root, *words, timeout=_GIT_TIMEOUT_S) for words in (status, log)]
    except OSError:
        return []
    rows, committed = (process.decode(answer.stdout).split("\0") for answer in answers)
    return [row[3:] for row in rows] + committed


def branch(cwd: str) -> str:
    git = paths.find_upward(cwd, (".git",))
    if not git:
        return ""
    if link := _first_line(git).partition("gitdir: ")[2]:
        git = paths.absolute(link, os.path.dirname(git))
    head = _first_line(os.path.join(git, "HEAD"))
    name = head.partition("ref: refs/heads/")[2]
    return "" if name == ".invalid" else name or (head and f"detached at {head[:12]}")


def _first_line(path: str) -> str:
    return read_start(path, 1024).decode("utf-8", "replace").partition("\n")[0].strip()
