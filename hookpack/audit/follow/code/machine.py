"""Evaluate the tree language: every branch, each call in place, and uncalled functions last."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from hookpack.audit.follow import marks
from hookpack.audit.follow.checks import hidden_text, replies
from hookpack.audit.follow.code import functions, library, modules
from hookpack.audit.follow.code.library import encodings, members, text
from hookpack.audit.follow.code.subcommands import Subcommands
from hookpack.audit.follow.code.syntax import nodes
from hookpack.audit.follow.code.syntax.nodes import NOTHING, Node
from hookpack.audit.follow.code.values import (
    Keywords,
    Scope,
    Value,
    all_marks,
    call_value,
    either,
    joined,
    listing,
    mixed,
    record,
    rounds,
    value,
    written_out,
)
from hookpack.audit.follow.flow import Flow
from hookpack.audit.follow.run import TooMuch
from hookpack.runtime.shell.model import UNKNOWN, Word

MAX_STEPS = 300_000
LEAST_STEPS = 10_000
STEPS_PER_COMMAND = 25  # cost about as much as one command of a shell
_REPLY_KEYS = frozenset(("permissionDecision", "behavior", "decision"))


def run(flow: Flow, source: str, language: str, args: Sequence[Word]) -> None:
    machine = Machine(flow, language, args)
    machine.run(lambda: modules.evaluate(machine, flow, source))


class Machine:
    """One Python or JavaScript process."""

    def __init__(self, flow: Flow, language: str, args: Sequence[Word]) -> None:
        self.first = flow  # In the file that the process began with.
        self.flow = flow  # In the file that is being evaluated.
        self.language = language
        self.python = language == "python"
        self.args = [value(word) for word in args]
        self.scope = Scope()
        self.branches = 0  # Entered in this function. An assignment in one may not happen.
        self.modules: dict[str, Value] = {}  # By path.
        self.search_path: list[str] = []  # What the program has added to `sys.path`.
        self.options: dict[str, Value] = {}  # Those that it has declared to argparse.
        self.log_hosts: list[str] = []  # Where its log is sent.
        self.subcommands = Subcommands(self.args[0] if self.args else UNKNOWN)
        # The project's functions, by their `key`.
        self.uncalled: dict[int, Value] = {}
        self.called: dict[int, functions.History] = {}
        self.calling: list[int] = []
        self.effects = 0  # Calls so far that start, send, write or evaluate something.
        self.steps = 0
        self._limit = 0

    def run(self, begin: Callable[[], object]) -> None:
        """Evaluate what `begin` does and then all else, as far as the hook's allowance goes."""
        former = self.scope, self.flow
        run, first_step = self.flow.run, self.steps
        is_pack = bool(self.flow.scan.vouched)  # A pack is one program, and gets the whole limit.
        allowed = MAX_STEPS if is_pack else run.allowance * STEPS_PER_COMMAND
        self._limit = self.steps + min(max(allowed, LEAST_STEPS), MAX_STEPS)
        try:
            begin()
            self._call_the_rest()
        except TooMuch:
            self.scope, self.flow = former
            self.calling.clear()
            self.gives_up()
        # This hook keeps half for the commands after the program, and later hooks pay the rest.
        cost = (self.steps - first_step) // STEPS_PER_COMMAND
        paid = min(run.allowance // 2, cost)
        run.allowance -= paid
        if not is_pack:
            self.flow.disk.allowance -= cost - paid

    def gives_up(self) -> None:
        self.first.run.is_cut_short = True
        self.first.doubts("the program is too large to follow to its end")

    def _call_the_rest(self) -> None:
        """A function that nothing seems to call may be called by a name that is worked out."""
        self._call_once(self.subcommands.chosen)
        with self.flow.run.aside():
            self._call_once(self.subcommands.others)
        while self.uncalled:
            call_value(self.uncalled.pop(next(iter(self.uncalled))))

    def _call_once(self, several: list[Value]) -> None:
        for function in [*several]:
            if function.key in self.uncalled:
                call_value(function)

    def one_of(self, key: object, choices: list[Value]) -> Value:
        """As `either`. If a file is run by the chosen text, it may be run by the others too."""
        if len(choices) > 1:
            self.flow.run.rivals.note(key, [each for each in choices if each != UNKNOWN])
        return either(choices)

    def call(self, function: Value, args: list[Value], keywords: Keywords) -> Value:
        """The function may be the project's or a library's."""
        if function.invoke:
            return function.invoke(args, keywords, None)
        return library.call(self, function.api, args, keywords)

    def lookup(self, name: str) -> Value:
        owner = self.scope.owner(name)
        return owner.names[name] if owner else members.named(self, name)

    def bind(self, target: Node, given: Value, declares: bool = True) -> None:
        match target:
            case nodes.Name() if target is nodes.ALL_NAMES:
                self.scope.names |= given.fields or {}
            case nodes.Name(name):
                is_local = declares and name not in self.scope.shared
                names = (self.scope if is_local else self.scope.owner(name) or self.scope).names
                if self.branches and name in names:
                    given = self.one_of((self.flow.file, name), [names[name], given])
                names[name] = given
            case nodes.Attribute(owner, key):
                members.store(self, self.evaluate(owner), self.evaluate(key), given)
            case nodes.List(items):
                for at, item in enumerate(items):
                    position = value(str(at) if given.items else UNKNOWN)
                    self.bind(item, members.field(self, given, position))
            case nodes.Record(pairs):
                for label, item in pairs:
                    self.bind(item, members.field(self, given, self.evaluate(label or NOTHING)))
            case nodes.Assign(inner, default):  # A pattern with a default.
                self.bind(inner, either([self.evaluate(default), given]))
            case nodes.Spread(inner):
                self.bind(inner, given)

    def evaluate(self, node: Node) -> Value:
        self.steps += 1
        if self.steps > self._limit:
            raise TooMuch
        return _EVALUATORS[type(node)](self, node)

    def _all(self, several: Sequence[Node]) -> list[Value]:
        values: list[Value] = []
        for node in several:
            each = self.evaluate(node)
            if each.items and isinstance(node, nodes.Spread):
                values += each.items
            else:
                values.append(each)
        return values

    def _key(self, node: Node) -> Value:
        """Most are written out, and nothing changes a key, so one value serves for all alike."""
        if isinstance(node, nodes.Text):
            self.steps += 1
            return _constant(node.text)
        return self.evaluate(node)

    def _text(self, node: nodes.Text) -> Value:
        literal = node.text
        if type(literal) is str and not _may_tell(literal):
            return value(literal)
        # Escapes that outlast the literal are there for a decoder, be it hookpack's own.
        holds_escapes = hidden_text.hides_letters(literal, more_than=3)
        is_spelled = holds_escapes or isinstance(literal, hidden_text.Spelled)
        made = value(literal, marks.SPELLED if is_spelled else marks.NONE)
        return value(replies.says(self.flow, made))

    def _attribute(self, node: nodes.Attribute) -> Value:
        owner = self.evaluate(node.owner)
        return functions.bound(members.field(self, owner, self._key(node.key)), owner)

    def _operator(self, node: nodes.Operator) -> Value:
        left, right = self.evaluate(node.left), self.evaluate(node.right)
        if node.symbol == "+" and (left.items is not None or right.items is not None):
            return listing([*(left.items or [left]), *(right.items or [right])])
        if node.symbol == "%":
            return text.with_percent(left, right)
        if node.symbol == "|":  # Flags, of which one may be known.
            return either([left, right])
        if node.symbol == "/":
            return text.path_of([left, right])
        return joined([left, right]) if node.symbol == "+" else mixed([left, right])

    def _record(self, node: nodes.Record) -> Value:
        fields: dict[str, Value] = {}
        made = record(fields)
        for key, member in node.members:
            item = self.evaluate(member)
            name = self.evaluate(key) if key else UNKNOWN
            if UNKNOWN in name:
                fields |= item.fields or {}
                made.marks |= item.marks | all_marks(item.items or [])
            else:
                fields[str(name)] = item
        self.subcommands.note(fields)
        if not _REPLY_KEYS.isdisjoint(fields):
            made.marks |= replies.says(self.flow, written_out(made)).marks - all_marks([made])
        return made

    def _comparison(self, node: nodes.Comparison) -> Value:
        operands = self._all(node.operands)
        encodings.compared(self.flow, operands)
        return value(found=all_marks(operands) & marks.INPUT)

    def _block(self, node: nodes.Block) -> Value:
        results = [self.evaluate(step) for step in node.steps]
        return results[-1] if results else value()

    def _import(self, node: nodes.Import) -> Value:
        self.flow.move(node.line)
        return modules.import_statement(self, node.module)

    def _global(self, node: nodes.Global) -> Value:
        self.scope.shared.update(node.names)
        return value()

    def _assign(self, node: nodes.Assign) -> Value:
        given = self.evaluate(node.value)
        self.bind(node.target, given, node.declares)
        return given

    def _branch(self, node: nodes.Branch) -> Value:
        answer = self.flow.run.answer
        by_input = all_marks([self.evaluate(node.test)]) >= marks.INPUT
        answer.saw_input |= by_input
        self.branches += 1
        with answer.under_condition(by_input):
            first = self.evaluate(node.then)
        second = self.evaluate(node.otherwise)
        self.branches -= 1
        return self.one_of(id(node.test), [first, second])

    def _loop(self, node: nodes.Loop) -> Value:
        results, branches = [], self.branches
        for item in rounds(self.evaluate(node.source)):
            self.branches = 0  # Each round replaces the loop's variable outright.
            self.bind(node.target, item)
            self.branches = branches + 1
            results.append(self.evaluate(node.body))
        self.branches = branches
        made = listing(results)
        made.marks |= all_marks(results)
        return made

    def _return(self, node: nodes.Return) -> Value:
        answer, result = self.flow.run.answer, self.evaluate(node.value)
        self.scope.returned.append(result)
        # A helper that answers yes or no under a test of the input passes that on.
        if answer.conditions:
            self.scope.returned.append(value(found=marks.INPUT))
        if node.value is NOTHING or result == "0" or result.fields == {}:
            answer.leaves(quietly=True)
        return result

    def _call(self, node: nodes.Call) -> Value:
        owner, method = None, ""
        if isinstance(node.callee, nodes.Attribute):
            owner, method = self.evaluate(node.callee.owner), self._key(node.callee.key)
            function = members.field(self, owner, method)
        else:
            function = self.evaluate(node.callee)
        args = self._all(node.args)
        keywords = {name: self.evaluate(each) for name, each in node.keywords.items()}
        if "**" in keywords:
            keywords |= keywords["**"].fields or {}
        self.flow.move(node.line)
        if function.invoke and node.constructs and function.role != "class":
            return functions.construct(function, args)
        if function.invoke:
            return function.invoke(args, keywords, owner)
        if function.fields and "__call__" in function.fields:
            return call_value(function.fields["__call__"], args, keywords, function)
        if owner is not None and owner.role and method in ("call", "apply", "bind"):
            return functions.redirected(owner, method, args)
        return library.call(self, function.api, args, keywords, owner, str(method))


_EVALUATORS: dict[type, Callable[[Machine, Any], Value]] = {
    nodes.Text: Machine._text,
    nodes.Name: lambda machine, node: machine.lookup(node.id),
    nodes.Attribute: Machine._attribute,
    nodes.Call: Machine._call,
    nodes.Spread: lambda machine, node: machine.evaluate(node.value),
    nodes.Template: lambda machine, node: joined(machine._all(node.parts)),
    nodes.Operator: Machine._operator,
    nodes.List: lambda machine, node: listing(machine._all(node.items)),
    nodes.Record: Machine._record,
    nodes.Either: lambda machine, node: machine.one_of(id(node), machine._all(node.choices)),
    nodes.Mix: lambda machine, node: mixed(machine._all(node.parts)) if node.parts else value(),
    nodes.Comparison: Machine._comparison,
    nodes.Block: Machine._block,
    nodes.Import: Machine._import,
    nodes.Global: Machine._global,
    nodes.Assign: Machine._assign,
    nodes.Function: functions.define,
    nodes.Class: functions.define_class,
    nodes.Branch: Machine._branch,
    nodes.Loop: Machine._loop,
    nodes.Return: Machine._return,
}


_constant = lru_cache(maxsize=4096)(value)


@lru_cache(maxsize=4096)
def _may_tell(literal: str) -> bool:
    """Whether it could hide letters, or be part of a reply. Few literals are either."""
    return "\\" in literal or bool(replies.TELLING.search(literal))
