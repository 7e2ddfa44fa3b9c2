"""Evaluate the tree language: every branch, each call in place, and uncalled functions last."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hookpack.audit.follow import marks
from hookpack.audit.follow.code import NOTHING, Node, library, modules
from hookpack.audit.follow.code.values import (
    Value,
    all_marks,
    either,
    joined,
    listing,
    mixed,
    record,
    value,
    written_out,
)
from hookpack.audit.follow.flow import TooMuch
from hookpack.runtime.shell.model import UNKNOWN, Word

if TYPE_CHECKING:
    from collections.abc import Sequence

    from hookpack.audit.follow.flow import Flow

MAX_STEPS = 300_000
MAX_CALLS = 12  # of one function with arguments of the same marks
MAX_DEPTH = 16
MAX_ROUNDS = 24  # of a loop over known items; one more stands for the rest


def run(flow: Flow, text: str, language: str, args: Sequence[Word]) -> None:
    machine = Machine(flow, language, args)
    try:
        modules.evaluate(machine, flow, text)
        while machine.uncalled:
            function = machine.uncalled.pop(next(iter(machine.uncalled)))
            machine.call(function, [], {})
    except TooMuch:
        flow.report("cannot-follow", "the program is too large to follow to its end")


class Scope:
    def __init__(self, parent: Scope | None = None) -> None:
        self.names: dict[str, Value] = {}
        self.parent = parent
        self.shared: set[str] = set()
        self.returned: list[Value] = []

    def owner(self, name: str) -> Scope | None:
        scope: Scope | None = self
        while scope and name not in scope.names:
            scope = scope.parent
        return scope


class Machine:
    def __init__(self, flow: Flow, language: str, args: Sequence[Word]) -> None:
        self.flow = self.first = flow
        self.python = language == "python"
        self.args = [value(word) for word in args]
        self.scope = Scope()
        self.modules: dict[str, Value] = {}
        self.search_path: list[str] = []
        self.uncalled: dict[int, Value] = {}
        self.calls: dict[tuple[int, marks.Marks], list[Value]] = {}
        self.called: dict[int, Node] = {}
        self.calling: list[int] = []
        self.steps = self.branches = 0

    def evaluate(self, node: Node) -> Value:
        self.steps += 1
        if self.steps > MAX_STEPS:
            raise TooMuch
        result: Value = getattr(self, "_" + node[0])(*node[1:])
        return result

    def _all(self, nodes: Sequence[Node]) -> list[Value]:
        values: list[Value] = []
        for node in nodes:
            each = self.evaluate(node)
            values += each.items if node[0] == "spread" and each.items else [each]
        return values

    def _text(self, text: str) -> Value:
        return value(self.flow.says(Word(text)))

    def _name(self, name: str) -> Value:
        owner = self.scope.owner(name)
        return owner.names[name] if owner else library.named(self, name)

    _rest = _name

    def _spread(self, node: Node) -> Value:
        return self.evaluate(node)

    _hoisted = _spread

    def _attribute(self, owner: Node, key: Node) -> Value:
        return library.field(self, self.evaluate(owner), self.evaluate(key))

    def _join(self, parts: list[Node]) -> Value:
        return joined(self._all(parts))

    def _operator(self, symbol: str, left: Node, right: Node) -> Value:
        first, second = self.evaluate(left), self.evaluate(right)
        if symbol == "+" and (first.items is not None or second.items is not None):
            return listing([*(first.items or [first]), *(second.items or [second])])
        if symbol == "%":
            return library.formatted(first, second.items or [second], {}, r"%[sdr]()")
        if symbol == "/":
            return library.path_of([first, second])
        return joined([first, second]) if symbol == "+" else mixed([first, second])

    def _list(self, items: list[Node]) -> Value:
        return listing(self._all(items))

    def _record(self, members: list[tuple[Node | None, Node]]) -> Value:
        fields: dict[str, Value] = {}
        made = record(fields)
        for key, node in members:
            item = self.evaluate(node)
            name = self.evaluate(key) if key else UNKNOWN
            if UNKNOWN in name:
                fields |= item.fields or {}
                made.marks |= item.marks | all_marks(item.items or [])
            else:
                fields[str(name)] = item
        if fields.keys() & {"permissionDecision", "behavior", "decision"}:
            made.marks |= self.flow.says(written_out(made)).marks - all_marks([made])
        return made

    def _either(self, choices: list[Node]) -> Value:
        return either(self._all(choices))

    def _mix(self, parts: list[Node]) -> Value:
        return mixed(self._all(parts))

    def _test(self, parts: list[Node]) -> Value:
        return value(found=all_marks(self._all(parts)) & marks.INPUT)

    def _block(self, nodes: list[Node]) -> Value:
        return [value(), *map(self.evaluate, nodes)][-1]

    def _import(self, line: int, name: str) -> Value:
        self.flow.move(line)
        return modules.load(self, name)

    def _shared(self, names: list[str]) -> Value:
        self.scope.shared.update(names)
        return value()

    def _assign(self, target: Node, node: Node, declares: bool) -> Value:
        self.bind(target, given := self.evaluate(node), declares)
        return given

    def bind(self, target: Node, given: Value, declares: bool = True) -> None:
        kind = target[0]
        if target == ("name", "*"):
            self.scope.names |= given.fields or {}
        elif kind in ("name", "rest"):
            name = target[1]
            local = declares and name not in self.scope.shared
            names = (self.scope if local else self.scope.owner(name) or self.scope).names
            names[name] = either([names[name], given]) if self.branches and name in names else given
        elif kind == "attribute":
            library.store(self, self.evaluate(target[1]), self.evaluate(target[2]), given)
        elif kind == "list":
            for at, inner in enumerate(target[1]):
                self.bind(
                    inner, library.field(self, given, value(str(at) if given.items else UNKNOWN))
                )
        elif kind == "record":
            for key, inner in target[1]:
                self.bind(inner, library.field(self, given, self.evaluate(key or NOTHING)))
        elif kind == "assign":  # A pattern with a default.
            self.bind(target[1], either([self.evaluate(target[2]), given]))
        elif kind == "spread":
            self.bind(target[1], given)

    def _branch(self, test: Node, then: Node, otherwise: Node) -> Value:
        run = self.flow.run
        decides = all_marks([self.evaluate(test)]) >= marks.INPUT
        run.saw_input |= decides
        self.branches += 1
        run.conditions += decides
        first = self.evaluate(then)
        run.conditions -= decides
        second = self.evaluate(otherwise)
        self.branches -= 1
        return either([first, second])

    def _handler(self, body: Node) -> Value:
        return self._branch(NOTHING, body, NOTHING)

    def _loop(self, target: Node, source: Node, body: Node) -> Value:
        results = []
        for item in rounds(self.evaluate(source)):
            branches, self.branches = self.branches, 0
            self.bind(target, item)
            self.branches = branches + 1
            results.append(self.evaluate(body))
            self.branches = branches
        made = listing(results)
        made.marks |= all_marks(results)
        return made

    def _return(self, node: Node) -> Value:
        self.scope.returned.append(result := self.evaluate(node))
        run = self.flow.run
        # A helper that answers yes or no under a test of the input passes that on.
        if run.conditions:
            self.scope.returned.append(value(found=marks.INPUT))
        if node is NOTHING or result == "0" or result.fields == {}:
            self.flow.leaves(quietly=True)
        return result

    def _class(self, bases: list[Node], body: Node) -> Value:
        outer, self.scope = self.scope, Scope(self.scope)
        for base in self._all(bases):
            self.scope.names |= base.fields or {}
        self.evaluate(body)
        members, self.scope = self.scope.names, outer

        def construct(args: list[Value], keywords: dict[str, Value], _: Value | None) -> Value:
            instance = record({**members, **keywords})
            if start := members.get("__init__") or members.get("constructor"):
                self.call(start, args, keywords, instance)
            else:
                instance.marks = all_marks(args)
            return instance

        made = record(members)
        made.invoke = construct
        return made

    def _function(self, name: str, parameters: list[tuple[Node, Node]], body: Node) -> Value:
        home, flow, key = self.scope, self.flow, id(body)

        def invoke(args: list[Value], keywords: dict[str, Value], this: Value | None) -> Value:
            self.uncalled.pop(key, None)
            self.called[key] = body
            given = [*args, *keywords.values()]
            results = self.calls.setdefault((key, all_marks(given)), [])
            if key in self.calling or len(self.calling) > MAX_DEPTH or len(results) >= MAX_CALLS:
                return mixed([*given, *results[-1:]])
            former = self.scope, self.flow, self.branches, flow.line
            self.scope, self.flow, self.branches = Scope(home), flow, 0
            self.calling.append(key)
            if this is not None and not self.python:
                self.scope.names["this"] = this
            elif this is not None and parameters and parameters[0][0][1] in ("self", "cls"):
                args = [this, *args]
            for at, (target, default) in enumerate(parameters):
                if target[0] == "rest":
                    self.bind(target, listing([*args[at:], *keywords.values()]))
                elif at < len(args):
                    self.bind(target, args[at])
                else:
                    named = keywords.get(target[1]) if target[0] == "name" else None
                    self.bind(target, self.evaluate(default) if named is None else named)
            self.evaluate(body)
            results.append(either(self.scope.returned))
            self.calling.pop()
            self.scope, self.flow, self.branches, flow.line = former
            return results[-1]

        made = value()
        made.invoke = invoke
        if key not in self.called:
            self.uncalled[key] = made
        return made

    def _call(self, line: int, callee: Node, nodes: list[Node], named: dict[str, Node]) -> Value:
        owner, method = None, ""
        if callee[0] == "attribute":
            owner, method = self.evaluate(callee[1]), self.evaluate(callee[2])
            function = library.field(self, owner, method)
        else:
            function = self.evaluate(callee)
        args = self._all(nodes)
        keywords = {name: self.evaluate(node) for name, node in named.items()}
        if "**" in keywords:
            keywords |= keywords["**"].fields or {}
        self.flow.move(line)
        if function.invoke:
            return function.invoke(args, keywords, owner)
        return library.call(library.Call(self, function.api, owner, str(method), args, keywords))

    def call(
        self,
        function: Value,
        args: list[Value],
        keywords: dict[str, Value],
        this: Value | None = None,
    ) -> Value:
        return function.invoke(args, keywords, this) if function.invoke else mixed(args)

    def each(self, source: Value) -> list[Value]:
        return rounds(source)


def rounds(source: Value) -> list[Value]:
    items = source.items or []
    rest = value(
        found=source.marks | all_marks([*items[MAX_ROUNDS:], *(source.fields or {}).values()])
    )
    known = [either([rest, item]) if rest.marks else item for item in items[:MAX_ROUNDS]]
    return known + [rest] * (not items or len(items) > MAX_ROUNDS)
