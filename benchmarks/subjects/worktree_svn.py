"""A new Subversion working copy of 20,000 files (85 MB); 100 are edited in the source."""

import atexit
import itertools
import os
import random
from collections.abc import Iterator
from pathlib import Path

from benchmarks.cases import Case, NewBox, find, installed_hook
from tests.support.sandbox import Sandbox
from tests.support.subversion import Server

SECONDS = 50  # Enough runs that the first, which compiles the pack, does not set the median.
FILES = 20_000


def cases(new_box: NewBox) -> Iterator[Case]:
    box = new_box()
    svn = find(box, "svn")
    server = Server(box)
    atexit.register(server.stop)
    names = _fill(box, server)
    box.install("worktree")
    numbers = itertools.count()
    target = box.root / "checkout"

    # Nothing is deleted between rounds: ext4 is slow to reuse inodes that were just freed.
    def next_checkout() -> None:
        if target.exists():
            target.rename(box.root / f"checkout-{next(numbers)}")
        os.sync()

    def next_tree() -> None:
        payload = box.payload("WorktreeCreate", name=f"tree-{next(numbers)}")
        hook.stdin = installed_hook("", box, payload).stdin
        os.sync()

    def is_clean(case: Case, root: Path) -> bool:
        if "adds" not in case.label:
            case.label += f" (adds {_megabytes(root):.0f} MB)"
        whole = all((root / name).is_file() for name in names)
        return whole and not server.svn("status", "--quiet", cwd=root)

    checkout: Case = Case(
        "`svn checkout`",
        box,
        [svn, "checkout", "--quiet", server.url, str(target)],
        slow=True,
        prepare=next_checkout,
        worked=lambda _: is_clean(checkout, target),
    )
    hook: Case = installed_hook(
        "20,000 files",
        box,
        box.payload("WorktreeCreate"),
        at_most=0.1,
        under_mb=None,
        slow=True,
        prepare=next_tree,
        worked=lambda output: is_clean(hook, Path(output.strip())),
    )
    yield checkout
    yield hook


def _fill(box: Sandbox, server: Server) -> list[str]:
    chance = random.Random(0)
    lines = [f"value_{chance.getrandbits(64):x} = {chance.getrandbits(56)}\n" for _ in range(5000)]
    names = [f"part{n // 1000}/module{n // 50}/file{n}.py" for n in range(FILES)]
    for name in names:
        text = "".join(chance.choices(lines, k=chance.randint(10, 188)))
        box.write(box.root / "import" / name, text)
    server.svn("import", "--quiet", "-mStart", box.root / "import", server.repository.as_uri())
    server.svn("checkout", "--quiet", server.url, ".")
    for name in chance.sample(names, 100):
        box.write(name, "edited = True\n")
    return names


def _megabytes(root: Path) -> float:
    """Of blocks that no other working copy shares."""
    found = ((path.is_dir(), path.lstat()) for path in root.rglob("*"))
    return sum(info.st_blocks for folder, info in found if folder or info.st_nlink == 1) * 512 / 1e6
