"""Projects that several subjects use."""

import os
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from hookpack.index.builtin import builtin_names
from tests.support.sandbox import Sandbox

# The usual install, which is also the largest pack, and ten times as many packs.
ONE_PACK = ["protect-files"]
TEN_PACKS = [name for name in builtin_names() if name != "worktree"][:10]
SIZES = {"one pack": ONE_PACK, "ten packs": TEN_PACKS}

_crowd: list[Path] = []


def git_project(box: Sandbox, *packs: str) -> Sandbox:
    box.write("src/app.py", "")
    box.git_init()
    if packs:
        box.install(*packs)
    return box


def restorer(box: Sandbox, *paths: Path) -> Callable[[], None]:
    """A function that puts these folders and files back as they are now, or removes them."""
    kept = {path: Path(tempfile.mkdtemp(dir=box.root), "kept") for path in paths}
    for path, copy in kept.items():
        _copy(path, copy)

    def restore() -> None:
        for path, copy in kept.items():
            shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
            _copy(copy, path)

    return restore


def _copy(source: Path, target: Path) -> None:
    if source.is_dir():
        shutil.copytree(source, target, symlinks=True)
    elif source.exists():
        shutil.copy(source, target)


def bring_crowd(box: Sandbox, name: str) -> None:
    """Move the one tree of 100,000 empty files into this project, from wherever it last was."""
    target = box.project / name
    if _crowd:
        _crowd.pop().rename(target)
    else:
        for first in range(0, 100_000, 20):
            folder = target / str(first // 1000) / str(first // 20)
            folder.mkdir(parents=True)
            for number in range(first, first + 20):
                os.close(os.open(f"{folder}/{number}.js", os.O_CREAT, 0o644))
    _crowd.append(target)
