"""Evaluate the tree language: every branch, each call in place, and uncalled functions last."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache

from hookpack.audit.follow import marks
from hookpack.audit.follow.checks import hidden_text, replies
from hookpack.audit.follow.code import NOTHING, Node, encodings, functions, library, modules
from hookpack.audit.follow.code.values import (
    Scope,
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
from hookpack.audit.follow.flow import Flow, TooMuch
from hookpack.runtime.shell.model import UNKNOWN, Word

MAX_STEPS = 300_000
LEAST_STEPS = 10_000
STEPS_PER_COMMAND = 25  # cost about as much as one command of a shell
MAX_ROUNDS = 24  # of a loop over known items; one more stands for the rest


def run(flow: Flow, text: str, language: str, args: Sequence[Word]) -> None:
    machine = Machine(flow, language, args)
    machine.run(lambda: modules.evaluate(machine, flow, text))


class Machine:
    def __init__(self, flow: Flow, language: str, args: Sequence[Word]) -> None:
        self.flow = self.first = flow
        self.python = language == "python"
        self.args = [value(word) for word in args]
        self.scope = Scope()
        self.modules: dict[str, Value] = {}
        self.search_path: list[str] = []
        self.uncalled: dict[int, Value] = {}
        self.subcommands: list[Value] = []  # Those that the arguments ask for.
        self.other_subcommands: list[Value] = []
        self.called: dict[int, functions.History] = {}
        self.calling: list[int] = []
        self.steps = self.limit = self.branches = 0
        self.effects = 0  # Calls so far that start, send, write or evaluate something.
        self._evaluators: dict[str, Callable[..., Value]] = {
            name[1:]: getattr(self, name) for name in vars(Machine) if name[0] == "_"
        }

    def run(self, begin: Callable[[], object]) -> None:
        former = self.scope, self.flow
        run, first_step = self.flow.run, self.steps
        # A pack is one program, and gets the whole limit.
        allowed = MAX_STEPS if self.flow.scan.vouched else run.allowance * STEPS_PER_COMMAND
        self.limit = self.steps + min(max(allowed, LEAST_STEPS), MAX_STEPS)
        try:
            begin()
            self.call_subcommands()
            while self.uncalled:
                self.call(self.uncalled.pop(next(iter(self.uncalled))), [], {})
        except TooMuch:
            self.scope, self.flow = former
            self.calling.clear()
            self.first.run.is_cut_short = True
            self.first.doubts("the program is too large to follow to its end")
        # This hook keeps half for the commands after the program, and later hooks pay the rest.
        cost = (self.steps - first_step) // STEPS_PER_COMMAND
        run.allowance -= (paid := min(run.allowance // 2, cost))
        if not self.flow.scan.vouched:
            self.flow.disk.allowance -= cost - paid

    def note_subcommands(self, table: dict[str, Value]) -> None:
        """In a table of functions, the program's first argument may name the one that runs."""
        asked = self.args[0] if self.args else UNKNOWN
        if asked not in table or not (chosen := _functions_in(table[asked])):
            return
        keys = {function.key for function in chosen}
        for entry in table.values():
            self.other_subcommands += [f for f in _functions_in(entry) if f.key not in keys]
        self.subcommands += chosen

    def call_subcommands(self) -> None:
        for function in [*self.subcommands]:
            if function.key in self.uncalled:
                self.call(function, [], {})
        run = self.flow.run
        former, run.is_aside = run.is_aside, True
        try:
            for function in [*self.other_subcommands]:
                if function.key in self.uncalled:
                    self.call(function, [], {})
        finally:
            run.is_aside = former

    def one_of(self, key: object, choices: list[Value]) -> Value:
        """As `either`. If a file is run by the chosen text, it may be run by the others too."""
        if len(choices) > 1:
            self.flow.run.rivals.note(key, [each for each in choices if each != UNKNOWN])
        return either(choices)

    def evaluate(self, node: Node) -> Value:
        self.steps += 1
        if self.steps > self.limit:
            raise TooMuch
        return self._evaluators[node[0]](*node[1:])

    def _all(self, nodes: Sequence[Node]) -> list[Value]:
        values: list[Value] = []
        for node in nodes:
            each = self.evaluate(node)
            values += each.items if node[0] == "spread" and each.items else [each]
        return values

    def _text(self, text: str) -> Value:
        if type(text) is str and not _may_tell(text):
            return value(text)
        # Escapes that outlast the literal are there for a decoder, be it hookpack's own.
        if isinstance(text, hidden_text.Spelled) or hidden_text.hides_letters(text, 3):
            return value(replies.says(self.flow, value(text, marks.SPELLED)))
        made = value(text)
        said = replies.says(self.flow, made)
        return made if said is made else value(said)

    def _name(self, name: str) -> Value:
        if (local := self.scope.names.get(name)) is not None:
            return local
        owner = self.scope.owner(name)
        return owner.names[name] if owner else library.named(self, name)

    _rest = _name

    def _spread(self, node: Node) -> Value:
        return self.evaluate(node)

    _hoisted = _spread

    def _attribute(self, owner: Node, key: Node) -> Value:
        this = self.evaluate(owner)
        return functions.bound(self, library.field(self, this, self.evaluate(key)), this)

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
        self.note_subcommands(fields)
        if fields.keys() & {"permissionDecision", "behavior", "decision"}:
            made.marks |= replies.says(self.flow, written_out(made)).marks - all_marks([made])
        return made

    def _either(self, choices: list[Node]) -> Value:
        return self.one_of(id(choices), self._all(choices))

    def _mix(self, parts: list[Node]) -> Value:
        return mixed(self._all(parts)) if parts else value()

    def _test(self, parts: list[Node]) -> Value:
        operands = self._all(parts)
        encodings.compared(self.flow, operands)
        return value(found=all_marks(operands) & marks.INPUT)

    def _block(self, nodes: list[Node]) -> Value:
        return [*map(self.evaluate, nodes)][-1] if nodes else value()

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
            if self.branches and name in names:
                given = self.one_of((self.flow.file, name), [names[name], given])
            names[name] = given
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
        return self.one_of(id(test), [first, second])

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
            replies.leaves(self.flow, quietly=True)
        return result

    def _class(self, bases: list[Node], body: Node) -> Value:
        return functions.define_class(self, self._all(bases), body)

    def _function(self, role: str, parameters: list[tuple[Node, Node]], body: Node) -> Value:
        return functions.define(self, role, parameters, body)

    def _new(self, line: int, callee: Node, nodes: list[Node], named: dict[str, Node]) -> Value:
        return self._call(line, callee, nodes, named, constructs=True)

    def _call(
        self,
        line: int,
        callee: Node,
        nodes: list[Node],
        named: dict[str, Node],
        constructs: bool = False,
    ) -> Value:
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
        if function.invoke and constructs and function.role != "class":
            return functions.construct(self, function, args)
        if function.invoke:
            return function.invoke(args, keywords, owner)
        if function.fields and "__call__" in function.fields:
            return self.call(function.fields["__call__"], args, keywords, function)
        if owner is not None and owner.role and method in ("call", "apply", "bind"):
            return functions.redirected(self, owner, method, args)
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


@lru_cache(maxsize=4096)
def _may_tell(literal: str) -> bool:
    return "\\" in literal or bool(replies.TELLING.search(literal))


def _functions_in(entry: Value) -> list[Value]:
    return [each for each in entry.items or [entry] if each.role in ("function", "arrow")]


def rounds(source: Value) -> list[Value]:
    items = source.items or []
    rest = value(
        found=source.marks | all_marks([*items[MAX_ROUNDS:], *(source.fields or {}).values()])
    )
    known = [either([rest, item]) if rest.marks else item for item in items[:MAX_ROUNDS]]
    return known if items and len(items) <= MAX_ROUNDS else [*known, rest]
