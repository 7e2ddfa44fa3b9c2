"""Whether the user has trusted a folder, as a hook can tell from a few system calls.

The records' digests are not checked here. That takes an audit, and they do not cover tests and
formatters anyway. A "no" at the gate leaves a refusal, which outranks every record above it.
"""

from __future__ import annotations

import os

from hookpack.runtime import paths
from hookpack.runtime._cpython import blake2
from hookpack.runtime._worktrees import in_source
from hookpack.runtime.files import read_start
from hookpack.runtime.state import state_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookpack.runtime._pack import Pack
    from hookpack.runtime.event import Event

_MAX_IDENTITY = 100
_MAX_HOPS = 4  # From a worktree to its source, which may be a worktree too.


def record_path(folder: str) -> str:
    return _stem(folder) + ".json"


def refusal_path(folder: str) -> str:
    return _stem(folder) + ".declined"


def verdict_path(folder: str) -> str:
    return _stem(folder) + ".verdict"


def checkout_path(folder: str) -> str:
    return _stem(folder) + ".checkout"


def is_users_own(folder: str | os.PathLike[str]) -> bool:
    """HOME, or a folder above it: what is there is the user's configuration, not a repository's."""
    return paths.relative(os.path.realpath(paths.home()), os.fspath(folder)) is not None


def checkout_identity(folder: str) -> tuple[int, int]:
    """The inode of the checkout's `.git` or the like, and the time of the oldest thing in it.

    Another checkout that is moved here has another inode. One that is cloned here may get the same
    inode, but all of it is new.
    """
    marker = paths.find_upward(folder, paths.VCS_MARKERS)
    if marker is None:
        return os.stat(folder).st_ino, 0
    inside = os.listdir(marker) if os.path.isdir(marker) else []
    # Git seldom touches these, which are there even with no template.
    lasting = [f"{marker}/{name}" for name in (*inside, "objects/info", "refs/tags")]
    oldest = os.stat(marker).st_ctime_ns
    for path in lasting:
        try:
            oldest = min(oldest, os.lstat(path).st_ctime_ns)
        except OSError:
            continue
    return os.stat(marker).st_ino, oldest


def is_recorded(folder: str) -> bool:
    """Whether there is a record, and the repository in the folder is the one that it was for."""
    try:
        written = os.stat(record_path(folder)).st_mtime_ns
        inode, oldest = checkout_identity(folder)
        # A record of format 1 has no such file, and goes by its own age.
        words = read_start(checkout_path(folder), _MAX_IDENTITY).split()
        then = [int(word) for word in words] or [inode, 0]
    except (OSError, ValueError):
        return False
    return inode == then[0] and oldest <= max(written, then[-1])


def may_run_in(pack: Pack, folder: str) -> bool:
    """A project's own copy of a pack came with the consent that started the session."""
    return pack.scope not in ("user", "managed") or has_consent(folder)


def refusal_notice(event: Event, folder: str) -> str:
    """What to tell the user of an untrusted folder: something once a session, then nothing."""
    from hookpack.runtime.text import printable, shell_word

    top = paths.work_root(os.path.realpath(folder), os.path.realpath(event.pack.project))
    if not event.first_time(f"untrusted {top}"):
        return ""
    if top == os.path.realpath(paths.home()):
        advice = "Start in a project's folder, and run `hookpack trust` there."
    else:
        advice = f"To turn it on, run `hookpack -C {shell_word(top)} trust`."
    return printable(
        f"{event.pack.name} is off in {top}: it runs a project's own programs, and that folder "
        f"is not trusted. {advice}"
    )


def has_consent(folder: str, hops: int = _MAX_HOPS) -> bool:
    """Trust reaches down into subfolders and across to worktrees, but into no other checkout."""
    folder = os.path.realpath(folder)
    above = []
    for candidate in paths.ancestors(folder):
        if os.access(refusal_path(candidate), os.F_OK):
            return False
        if is_recorded(candidate):
            return True
        above.append(candidate)
        if any(os.access(f"{candidate}/{name}", os.F_OK) for name in paths.CHECKOUT_MARKERS):
            break
    twin = in_source(above) if hops else None
    return twin is not None and has_consent(twin, hops - 1)


def _stem(folder: str) -> str:
    name = os.path.normcase(folder).encode("utf-8", "surrogatepass")
    return state_path("trust", blake2(name))
