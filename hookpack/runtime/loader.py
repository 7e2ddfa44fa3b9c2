"""Serve a pack's modules from one file of bytecode under HOME, never from the pack's folder.

boot.py executes this file before anything of the pack can be imported. Paths are relative to the
working directory, so an upgrade that renames the folder does not disturb a running hook.
"""

from __future__ import annotations

import marshal
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType
else:
    ModuleSpec = type(sys.__spec__)


class Importer:
    def __init__(self, modules: dict[str, bytes]) -> None:
        self.modules = modules

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        is_package = f"{name}.__init__" in self.modules
        if is_package or name in self.modules:
            return ModuleSpec(name, self, is_package=is_package)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        code = self.modules.get(name) or self.modules[f"{name}.__init__"]
        exec(marshal.loads(code), module.__dict__)


def start(modules: dict[str, bytes] | None, key: bytes, cache: bytes) -> None:
    if modules is None:
        sources = _read_sources()
        modules = _compile(sources)
        sys.meta_path.insert(0, Importer(modules))
        from hookpack.runtime.bytecode import store

        store(sources, modules, key, cache)
    else:
        sys.meta_path.insert(0, Importer(modules))
        from hookpack.runtime.lazy_os import defer_os

        defer_os()
    from hookpack.runtime.main import main

    main()


def _read_sources() -> dict[str, bytes]:
    import os

    sources = {}
    for folder, _, names in os.walk("."):
        for name in names:
            path = f"{folder}/{name}"[2:].replace(os.sep, "/")
            if name.endswith(".py") and path != "boot.py":
                with open(path, "rb") as file:
                    sources[path] = file.read()
    return sources


def _compile(sources: dict[str, bytes]) -> dict[str, bytes]:
    import __future__

    modules = {}
    empty = marshal.dumps(compile("", "", "exec"))
    for path, source in sources.items():
        # The flag does the work of the statement, which would import a module at every run.
        source = source.replace(b"\nfrom __future__ import annotations", b"\n", 1)
        try:
            code = compile(source, path, "exec", __future__.annotations.compiler_flag, True, 2)
        except (SyntaxError, ValueError) as error:
            # Raised on import, where the hook's error boundary can report it.
            code = compile(f"raise ImportError({f'{path}: {error}'!r})", path, "exec")
        name = path[:-3].replace("/", ".")
        modules[name] = marshal.dumps(code)
        if "." in name:
            modules.setdefault(f"{name.rpartition('.')[0]}.__init__", empty)
    return modules
