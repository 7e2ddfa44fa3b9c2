"""What a working copy holds at one moment."""

from __future__ import annotations

import os
import stat
import time

from hookpack.runtime import _git
from hookpack.runtime._facts.build_output import BUILD_FOLDERS
from hookpack.runtime.errors import PackError
from hookpack.runtime.files import changed_ns, read_start
from hookpack.runtime.state import file_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

MAX_WALKED = 5000
MAX_HASHED_FILE = 2 << 20
MAX_HASHED_TOTAL = 32 << 20
GIT_TIMEOUT_S = 25
ABSENT = ""
EXECUTABLE = "x"  # Ends the id of such a file.
# Written by tools, whether or not the project remembers to ignore them.
BY_PRODUCTS = frozenset(
    (
        ".claude", ".git", ".hg", ".svn", "__pycache__", ".pytest_cache", ".mypy_cache",
        ".ruff_cache", ".hypothesis", ".tox", ".nox", ".venv", ".coverage", "htmlcov",
        "node_modules", ".nyc_output", ".gradle", ".DS_Store",
    )
)  # fmt: skip
_MARKERS = ("/CMakeCache.txt", "/CACHEDIR.TAG", "/pyvenv.cfg", "/build.ninja")
_PROJECT_FILES = ("CMakeLists.txt", "pyproject.toml", "setup.py", "requirements.txt")
_STATUS = (
    "status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames",
    "--untracked-files=all", "--ignore-submodules=none",
)  # fmt: skip


class Snapshot:
    """`files` has the content id of each path that differs from the commit `head`.

    With no commit that is every file. `known` maps a path's stat to its id, to spare reading it.
    `committed` has the id that `head` holds for each of `files`.
    """

    def __init__(self, head: str, files: dict[str, str], known: dict[str, str]) -> None:
        self.head = head
        self.files = files
        self.known = known
        self.committed: dict[str, str] = {}
        self.unmerged: list[str] = []


def git(root: str, *args: str) -> str | None:
    try:
        result = _git.query(root, *args, timeout=GIT_TIMEOUT_S)
    except OSError:
        return None
    if result.timed_out:
        raise PackError(f"git {args[0]} took over {GIT_TIMEOUT_S} s in {root}.")
    return result.stdout.decode("utf-8", "surrogateescape") if result.ok else None


def is_git(root: str) -> bool:
    return os.access(f"{root}/.git", os.F_OK)


def counts(path: str) -> bool:
    return BY_PRODUCTS.isdisjoint(path.split("/"))


def changed_at(path: str) -> float:
    """0 for a file that is gone."""
    try:
        return changed_ns(os.lstat(path)) / 1e9
    except OSError:
        return 0


def project_files(root: str, *pathspecs: str) -> list[str]:
    """All that are not ignored. Only git narrows them to the `pathspecs`."""
    if not is_git(root):
        return walk(root)
    listed = git(root, "ls-files", "-zco", "--exclude-standard", "--", *pathspecs) or ""
    return list(filter(counts, listed.split("\0")[:-1]))


def take(root: str, earlier: Snapshot | None = None, edits: Iterable[str] = ()) -> Snapshot:
    status = git(root, *_STATUS) if is_git(root) else None
    if status is None:
        head, committed = "", dict.fromkeys([*edits, *walk(root)], ABSENT)
        # Subversion keeps the local side of a conflict beside the file.
        unmerged = [path.removesuffix(".mine") for path in committed if path.endswith(".mine")]
    else:
        head, committed, unmerged = _parse_status(status)
    reader = _Reader(earlier.known if earlier else {})
    files = {}
    generated = generated_folders(root, committed)
    for path, original in committed.items():
        if counts(path) and (original or not path.startswith(generated)):
            content = reader.identify(f"{root}/{path}")
            if content != original:
                files[path] = content
    taken = Snapshot(head, files, reader.known)
    taken.committed, taken.unmerged = committed, unmerged
    return taken


def generated_folders(root: str, paths: Iterable[str]) -> tuple[str, ...]:
    """Build folders and environments under any name, by the file that their tool leaves in them."""
    folders = [os.path.dirname(path) for path in paths if path.endswith(_MARKERS)]
    return tuple(
        f"{folder}/"
        for folder in folders
        if not any(os.path.exists(f"{root}/{folder}/{name}") for name in _PROJECT_FILES)
    )


def as_of(root: str, now: Snapshot, moment: float) -> Snapshot:
    """The best guess at a start that was not recorded, from the reflog and the files' times."""
    if not moment:
        return Snapshot(now.head, {} if is_git(root) else dict(now.files), {})
    then = now.head and git(root, "rev-parse", "--verify", "-q", f"HEAD@{{{int(moment)} +0000}}")
    older = {
        p: content for p, content in now.files.items() if 0 < changed_at(f"{root}/{p}") < moment
    }
    return Snapshot((then or now.head).strip(), older, {})


def walk(root: str) -> list[str]:
    """The files among the MAX_WALKED entries nearest the top."""
    files: list[str] = []
    folders = [""]
    left = MAX_WALKED
    for folder in folders:
        try:
            with os.scandir(f"{root}/{folder}") as entries:
                for entry in entries:
                    if (left := left - 1) < 0:
                        return files
                    if not entry.is_dir(follow_symlinks=False):
                        files.append(folder + entry.name)
                    elif entry.name not in BY_PRODUCTS and entry.name not in BUILD_FOLDERS:
                        folders.append(f"{folder}{entry.name}/")
        except OSError:
            continue
    return files


def _parse_status(status: str) -> tuple[str, dict[str, str], list[str]]:
    """The commit, the id that it holds for each path listed, and the paths in conflict."""
    head, committed, unmerged = "", {}, []
    for row in status.split("\0"):
        if row.startswith("# branch.oid ") and "(" not in row:
            head = row[13:]
        elif row.startswith("1 "):
            fields = row.split(" ", 8)
            committed[fields[8]] = git_id(fields[3], fields[6])
        elif row.startswith("u "):
            fields = row.split(" ", 10)
            committed[fields[10]] = git_id(fields[4], fields[8])
            unmerged.append(fields[10])
        elif row.startswith("? "):
            committed.setdefault(row[2:].rstrip("/"), ABSENT)
    return head, committed, unmerged


def git_id(mode: str, object_id: str) -> str:
    return ABSENT if mode == "000000" else object_id + (EXECUTABLE if mode == "100755" else "")


class _Reader:
    """Names content as git does, so that a file can be compared with one in a commit."""

    def __init__(self, earlier: dict[str, str]) -> None:
        self.earlier = earlier
        self.known: dict[str, str] = {}
        self.budget = MAX_HASHED_TOTAL
        # A file this young could change again within the same tick of the file system's clock.
        self.young = time.time() - 2

    def identify(self, path: str) -> str:
        try:
            info = os.lstat(path)
            if stat.S_ISLNK(info.st_mode):
                return blob_id(os.readlink(path).encode("utf-8", "surrogateescape"))
        except OSError:
            return ABSENT
        if stat.S_ISDIR(info.st_mode):
            if not is_git(path):
                return ABSENT
            nested = take(path)
            digest = file_name(repr((nested.head, sorted(nested.files.items()))))
            return digest if nested.files else nested.head
        key = f"{info.st_ino} {info.st_size} {info.st_mtime_ns} {info.st_ctime_ns}"
        content = self.earlier.get(key)
        if content is None:
            content = key
            if info.st_size <= min(MAX_HASHED_FILE, self.budget):
                self.budget -= info.st_size
                mark = EXECUTABLE if info.st_mode & stat.S_IXUSR else ""
                content = blob_id(read_start(path, info.st_size)) + mark
        if changed_ns(info) / 1e9 < self.young or content == key:
            self.known[key] = content
        return content


def blob_id(data: bytes) -> str:
    try:
        from _sha1 import sha1  # type: ignore[import-not-found]  # `hashlib` loads OpenSSL
    except ImportError:
        from hashlib import sha1
    return str(sha1(b"blob %d\0" % len(data) + data).hexdigest())
