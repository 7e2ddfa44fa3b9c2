"""What is known of a value: its text, its marks, and what kind of thing it is."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from hookpack.audit.follow import marks
from hookpack.runtime.shell.model import UNKNOWN, Word

MAX_TEXT = 20_000
MAX_ITEMS = 200
MAX_ROUNDS = 24  # of a loop over known items; one more stands for the rest

Keywords = dict[str, "Value"]
Invoke = Callable[[list["Value"], Keywords, "Value | None"], "Value"]  # The last is `this`.


class Value(Word):
    """Its text, in which `UNKNOWN` stands for what is not known. Most have nothing more."""

    items: list[Value] | None = None  # Of a list.
    fields: dict[str, Value] | None = None  # Of a dictionary, an object or a module.
    api = ""  # The dotted name of something from a library, such as "os.path".
    invoke: Invoke | None = None  # Calls it, if it is a function of the project's.
    role = ""  # How that function is called: a `nodes.Role`, or "class".
    key = 0  # Which function of the source it is.
    sink: Callable[[Value], object] | None = None  # Takes what is written to it.
    path = ""  # The file that it was read from.
    hashed: list[Value] | None = None  # What it is the sum of.

    def take_in(self, others: Iterable[Value]) -> Value:
        """From now on it may hold what these hold."""
        self.marks |= all_marks(others)
        return self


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


def value(text: str = UNKNOWN, found: marks.Marks = marks.NONE, api: str = "") -> Value:
    if type(text) is str and not (found or api) and len(text) <= MAX_TEXT:
        return Value(text)
    made = Value(text if len(text) <= MAX_TEXT else text[:MAX_TEXT] + UNKNOWN)
    if own := getattr(text, "marks", None):
        found = found | own if found else own
    if found:
        made.marks = found
    if api:
        made.api = api
    return made


def listing(items: list[Value]) -> Value:
    made = value(found=all_marks(items[MAX_ITEMS:]))
    made.items = items[:MAX_ITEMS]
    return made


def record(fields: dict[str, Value], found: marks.Marks = marks.NONE) -> Value:
    made = value(found=found)
    made.fields = fields
    return made


def callable_value(invoke: Invoke) -> Value:
    made = value()
    made.invoke = invoke
    return made


def call_value(
    function: Value,
    args: Sequence[Value] = (),
    keywords: Keywords | None = None,
    this: Value | None = None,
) -> Value:
    return function.invoke([*args], keywords or {}, this) if function.invoke else mixed(args)


def rounds(source: Value) -> list[Value]:
    """What a loop over it goes through."""
    items = source.items or []
    rest = mixed([*items[MAX_ROUNDS:], *(source.fields or {}).values()])
    rest.marks |= source.marks
    known = [either([rest, item]) if rest.marks else item for item in items[:MAX_ROUNDS]]
    return known if 0 < len(items) <= MAX_ROUNDS else [*known, rest]


def all_marks(values: Iterable[Value]) -> marks.Marks:
    """Also of what they hold."""
    found = marks.NONE
    seen: set[int] = set()
    waiting = list(values)
    while waiting:
        each = waiting.pop()
        if not each.marks <= found:
            found |= each.marks
        if (each.items or each.fields) and id(each) not in seen and not each.api:
            seen.add(id(each))
            waiting += [*(each.items or ()), *(each.fields or {}).values()]
    return found


def mixed(values: Iterable[Value]) -> Value:
    return value(found=all_marks(values))


def joined(values: list[Value], separator: str = "") -> Value:
    return value(separator.join(values), all_marks(values))


def written_out(data: Value, depth: int = 3) -> Value:
    """Roughly as JSON would have it."""
    if data.fields is None or not depth:
        return value(data, all_marks([data]))
    pairs = [*data.fields.items()][:20]
    text = ", ".join(f'"{key}": "{written_out(item, depth - 1)}"' for key, item in pairs)
    return value(f"{{{text}}}", all_marks([data]))


def either(choices: list[Value]) -> Value:
    """The best known stands for all, with the marks of all. Among equals, the last."""
    if len(choices) < 2:
        return choices[0] if choices else value()
    best = max(reversed(choices), key=_how_known)
    made = value(best, all_marks([each for each in choices if each is not best]))
    vars(made).update(vars(best), marks=made.marks)
    return made


def _how_known(choice: Value) -> tuple[bool, bool, bool, bool]:
    """For sorting: it has parts; it names what is gravest; it is partly known; it is not empty."""
    shaped = bool(choice.invoke or choice.sink or choice.fields or choice.items)
    if choice == UNKNOWN and not choice.api:
        return shaped, False, False, True
    remote = "://" in choice and "://localhost" not in choice and "://127." not in choice
    is_library = choice.api.partition(".")[0] not in ("", "null", "undefined")
    known = is_library or bool(choice.strip(UNKNOWN))
    return shaped, choice == marks.TRANSCRIPT or remote, known, bool(choice)
