"""A command that cannot be followed is refused only if it names something protected."""

from __future__ import annotations

import os

from hookpack.runtime.paths import native
from protect_files.policy import Finding, Policy
from protect_files.walk import may_be_protected

MAX_JUDGED = 500
_SEPARATORS = dict.fromkeys(map(ord, "\"'`;|&<>(){}=,:@\\\0"), " ")
_FOLDERS = ("secrets/", ".git/", ".svn/", ".hg/", ".ssh/", ".subversion/", "hookpack")


def named_in(text: str, policy: Policy, cause: str) -> Finding | None:
    words = dict.fromkeys(text.translate(_SEPARATORS).split())
    likely = [
        word
        for word in words
        if may_be_protected(word.rpartition("/")[2].lower()) or any(f in word for f in _FOLDERS)
    ]
    for word in likely[:MAX_JUDGED] + (list(words)[:MAX_JUDGED] if policy.custom else []):
        name = native(os.path.expanduser(word.replace("$HOME", "~", 1)))
        path = os.path.join(policy.cwd, name)
        if finding := policy.on_write(path):
            finding.note = f"The command names it, and could not be followed ({cause})."
            return finding
    return None
