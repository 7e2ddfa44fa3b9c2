"""JavaScript and TypeScript as the tree language. A token that does not fit is passed over."""

from hookpack.audit.follow.code import NOTHING, Node
from hookpack.audit.follow.code.syntax.cursor import CLOSERS, Cursor
from hookpack.audit.follow.code.syntax.tokens import tokenize

_LEVELS = ("|| ?? &&", "=== !== == != < > <= >= instanceof in", "+ - * / % | & ^")
_LEVEL_OF = {sign: level for level, signs in enumerate(_LEVELS) for sign in signs.split()}
_MODIFIERS = ("async", "static", "get", "set", "public", "private", "protected", "readonly", "*")
_EXPORTS: Node = ("name", "exports")


def parse(text: str) -> Node:
    return _Parser(tokenize(text)).statements(whole=True)


def _field(owner: Node, name: str) -> Node:
    return "attribute", owner, ("text", name)


class _Parser(Cursor):
    def statements(self, whole: bool = False) -> Node:
        nodes = []
        while self.peek() if whole else self.within("}"):
            start = self.at
            nodes.append(self.statement())
            self.at += self.at == start
        # A declared function can be called from above.
        return "block", sorted(nodes, key=lambda node: node[0] != "hoisted")

    def statement(self) -> Node:  # noqa: C901 (one case per form)
        word, named = self.peek(), self.token(1).kind == "name"
        if self.take("{"):
            return self.statements()
        if self.take("const", "let", "var"):
            return self.declarations()
        if self.take("if", "while", "switch"):
            test = self.primary()
            then = self.statement()
            self.take(";")
            return "branch", test, then, self.statement() if self.take("else") else NOTHING
        if self.take("for"):
            return self.loop()
        if self.take("catch"):
            return "handler", (
                "block",
                [self.primary() if self.peek() == "(" else NOTHING, self.statement()],
            )
        if self.take("return"):
            ended = self.token().line > self.token(-1).line
            return "return", NOTHING if ended else self.expression()
        if word == "import" and self.peek(1) not in ("(", "."):
            return self.module_import()
        if self.take("export"):
            return self.module_export()
        if named and word in ("interface", "type", "declare"):
            self.skip_type()
        elif named and word == "async" and self.peek(1) == "function":
            self.advance()
            return self.statement()
        elif named and word in ("function", "class"):
            declared = ("assign", ("name", self.peek(1)), self.primary(), True)
            return ("hoisted", declared) if word == "function" else declared
        elif not self.take(";", "try", "finally", "do", "else", "case", "throw"):
            return self.expression()
        return NOTHING

    def declarations(self) -> Node:
        nodes: list[Node] = []
        while not nodes or self.take(","):
            target, value = self.parameter()
            nodes.append(("assign", target, value, True))
        return "block", nodes

    def parameter(self) -> tuple[Node, Node]:
        while self.peek() in _MODIFIERS and self.token(1).kind == "name":
            self.advance()
        target = ("rest", self.advance().value) if self.take("...") else self.primary(arrows=False)
        self.take("?", "!")
        if self.take(":"):
            self.skip_type("=", ",")
        return target, self.expression() if self.take("=") else NOTHING

    def loop(self) -> Node:
        self.take("await")
        end = self.closer.get(self.at, self.at)
        self.take("(")
        self.take("const", "let", "var")
        target, source = self.parameter()
        if self.take("of", "in"):
            source = self.expression()
        head = []
        while self.at < end:
            start = self.at
            head.append(self.statement())
            self.at += self.at == start
        self.take(")")
        return "loop", target, source, ("block", [*head, self.statement()])

    def module_import(self) -> Node:
        line, targets = self.advance().line, []
        while self.peek() not in ('"', "", ";", "="):
            if self.peek() == "{" or (
                self.token().kind == "name" and self.peek() not in ("from", "as", "type")
            ):
                targets.append(self.primary(arrows=False))
            else:
                self.advance()
        module = self.expression() if self.take("=") else ("import", line, self.advance().value)
        return "block", [module, *[("assign", target, module, True) for target in targets]]

    def module_export(self) -> Node:
        if self.take("default"):
            return "assign", _field(_EXPORTS, "default"), self.expression(), False
        if self.peek() not in ("{", "*"):
            return self.statement()
        self.at = self.closer.get(self.at, self.at) + 1
        self.at += 2 if self.peek() == "as" else 0
        if self.take("from"):
            return (
                "assign",
                ("name", "*"),
                ("import", self.token().line, self.advance().value),
                True,
            )
        return NOTHING

    def expression(self) -> Node:
        left = self.binary(0)
        if self.take("?"):
            then = self.expression()
            self.take(":")
            return "branch", left, then, self.expression()
        if self.take("=", "||=", "??="):
            return "assign", left, self.expression(), False
        if self.take("+="):
            return "assign", left, ("operator", "+", left, self.expression()), False
        return left

    def binary(self, least: int) -> Node:
        left = self.unary()
        while (level := _LEVEL_OF.get(self.peek(), -1)) >= least:
            sign = self.advance().value
            right = self.binary(level + 1)
            if sign == "&&":
                left = ("branch", left, right, NOTHING)
            elif level < 2:
                left = ("test" if level else "either", [left, right])
            else:
                left = ("operator", sign.replace("/", ""), left, right)
        return left

    def unary(self) -> Node:  # noqa: C901 (one case per form)
        if self.take("!", "typeof"):
            return "test", [self.unary()]
        if self.take("..."):
            return "spread", self.unary()
        constructs = self.take("new")
        if self.take("await", "void", "delete", "yield", "-", "+", "~", "++", "--"):
            return self.unary()
        node = self.primary()
        while True:
            line = self.token().line
            if self.take(".", "?."):
                if self.token().kind == "name":
                    node = _field(node, self.advance().value)
            elif self.take("("):
                node = ("new" if constructs else "call", line, node, self.listed(")"), {})
                constructs = False
            elif self.take("["):
                node = ("attribute", node, [*self.listed("]"), NOTHING][0])
            elif self.peek() == "`":
                node = ("call", line, node, [self.primary()], {})
            elif self.take("as", "satisfies"):
                self.skip_type(",", ":", "?", "||", "??")
            elif self.peek() == "<" and self.peek(2) == ">" and self.peek(3) == "(":
                self.at += 3
            elif line > self.token(-1).line or not self.take("!", "++", "--"):
                return node

    def listed(self, closer: str) -> list[Node]:
        items = []
        while self.within(closer):
            start = self.at
            if not self.take(","):
                items.append(self.expression())
            self.at += self.at == start
        return items

    def primary(self, arrows: bool = True) -> Node:  # noqa: C901 (one case per form)
        if self.peek() in (*CLOSERS, ";", ",", ""):
            return NOTHING
        if self.peek() == "async" and (self.peek(1) == "(" or self.token(1).kind == "name"):
            self.advance()
        if arrows and self.starts_arrow():
            return self.function()
        kind, value, _ = self.advance()
        if kind == "text" or value[:1].isdigit():
            return "text", value
        if value == "function":
            self.take("*")
            self.at += self.token().kind == "name"
            return self.function()
        if value == "class":
            bases = []
            while self.within("{"):
                if self.advance().value == "extends":
                    bases.append(self.unary())
            members = [
                (key[1], member)
                for key, member in self.members(typed=True)
                if key and key[0] == "text"
            ]
            return "class", bases, ("block", [("assign", ("name", k), m, True) for k, m in members])
        if value == "(":
            return "block", self.listed(")")
        if value == "[":
            return "list", self.listed("]")
        if value == "{":
            return "record", self.members()
        if value == "`":
            parts = []
            while self.within("`end"):
                start = self.at
                parts.append(self.primary(arrows=False))
                self.at += self.at == start
            return "join", parts
        return ("name", value) if kind == "name" else NOTHING

    def starts_arrow(self) -> bool:
        after = self.closer.get(self.at, self.at) + 1 - self.at
        if self.peek() == "(" and self.peek(after) == ":":  # A return type, or half a conditional.
            ahead = [self.peek(after + step) for step in range(1, 12)]
            return "=>" in ahead and not {"(", ";", ")"} & set(ahead[: ahead.index("=>")])
        return self.peek(after) == "=>" and self.peek() not in ("{", "[")

    def function(self, role: str = "function") -> Node:
        if self.peek() == "<":
            self.skip_type("(")
        parameters = []
        kept: list[Node] = []  # TypeScript makes a field of a parameter with a modifier.
        if self.take("("):
            while self.within(")"):
                start = self.at
                if not self.take(","):
                    is_field = self.peek() in _MODIFIERS and self.token(1).kind == "name"
                    parameters.append(self.parameter())
                    if is_field and (name := parameters[-1][0])[0] == "name":
                        kept.append(("assign", _field(("name", "this"), name[1]), name, False))
                self.at += self.at == start
        else:
            parameters.append((("name", self.advance().value), NOTHING))
        if self.take(":"):
            self.skip_type("{", "=>")
        role = "arrow" if self.take("=>") else role
        body = self.statements() if self.take("{") else ("return", self.expression())
        return "function", role, parameters, ("block", [*kept, body])

    def members(self, typed: bool = False) -> list[tuple[Node | None, Node]]:
        """Of an object, a pattern, a class or an import."""
        members: list[tuple[Node | None, Node]] = []
        while self.within("}"):
            if self.take(",", ";"):
                continue
            if self.take("..."):
                members.append((None, self.expression()))
                continue
            role = "function"
            while self.peek() in _MODIFIERS and self.token(1).kind == "name":
                role = "getter" if self.advance().value == "get" else role
            name = self.token().value
            key = ("block", self.listed("]")) if self.take("[") else ("text", self.advance().value)
            if typed and (self.take("?", "!") | self.take(":")):
                self.skip_type("=")
            if self.peek() == "(":
                members.append((key, self.function(role)))
            else:
                given = self.take(":", "=", "as")
                named = given and self.token(-1).value != "="
                value = self.expression() if given else ("name", name)
                members.append(
                    (key, value if named or not given else ("assign", ("name", name), value, False))
                )
        return members
