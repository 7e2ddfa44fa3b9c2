"""Python source as nodes."""

import ast
import warnings
from collections.abc import Iterable

from hookpack.audit.follow.checks.hidden_text import Spelled, hides_letters
from hookpack.audit.follow.code.syntax import nodes
from hookpack.audit.follow.code.syntax.nodes import NOTHING, Assign, Block, Name, Node, Role

_ROLE_OF_DECORATOR: dict[str, Role] = {
    "staticmethod": "function",
    "classmethod": "classmethod",
    "property": "getter",
    "cached_property": "getter",
}
_SYMBOLS = {ast.Add: "+", ast.Div: "/", ast.Mod: "%", ast.BitOr: "|"}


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
            text = _as_text(node.value)
            if hides_letters(source.decode("latin-1")) and not hides_letters(text):
                node.value = Spelled(text)


def _as_text(constant: object) -> str:
    if isinstance(constant, bytes):
        return constant.decode("latin-1")
    return constant if isinstance(constant, str) else str(constant)


def _node(node: ast.AST | None) -> Node:
    if node is None:
        return NOTHING
    modelled = _expression(node) if isinstance(node, ast.expr) else _statement(node)
    return modelled or nodes.Mix(_all(ast.iter_child_nodes(node)))


def _all(several: Iterable[ast.AST | None]) -> list[Node]:
    return [_node(node) for node in several]


def _block(statements: Iterable[ast.AST]) -> Block:
    return Block(_all(statements))


def _expression(node: ast.expr) -> Node | None:  # noqa: C901 (one case per form)
    match node:
        case ast.Name():
            return Name(node.id)
        case ast.Constant():
            return NOTHING if node.value is None else nodes.Text(_as_text(node.value))
        case ast.Attribute():
            return nodes.field(_node(node.value), node.attr)
        case ast.Call():
            keywords = {each.arg or "**": _node(each.value) for each in node.keywords}
            return nodes.Call(node.lineno, _node(node.func), _all(node.args), keywords)
        case ast.Subscript(slice=ast.Slice(step=ast.UnaryOp())):
            return nodes.Call(node.lineno, Name("reversed"), [_node(node.value)], {})
        case ast.Subscript():
            return nodes.Attribute(_node(node.value), _node(node.slice))
        case ast.JoinedStr():
            return nodes.Template(_all(node.values))
        case ast.FormattedValue() | ast.Await():
            return _node(node.value)
        case ast.Starred():
            return nodes.Spread(_node(node.value))
        case ast.BinOp():
            symbol = _SYMBOLS.get(type(node.op), "")
            return nodes.Operator(symbol, _node(node.left), _node(node.right))
        case ast.List() | ast.Tuple() | ast.Set():
            return nodes.List(_all(node.elts))
        case ast.Dict():
            keys = [_node(key) if key else None for key in node.keys]
            return nodes.Record([*zip(keys, _all(node.values), strict=True)])
        case ast.BoolOp():
            return nodes.Either(_all(node.values))
        case ast.Compare():
            return nodes.Comparison(_all([node.left, *node.comparators]))
        case ast.UnaryOp(op=ast.Not()):
            return nodes.Comparison([_node(node.operand)])
        case ast.IfExp():
            return nodes.Branch(_node(node.test), _node(node.body), _node(node.orelse))
        case ast.ListComp() | ast.SetComp() | ast.GeneratorExp():
            return _comprehension(node.generators, _node(node.elt))
        case ast.DictComp():
            return _comprehension(node.generators, nodes.Mix(_all([node.key, node.value])))
        case ast.NamedExpr():
            return Assign(_node(node.target), _node(node.value))
        case ast.Lambda():
            return _function("function", node.args, nodes.Return(_node(node.body)))
        case ast.Yield() | ast.YieldFrom():
            return nodes.Return(_node(node.value))
    return None


def _statement(node: ast.AST) -> Node | None:  # noqa: C901 (one case per form)
    match node:
        case ast.Expr():
            return _node(node.value)
        case ast.Assign():
            return Block([Assign(target, _node(node.value)) for target in _all(node.targets)])
        case ast.AnnAssign():
            return Assign(_node(node.target), _node(node.value))
        case ast.AugAssign():
            total = nodes.Operator("+", _node(node.target), _node(node.value))
            return Assign(_node(node.target), total, declares=False)
        case ast.withitem():
            return Assign(_node(node.optional_vars), _node(node.context_expr))
        case ast.If(test=ast.Compare(left=ast.Name(id="__name__"))):
            return _block([*node.body, *node.orelse])
        case ast.If() | ast.While():
            return nodes.Branch(_node(node.test), _block(node.body), _block(node.orelse))
        case ast.For() | ast.AsyncFor():
            return nodes.Loop(_node(node.target), _node(node.iter), _block(node.body + node.orelse))
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            return _definition(node, node.name, "function")
        case ast.ClassDef():
            body = Block([*map(_member, node.body)])
            return Assign(Name(node.name), nodes.Class(_all(node.bases), body))
        case ast.Return():
            return nodes.Return(_node(node.value))
        case ast.Import():
            return Block([_import(node.lineno, alias) for alias in node.names])
        case ast.ImportFrom():
            return _import_from(node)
        case ast.Global() | ast.Nonlocal():
            return nodes.Global(node.names)
        case ast.ExceptHandler():
            return nodes.perhaps(_block(node.body))
        case ast.match_case():
            return nodes.Branch(_node(node.guard), _block(node.body), NOTHING)
    return None


def _comprehension(generators: list[ast.comprehension], result: Node) -> Node:
    for each in reversed(generators):
        result = nodes.Loop(_node(each.target), _node(each.iter), Block([*_all(each.ifs), result]))
    return result


def _member(node: ast.stmt) -> Node:
    if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
        return _node(node)
    names = [ast.unparse(each).rpartition(".")[2] for each in node.decorator_list]
    roles = [_ROLE_OF_DECORATOR[name] for name in names if name in _ROLE_OF_DECORATOR]
    name = f"{node.name}.setter" if "setter" in names else node.name
    return _definition(node, name, roles[0] if roles else "method")


def _definition(node: ast.FunctionDef | ast.AsyncFunctionDef, name: str, role: Role) -> Node:
    function = _function(role, node.args, _block(node.body))
    return Block([*_all(node.decorator_list), Assign(Name(name), function)])


def _function(role: Role, arguments: ast.arguments, body: Node) -> Node:
    named = [*arguments.posonlyargs, *arguments.args]
    defaults = [None] * (len(named) - len(arguments.defaults)) + [*arguments.defaults]
    pairs = [*zip(named, defaults, strict=True)]
    pairs += zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True)
    parameters = [nodes.Parameter(Name(each.arg), _node(default)) for each, default in pairs]
    for rest in filter(None, (arguments.vararg, arguments.kwarg)):
        parameters.append(nodes.Parameter(nodes.Spread(Name(rest.arg)), NOTHING))
    return nodes.Function(role, parameters, body)


def _import(line: int, alias: ast.alias) -> Node:
    module = nodes.Import(line, alias.name)
    top = alias.name.partition(".")[0]
    if alias.asname or top == alias.name:
        return Assign(Name(alias.asname or top), module)
    return Block([module, Assign(Name(top), nodes.Import(line, top))])  # `import a.b` names `a`.


def _import_from(node: ast.ImportFrom) -> Node:
    module = nodes.Import(node.lineno, "." * node.level + (node.module or ""))
    if node.names[0].name == "*":
        return Assign(nodes.ALL_NAMES, module)
    pattern = [(nodes.Text(each.name), Name(each.asname or each.name)) for each in node.names]
    return Assign(nodes.Record(pattern), module)
