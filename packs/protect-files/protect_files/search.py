"""Would a search print a line of a secret? Shared by the Grep tool, grep, rg and git grep."""

from __future__ import annotations

import os

from hookpack.runtime import _wildcards, paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookpack.runtime._ignores import Ignores
    from hookpack.runtime._shell.programs.query import Query
    from protect_files.policy import Policy

# Beyond `*.TYPE`, for the types that can take in a secret.
_TYPE_GLOBS = {
    "yaml": "*.{yaml,yml}",
    "sh": "{*.sh,*.bash,*.zsh,.env,.env.*}",
    "config": "*.{cfg,conf,config,ini}",
    "jupyter": "*.ipynb",
    "markdown": "*.md",
    "all": "*",
}


class Reach:
    """Which files a recursive search opens, by ripgrep's rules: a glob beats the ignore files."""

    def __init__(
        self, base: str, globs: list[str], types: list[str], ignores: Ignores | None, hidden: bool
    ) -> None:
        from hookpack.runtime.patterns import Patterns

        self.base = base
        self.globs = Patterns(one for glob in globs for one in _wildcards.alternatives(glob))
        self.needs_glob = any(not glob.startswith("!") for glob in globs)
        type_globs = [_TYPE_GLOBS.get(name, f"*.{name}") for name in types]
        self.types = [one for glob in type_globs for one in _wildcards.alternatives(glob)]
        self.ignores = ignores
        self.hidden = hidden

    def opens(self, path: str, top: str) -> bool:
        folders = paths.ancestors(os.path.dirname(path), top)[:-1]
        return self.takes(path, False) and all(self.takes(folder, True) for folder in folders)

    def takes_operand(self, path: str) -> bool:
        """Whether a file that is named outright is opened."""
        return True

    def takes(self, path: str, is_dir: bool) -> bool:
        parts = (paths.relative(path, self.base) or path.replace(os.sep, "/")).split("/")
        if glob := self.globs.deciding(parts, is_dir):
            return not glob.negated
        if self.needs_glob and not is_dir:
            return False
        if self.ignores and self.ignores.names(path, is_dir):
            return False
        if self.types and not is_dir:
            return any(_wildcards.matches(glob, parts[-1]) for glob in self.types)
        return self.hidden or not parts[-1].startswith(".")


def spares_secrets(query: Query, path: str, policy: Policy) -> bool:
    """Whether it finds only harmless lines in a file that is worked on."""
    if not query.patterns or query.invert or not policy.is_worked_on(path):
        return False
    from hookpack.runtime._masking.formats import assigned_secrets, read_text

    text = read_text(path)
    parts = [part for secret in assigned_secrets(text) for part in secret.value.split(b"\n")]
    lines = (line for line in text.split(b"\n") if any(part in line for part in parts))
    return not any(query.finds(line.decode(errors="replace")) for line in lines)
