"""Shell lines that repeat what direnv or mise did, without running it.

A value that stands in one of the tool's files is read from there. One that the tool worked out is
written down, unless it may be secret.
"""

from __future__ import annotations

import os

from hookpack.runtime._facts.tokens import is_secret_name
from hookpack.runtime._masking.formats import assigned_secrets
from hookpack.runtime._masking.values import random_runs, secrets_of
from hookpack.runtime.files import read_start

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

_MAX_BYTES = 64 << 10
# direnv's record of what it did has every value in it. Without it, direnv starts afresh.
_BOOKKEEPING = ("DIRENV_DIFF", "DIRENV_DIR", "DIRENV_FILE", "DIRENV_WATCHES", "__MISE_DIFF")
_NIX_STORE, _NIX_HASH_LENGTH = "/nix/store/", 32


def quoted(text: str) -> str:
    """Always in quotes: zsh expands a bare `=word` in an assignment."""
    return "'" + text.replace("'", "'\"'\"'") + "'"


def replay(
    changes: Mapping[str, str | None],
    before: Mapping[str, str | None],
    files: list[str],
    script: str,
    asking: str,
) -> tuple[str, str]:
    """Lines that may be stored, and lines that may hold a secret.

    `asking` runs the tool: where only it knows a secret, or a file is newer than `script`.
    """
    texts = {path: read_start(path, _MAX_BYTES) for path in files if os.path.isfile(path)}
    known = [os.fsdecode(s.value) for text in texts.values() for s in assigned_secrets(text)]
    rows = {
        path: os.fsdecode(text).split("\n")
        for path, text in texts.items()
        if len(text) < _MAX_BYTES
    }
    readers: dict[str, list[str]] = {}
    lines, has_secret = [], False
    for name, value in changes.items():
        if not (name.isascii() and name.isidentifier()):
            continue
        if value is None or name in _BOOKKEEPING:
            lines.append(f"unset {name}")
        elif place := _place_of(name, value, rows):
            readers.setdefault(place[0], []).append(place[1])
        else:
            has_secret |= _may_be_secret(name, value) or any(secret in value for secret in known)
            lines.append(_export(name, value, before.get(name)))
    for path, cases in readers.items():
        lines.append('while IFS= read -r _row || [ -n "$_row" ]; do case $_row in')
        lines += [*cases, f"esac; done <{quoted(path)}; unset _row"]
    stale = [f"[ {quoted(path)} -nt {quoted(script)} ]" for path in files]
    stale += [f"[ ! -r {quoted(path)} ]" for path in texts]
    whole = "\n".join([f"if {' || '.join(stale)}; then", asking + "else :", *lines, "fi\n"])
    return asking if has_secret else whole, whole


def _export(name: str, value: str, old: str | None) -> str:
    if old and value.endswith(os.pathsep + old):
        return f'export {name}={quoted(value.removesuffix(old))}"${name}"'
    return f"export {name}={quoted(value)}"


def _place_of(name: str, value: str, rows: dict[str, list[str]]) -> tuple[str, str] | None:
    """The file that assigns it word for word, and the branch of a `case` that reads it there."""
    for path, lines in rows.items():
        for line in lines if value else ():
            left, sign, right = line.partition("=")
            if left.split() not in ([name], ["export", name]) or value not in right:
                continue
            opening, _, rest = right.partition(value)
            start, end = left + sign + opening, rest[:1]
            # The shell will take the last such line, up to the first such ending.
            last = [other for other in lines if other.startswith(start)][-1]
            if last == line and not opening.strip(" \t'\"") and not (end and end in value):
                take = f"_row=${{_row#{quoted(start)}}}"
                take += f"; _row=${{_row%%{quoted(end)}*}}" if end else ""
                return path, f'{quoted(start)}*) {take}; export {name}="$_row";;'
    return None


def _may_be_secret(name: str, value: str) -> bool:
    first, *in_store = value.split(_NIX_STORE)
    text = os.fsencode("/".join([first, *(part[_NIX_HASH_LENGTH:] for part in in_store)]))
    return bool(is_secret_name(name) or random_runs(text) or secrets_of(name.encode(), text))
