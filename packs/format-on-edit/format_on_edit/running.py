"""Runs a formatter on a text. Whatever it does, the file itself is not touched."""

from __future__ import annotations

import os
import re

from format_on_edit.quirks import START_BESIDE_CONFIG, extra_arguments
from hookpack.runtime._tools.folders import MAX_BYTES
from hookpack.runtime._tools.installed import (
    NO_DOWNLOADS,
    VOID_PROXY,
    find_installed,
    would_run_a_name,
)
from hookpack.runtime._tools.usage import Usage
from hookpack.runtime.files import write_atomically
from hookpack.runtime.process import Result, run
from hookpack.runtime.text import printable, shorten

_MAX_LINES = 8
# What rustup, asdf and mise say when they stand in for a program that is absent.
_STAND_IN = re.compile(
    r"is not installed for|toolchain .* is not installed|No version is set|rustup could not choose"
    r"|Unknown dependency \S+ given to :import_deps|Could not find an SCM for dependency"
)
_LETTERS = re.compile(rb"[a-z]{3,}")


class Unavailable(Exception):
    """The formatter cannot do its work on this machine, which only the user can change."""


class Rejected(Exception):
    """The formatter refused the file, most often for a syntax error."""


class Runner:
    """An installed formatter, set up for one file. It runs once for each text."""

    def __init__(self, usage: Usage, program: str, env: dict[str, str], timeout: float) -> None:
        self.usage = usage
        self.program = program
        self._env = env
        self._timeout = timeout
        self._runs: dict[bytes, tuple[Result, bytes]] = {}

    def format(self, text: bytes) -> bytes:
        """Raises Unavailable or Rejected."""
        try:
            if text not in self._runs:
                self._runs[text] = _run(self.usage, self.program, self._env, text, self._timeout)
        except OSError as error:
            raise Unavailable(f"cannot be run ({error}). Install it again.") from error
        result, after = self._runs[text]
        _check(result, self._timeout)
        # Some tools print nothing for a file that they ignore.
        if after == text or not after.strip():
            return text
        if _is_mangled(text, after, self.usage.tool.custom):
            raise Unavailable(
                "printed something other than the formatted file. Check its command, the file's "
                "encoding, and that its configuration and plugins print nothing."
            )
        return after

    def format_if_valid(self, text: bytes) -> bytes | None:
        try:
            return self.format(text)
        except Rejected:
            return None


def runner_for(usages: list[Usage], project: str, timeout: float) -> Runner | None:
    """For the first of these that is installed."""
    for usage in usages:
        if found := find_installed(usage, project):
            program, env = found
            if usage.tool.name == "dprint":
                env.update(VOID_PROXY)
            return Runner(usage, program, env, timeout)
    return None


def arguments(usage: Usage, copy: str) -> list[str]:
    words = usage.tool.command[1:]
    if not usage.tool.custom:
        extra = [*extra_arguments(usage), *usage.flags]
        end = len(words) - (words[-1:] == ["-"])
        words = [*words[:end], *extra, *words[end:]]
    values = {"path": usage.path, "file": copy, "ext": usage.path.rpartition(".")[2]}
    return [re.sub(r"\{(path|file|ext)\}", lambda name: values[name[1]], word) for word in words]


def working_folder(usage: Usage) -> str:
    if usage.tool.name in START_BESIDE_CONFIG:
        return usage.folder.path
    # These are not told the file's name, and look for their settings from where they start.
    unnamed = not any("{" in word for word in usage.tool.command)
    if unnamed and not usage.flags and not usage.tool.custom:
        return os.path.dirname(usage.path)
    return usage.start


def obstacle(path: str) -> str | None:
    """Why this file cannot be rewritten, whichever formatter it has."""
    if not os.path.isfile(path):
        return "there is no such file"
    status = os.stat(path)
    if status.st_size > MAX_BYTES:
        return f"it is larger than {MAX_BYTES // 1_000_000} MB"
    return None if status.st_mode & 0o222 else "it is read-only"


def _run(
    usage: Usage, program: str, env: dict[str, str], text: bytes, timeout: float
) -> tuple[Result, bytes]:
    folder, name = os.path.split(usage.path)
    # Beside the file, so that the same settings apply; hidden, so that builds pass over it.
    copy_name = f".hookpack-{os.getpid()}.{name}"
    copy = os.path.join(folder, copy_name)
    argv = [program, *arguments(usage, copy)]
    if would_run_a_name(argv):
        raise Unavailable("is a batch file, which would read part of this path as a command.")
    cwd = working_folder(usage)
    if not any("{file}" in word for word in usage.tool.command):
        result = run(argv, cwd=cwd, timeout=timeout, stdin=text, env=env)
        return result, result.stdout
    try:
        write_atomically(copy, text, 0o600, durable=False)
        result = run(argv, cwd=cwd, timeout=timeout, env=env)
        said = result.stderr or result.stdout
        result.stderr = said.replace(os.fsencode(copy_name), os.fsencode(name))
        with open(copy, "rb") as file:
            return result, file.read()
    finally:
        if os.path.lexists(copy):
            os.unlink(copy)


def _check(result: Result, timeout: float) -> None:
    if result.timed_out:
        raise Unavailable(f"took over {timeout:g} s and was stopped. Raise the option `timeout`.")
    if result.ok:
        return
    said = (result.stderr or result.stdout)[:20_000].decode("utf-8", "replace")
    lines = [line.rstrip(" ━") for line in said.splitlines() if line.strip()]
    summary = "\n".join(shorten(printable(line), 200) for line in lines[:_MAX_LINES])
    if "Error downloading" in said or NO_DOWNLOADS in said:
        raise Unavailable("needs to download a plugin. Run it once yourself.")
    if result.returncode in (126, 127) or _STAND_IN.search(said):
        raise Unavailable(f"is not installed, or not wholly:\n{summary}")
    if result.returncode < 0 or not summary:
        raise Unavailable(f"failed with status {result.returncode}. {summary}".rstrip())
    raise Rejected(summary)


def _is_mangled(before: bytes, after: bytes, custom: bool) -> bool:
    """Whether most words are lost, a log line leads, or characters were replaced."""
    old, new = before.lower(), after.lower()
    if 2 * sum(map(len, _LETTERS.findall(new))) < sum(map(len, _LETTERS.findall(old))):
        return True
    if custom:
        return False
    first_words = _LETTERS.findall(new[:200].partition(b"\n")[0])
    if sum(word not in old for word in first_words) >= 2:
        return True
    # Tools that assume UTF-8, or a terminal, swap the characters that they cannot show.
    had, has = (set(text.decode("utf-8", "surrogateescape")) for text in (before, after))
    return any(not (c.isascii() or c.isspace() or c == "\ufeff") for c in had - has)
