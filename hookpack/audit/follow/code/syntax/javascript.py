"""JavaScript and TypeScript as nodes. Types are skipped, and so is a token that does not fit."""

from collections.abc import Callable
from typing import TypeVar

from hookpack.audit.follow.code.syntax import nodes
from hookpack.audit.follow.code.syntax.cursor import CLOSERS, Cursor
from hookpack.audit.follow.code.syntax.nodes import NOTHING, Assign, Block, Name, Node, Text
from hookpack.audit.follow.code.syntax.tokens import tokenize

T = TypeVar("T")

# Binary operators, from the loosest to the tightest.
_CHOOSING, _COMPARING, _COMPUTING = range(3)
_LEVEL_OF = {
    **dict.fromkeys("|| ?? &&".split(), _CHOOSING),
    **dict.fromkeys("=== !== == != < > <= >= instanceof in".split(), _COMPARING),
    **dict.fromkeys("+ - * / % | & ^".split(), _COMPUTING),
}
_MODIFIERS = ("async", "static", "get", "set", "public", "private", "protected", "readonly", "*")


def parse(text: str) -> Node:
    return _Parser(tokenize(text)).statements(until="")


def _declares_function(node: Node) -> bool:
    return isinstance(node, Assign) and node.declares and isinstance(node.value, nodes.Function)


class _Parser(Cursor):
    def several(self, read: Callable[[], T], until: str) -> list[T]:
        """What stands before the sign `until`, with or without commas between."""
        found = []
        while self.within(until):
            start = self.at
            if not self.take(","):
                found.append(read())
            self.at = max(self.at, start + 1)
        return found

    def take_modifiers(self) -> list[str]:
        found = []
        while self.peek() in _MODIFIERS and self.token(1).kind == "name":
            found.append(self.advance().value)
        return found

    # Statements.

    def statements(self, until: str = "}") -> Node:
        found = self.several(self.statement, until)
        # A declared function can be called from above.
        return Block(sorted(found, key=_declares_function, reverse=True))

    def statement(self) -> Node:  # noqa: C901 (one case per form)
        word, is_before_name = self.peek(), self.token(1).kind == "name"
        if self.take("{"):
            return self.statements()
        if self.take("const", "let", "var"):
            return self.declarations()
        if self.take("if", "while", "switch"):
            test, then = self.primary(), self.statement()
            self.take(";")
            return nodes.Branch(test, then, self.statement() if self.take("else") else NOTHING)
        if self.take("for"):
            return self.loop()
        if self.take("catch"):
            error = self.primary() if self.peek() == "(" else NOTHING
            return nodes.perhaps(Block([error, self.statement()]))
        if self.take("return"):
            return nodes.Return(NOTHING if self.starts_line() else self.expression())
        if word == "import" and self.peek(1) not in ("(", "."):
            return self.module_import()
        if self.take("export"):
            return self.module_export()
        if is_before_name and word in ("interface", "type", "declare"):
            self.skip_type()
            return NOTHING
        if word == "async" and self.peek(1) == "function":
            self.advance()
            return self.statement()
        if is_before_name and word in ("function", "class"):
            return Assign(Name(self.peek(1)), self.primary())
        if self.take(";", "try", "finally", "do", "else", "case", "throw"):
            return NOTHING
        return self.expression()

    def declarations(self) -> Node:
        found = [Assign(*self.parameter())]
        while self.take(","):
            found.append(Assign(*self.parameter()))
        return Block(found)

    def loop(self) -> Node:
        self.take("await")
        end = self.closer.get(self.at, self.at)
        self.take("(")
        self.take("const", "let", "var")
        target, source = self.parameter()
        if self.take("of", "in"):
            source = self.expression()
        head = []
        while (start := self.at) < end:
            head.append(self.statement())
            self.at = max(self.at, start + 1)
        self.take(")")
        return nodes.Loop(target, source, Block([*head, self.statement()]))

    def module_import(self) -> Node:
        line, targets = self.advance().line, []
        while self.peek() not in ('"', "", ";", "="):
            is_name = self.token().kind == "name" and self.peek() not in ("from", "as", "type")
            if is_name or self.peek() == "{":
                targets.append(self.primary(arrows=False))
            else:
                self.advance()
        module = self.expression() if self.take("=") else nodes.Import(line, self.advance().value)
        return Block([module, *[Assign(target, module) for target in targets]])

    def module_export(self) -> Node:
        if self.take("default"):
            default = nodes.field(Name("exports"), "default")
            return Assign(default, self.expression(), declares=False)
        if self.peek() not in ("{", "*"):
            return self.statement()
        self.skip()
        if self.take("as"):
            self.advance()
        if self.take("from"):
            return Assign(nodes.ALL_NAMES, nodes.Import(self.token().line, self.advance().value))
        return NOTHING

    # Expressions.

    def expression(self) -> Node:
        left = self.binary(_CHOOSING)
        if self.take("?"):
            then = self.expression()
            self.take(":")
            return nodes.Branch(left, then, self.expression())
        if self.take("=", "||=", "??="):
            return Assign(left, self.expression(), declares=False)
        if self.take("+="):
            return Assign(left, nodes.Operator("+", left, self.expression()), declares=False)
        return left

    def binary(self, least: int) -> Node:
        left = self.unary()
        while (level := _LEVEL_OF.get(self.peek(), -1)) >= least:
            sign = self.advance().value
            right = self.binary(level + 1)
            if sign == "&&":
                left = nodes.Branch(left, right, NOTHING)
            elif level == _CHOOSING:
                left = nodes.Either([left, right])
            elif level == _COMPARING:
                left = nodes.Comparison([left, right])
            else:  # Only in Python does a slash join paths.
                left = nodes.Operator(sign.replace("/", ""), left, right)
        return left

    def unary(self) -> Node:
        if self.take("!", "typeof"):
            return nodes.Comparison([self.unary()])
        if self.take("..."):
            return nodes.Spread(self.unary())
        constructs = self.take("new")
        if self.take("await", "void", "delete", "yield", "-", "+", "~", "++", "--"):
            return self.unary()
        return self.suffixes(self.primary(), constructs)

    def suffixes(self, node: Node, constructs: bool) -> Node:
        while True:
            line = self.token().line
            if self.take(".", "?."):
                if self.token().kind == "name":
                    node = nodes.field(node, self.advance().value)
            elif self.take("("):
                node = nodes.Call(line, node, self.several(self.expression, ")"), {}, constructs)
                constructs = False
            elif self.take("["):
                keys = self.several(self.expression, "]")
                node = nodes.Attribute(node, keys[0] if keys else NOTHING)
            elif self.peek() == "`":
                node = nodes.Call(line, node, [self.primary()], {})
            elif self.take("as", "satisfies"):
                self.skip_type(",", ":", "?", "||", "??")
            elif self.peek() == "<" and self.peek(2) == ">" and self.peek(3) == "(":
                self.at += 3
            elif self.starts_line() or not self.take("!", "++", "--"):
                return node

    def primary(self, arrows: bool = True) -> Node:
        if self.peek() in (*CLOSERS, ";", ",", ""):
            return NOTHING
        if self.peek() == "async" and (self.peek(1) == "(" or self.token(1).kind == "name"):
            self.advance()
        if arrows and self.starts_arrow():
            return self.function()
        kind, value, _ = self.advance()
        if kind == "text" or value[:1].isdigit():
            return Text(value)
        if value == "function":
            self.take("*")
            if self.token().kind == "name":
                self.advance()
            return self.function()
        if value == "class":
            return self.class_body()
        if value == "(":
            return Block(self.several(self.expression, ")"))
        if value == "[":
            return nodes.List(self.several(self.expression, "]"))
        if value == "{":
            return nodes.Record(self.members())
        if value == "`":
            return nodes.Template(self.several(lambda: self.primary(arrows=False), "`end"))
        return Name(value) if kind == "name" else NOTHING

    # Functions, classes and objects.

    def starts_arrow(self) -> bool:
        after = self.closer.get(self.at, self.at) + 1 - self.at
        if self.peek() == "(" and self.peek(after) == ":":  # A return type, or half a conditional.
            ahead = [self.peek(after + step) for step in range(1, 12)]
            return "=>" in ahead and not {"(", ";", ")"} & set(ahead[: ahead.index("=>")])
        return self.peek(after) == "=>" and self.peek() not in ("{", "[")

    def function(self, role: nodes.Role = "function") -> Node:
        steps: list[Node] = []

        def parameter() -> nodes.Parameter:
            """TypeScript makes a field of one that has a modifier."""
            modifiers, found = self.take_modifiers(), self.parameter()
            if modifiers and isinstance(name := found.target, Name):
                steps.append(Assign(nodes.field(Name("this"), name.id), name, declares=False))
            return found

        if self.peek() == "<":
            self.skip_type("(")
        if self.take("("):
            parameters = self.several(parameter, ")")
        else:
            parameters = [nodes.Parameter(Name(self.advance().value), NOTHING)]
        if self.take(":"):
            self.skip_type("{", "=>")
        if self.take("=>"):
            role = "arrow"
        steps.append(self.statements() if self.take("{") else nodes.Return(self.expression()))
        return nodes.Function(role, parameters, Block(steps))

    def parameter(self) -> nodes.Parameter:
        takes_the_rest = self.take("...")
        target = self.primary(arrows=False)
        self.take("?", "!")
        if self.take(":"):
            self.skip_type("=", ",")
        default = self.expression() if self.take("=") else NOTHING
        return nodes.Parameter(nodes.Spread(target) if takes_the_rest else target, default)

    def class_body(self) -> Node:
        bases = []
        while self.within("{"):
            if self.advance().value == "extends":
                bases.append(self.unary())
        members = self.members(typed=True)
        named = [Assign(Name(key.text), each) for key, each in members if isinstance(key, Text)]
        return nodes.Class(bases, Block(named))

    def members(self, typed: bool = False) -> list[tuple[Node | None, Node]]:
        """Of an object, a pattern, a class or an import."""
        members: list[tuple[Node | None, Node]] = []
        while self.within("}"):
            if self.take("..."):
                members.append((None, self.expression()))
            elif not self.take(",", ";"):
                members.append(self.member(typed))
        return members

    def member(self, typed: bool) -> tuple[Node, Node]:
        is_getter = "get" in self.take_modifiers()
        name = Name(self.advance().value)
        key = Block(self.several(self.expression, "]")) if name.id == "[" else Text(name.id)
        if typed and (self.take("?", "!") | self.take(":")):
            self.skip_type("=")
        if self.peek() == "(":
            return key, self.function("getter" if is_getter else "function")
        if self.take(":", "as"):
            return key, self.expression()
        return key, Assign(name, self.expression(), declares=False) if self.take("=") else name
