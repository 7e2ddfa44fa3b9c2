"""Follow strings through the variables and expressions of a one-liner to the calls they reach."""

from __future__ import annotations

from hookpack.runtime._shell.inline_code import calls
from hookpack.runtime._shell.inline_code.effects import Effects, variable
from hookpack.runtime._shell.inline_code.syntax import Node
from hookpack.runtime._shell.inline_code.values import Value, collected, joined
from hookpack.runtime._shell.library import plain_name

_END = Node("end")
_ENVIRONMENTS = ("env", "environ")
_CLAUSE_ENDS = ("or", "and", "||", "&&", "if", "unless", "do", "for", "while")
_TESTS = ("==", "===", "!=", "!==", "in", "is", "!", "not")
_LOOPS = ("foreach", "each", "map")


def _at(nodes: list[Node], at: int) -> Node:
    return nodes[at] if 0 <= at < len(nodes) else _END


def _sign(node: Node) -> str:
    return "" if node.kind == "text" else node.text


def _split(nodes: list[Node], *signs: str) -> list[list[Node]]:
    parts: list[list[Node]] = [[]]
    for at, node in enumerate(nodes):
        if _sign(node) not in signs:
            parts[-1].append(node)
        elif _sign(_at(nodes, at + 1)) != ".":
            parts.append([])
    return [part for part in parts if part]


class Flow(Effects):
    def __init__(self, language: str) -> None:
        super().__init__(language)
        self.variables: dict[str, Value] = {}
        self.dot_joins = language in ("perl", "php")
        self.members = ("->", "::") if self.dot_joins else (".", "?.", "::")
        self.bare_depth = 0

    def block(self, nodes: list[Node]) -> None:
        for statement in _split(nodes, ";", "\n"):
            self._expression(statement)

    def _arguments(self, nodes: list[Node]) -> list[Value]:
        values = []
        for part in [nodes] if self._loop_start(nodes) else _split(nodes, ",", ";", "\n"):
            labelled = _sign(_at(part, 1)) in ("=", ":") and self.language != "perl"
            found = self._expression(part[2:] if labelled else part)
            value = Value()
            vars(value).update(vars(found), label=part[0].text if labelled else "")
            values.append(value)
        return values

    def _loop_start(self, nodes: list[Node]) -> int:
        signs = [_sign(node) for node in nodes] if self.language == "python" else []
        return signs.index("for") if "for" in signs else 0

    def _expression(self, nodes: list[Node]) -> Value:
        if loop := self._loop_start(nodes):  # a comprehension uses its variable before naming it
            nodes = [*nodes[loop:], Node("operator", ","), *nodes[:loop]]
        value, at, sign, target, looping = Value(), 0, "", "", False
        while at < len(nodes):
            node = nodes[at]
            if node.kind == "operator" or (
                _sign(node) in calls.KEYWORDS and _sign(node) != "import"
            ):
                sign = node.text
                looping |= sign in ("for", "const", "let")
                if sign == "=" or (looping and sign in ("in", "of")):
                    target, sign, looping = _sign(_at(nodes, at - 1)), "=", False
                elif sign in (",", ":", "for", "if"):
                    target = ""
                at += 1
                continue
            start = at
            term, at = self._term(nodes, at)
            value, sign = self._combine(value, sign, term), ""
            if target:
                is_name = self.is_mapping(value) and _sign(_at(nodes, start - 1)) == "in"
                self.variables[target] = Value() if is_name else value
        return value

    def _combine(self, left: Value, sign: str, right: Value) -> Value:
        if sign == "/" or sign == ("." if self.dot_joins else "+"):
            return joined(left, right, "/" if sign == "/" else "")
        if sign in _TESTS:
            return Value()
        if sign in ("if", "unless"):
            return left
        if sign == "%" and left.texts:
            before, _, after = left.texts[0].partition("%s")
            return joined(joined(Value(before), right), Value(after))
        if sign in ("or", "||", "else"):
            return Value(
                *left.texts, *right.texts, environment=left.environment or right.environment
            )
        return right

    def _primary(self, node: Node) -> Value:
        if node.kind == "text":
            return Value(node.text)
        if node.kind == "name":
            name = plain_name(node.text)
            known = self.variables.get(node.text)
            if known is None and name in ("dirname", "dir") and node.text.startswith("__"):
                return Value(".")
            return known or Value(name=name, environment=name in _ENVIRONMENTS)
        if node.kind == "template":
            value = Value("")
            for piece in node.inside:
                value = joined(value, self._primary(piece))
            return value
        if node.kind == "shell":
            self.run([self._primary(node.inside[0])])
            return Value()
        if (
            node.kind == "{"
            and _sign(_at(node.inside, 1 + (_at(node.inside, 0).text == "\n"))) != ":"
        ):
            self.block(node.inside)
            return Value()
        values = self._arguments(node.inside)
        return values[0] if node.kind == "(" and len(values) == 1 else collected(values)

    def _term(self, nodes: list[Node], at: int) -> tuple[Value, int]:
        """Evaluate a value with the members, calls and subscripts that follow it."""
        value, subject = self._primary(nodes[at]), Value()
        name = plain_name(nodes[at].text) if nodes[at].kind == "name" else ""
        at += 1
        while True:
            node, after = _at(nodes, at), _at(nodes, at + 1)
            if _sign(node) in self.members and after.kind == "name":
                subject, name = value, plain_name(after.text)
                value = self._member(subject, name, after.text)
                self._bind_callback(subject, name, nodes[at + 2 : at + 5])
                at += 2
            elif node.kind == "(" and name:
                value, name = self.call(name, subject, self._arguments(node.inside)), ""
                at += 1
            elif node.kind in ("[", "{") and value.name in _ENVIRONMENTS:
                key = _at(node.inside, 0)
                value, name = variable(Value(key.text or _at(key.inside, 0).text)), ""
                at += 1
            elif self._starts_bare_call(name, nodes, at):
                return self._bare_call(name, subject, nodes, at)
            elif node.kind == "[":
                self._primary(node)
                value, name = Value(*value.texts, environment=value.environment), ""
                at += 1
            elif _sign(node) == "?" and self.language == "ruby":
                at += 1
            else:
                return value, at

    def _member(self, subject: Value, name: str, spelling: str) -> Value:
        if subject.name in _ENVIRONMENTS and spelling.isupper():
            return variable(Value(spelling))
        is_call = subject.is_path or name in calls.PLACES or subject.name == "dotenv"
        if self.language == "ruby" and is_call:
            return self.call(name, subject, []) if name != "open" else Value()
        shown = name in _ENVIRONMENTS or name == "parsed"
        return Value(name=name, environment=shown or (subject.environment and name != "length"))

    def _bind_callback(self, subject: Value, name: str, following: list[Node]) -> None:
        if name in _LOOPS and following:
            nodes = following[0].inside or following[1:]
            nodes = _at(nodes, 0).inside or nodes
            for node in nodes[:2]:
                if node.kind == "name":
                    self.variables[node.text] = Value(
                        *subject.texts, environment=subject.environment
                    )

    def _starts_bare_call(self, name: str, nodes: list[Node], at: int) -> bool:
        if len(name) < 2 and _sign(_at(nodes, at - 2)) == "-":  # a file test such as -e
            return False
        if not name or nodes[at - 1].text[:1] in "$@" or self.bare_depth > 3:
            return False
        if self.language in ("python", "javascript") and name != "import":
            return False
        node = _at(nodes, at)
        if node.kind == "name":
            return node.text == "my" or node.text not in calls.KEYWORDS
        return node.kind in ("text", "template", "shell") or (
            _sign(node) in ("%", "<") and name in calls.PRINTERS
        )

    def _bare_call(
        self, name: str, subject: Value, nodes: list[Node], at: int
    ) -> tuple[Value, int]:
        """A call without parentheses takes the rest of the clause as its arguments."""
        end = at
        while end < len(nodes) and _sign(nodes[end]) not in _CLAUSE_ENDS:
            end += 1
        self.bare_depth += 1
        arguments = self._arguments(nodes[at:end])
        self.bare_depth -= 1
        return self.call(name, subject, arguments), end
