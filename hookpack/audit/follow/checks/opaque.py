"""Code that nobody can read: compiled, packed, minified or obfuscated."""

import posixpath
import re

from hookpack.audit.follow.flow import Flow
from hookpack.audit.tree import Unreadable
from hookpack.runtime.shell.model import UNKNOWN

_COMPILED = tuple(".pyc .pyz .so .dylib .pyd .dll .exe .node .wasm .jar .class .phar .jsc".split())
# Their tools have every project commit them, and run its build files, which are not followed.
_BUILD_WRAPPERS = ("/gradle/wrapper/gradle-wrapper.jar", "/.mvn/wrapper/maven-wrapper.jar")
_ONE_STRING = r"""[\w\s=]*(?:"(?:[^"\\]++|\\.)*+"|'(?:[^'\\]++|\\.)*+')[,;]?"""
_LONG_LINE = 500
_ENOUGH_TO_HIDE_IN = 3000  # characters
_ENDLESS_LINE = 100_000


def is_compiled(name: str) -> bool:
    return name.lower().endswith(_COMPILED)


def is_binary(flow: Flow, rel: str) -> bool:
    try:
        return b"\0" in (flow.scan.tree.read(rel) or b"")[:4096]
    except Unreadable:
        return True


def form_of(rel: str, text: str) -> str | None:
    """Why a script's text cannot be read, if it cannot."""
    if UNKNOWN in text[:256] or is_compiled(rel):
        return "a compiled or packed program"
    if "_0x" in text and len(re.findall(r"\b_0x[0-9a-f]{4}", text)) >= 10:
        return "obfuscated"
    if len(text) < _ENOUGH_TO_HIDE_IN:
        return None
    if text.count("\\x") * 8 > len(text):
        return "obfuscated"
    dense = [len(line) for line in text.split("\n") if len(line) > _LONG_LINE and _is_dense(line)]
    # Any large program has a few long lines, such as patterns.
    is_much = sum(dense) >= max(_ENOUGH_TO_HIDE_IN, len(text) // 20)
    return "minified" if is_much or max(dense, default=0) >= _ENOUGH_TO_HIDE_IN else None


def _is_dense(line: str) -> bool:
    """Prose and data make long lines too, but with many spaces or few calls in them."""
    is_prose = line.count(" ") * 12 > len(line) and re.fullmatch(_ONE_STRING, line)
    if is_prose or "sourceMappingURL=" in line[:40]:
        return False
    return len(line) > _ENDLESS_LINE or sum(map(line.count, "(;=")) * 25 > len(line)


def report(flow: Flow, rel: str, form: str) -> None:
    digest = flow.scan.tree.digest(rel)
    flow.scan.review(rel, f"(binary, SHA-256 {digest})")
    level = "medium" if f"/{rel}".endswith(_BUILD_WRAPPERS) else None
    flow.report("unreadable-script", f"runs {rel}, which is {form} ({digest[:8]})", level)


def check_python_module(flow: Flow, folder: str, name: str) -> None:
    """Python prefers an extension to source, and cached bytecode to both the source and nothing."""
    for rel in _named(flow, folder, name):
        has_source = flow.scan.tree.is_file(rel.removesuffix("c"))
        if rel.endswith((".so", ".pyd")) or (rel.endswith(f"{name}.pyc") and not has_source):
            report(flow, rel, "a compiled module")
    for rel in _named(flow, f"{folder}/__pycache__", name):
        flags = flow.scan.tree.peek(rel)[4:8]
        # What Python writes by itself is tied to the source's time, which no clone keeps.
        if rel.endswith(".pyc") and flags != bytes(4):
            report(flow, rel, "bytecode that can stand in for its source")


def _named(flow: Flow, folder: str, name: str) -> list[str]:
    rel = flow.relative(folder)
    if rel is None:
        return []
    if rel not in flow.disk.compiled:
        names = flow.scan.tree.list(rel) if flow.scan.tree.is_dir(rel) else []
        flow.disk.compiled[rel] = list(filter(is_compiled, names))
    found = [each for each in flow.disk.compiled[rel] if each.startswith(f"{name}.")]
    return [posixpath.join(rel, each) for each in found]
