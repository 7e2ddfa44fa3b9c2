"""What a linter found, and which of that is new."""

from __future__ import annotations

from hookpack.runtime._tools.lines import replacements
from hookpack.runtime.text import shorten

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Hashable

# After one of these, a linter does not go on to its other rules.
_STOPS_THE_LINTER = (
    "syntax", "invalid-syntax", "parse", "typecheck", "Lint/Syntax", "E999", "SC1072", "SC1073",
)  # fmt: skip
# So do these families of Rust's and TypeScript's, by how they start and how long they are.
_STOPPING_FAMILIES = (("E0", 5), ("TS10", 6), ("TS11", 6))


class Finding:
    def __init__(
        self, file: str, line: int, column: int, rule: str, message: str, code: str = ""
    ) -> None:
        self.file = file  # as the linter names it, and then relative to the working copy
        self.line = line
        self.column = column
        self.rule = rule
        self.message = message
        self.code = code  # the line's text, without its indentation

    def __str__(self) -> str:
        message = shorten(" ".join(self.message.split()), 300)
        return f"{self.file}:{self.line}: {self.rule} {message}"

    @property
    def gist(self) -> tuple[str, str]:
        """Messages hold line numbers, lengths and counts, which shift while the fault stays."""
        return self.rule, " ".join(w for w in _words(self.message) if not w.isdigit())

    def stops_the_linter(self) -> bool:
        return self.rule in _STOPS_THE_LINTER or any(
            self.rule.startswith(start) and len(self.rule) == size
            for start, size in _STOPPING_FAMILIES
        )


class Edits:
    """The lines that a turn rewrote. `versions` gives a file's old text and its new one."""

    def __init__(self, versions: Callable[[str], tuple[bytes, bytes]]) -> None:
        self._versions = versions
        self._stretches: dict[str, list[tuple[range, range]]] = {}

    def replaced_by(self, finding: Finding) -> range | None:
        """The old lines in whose place the finding's line stands; None if it is not rewritten."""
        if finding.file not in self._stretches:
            old, new = self._versions(finding.file)
            self._stretches[finding.file] = replacements(old.splitlines(), new.splitlines())
        stretches = self._stretches[finding.file]
        return next((was for was, now in stretches if finding.line - 1 in now), None)


def new_findings(now: list[Finding], old: list[Finding], edits: Edits) -> list[Finding]:
    """Each old finding accounts for one of today's, the most alike first."""

    def in_its_place(finding: Finding, earlier: Finding) -> bool:
        return earlier.line - 1 in (edits.replaced_by(finding) or ())

    # Of several that are alike, the one on a rewritten line is the new one.
    now = sorted(now, key=lambda finding: edits.replaced_by(finding) is not None)
    now, old = _unpaired(now, old, lambda f: (f.file, f.gist, f.code))
    now, old = _unpaired(now, old, lambda f: (f.gist, f.code))  # moved to another file
    now, old = _unpaired(now, old, lambda f: (f.file, f.gist), in_its_place)  # its line was edited
    now, old = _unpaired(now, old, lambda f: (f.file, f.gist), _has_similar_code)  # and moved
    now, old = _unpaired(now, old, lambda f: (f.file, f.rule, f.code, f.column))  # reworded
    return sorted(now, key=lambda finding: (finding.file, finding.line, finding.column))


def _unpaired(
    now: list[Finding],
    old: list[Finding],
    key: Callable[[Finding], Hashable],
    is_same: Callable[[Finding, Finding], bool] = lambda *_: True,
) -> tuple[list[Finding], list[Finding]]:
    waiting: dict[Hashable, list[Finding]] = {}
    for finding in old:
        waiting.setdefault(key(finding), []).append(finding)
    left = []
    for finding in now:
        alike = waiting.get(key(finding), [])
        if twin := next((earlier for earlier in alike if is_same(finding, earlier)), None):
            alike.remove(twin)
        else:
            left.append(finding)
    return left, [finding for alike in waiting.values() for finding in alike]


def _words(text: str) -> list[str]:
    """Names and numbers, and each other sign on its own."""
    return "".join(c if c.isalnum() or c == "_" else f" {c} " for c in text).split()


def _names(code: str) -> set[str]:
    return {word for word in _words(code) if word[0].isalnum() or word[0] == "_"}


def _has_similar_code(one: Finding, other: Finding) -> bool:
    words, others = _names(one.code), _names(other.code)
    return 2 * len(words & others) > len(words | others)
