"""What could not be followed is still covered: consent takes in every file that it could be."""

import posixpath
import re
from collections.abc import Iterable, Iterator

from hookpack.audit.follow import marks
from hookpack.audit.follow.flow import Flow
from hookpack.audit.follow.languages import language_of_name
from hookpack.audit.tree import Tree, Unreadable
from hookpack.runtime.shell.model import UNKNOWN

_WORD_BYTES = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./@$}"
_TO_WORDS = bytes(byte if byte in _WORD_BYTES or byte > 127 else 32 for byte in range(256))


def cover(flow: Flow, rel: str) -> str:
    """Returns the file's text, or nothing if it has none that can be shown."""
    if rel not in flow.disk.covered:
        flow.disk.covered[rel] = _review(flow, rel)
    return flow.disk.covered[rel]


def _review(flow: Flow, rel: str) -> str:
    scan = flow.scan
    if marks.of_path(flow.absolute(f"{flow.root}/{rel}"), flow.root) and not language_of_name(rel):
        return ""
    try:
        data = scan.tree.read(rel) or b""
    except Unreadable:
        data = b"\0"
    if b"\0" in data[:256]:
        scan.review(rel, f"(binary, SHA-256 {scan.tree.digest(rel)})")
        return ""
    text = data.decode("utf-8-sig", "backslashreplace").replace("\r\n", "\n")
    scan.review(rel, text)
    return text


def matching(flow: Flow, path: str) -> list[str]:
    """The files of the project that a path with unknown parts could name."""
    if not (flow.inside(path) or path.startswith(UNKNOWN)):
        return []
    # An unknown folder may be the one before it, or the root.
    pattern = re.sub("\0+/?", UNKNOWN, path.removeprefix(f"{flow.root}/"))
    if pattern not in flow.disk.matches:
        first, *rest = pattern.split(UNKNOWN)
        top, longest = posixpath.dirname(first), max(first, *rest, key=len)
        likely = [rel for rel in flow.scan.tree.files(top) if longest in rel]
        files = [rel for rel in likely if _holds_in_order(rel, first, rest)]
        flow.disk.matches[pattern] = files if rest[-1] or top else scripts_among(flow, files)
    return flow.disk.matches[pattern]


def _holds_in_order(rel: str, first: str, rest: list[str]) -> bool:
    at = len(first) if rel.startswith(first) and rel.endswith(rest[-1]) else -1
    for part in rest:
        if at < 0 or (at := rel.find(part, at)) < 0:
            return False
        at += len(part)
    return True


def scripts_among(flow: Flow, files: list[str]) -> list[str]:
    known = flow.disk.is_script
    for rel in files:
        if rel not in known:
            known[rel] = _is_script(flow.scan.tree, rel)
    return [rel for rel in files if known[rel]]


def _is_script(tree: Tree, rel: str) -> bool:
    if "." in posixpath.basename(rel):
        return language_of_name(rel) is not None
    try:
        return (tree.read(rel) or b"").startswith((b"#!", b"\x7fELF"))
    except Unreadable:
        return True


def scripts_below(flow: Flow, folder: str, language: str | None) -> list[str]:
    """With no language, those that a shell could start. The root's own source is not among them."""
    found = scripts_among(flow, flow.scan.tree.files(folder))
    if language is None and folder:
        return found
    # A script whose name has no ending is most often shell.
    return [rel for rel in found if (language_of_name(rel) or "shell") == (language or "shell")]


def cover_mentioned(flow: Flow, texts: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """Cover the scripts that these files name, and those that they name. Yields each, as given."""
    disk, tree = flow.disk, flow.scan.tree
    if not disk.by_name:
        for rel in tree.files(""):
            name = posixpath.basename(rel)
            if language_of_name(name) or "." not in name:
                for key in {name, name.rpartition(".")[0] or name}:
                    disk.by_name.setdefault(key, []).append(rel)
    waiting, seen = list(texts), set()
    for source, text in waiting:
        if (source, text) not in disk.mentions:
            disk.mentions[source, text] = _mentioned(flow, source, text)
        for rel in disk.mentions[source, text]:
            if rel not in seen:
                seen.add(rel)
                waiting.append((rel, cover(flow, rel)))
                yield waiting[-1]


def _mentioned(flow: Flow, source: str, text: str) -> list[str]:
    code = "\n".join(line for line in text.split("\n") if not line.lstrip().startswith("#"))
    folder, found = posixpath.dirname(source), set()
    imports = language_of_name(source) not in (None, "shell")
    for spelling in set(code.encode(errors="replace").translate(_TO_WORDS).split()):
        word = spelling.decode()
        if word.isidentifier() and word not in flow.disk.by_name:
            continue
        above, _, name = word.removeprefix("-").rstrip("}").rpartition("/")
        for key in (name, *name.split(".")) if imports and "." in name else (name,):
            for rel in flow.disk.by_name.get(key, ()):
                its_folder, _, its_name = rel.rpartition("/")
                is_near = its_folder == folder or _may_lead_to(above, its_folder)
                if its_name == key:
                    is_meant = is_near or language_of_name(rel) == "shell"
                else:  # Only an import leaves out the ending.
                    is_meant = is_near and imports
                if is_meant:
                    found.add(rel)
    return scripts_among(flow, sorted(found))


def _may_lead_to(written: str, folder: str) -> bool:
    last = written.rpartition("/")[2]
    is_variable = "$" in last or last.endswith("}")
    return is_variable or (bool(last) and last == folder.rpartition("/")[2])
