"""Evaluate compound commands. A branch is skipped only if it is known not to be taken."""

from __future__ import annotations

from hookpack.runtime._shell.channels import marks_of
from hookpack.runtime._shell.expand import expand_joined, expand_words
from hookpack.runtime._shell.limits import MAX_RECURSION, MAX_ROUNDS
from hookpack.runtime._shell.simple import Jump
from hookpack.runtime._shell.syntax import Node, Parts, Simple
from hookpack.runtime._shell.syntax_compound import (
    Calculation,
    Case,
    Condition,
    For,
    Function,
    Group,
    If,
    Redirected,
    While,
)
from hookpack.runtime._shell.syntax_expansion import Arithmetic, Parameter
from hookpack.runtime.shell.model import UNKNOWN, Word, marked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from hookpack.runtime._shell.evaluate import Shell, Status


def call_function(shell: Shell, argv: list[Word]) -> Status:
    if shell.calling.count(argv[0]) >= MAX_RECURSION:
        return None
    variables = shell.variables
    former = variables.arguments, shell.calling, shell.inner, shell.line
    body, is_inner = shell.functions[argv[0]]
    shell.inner |= is_inner
    variables.arguments = argv[1:]
    shell.calling += (argv[0],)
    shell.locals.append({})
    try:
        shell.node(body)
    except Jump as jump:
        if jump.args[0] == "exit":
            raise
    finally:
        variables.put_back(shell.locals.pop())
        variables.arguments, shell.calling, shell.inner, shell.line = former
    return None  # An earlier `return`, in a branch, may have decided.


def _define(shell: Shell, node: Function) -> None:
    shell.functions[node.name] = (node.body, shell.inner)


def _group(shell: Shell, node: Group) -> Status:
    if not node.forks:
        return shell.nodes(node.body)
    child = shell.fork()
    child.contained(child.nodes, node.body)
    return None


def _redirected(shell: Shell, node: Redirected) -> Status:
    from hookpack.runtime._shell.redirections import redirect, restore

    former = redirect(shell, node.redirections)
    try:
        return shell.node(node.command)
    finally:
        restore(shell, former)


class _Alternatives:
    """Branches of which one is taken. Each starts from the same folder and variables."""

    def __init__(self, shell: Shell) -> None:
        self.shell = shell
        self.moved_to = shell.cwd
        self.changed: dict[str, dict[str, Word]] = {}

    def run(self, body: list[Node]) -> None:
        shell, values = self.shell, self.shell.variables.values
        cwd, before = shell.cwd, dict(values)
        shell.budget.spend("characters", 8 * len(values))
        shell.contained(shell.nodes, body)
        for name, value in list(values.items()):
            if value is not before.get(name):
                # One branch decides a value, unless that would lose marks.
                rival = self.changed.get(name, before.get(name, {}))
                keeps = marks_of(rival.values()) <= marks_of(value.values())
                if rival and rival != value:
                    shell.budget.saw_rivals = True
                    keeps = keeps and not shell.budget.keeps_first
                self.changed[name] = value if keeps else rival
                shell.variables.put_back({name: before.get(name)})
        if shell.cwd != cwd:
            self.moved_to, shell.cwd = shell.cwd, cwd

    def finish(self) -> None:
        self.shell.budget.has_guessed |= bool(self.changed)
        self.shell.variables.values.update(self.changed)
        self.shell.move_to(self.moved_to)


def _if(shell: Shell, node: If) -> None:
    alternatives, otherwise = None, node.otherwise
    for condition, body in node.branches:
        status = shell.nodes(condition)
        if status:
            otherwise = body
            break
        if status is None:
            alternatives = alternatives or _Alternatives(shell)
            alternatives.run(body)
    if alternatives:
        alternatives.run(otherwise)
        alternatives.finish()
    else:
        shell.nodes(otherwise)


def _case(shell: Shell, node: Case) -> None:
    from hookpack.runtime._shell.conditions import outcome

    subject = expand_joined(shell, node.subject)
    alternatives, is_first = _Alternatives(shell), True
    for patterns, body in node.branches:
        words = [expand_joined(shell, pattern) for pattern in patterns]
        fits = {outcome(shell, [subject, Word("=="), word]) for word in words}
        if True in fits and is_first:
            shell.nodes(body)
            return
        if fits != {False}:
            alternatives.run(body)
            is_first = False
    alternatives.finish()


def _round(shell: Shell, body: list[Node]) -> bool:
    """Whether the loop goes on."""
    try:
        shell.nodes(body)
    except Jump as jump:
        return bool(jump.args[0] == "continue")
    return True


def _for(shell: Shell, node: For) -> None:
    all_arguments: Parts = [Parameter("@", quoted=True)]
    values = expand_words(shell, [all_arguments] if node.words is None else node.words)
    if len(values) > MAX_ROUNDS:
        values[MAX_ROUNDS:] = [marked(UNKNOWN, marks_of(values[MAX_ROUNDS:]))]
    for value in values:
        shell.variables.assign(node.name, value)
        if not _round(shell, node.body):
            break


def _takes_all_arguments(shell: Shell, node: While) -> bool:
    """Follow `while [ $# -gt 0 ]` for as long as each round shifts. True if the loop has ended."""
    test = node.test[0] if len(node.test) == 1 else None
    words = test.words if isinstance(test, (Simple, Condition)) else []
    if not any(isinstance(part, Parameter) and part.name == "#" for word in words for part in word):
        return False
    while (status := shell.nodes(node.test)) is not None:
        count = len(shell.variables.arguments or ())
        if status != node.goes_on_if or not _round(shell, node.body):
            return True
        if len(shell.variables.arguments or ()) >= count:
            break
    return False


def _while(shell: Shell, node: While) -> None:
    """One round, or one for each line that the condition reads."""
    if _takes_all_arguments(shell, node):
        return
    for rounds in range(MAX_ROUNDS + 1):
        before = shell.lines_read
        if rounds == MAX_ROUNDS and (channel := shell.channels.get("0")):
            channel.forget()
        guessed, shell.budget.has_guessed = shell.budget.has_guessed, True
        status = shell.nodes(node.test)
        advanced = shell.lines_read > before
        # Unless it reads lines, the one round stands for many, each with other values.
        shell.budget.has_guessed = guessed or not (advanced or rounds or status is False)
        if status == (not node.goes_on_if) or (rounds and not advanced):
            return
        if not _round(shell, node.body) or not advanced:
            return


def _condition(shell: Shell, node: Condition) -> Status:
    from hookpack.runtime._shell.conditions import outcome

    operands = [expand_joined(shell, word) for word in node.words]
    shell.trace(operands)
    return outcome(shell, operands)


def _calculate(shell: Shell, node: Calculation) -> None:
    expand_joined(shell, [Arithmetic(node.parts, quoted=True)])


COMPOUNDS: dict[type[Node], Callable[..., Status]] = {
    Calculation: _calculate,
    Case: _case,
    Condition: _condition,
    For: _for,
    Function: _define,
    Group: _group,
    If: _if,
    Redirected: _redirected,
    While: _while,
}
