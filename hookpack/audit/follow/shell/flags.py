"""The commands of a shell script that only a flag turns on, when the script is given none."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from hookpack.audit.follow.run import Run
from hookpack.runtime._shell.evaluate import Shell
from hookpack.runtime._shell.syntax import Chain, Literal, Node, Parts, Simple, plain_text
from hookpack.runtime._shell.syntax_compound import Case, Condition, For, If
from hookpack.runtime._shell.syntax_expansion import Parameter
from hookpack.runtime.shell.model import UNKNOWN


class Flags:
    def __init__(self) -> None:
        self.are_absent = False  # From the script, and from the function that is being called.
        self._need_a_flag: dict[int, Node] = {}  # By the identity of each node.
        self._loop_names: set[str] = set()
        self._usual: dict[str, set[str]] = defaultdict(set)
        self._by_flag: dict[str, set[str]] = defaultdict(set)

    def note(self, name: str, value: str, is_aside: bool) -> None:
        (self._by_flag if is_aside else self._usual)[name].add(value)

    @contextmanager
    def within(self, shell: Shell, node: Node, run: Run) -> Iterator[None]:
        """While a command is evaluated. If only a flag leads to it, its findings are aside."""
        was_aside = run.is_aside
        run.is_aside |= id(node) in self._need_a_flag
        below = {id(each): each for each in self._turned_off(shell, node)}
        self._need_a_flag |= below
        gives_arguments = not self._are_absent_in(shell, node) and self.are_absent
        self.are_absent &= not gives_arguments
        try:
            yield
        finally:
            run.is_aside = was_aside
            self.are_absent |= gives_arguments
            for key in below:
                self._need_a_flag.pop(key, None)

    def _are_absent_in(self, shell: Shell, node: Node) -> bool:
        if not (self.are_absent and isinstance(node, Simple)):
            return self.are_absent
        if node.name == "set" and not all(map(plain_text, node.words)):
            self.are_absent = False  # It may take new arguments from anywhere.
        takes_arguments = node.name in shell.functions or node.name in (".", "source")
        return self.are_absent and (not takes_arguments or _passes_on(node.words[1:]))

    def _turned_off(self, shell: Shell, node: Node) -> list[Node]:
        """The commands directly below that need a flag."""
        is_absent = self.are_absent and shell.variables.arguments in (None, [UNKNOWN])
        if isinstance(node, For):
            self._loop_names.discard(node.name)
            if is_absent and _passes_on(node.words or []):
                self._loop_names.add(node.name)
        if isinstance(node, Case):
            is_absent &= _variable(node.subject) in {"1", *self._loop_names}
            bodies = [body for names, body in node.branches if is_absent and _are_flags(names)]
        elif isinstance(node, If):
            bodies = [body for test, body in node.branches if test and self._needs_flag(test[-1])]
        elif isinstance(node, Chain) and all(operator == "&&" for operator, _ in node.rest):
            bodies = [[command] for _, command in node.rest if self._needs_flag(node.first)]
        else:
            return []
        return [command for body in bodies for command in body]

    def _needs_flag(self, test: Node) -> bool:
        """Whether it compares a variable with a value that nothing but a flag has given it."""
        if isinstance(test, Simple) and test.name == "[":
            words = test.words[1:-1]
        else:
            words = test.words if isinstance(test, Condition) else []
        if len(words) != 3 or plain_text(words[1]) not in ("=", "==", "-eq"):
            return False
        name = _variable(words[0])
        wanted = "".join(part.text if isinstance(part, Literal) else UNKNOWN for part in words[2])
        usual = self._usual[name]
        is_off = bool(usual) and usual <= {"", "0", "false", "no"} - {wanted}
        return is_off and wanted in self._by_flag[name] & {"1", "true", "yes"}


def _variable(word: Parts) -> str:
    """Its name, if the word is one variable and no more."""
    parts = [part for part in word if not isinstance(part, Literal) or part.text]
    only = parts[0] if len(parts) == 1 else None
    return only.name if type(only) is Parameter else ""


def _passes_on(words: list[Parts]) -> bool:
    return all(_variable(word) == "@" for word in words)


def _are_flags(patterns: list[Parts]) -> bool:
    return all(re.fullmatch(r"-[\w-]+", plain_text(pattern)) for pattern in patterns)
