"""The project's own functions and classes. A function's body is evaluated at each call."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hookpack.audit.follow.code.syntax import nodes
from hookpack.audit.follow.code.values import (
    Keywords,
    Scope,
    Value,
    all_marks,
    call_value,
    callable_value,
    listing,
    mixed,
    record,
    value,
)

if TYPE_CHECKING:
    from hookpack.audit.follow.code.machine import Machine
    from hookpack.audit.follow.flow import Flow
    from hookpack.audit.follow.marks import Marks

MAX_DEPTH = 16
MAX_CALLS = 12  # of one function with arguments of the same marks
MAX_VARIANTS = 100  # of the arguments' text, for a function that has effects
THRIFTY_AFTER = 20_000  # steps, after which one call stands for those like it
MAX_THRIFTY_CALLS = 3  # of a function with effects, which may read what changed since
_TAKES_OWNER = ("method", "classmethod", "getter")
_STARTERS = ("__init__", "__post_init__", "constructor")
_THIS = " this"  # Where Python's `super` finds the instance. No program can spell it.


class History:
    """The calls of one function so far, which decide whether one more is worth evaluating."""

    def __init__(self, function: nodes.Function) -> None:
        self.function = function  # Kept alive, since its identity is the key.
        self.has_effects = False
        self.by_marks: dict[Marks, list[Value]] = {}
        self.by_text: dict[tuple[object, ...], Value] = {}

    def has_seen_enough(self, found: Marks, texts: tuple[object, ...], steps: int) -> bool:
        if self.has_effects and texts not in self.by_text and len(self.by_text) < MAX_VARIANTS:
            return False
        thrifty = MAX_THRIFTY_CALLS if self.has_effects else 1
        return len(self.by_marks[found]) >= (thrifty if steps > THRIFTY_AFTER else MAX_CALLS)


class _Closure:
    """A function, with the scope and the file in which it was defined."""

    def __init__(self, machine: Machine, node: nodes.Function) -> None:
        self.machine = machine
        self.node = node
        self.home: Scope = machine.scope
        self.flow: Flow = machine.flow

    def invoke(self, args: list[Value], keywords: Keywords, this: Value | None) -> Value:
        machine, key = self.machine, id(self.node)
        machine.uncalled.pop(key, None)
        if key not in machine.called:
            machine.called[key] = History(self.node)
        history = machine.called[key]
        if this is not None and not self._takes(this):
            this = None
        given = [*args, *keywords.values(), *([] if this is None else [this])]
        found = all_marks(given)
        texts = (found, *map(_outline, given))
        results = history.by_marks.setdefault(found, [])
        if key in machine.calling or len(machine.calling) > MAX_DEPTH:
            return mixed([*given, *results[-1:]])
        if history.has_seen_enough(found, texts, machine.steps):
            machine.effects += history.has_effects
            known = history.by_text.get(texts)
            return mixed([*given, *results[-1:]]) if known is None else known
        effects_before = machine.effects
        result = history.by_text[texts] = self._evaluate(args, keywords, this)
        results.append(result)
        history.has_effects |= machine.effects > effects_before
        return result

    def _takes(self, owner: Value) -> bool:
        role = self.node.role
        if not self.machine.python:
            return role != "arrow"
        is_unbound = role == "method" and owner.role == "class"  # As in `Base.method(self)`.
        return role in _TAKES_OWNER and not is_unbound

    def _evaluate(self, args: list[Value], keywords: Keywords, this: Value | None) -> Value:
        machine, flow = self.machine, self.flow
        former = machine.scope, machine.flow, machine.branches, flow.line
        machine.scope, machine.flow, machine.branches = Scope(self.home), flow, 0
        machine.calling.append(id(self.node))
        if this is not None:
            machine.scope.names[_name_of_this(machine)] = this
            args = [this, *args] if machine.python else args
        self._bind_parameters(args, keywords)
        machine.evaluate(self.node.body)
        result = machine.one_of(machine.calling.pop(), machine.scope.returned)
        machine.scope, machine.flow, machine.branches, flow.line = former
        return result

    def _bind_parameters(self, args: list[Value], keywords: Keywords) -> None:
        for at, (target, default) in enumerate(self.node.parameters):
            if isinstance(target, nodes.Spread):
                given = listing([*args[at:], *keywords.values()])
            elif at < len(args):
                given = args[at]
            elif isinstance(target, nodes.Name) and target.id in keywords:
                given = keywords[target.id]
            else:
                given = self.machine.evaluate(default)
            self.machine.bind(target, given)


def define(machine: Machine, node: nodes.Function) -> Value:
    made = callable_value(_Closure(machine, node).invoke)
    made.role, made.key = node.role, id(node)
    if made.key not in machine.called:
        machine.uncalled[made.key] = made
    return made


def _name_of_this(machine: Machine) -> str:
    return _THIS if machine.python else "this"


def _outline(given: Value) -> tuple[object, ...]:
    inner = given.items or (given.fields.values() if given.fields and not given.api else ())
    return (given, given.api, given.key, *inner)


def bound(member: Value, this: Value) -> Value:
    """A member that is taken from its owner, to be called later or, if it is a getter, now."""
    if member.role == "getter":
        return call_value(member, this=this)
    return _tied(member, this, []) if member.role in _TAKES_OWNER else member


def _tied(function: Value, this: Value, first: list[Value]) -> Value:
    made = callable_value(lambda args, named, _: call_value(function, first + args, named, this))
    made.role, made.key = "arrow", function.key
    return made


def redirected(function: Value, how: str, args: list[Value]) -> Value:
    """JavaScript's `call`, `apply` and `bind`."""
    this, *rest = args or [value()]
    if how == "bind":
        return _tied(function, this, rest)
    if how == "apply" and rest:
        rest = rest[0].items or rest
    return call_value(function, rest, this=this)


def construct(function: Value, args: list[Value]) -> Value:
    """`new` before a plain function."""
    instance = record(dict((function.fields or {}).get("prototype", value()).fields or {}))
    call_value(function, args, this=instance)
    return instance


def define_class(machine: Machine, node: nodes.Class) -> Value:
    bases = [machine.evaluate(base) for base in node.bases]
    inherited = {name: each for base in bases[::-1] for name, each in (base.fields or {}).items()}
    outer, around = machine.scope, Scope(machine.scope)
    around.names["super"] = _parent(machine, inherited)
    machine.scope = Scope(around)
    machine.evaluate(node.body)
    own, machine.scope = machine.scope.names, outer
    members = inherited | own
    own.clear()  # A method does not see the members by their bare names.

    def instantiate(args: list[Value], keywords: Keywords, _: Value | None) -> Value:
        fields = members | keywords
        instance = record(fields)
        around.names.setdefault("this", instance)  # For arrow functions among the members.
        if "__init__" not in members and "constructor" not in members:  # As a dataclass.
            instance.marks = all_marks(args)
            plain = [name for name, member in members.items() if not member.invoke]
            fields.update(zip(plain, args, strict=False))
        for name in _STARTERS:
            if name in members:
                call_value(members[name], args, keywords, instance)
        # A library, or the language itself, may call the methods that the project does not.
        for member in members.values():
            if member.key in machine.uncalled:
                machine.uncalled[member.key] = _tied(member, instance, [])
        return instance

    made = record(members)
    made.invoke, made.role = instantiate, "class"
    return made


def _parent(machine: Machine, inherited: dict[str, Value]) -> Value:
    """`super`: the inherited methods, called on the object at hand."""

    def on_this(method: Value) -> Value:
        name = _name_of_this(machine)
        return callable_value(
            lambda args, keywords, _: call_value(method, args, keywords, machine.lookup(name))
        )

    methods = {name: on_this(each) for name, each in inherited.items() if each.invoke}
    made = record(methods)
    if machine.python:
        made.invoke = lambda *_: record(methods)
    elif "constructor" in methods:
        made.invoke = methods["constructor"].invoke
    return made
