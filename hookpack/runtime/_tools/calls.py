"""One of the project's own calls of a tool: its flags, and the files that it takes."""

from __future__ import annotations

import os
import re

from hookpack.runtime import _wildcards, paths
from hookpack.runtime.patterns import Pattern

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from hookpack.runtime._tools.precommit import Hook
    from hookpack.runtime._tools.tool import Tool

# These say what to do with the result, in most tools. A tool's own row comes first.
_IDLE_FLAGS = (
    "--write -w --check -c --list-different -l --diff -d --in-place -i --fix --dry-run -n --quiet "
    "-q --verbose -v --color --no-color --cache --no-cache --cache-location= --cache-strategy= "
    "--cache-dir= --log-level= --loglevel= --recursive -r --no-error-on-unmatched-pattern "
    "--force-exclude --output-format= --"
)
_NOT_A_FLAG = re.compile(r"[^-]|-$|$")
# Shell and make variables, and the placeholders of find, just, lefthook and tox.
_FILLED_IN_LATER = re.compile(r"[$`]|\{\w*\}|\{\{")


class Call:
    """`words` follow the tool's name. With `is_fed`, something else adds the names of files."""

    def __init__(
        self, tool: Tool, words: Sequence[str], base: str, where: str, is_fed: bool = False
    ) -> None:
        self.base = base  # the folder that it runs in
        self.where = where
        self.flags: list[str] = []
        self.unread_flags: list[str] = []
        self.targets: list[str] = []
        self.is_open_ended = is_fed
        # Whether lint-staged, lefthook or pre-commit hands it the file in question.
        self.is_selected: bool | None = None
        self.hook: Hook | None = None  # of pre-commit, if that makes the call
        # A call that tidies up after a generator says nothing of other files.
        self.is_incidental = False
        self._read(tool, list(words))

    def takes(self, path: str) -> bool | None:
        """None if that is decided only when the call runs."""
        name = paths.relative(path, self.base)
        if name is None or self.is_selected is False:
            return False
        targets = [target for target in self.targets if target[0] != "!"]
        if any(self._names(target[1:], name) for target in self.targets if target[0] == "!"):
            return False
        if any(self._names(target, name) for target in targets):
            return True
        return None if self.is_open_ended and not self.is_selected else not targets

    def _names(self, target: str, name: str) -> bool:
        """Whether a path or a glob on the command line takes in the file, or a folder above it."""
        # Go writes "and all below" as three dots.
        glob = paths.relative(paths.absolute(target.removesuffix("..."), self.base), self.base)
        if not glob:
            return glob == ""
        above = [name, *(name[: slash.start()] for slash in re.finditer("/", name))]
        return glob in above or any(glob_matches(glob, each) for each in above)

    def _read(self, tool: Tool, words: list[str]) -> None:
        takes_value = {
            flag.rstrip("="): flag.endswith("=")
            for flag in (*_IDLE_FLAGS.split(), *tool.idle_flags, *tool.flags)
        }
        passed_on = {flag.rstrip("=") for flag in tool.flags}
        families = tuple(flag[:-1] for flag in tool.flags if flag.endswith("*"))
        while words:
            word = words.pop(0)
            flag, equals, _ = word.partition("=")
            if _NOT_A_FLAG.match(word):
                if _FILLED_IN_LATER.search(word):
                    self.is_open_ended = True
                elif word.strip("!"):
                    self.targets.append(word)
            elif flag in takes_value:
                value = [words.pop(0)] if takes_value[flag] and not equals and words else []
                if flag in passed_on:
                    is_known = not re.search("[$`]", "".join([word, *value]))
                    (self.flags if is_known else self.unread_flags).extend([word, *value])
            elif flag.startswith(families):
                self.flags.append(word)
            elif word[1] != "-" and word[:2] in takes_value:  # -l100, or -lw
                words[:0] = [word[:2], word[2:] if takes_value[word[:2]] else "-" + word[2:]]
            else:
                self.unread_flags.append(word)
                # The next word may be its value, and no file at all.
                self.is_open_ended |= bool(words and not equals and not self.targets)


def glob_matches(glob: str, name: str) -> bool:
    """As Node.js tools read a glob, with braces and groups such as `@(js|ts)`."""
    if negated := re.search(r"!\(([^()]*)\)", glob):
        before, after = glob[: negated.start()], glob[negated.end() :]
        is_excepted = glob_matches(f"{before}@({negated[1]}){after}", name)
        return not is_excepted and glob_matches(f"{before}*{after}", name)
    glob = re.sub(r"([?*+@]?)\(([^()]*)\)", _as_braces, glob)
    parts = name.split("/")
    return any(Pattern("/" + each).matches(parts, True) for each in _wildcards.alternatives(glob))


def filter_matches(glob: str, name: str) -> bool:
    """In lint-staged and lefthook, a glob with no slash is for the file's name alone."""
    if glob.startswith("!") and not glob.startswith("!("):
        return not filter_matches(glob[1:], name)
    return glob_matches(glob.removeprefix("./"), name if "/" in glob else os.path.basename(name))


def _as_braces(group: re.Match[str]) -> str:
    optional = "," if group[1] in ("?", "*") else ""
    return "{" + optional + group[2].replace("|", ",") + "}"
