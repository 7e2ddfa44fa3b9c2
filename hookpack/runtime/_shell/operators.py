"""Expand `${...}`."""

from __future__ import annotations

from hookpack.runtime import _wildcards
from hookpack.runtime._shell.arithmetic import calculate
from hookpack.runtime._shell.expand import (
    BARE,
    EXPANDED,
    QUOTED,
    expand_joined,
    join,
    pattern_of,
    pieces_of,
)
from hookpack.runtime._shell.expansions import listed
from hookpack.runtime._shell.parse_operator import DEFAULTING
from hookpack.runtime._shell.syntax import Parts
from hookpack.runtime._shell.syntax_expansion import Operation
from hookpack.runtime.shell.model import UNKNOWN, Word, marked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookpack.runtime._shell.evaluate import Shell
    from hookpack.runtime._shell.expand import Piece

_MAX_MATCHED = 256  # Wildcards on a longer value give an unknown result.


def expand_operator(shell: Shell, part: Operation) -> list[Piece]:
    name, index, prefix, quoted = part.name, part.index, part.prefix, part.quoted
    operator, operands = part.operator, part.operands
    variables = shell.variables
    kind = QUOTED if quoted else EXPANDED
    key = name if index is None else expand_joined(shell, index)
    many = key in ("@", "*")
    if prefix == "!" and many:
        keys = [Word(key) for key in variables.values.get(name, [UNKNOWN])]
        return listed(shell, keys, quoted, key == "*")
    if prefix == "!":
        name = variables.get(name)
        if UNKNOWN in name:
            return [(kind, marked(UNKNOWN, frozenset(variables.loaded)))]
    items = variables.items(name)
    if name in variables.values and not many:
        items = _item(shell, name, "0" if index is None else key)
    if prefix == "#":
        if items is None or any(UNKNOWN in item for item in items):
            return [(kind, Word(UNKNOWN))]
        return [(kind, Word(len(items) if many else len("".join(items))))]
    if operator in DEFAULTING and (pieces := _substitute(shell, part, name, items)):
        return pieces
    if items is None:
        items = [variables.unknown(name)]
    if operator == ":":
        items = _sliced(shell, items, operands, many, name in ("@", "*"))
    elif operator and operator not in DEFAULTING:
        pattern = pattern_of(pieces_of(shell, operands[0]))
        new = expand_joined(shell, operands[1]) if operands[1:] else Word()
        items = [
            marked(_edited(shell, item, operator, pattern, new), item.marks | new.marks)
            for item in items
        ]
    if many:
        return listed(shell, items, quoted, key == "*")
    return [(kind, items[0] if items else Word())]


def _substitute(shell: Shell, part: Operation, name: str, items: list[Word] | None) -> list[Piece]:
    """What `:-` and its kin put in place of the value; nothing if the value stands."""
    quoted, operator, operands = part.quoted, part.operator, part.operands
    kind = QUOTED if quoted else EXPANDED
    missing = not items or (operator[0] == ":" and items == [""])
    if operator[-1] == "+":
        empty = missing and items is not None
        return [(kind, Word())] if empty else _operand(shell, operands[0], quoted)
    if operator[-1] == "?" and missing and items is not None:
        from hookpack.runtime._shell.conditions import outcome
        from hookpack.runtime._shell.simple import Jump

        if outcome(shell, [Word("-z"), Word()]):  # If the observer trusts that it is empty.
            raise Jump("exit")
    if not missing or operator[-1] == "?":
        return []
    pieces = _operand(shell, operands[0], quoted)
    if items is None and (loaded := shell.variables.unknown(name)).marks:
        pieces = [(kind, loaded)]
    if operator[-1] == "=":
        shell.variables.assign(name, join([word for _, word in pieces]))
    return pieces


def index_of(shell: Shell, name: str, key: str) -> str:
    if name in shell.variables.associative:
        return key
    number = calculate(shell, key)
    if number is None:
        return UNKNOWN
    return str(number if number >= 0 else number + len(shell.variables.values.get(name, ())))


def _item(shell: Shell, name: str, key: str) -> list[Word]:
    value = shell.variables.values[name]
    index = index_of(shell, name, key)
    if index in value:
        return [value[index]]
    if UNKNOWN in index or any(UNKNOWN in item for item in (*value, *value.values())):
        return [marked(UNKNOWN, frozenset(m for item in value.values() for m in item.marks))]
    return []


def _operand(shell: Shell, parts: Parts, quoted: bool) -> list[Piece]:
    pieces = [(EXPANDED if kind == BARE else kind, word) for kind, word in pieces_of(shell, parts)]
    return pieces or [(QUOTED if quoted else EXPANDED, Word())]


def _sliced(
    shell: Shell, items: list[Word], operands: list[Parts], many: bool, positional: bool
) -> list[Word]:
    found = [calculate(shell, expand_joined(shell, parts) or "0") for parts in operands]
    numbers = [number for number in found if number is not None]
    if numbers != found or (not many and UNKNOWN in "".join(items)) or items == [UNKNOWN]:
        return [marked(UNKNOWN, item.marks) for item in items]
    if positional:
        items = [Word(UNKNOWN), *items]
    size = len(items) if many else len("".join(items))
    start = numbers[0] if numbers[0] >= 0 else numbers[0] + size
    if start < 0:
        return []
    end = size if not numbers[1:] else numbers[1] + (start if numbers[1] >= 0 else 0)
    return items[start:end] if many else [marked(item[start:end], item.marks) for item in items]


def _edited(shell: Shell, text: str, operator: str, pattern: str, new: str) -> str:
    if operator == "@":
        return {"U": text.upper(), "L": text.lower()}.get(pattern, text)
    if operator[0] in "^,":
        end = len(text) if operator[1:] else 1
        return (text[:end].upper() if operator[0] == "^" else text[:end].lower()) + text[end:]
    if operator in ("/", "//") and _wildcards.is_literal(pattern) and UNKNOWN not in pattern:
        shell.budget.spend("characters", text.count(pattern) * len(new))
        return text.replace(pattern, new, 1 if operator == "/" else -1) if pattern else text
    if text == UNKNOWN or UNKNOWN in pattern or max(len(text), len(pattern)) > _MAX_MATCHED:
        return UNKNOWN
    shell.budget.spend("characters", 8 * len(text) ** 2)
    if operator in ("/", "//"):
        return _replaced(shell, text, pattern, new, operator == "//")
    cuts = range(len(text) + 1)
    if "#" in operator:
        for cut in cuts if operator == "#" else cuts[::-1]:
            if _wildcards.matches(pattern, text[:cut]):
                return new + text[cut:]
    else:
        for cut in cuts[::-1] if operator == "%" else cuts:
            if _wildcards.matches(pattern, text[cut:]):
                return text[:cut] + new
    return text


def _replaced(shell: Shell, text: str, pattern: str, new: str, every: bool) -> str:
    if not text:
        return new if _wildcards.matches(pattern, "") else ""
    result = ""
    at = 0
    while at < len(text):
        # Without a star, a match is no longer than the pattern.
        ends = range(len(text) if "*" in pattern else min(len(text), at + len(pattern)), at, -1)
        shell.budget.spend("characters", 8 * len(ends) ** 2 + len(new))
        end = next((end for end in ends if _wildcards.matches(pattern, text[at:end])), 0)
        if end and not every:
            return result + new + text[end:]
        result += new if end else text[at]
        at = end or at + 1
    return result
