"""The launcher and the runtime: as a bundle of their own, or beside a pack to make it whole."""

import json
import os
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from hookpack.bundle.errors import CannotAssemble
from hookpack.bundle.manifest import MANIFEST
from hookpack.bundle.metadata import PLUGIN_FILE, RUNTIME_NAME, Metadata
from hookpack.bundle.names import BYTECODE_FOLDER

RUNTIME_DIR = Path(__file__).parent.parent / "runtime"

# Any mention outside a comment counts, so imports inside functions do. Parsing is too slow.
_RUNTIME_MENTION = re.compile(rb"hookpack\.runtime((?:\.\w+)*)(?: +import\b *(\([^()]*\)|.*))?")
_LOADED_BY_BOOT = b"from hookpack.runtime._boot import loader"
_COMMENT = re.compile(rb"#.*")
_WORD = re.compile(rb"\w+")


def launcher_script(is_plugin: bool) -> bytes:
    """run.sh, with the two pieces of Python that must be there before any bundle is open."""
    script = _read_runtime("_boot/run.sh")
    for name in ("warm.py", "check.py"):
        script = script.replace(f"@{name}@".encode(), _read_runtime(f"_boot/{name}").rstrip())
    # What vouches for the files is fixed here, so that no file planted beside run.sh changes it.
    return script.replace(b'"lock.toml"', f'"{MANIFEST}"'.encode()) if is_plugin else script


def runtime_files(version: str) -> dict[str, bytes]:
    """The runtime that an install's packs share, unsigned."""
    plugin = {"name": RUNTIME_NAME, "version": version, "description": "What every pack runs on"}
    return {
        PLUGIN_FILE: (json.dumps(plugin, indent=2) + "\n").encode(),
        "run.sh": launcher_script(is_plugin=False),
        **{f"hookpack/runtime/{path}": _read_runtime(path) for path in _runtime_modules().values()},
    }


def launcher_files(pack_files: Mapping[str, bytes], metadata: Metadata) -> dict[str, bytes]:
    hooks_module = f"{metadata.package}/hooks.py"
    if hooks_module not in pack_files:
        raise CannotAssemble(f"{hooks_module} is missing; the launcher looks there for HOOKS")
    files = {
        "run.sh": launcher_script(is_plugin=True),
        "pack_info.py": _pack_info(metadata),
    }
    unread = [item for item in {**pack_files, **files}.items() if item[0].endswith(".py")]
    unread.append(("run.sh", _LOADED_BY_BOOT))
    modules = _runtime_modules()
    while unread:
        for module in _mentioned_modules(*unread.pop()):
            name = f"hookpack/runtime/{modules[module]}"
            if name not in files:
                files[name] = _read_runtime(modules[module])
                unread.append((name, files[name]))
    return files


@cache
def _read_runtime(relative_path: str) -> bytes:
    try:
        with open(f"{RUNTIME_DIR}/{relative_path}", "rb", buffering=0) as file:
            return file.read()
    except OSError as error:
        raise CannotAssemble(
            f"cannot read {error.filename}: {error.strerror}; reinstall hookpack"
        ) from error


@cache
def _runtime_modules() -> dict[str, str]:
    """Map what follows "hookpack.runtime" in a module's name ("", ".shell.words") to its file."""
    paths = []
    for folder, folders, names in os.walk(RUNTIME_DIR):
        folders[:] = set(folders) - {BYTECODE_FOLDER}
        inside = folder.removeprefix(str(RUNTIME_DIR)).split(os.sep)[1:]
        paths += ["/".join((*inside, name)) for name in names if name.endswith(".py")]
    paths.remove("_boot/warm.py")  # It is no module, and stands in run.sh.
    return {
        f"/{path}".removesuffix(".py").removesuffix("/__init__").replace("/", "."): path
        for path in sorted(paths)
    }


@cache  # Packs share most of the runtime.
def _mentioned_modules(name: str, source: bytes) -> set[str]:
    found: set[str] = set()
    # Most of a module lies past its last import, and need not be searched.
    if (end := source.find(b"\ndef ", source.rfind(b"hookpack.runtime") + 1)) > 0:
        source = source[:end]
    for path, imported in _RUNTIME_MENTION.findall(_COMMENT.sub(b"", source)):
        module = path.decode()
        if imported and module not in _runtime_modules():
            raise CannotAssemble(f"{name} imports hookpack.runtime{module}, which does not exist")
        found |= _with_parents_and_members(module, imported)
    return found


@cache  # Many modules have the same import.
def _with_parents_and_members(module: str, imported: bytes) -> set[str]:
    parts = module.split(".")
    with_parents = [".".join(parts[: end + 1]) for end in range(len(parts))]
    members = [f"{module}.{word.decode()}" for word in _WORD.findall(imported)]
    return _runtime_modules().keys() & (with_parents + members)


def _pack_info(metadata: Metadata) -> bytes:
    """pack.toml as Python, which a hook loads far faster. ASCII, as repr varies with Unicode."""
    options = "".join(
        f"    {key!a}: {(option.type, option.default)!a},\n"
        for key, option in metadata.options.items()
    )
    return (
        '"""Generated from plugin.json and pack.toml."""\n\n'
        f"NAME = {metadata.name!a}\n"
        f"PACKAGE = {metadata.package!a}\n"
        f"GUARD = {metadata.guard}\n"
        f"CAPABILITIES = {tuple(metadata.capabilities)!a}\n"
        f"OPTIONS = {{\n{options}}}\n"
    ).encode()
