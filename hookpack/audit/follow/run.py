"""What outlives one process: the state of a hook's whole run, and of the disk that hooks share."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

from hookpack.audit.follow.uncertainty.rivals import Rivals
from hookpack.audit.model import Trigger
from hookpack.audit.scan_state import Scan
from hookpack.diagnostics import Place, Step
from hookpack.runtime.shell.model import Word

if TYPE_CHECKING:
    from hookpack.audit.follow.flow import Flow

# Shell commands evaluated, where reading a line or two counts as one. Each hook may use half of
# what those before it have left, and at least the second figure.
ALLOWANCE_OF_SCAN = 7_000
LEAST_ALLOWANCE = 400

RunText = Callable[["Flow", str, str, Sequence[Word]], None]  # With its language and arguments.


class TooMuch(Exception):
    """Following is past one of its limits."""


class Disk:
    """What the commands of one scan write and run. Hooks fire in any order, so both are kept."""

    def __init__(self) -> None:
        self.written: dict[str, Word] = {}  # A key that ends in a slash stands for a whole folder.
        self.started: dict[str, tuple[Place, tuple[Step, ...]]] = {}  # Where each file was run.
        self.remotes: dict[str, Word] = {}  # The addresses that git has been given, by name.
        self.fetched: list[str] = []  # The remote and the branch of its last fetch, if named.
        self.staged: frozenset[object] = frozenset()  # The marks of what `git add` was given.
        self.allowance = ALLOWANCE_OF_SCAN
        # What has been worked out about the project's files, for the next command to use.
        self.replies: dict[str, str] = {}  # What each would tell the client.
        self.by_name: dict[str, list[str]] = {}  # Scripts, by their names with and without ending.
        self.mentions: dict[tuple[str, str], list[str]] = {}  # The scripts that a text names.
        self.matches: dict[str, list[str]] = {}  # The files that a partly unknown path fits.
        self.found_again: dict[str, list[str]] = {}  # What a path that is not there may mean.
        self.is_script: dict[str, bool] = {}
        self.covered: dict[str, str] = {}  # The text of each that consent has taken in.
        self.compiled: dict[str, list[str]] = {}  # The compiled modules in a folder.
        self.modules: set[str] = set()  # The text of each that has been parsed.
        self.large_scripts: set[str] = set()  # Likewise.
        self.setup_files: set[tuple[str, bool]] = set()  # Those of tools, once they are checked.


_DISKS: WeakKeyDictionary[Scan, Disk] = WeakKeyDictionary()


def disk_of(scan: Scan) -> Disk:
    return _DISKS.setdefault(scan, Disk())


class Answer:
    """How far a hook's answer depends on its input, at the point that following has reached.

    An approval that some inputs get is a lesser finding than one that all get.
    """

    def __init__(self) -> None:
        self.saw_input = False
        self.conditions = 0  # Branches entered that the input may decide.
        self.narrowed = False  # It has left early, without a verdict, for some inputs.
        self.refused = False  # It has just printed a refusal.

    @property
    def is_unconditional(self) -> bool:
        return not (self.saw_input and (self.conditions or self.narrowed))

    @contextmanager
    def under_condition(self, applies: bool) -> Iterator[None]:
        self.conditions += applies
        try:
            yield
        finally:
            self.conditions -= applies

    def leaves(self, quietly: bool) -> None:
        """An `exit` or a `return`."""
        self.narrowed |= bool(quietly and self.conditions and self.saw_input and not self.refused)
        self.refused = False


class Load(NamedTuple):
    """A file is run by this path, which may be partly unknown or one of several."""

    flow: Flow
    path: str
    language: str | None
    is_module: bool


class Update(NamedTuple):
    """Git has replaced a folder's files with another commit's."""

    source: str
    level: str  # Of running one of them.


class Run:
    """What holds for one command and all that it starts."""

    def __init__(self, trigger: Trigger, run_text: RunText) -> None:
        self.trigger = trigger
        self.run_text = run_text  # Each language can start any other, so this is handed in.
        self.answer = Answer()
        self.is_aside = False  # Behind a subcommand or a flag that was not asked for.
        self.follows_imports = True  # Otherwise only those of a file beside the importer.
        self.left_for_later: list[tuple[Flow, Word]] = []  # Shell text for git or the client.
        self.awaiting_check: set[str] = set()  # Downloads that run, unless a checksum follows.
        self.pulled: dict[str, Update] = {}  # By folder.
        self.comparing = 0  # Shell tests whose operands are being worked out.
        self.spelled: set[str] = set()  # What the shell's `$'...'` strings hide.
        # Against doing too much, or the same twice.
        self.allowance = LEAST_ALLOWANCE
        self.steps = 0  # Files and targets entered.
        self.entered: set[object] = set()
        self.outputs: dict[object, list[Word]] = {}  # Of the scripts that have been followed.
        # For `uncertainty/`, which works out afterwards what else may have run.
        self.rivals = Rivals()
        self.loads: list[Load] = []
        self.texts: list[tuple[Flow, str]] = []  # The command, and the files that it has run.
        self.consulted: set[str] = set()  # Files of the project that it has read.
        self.listed: set[str] = set()  # Folders whose names it has read.
        self.in_doubt = False  # It runs something that following could not name.
        self.is_cut_short = False
        self.is_guessing = False  # At files that it may have run, with arguments not known.

    def first_time(self, *key: str) -> bool:
        fresh = (key, self.is_aside) not in self.entered
        self.entered.add((key, self.is_aside))
        return fresh

    def spend(self, amount: int) -> None:
        if amount > self.allowance:
            raise TooMuch
        self.allowance -= amount

    @contextmanager
    def aside(self) -> Iterator[None]:
        former, self.is_aside = self.is_aside, True
        try:
            yield
        finally:
            self.is_aside = former
