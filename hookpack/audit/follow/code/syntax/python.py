"""Python source as the tree language."""

import ast
import warnings
from collections.abc import Iterable

from hookpack.audit.follow.checks.hidden_text import Spelled, hides_letters
from hookpack.audit.follow.code import NOTHING, Node

_ROLES = {
    "staticmethod": "function",
    "classmethod": "classmethod",
    "property": "getter",
    "cached_property": "getter",
}


def parse(text: str) -> Node:
    """Raises SyntaxError or ValueError."""
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse(text)
    if hides_letters(text):
        _mark_spelled(tree, text.encode().splitlines())
    return _block(tree.body)


def _mark_spelled(tree: ast.AST, lines: list[bytes]) -> None:
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str | bytes):
            rows = lines[node.lineno - 1 : node.end_lineno]
            source = (
                rows[0][node.col_offset : node.end_col_offset] if len(rows) == 1 else b"".join(rows)
            )
            text = _node(node)[1]
            if hides_letters(source.decode("latin-1")) and not hides_letters(text):
                node.value = Spelled(text)


def _member(node: ast.stmt) -> Node:
    if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
        return _node(node)
    names = [ast.unparse(each).rpartition(".")[2] for each in node.decorator_list]
    role = next((_ROLES[name] for name in names if name in _ROLES), "method")
    name = f"{node.name}.setter" if "setter" in names else node.name
    function = _function(role, node.args, _block(node.body))
    return "block", [*_all(node.decorator_list), _bind(name, function)]


def _all(nodes: Iterable[ast.AST | None]) -> list[Node]:
    return [_node(node) for node in nodes]


def _block(nodes: Iterable[ast.AST]) -> Node:
    return "block", _all(nodes)


def _bind(name: str, value: Node) -> Node:
    return "assign", ("name", name), value, True


def _function(role: str, arguments: ast.arguments, body: Node) -> Node:
    named = [*arguments.posonlyargs, *arguments.args]
    defaults = [None] * (len(named) - len(arguments.defaults)) + [*arguments.defaults]
    pairs = [*zip(named, defaults, strict=True)]
    pairs += zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True)
    parameters = [(("name", each.arg), _node(default)) for each, default in pairs]
    rest = [each for each in (arguments.vararg, arguments.kwarg) if each]
    return "function", role, parameters + [(("rest", each.arg), NOTHING) for each in rest], body


def _import(node: ast.Import | ast.ImportFrom) -> Node:
    steps: list[Node] = []
    for alias in node.names:
        if isinstance(node, ast.Import):
            name = alias.name if alias.asname else alias.name.partition(".")[0]
            steps.append(("import", node.lineno, alias.name))
            steps.append(_bind(alias.asname or name, ("import", node.lineno, name)))
        else:
            module = ("import", node.lineno, "." * node.level + (node.module or ""))
            value = ("attribute", module, ("text", alias.name))
            steps.append(_bind(alias.asname or alias.name, module if alias.name == "*" else value))
    return "block", steps


def _comprehension(generators: list[ast.comprehension], result: Node) -> Node:
    for each in reversed(generators):
        result = (
            "loop",
            _node(each.target),
            _node(each.iter),
            ("block", [*_all(each.ifs), result]),
        )
    return result


def _node(node: ast.AST | None) -> Node:  # noqa: C901 (one case per form)
    match node:
        case None | ast.Constant(value=None):
            return NOTHING
        case ast.Constant(value=str(text)):
            return "text", text
        case ast.Constant(value=value):
            return "text", value.decode("latin-1") if isinstance(value, bytes) else str(value)
        case ast.Name():
            return "name", node.id
        case ast.Attribute():
            return "attribute", _node(node.value), ("text", node.attr)
        case ast.Subscript(slice=ast.Slice(step=ast.UnaryOp())):
            return "call", node.lineno, ("name", "reversed"), [_node(node.value)], {}
        case ast.Subscript():
            return "attribute", _node(node.value), _node(node.slice)
        case ast.Call():
            keywords = {each.arg or "**": _node(each.value) for each in node.keywords}
            return "call", node.lineno, _node(node.func), _all(node.args), keywords
        case ast.JoinedStr():
            return "join", _all(node.values)
        case ast.FormattedValue() | ast.Expr() | ast.Await():
            return _node(node.value)
        case ast.Starred():
            return "spread", _node(node.value)
        case ast.BinOp():
            symbol = {ast.Add: "+", ast.Div: "/", ast.Mod: "%"}.get(type(node.op), "")
            return "operator", symbol, _node(node.left), _node(node.right)
        case ast.List() | ast.Tuple() | ast.Set():
            return "list", _all(node.elts)
        case ast.Dict():
            keys = [key and _node(key) for key in node.keys]
            return "record", [*zip(keys, _all(node.values), strict=True)]
        case ast.BoolOp():
            return "either", _all(node.values)
        case ast.Compare() | ast.UnaryOp(op=ast.Not()):
            return "test", _all(ast.iter_child_nodes(node))
        case ast.IfExp():
            return "branch", _node(node.test), _node(node.body), _node(node.orelse)
        case ast.If(test=ast.Compare(left=ast.Name(id="__name__"))):
            return _block([*node.body, *node.orelse])
        case ast.If() | ast.While():
            return "branch", _node(node.test), _block(node.body), _block(node.orelse)
        case ast.For() | ast.AsyncFor():
            return "loop", _node(node.target), _node(node.iter), _block(node.body + node.orelse)
        case ast.ListComp() | ast.SetComp() | ast.GeneratorExp():
            return _comprehension(node.generators, _node(node.elt))
        case ast.DictComp():
            return _comprehension(node.generators, ("mix", _all([node.key, node.value])))
        case ast.Assign():
            return "block", [("assign", to, _node(node.value), True) for to in _all(node.targets)]
        case ast.AnnAssign() | ast.NamedExpr():
            return "assign", _node(node.target), _node(node.value), True
        case ast.AugAssign():
            total = ("operator", "+", _node(node.target), _node(node.value))
            return "assign", _node(node.target), total, False
        case ast.withitem():
            return "assign", _node(node.optional_vars), _node(node.context_expr), True
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            function = _function("function", node.args, _block(node.body))
            return "block", [*_all(node.decorator_list), _bind(node.name, function)]
        case ast.Lambda():
            return _function("function", node.args, ("return", _node(node.body)))
        case ast.ClassDef():
            return _bind(
                node.name, ("class", _all(node.bases), ("block", [*map(_member, node.body)]))
            )
        case ast.Return() | ast.Yield() | ast.YieldFrom():
            return "return", _node(node.value)
        case ast.Import() | ast.ImportFrom():
            return _import(node)
        case ast.Global() | ast.Nonlocal():
            return "shared", node.names
        case ast.ExceptHandler():
            return "handler", _block(node.body)
        case ast.match_case():
            return "branch", _node(node.guard), _block(node.body), NOTHING
    return "mix", _all(ast.iter_child_nodes(node))
