"""Run git or hg, and turn any failure into a PackError."""

from __future__ import annotations

from hookpack.runtime.errors import PackError
from hookpack.runtime.process import decode, encode, run
from hookpack.runtime.text import shorten

TIMEOUT_S = 3000


def output(
    argv: list[str],
    cwd: str,
    env: dict[str, str],
    *,
    stdin: str = "",
    timeout: float = TIMEOUT_S,
    accept: tuple[int, ...] = (0,),
) -> str:
    try:
        result = run(argv, cwd=cwd, timeout=timeout, env=env, stdin=encode(stdin))
    except OSError as error:
        raise PackError(
            f"{argv[0]} cannot start in {cwd}: {error.strerror}. Check that both exist."
        ) from error
    if result.timed_out or result.returncode not in accept:
        cause = "it timed out" if result.timed_out else decode(result.stderr).strip()
        raise PackError(f"`{shorten(' '.join(argv), 80)}` failed in {cwd}: {shorten(cause, 600)}")
    return decode(result.stdout)
