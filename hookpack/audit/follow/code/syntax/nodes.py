"""The small tree language into which both Python and JavaScript are turned.

It keeps only what decides where data goes. Every node has a value, statements included.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

# How a function is called. An arrow keeps the `this` of the place where it was written.
Role = Literal["function", "arrow", "method", "classmethod", "getter"]


class Text(NamedTuple):
    """Any literal, as text."""

    text: str


class Name(NamedTuple):
    id: str


class Attribute(NamedTuple):
    """Both `owner.key` and `owner[key]`."""

    owner: Node
    key: Node


class Call(NamedTuple):
    line: int
    callee: Node
    args: Sequence[Node]
    keywords: dict[str, Node]
    constructs: bool = False  # It follows JavaScript's `new`.


class Spread(NamedTuple):
    """`*items` or `...items`."""

    value: Node


class Template(NamedTuple):
    """Text with values put into it."""

    parts: Sequence[Node]


class Operator(NamedTuple):
    symbol: str
    left: Node
    right: Node


class List(NamedTuple):
    items: Sequence[Node]


class Record(NamedTuple):
    """A dictionary or an object. A member with no key is spread into it."""

    members: Sequence[tuple[Node | None, Node]]


class Either(NamedTuple):
    """One of these, as from `a or b`."""

    choices: Sequence[Node]


class Mix(NamedTuple):
    """Any form that is not modelled. Its value is unknown, and may hold all of its parts."""

    parts: Sequence[Node]


class Comparison(NamedTuple):
    """Its value is yes or no, and holds none of its operands."""

    operands: Sequence[Node]


class Block(NamedTuple):
    """Its value is that of the last step."""

    steps: Sequence[Node]


class Import(NamedTuple):
    line: int
    module: str


class Global(NamedTuple):
    """Python's `global` and `nonlocal`."""

    names: Sequence[str]


class Assign(NamedTuple):
    target: Node  # A name, an attribute, or a list or a record that takes the value apart.
    value: Node
    declares: bool = True  # Otherwise it changes the name in the scope that has it.


class Parameter(NamedTuple):
    target: Node
    default: Node


class Function(NamedTuple):
    role: Role
    parameters: Sequence[Parameter]
    body: Node


class Class(NamedTuple):
    bases: Sequence[Node]
    body: Node


class Branch(NamedTuple):
    test: Node
    then: Node
    otherwise: Node


class Loop(NamedTuple):
    target: Node
    source: Node
    body: Node


class Return(NamedTuple):
    value: Node


Node = (
    Text
    | Name
    | Attribute
    | Call
    | Spread
    | Template
    | Operator
    | List
    | Record
    | Either
    | Mix
    | Comparison
    | Block
    | Import
    | Global
    | Assign
    | Function
    | Class
    | Branch
    | Loop
    | Return
)

NOTHING = Mix(())
ALL_NAMES = Name("*")  # The target of `from module import *`.


def field(owner: Node, name: str) -> Attribute:
    return Attribute(owner, Text(name))


def perhaps(body: Node) -> Branch:
    """Code that may or may not run, such as an exception's handler."""
    return Branch(NOTHING, body, NOTHING)
