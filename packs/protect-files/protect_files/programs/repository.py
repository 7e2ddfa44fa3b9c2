"""Read-only questions to git, asked only when the answer decides a refusal."""

from __future__ import annotations

import os

from hookpack.runtime import _wildcards, paths
from protect_files.shell_guard import Guard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from hookpack.runtime._ignores import Ignores


SECONDS = 2
MAX_ASKED = 500


def ask_git(cwd: str, *words: str) -> str:
    """What it prints, or nothing."""
    from hookpack.runtime import _git, process

    try:
        words = ("-c", "core.quotePath=false", *words)
        return process.decode(_git.query(cwd, *words, timeout=SECONDS, env={"LC_ALL": "C"}).stdout)
    except (OSError, ValueError):
        return ""


class Repository:
    def __init__(self, cwd: str, guard: Guard) -> None:
        self.cwd = os.path.normpath(guard.known(cwd))
        self.guard = guard
        self.top = paths.work_root(self.cwd, self.cwd)

    def ask(self, *words: str) -> str:
        return ask_git(self.cwd, *words)

    def listed(self, files: Iterable[str], *options: str) -> list[str]:
        """Those of `files` that `git ls-files` names: with no options, the tracked ones."""
        inside = [file for file in files if paths.relative(file, self.top)][:MAX_ASKED]
        if not inside:
            return []
        names = self.ask("--literal-pathspecs", "ls-files", "-z", *options, "--", *inside)
        return [paths.absolute(name, self.cwd) for name in names.split("\0") if name]

    def notable(
        self, pathspecs: Sequence[str], changing: bool = False, ignores: Ignores | None = None
    ) -> list[str]:
        """The protected files on disk that these pathspecs take in."""
        wanted: list[str] = []
        excluded: list[str] = []
        for spec in pathspecs:
            magic, pattern = _split_magic(spec)
            base = self.top if "/" in magic or "top" in magic else self.cwd
            is_excluded = "!" in magic or "^" in magic or "exclude" in magic
            (excluded if is_excluded else wanted).append(os.path.normpath(f"{base}/{pattern}"))
        found = []
        for spec in wanted or [self.cwd]:
            folder = spec = self.guard.known(spec)
            while not os.path.exists(folder) and not _wildcards.is_literal(folder):
                folder = os.path.dirname(folder)
            files = [folder]
            if os.path.isdir(folder):
                walk = self.guard.walker.protected_in(folder, changing, ignores=ignores)
                files = [path for path, _ in walk]
            found += [file for file in files if _takes_in(spec, file)]
        in_git = f"{os.sep}.git{os.sep}"
        return [f for f in found if in_git not in f and not any(_takes_in(s, f) for s in excluded)]


def _split_magic(spec: str) -> tuple[str, str]:
    if spec.startswith(":("):
        magic, _, pattern = spec.partition(")")
        return magic, pattern
    pattern = spec[1:].lstrip("/!^") if spec.startswith(":") else spec
    return spec[: len(spec) - len(pattern)], pattern


def _takes_in(spec: str, file: str) -> bool:
    """In a pathspec `*` crosses folders."""
    return paths.relative(file, spec) is not None or _wildcards.matches(spec, file)
