"""Imports. A module of the project is evaluated once; any other is known by its name alone."""

from __future__ import annotations

import posixpath
import sys
from functools import lru_cache
from typing import TYPE_CHECKING

from hookpack.audit.follow import keyword_search, manifests, scripts
from hookpack.audit.follow.checks import opaque
from hookpack.audit.follow.code.values import Scope, Value, record, value
from hookpack.runtime.shell.model import UNKNOWN

if TYPE_CHECKING:
    from hookpack.audit.follow.code.machine import Machine
    from hookpack.audit.follow.code.syntax.nodes import Node
    from hookpack.audit.follow.flow import Flow

OWN = "file:"  # Starts the `api` of a module of the project, before its path.
MAX_PARSED = 500_000  # characters of modules in one scan, and as many of large scripts
_LARGE_SCRIPT = 100_000
_ENDINGS = ("", ".js", ".cjs", ".mjs", ".ts", ".tsx", "/index.js", "/index.ts", ".node")
# What `Event.log` imports. It writes only to hookpack's log, and is most of the runtime to follow.
_OWN_LOG = "hookpack.runtime._log"


@lru_cache(maxsize=256)
def _parsed(text: str, is_python: bool) -> Node:
    """Several hooks often share their modules."""
    if is_python:
        from hookpack.audit.follow.code.syntax import python

        return python.parse(text.replace(UNKNOWN, "_"))
    from hookpack.audit.follow.code.syntax import javascript

    return javascript.parse(text)


def evaluate(machine: Machine, flow: Flow, text: str, module: Value | None = None) -> None:
    """Without a `module`, it is the script that the process starts with."""
    if not _may_parse(flow, text, is_module=module is not None):
        machine.gives_up()
        return
    try:
        tree = _parsed(text, machine.python)
    except (SyntaxError, ValueError, MemoryError) as error:
        flow.move(getattr(error, "lineno", None) or 1)
        flow.report("cannot-follow", "this Python cannot be parsed")
        keyword_search.run(flow, text)
        return
    former = machine.scope, machine.flow
    machine.scope, machine.flow = Scope(), flow
    names = machine.scope.names
    path = f"{flow.root}/{flow.file}"
    names["__file__"] = names["__filename"] = value(path)
    names["__dirname"] = value(posixpath.dirname(path))
    module = record({}) if module is None else module
    module.fields = names
    if not machine.python:
        exports = record({})
        names |= {"exports": exports, "module": record({"exports": exports})}
    machine.evaluate(tree)
    if not machine.python:
        exported = (names["module"].fields or {}).get("exports", exports)
        default = (exported.fields or {}).get("default", exported)
        module.fields = names | (exported.fields or {}) | (default.fields or {})
        module.invoke = default.invoke
    machine.scope, machine.flow = former


def import_statement(machine: Machine, name: str) -> Value:
    """In a JavaScript file, its name is written out, so it can mean only the file that it finds."""
    loads, is_fixed = machine.flow.run.loads, not (machine.python or machine.flow.inline)
    at = len(loads)
    module = load(machine, name)
    if is_fixed and loads[at:] and machine.flow.is_file(loads[at].path):
        del loads[at]
    return module


def load(machine: Machine, name: str) -> Value:
    find = _python if machine.python else _javascript
    flow = machine.flow
    if name == _OWN_LOG and flow.file in flow.scan.vouched:
        return value(api=name)
    is_followed = flow.run.follows_imports or _is_beside(machine, name)
    found = find(machine, name) if is_followed else None
    return value(api=name.removeprefix("node:").replace("/", ".")) if found is None else found


def _is_beside(machine: Machine, name: str) -> bool:
    if machine.python:
        return machine.flow.is_file(f"{_folder(machine.flow)}/{name.lstrip('.')}.py")
    return posixpath.dirname(name) == "."


def load_file(machine: Machine, name: str) -> Value:
    path = machine.flow.absolute(name)
    if path not in machine.modules:
        module = machine.modules[path] = record({})
        module.api = f"{OWN}{path}"
        for flow, text in scripts.load(machine.flow, name, machine.language, is_module=True):
            evaluate(machine, flow, text, module)
    return machine.modules[path]


def _may_parse(flow: Flow, text: str, is_module: bool) -> bool:
    """A hook may import or bundle a whole application. A pack is followed whatever its size."""
    parsed = flow.disk.modules if is_module else flow.disk.large_scripts
    if flow.scan.vouched or (not is_module and len(text) < _LARGE_SCRIPT):
        return True
    if sum(map(len, parsed)) < MAX_PARSED:
        parsed.add(text)
    return text in parsed


def _exists(flow: Flow, path: str) -> bool:
    return flow.is_file(path) or flow.absolute(path) in flow.disk.written


def _folder(flow: Flow) -> str:
    return flow.cwd if flow.inline else posixpath.dirname(f"{flow.root}/{flow.file}")


def _javascript(machine: Machine, name: str) -> Value | None:
    flow = machine.flow
    if name.startswith(("http://", "https://")):
        flow.judge_code(flow.connect(name, frozenset()))
    elif name.startswith(("data:", UNKNOWN)) and not flow.judge_code(value(name)):
        load_file(machine, name if name.startswith(UNKNOWN) else UNKNOWN)
    if name.startswith("#"):
        files = manifests.imported(flow, _folder(flow), name)
        loaded = [load_file(machine, file) for file in files]
        return loaded[0] if loaded else None
    if not name.startswith((".", "/")):
        package = f"{flow.root}/node_modules/{name}"
        committed = [package + end for end in _ENDINGS if flow.is_committed(package + end)]
        return load_file(machine, committed[0]) if committed else None
    path = posixpath.join(_folder(flow), name)
    if name.endswith(".json"):
        return value(flow.excerpt(path))
    candidates = [path + ending for ending in _ENDINGS] + [path.removesuffix(".js") + ".ts"]
    candidates += manifests.entry_points(flow, path, "main")
    return load_file(machine, next((each for each in candidates if _exists(flow, each)), path))


def _python(machine: Machine, name: str) -> Value | None:
    flow = machine.flow
    parts = name.lstrip(".").split(".")
    if UNKNOWN in name:
        path = "/".join(parts)
        return load_file(machine, UNKNOWN if path == UNKNOWN else f"{UNKNOWN}/{path}.py")
    if dots := len(name) - len(name.lstrip(".")):
        tops = [_folder(flow) + "/.." * (dots - 1)]
    elif parts[0] in sys.builtin_module_names or parts[0] == "os":
        return None
    else:
        # A file beside the script is imported in place of a standard module of its name.
        tops = [_folder(machine.first), *machine.search_path]
        tops += flow.variable("PYTHONPATH").split(":")
        if parts[0] not in sys.stdlib_module_names:
            tops += [flow.cwd, flow.root, f"{flow.root}/src"]
    for top in tops:
        module = _inner_module(machine, top, parts[0])
        if module is not None and (module.fields or parts[0] not in sys.stdlib_module_names):
            for depth, part in enumerate(parts[1:], 1):
                module = _inner_module(machine, "/".join([top, *parts[:depth]]), part)
            return module
    return None


def in_package(machine: Machine, package: Value, name: str) -> Value:
    """A member that the package's `__init__.py` does not define may be a module in its folder."""
    found = _inner_module(machine, posixpath.dirname(package.api.removeprefix(OWN)), name)
    return value() if found is None else found


def _inner_module(machine: Machine, folder: str, name: str) -> Value | None:
    flow, path = machine.flow, f"{folder}/{name}"
    opaque.check_python_module(flow, folder, name)
    opaque.check_python_module(flow, path, "__init__")
    for file in (f"{path}/__init__.py", f"{path}.py"):
        if _exists(flow, file):
            return load_file(machine, file)
    rel = flow.relative(path)
    if rel is not None and flow.scan.tree.is_dir(rel):
        return value(api=f"{OWN}{flow.absolute(path)}/__init__.py")
    return None
