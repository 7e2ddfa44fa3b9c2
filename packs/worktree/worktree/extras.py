"""Copy in what version control does not bring: `.claude` and what `.worktreeinclude` lists."""

from __future__ import annotations

import hashlib
import os
import shutil
import stat

from hookpack.runtime import _wildcards
from hookpack.runtime.errors import PackError
from hookpack.runtime.files import delete_file, read_start
from hookpack.runtime.paths import VCS_MARKERS, relative
from hookpack.runtime.patterns import Pattern, Patterns

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from worktree.system import System, Tree

_NEVER_COPIED = ".claude/worktrees"
_MAX_INCLUDE_BYTES = 4 << 20


def check_include_file(source: str) -> None:
    """git would find no pattern in such a file, and say nothing."""
    path = os.path.join(source, ".worktreeinclude")
    content = read_start(path, _MAX_INCLUDE_BYTES)
    if b"\0" in content:
        raise PackError(f"{path} is in UTF-16, so it would copy nothing. Save it as UTF-8.")
    if content.decode("utf-8", "replace").encode() != content:
        raise PackError(f"{path} is not in UTF-8, so it would miss files. Save it as UTF-8.")
    if b"\r" in content.replace(b"\r\n", b"\n"):
        raise PackError(
            f"{path} has CR line ends, so it would copy nothing. Save it with LF or CRLF."
        )


def place(system: System, tree: Tree, project: str, overwrite: bool) -> dict[str, str]:
    """Returns the fingerprint of each file written. `project` is relative to the source."""
    listed = system.included(tree)
    wanted = {
        name: os.path.join(tree.source, name)
        for name in (_listed(tree.source) if listed is None else listed)
        if not os.path.lexists(os.path.join(tree.path, name))
    }
    # The client reads settings at the top of the tree only, so a subfolder's go there as well.
    for origin, target in dict.fromkeys([("", ""), (project, project), (project, "")]):
        folder = os.path.join(tree.source, origin, ".claude")
        for name in _configuration(folder):
            wanted[f"{target}/.claude/{name}".lstrip("/")] = os.path.join(folder, name)
    placed = {}
    for name, origin in wanted.items():
        path = os.path.join(tree.path, name)
        is_spared = f"/{_NEVER_COPIED}/" in f"/{name}/" or (not overwrite and os.path.lexists(path))
        if not is_spared and _copy(origin, tree.path, name):
            placed[name] = fingerprint(path)
    return placed


def fingerprint(path: str) -> str:
    """Stands for a file's content and whether it can be run; "" if there is none."""
    try:
        mode = os.lstat(path).st_mode
    except (FileNotFoundError, NotADirectoryError):
        return ""
    if stat.S_ISLNK(mode):
        return f"link {os.readlink(path)}"
    if not stat.S_ISREG(mode):
        return "other"
    digest = hashlib.sha256()
    with open(path, "rb") as file:
        while chunk := file.read(1 << 20):
            digest.update(chunk)
    return digest.hexdigest() + ("x" if mode & stat.S_IXUSR else "")


def _configuration(top: str, prefix: str = "") -> Iterator[str]:
    if not os.path.isdir(folder := os.path.join(top, prefix)):
        return
    for entry in list(os.scandir(folder)):
        if entry.name in VCS_MARKERS or prefix + entry.name == "worktrees":
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from _configuration(top, f"{prefix}{entry.name}/")
        else:
            yield prefix + entry.name


def _listed(source: str) -> Iterator[str]:
    patterns = Patterns.read(os.path.join(source, ".worktreeinclude"))
    wanting = [pattern for pattern in patterns.last_first if not pattern.negated]
    pending: list[tuple[list[str], bool]] = [([], False)] if wanting else []
    while pending:
        above, is_taken = pending.pop()
        if not os.access(folder := os.path.join(source, *above), os.R_OK | os.X_OK):
            continue
        for entry in list(os.scandir(folder)):
            parts, is_dir = [*above, entry.name], entry.is_dir(follow_symlinks=False)
            if entry.name in VCS_MARKERS or "/".join(parts[-2:]) == _NEVER_COPIED:
                continue
            rule = patterns.deciding(parts, is_dir)
            takes = not rule.negated if rule else is_taken
            if is_dir and (takes or any(_may_match_below(each, parts) for each in wanting)):
                pending.append((parts, takes))
            elif takes:
                yield "/".join(parts)


def _may_match_below(pattern: Pattern, parts: list[str]) -> bool:
    """Anchored patterns spare a walk of the whole source."""
    if not pattern.anchored:
        return True
    for wanted, part in zip(pattern.parts, parts):
        if wanted == "**":
            return True
        if not _wildcards.matches(wanted, part):
            return False
    return len(pattern.parts) > len(parts)


def _copy(origin: str, top: str, name: str) -> bool:
    """Whether anything was written. A linked file is copied, so that edits stay in the tree."""
    target = os.path.join(top, name)
    if relative(os.path.realpath(os.path.dirname(target)), top) is None:
        return False  # A versioned link leads out of the tree.
    if os.path.isdir(target) or not (os.path.isfile(origin) or os.path.isdir(origin)):
        return False
    if os.path.isfile(target) and _content(origin) == _content(target):
        return False
    _make_folder(os.path.dirname(target), like=os.path.dirname(origin))
    if os.path.lexists(target):
        delete_file(target)
    if os.path.isdir(origin):
        os.symlink(os.path.realpath(origin), target, target_is_directory=True)
    else:
        shutil.copy2(origin, target)
        os.chmod(target, os.stat(target).st_mode | stat.S_IWUSR)
    return True


def _make_folder(folder: str, like: str) -> None:
    """A private folder may be all that hides the files in it."""
    if not os.path.isdir(folder):
        _make_folder(os.path.dirname(folder), os.path.dirname(like))
        os.mkdir(folder, os.stat(like).st_mode & 0o777 | 0o700)


def _content(path: str) -> str:
    return fingerprint(os.path.realpath(path))
