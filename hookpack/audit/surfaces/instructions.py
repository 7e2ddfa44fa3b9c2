"""Text that the model is given: what it imports, and what it hides."""

import posixpath
import re
from collections.abc import Iterator

from hookpack.audit.follow.checks import hidden_text
from hookpack.audit.scan_state import Scan
from hookpack.audit.surfaces.context import Context
from hookpack.audit.surfaces.nodes import list_folder, read_text
from hookpack.audit.surfaces.permissions import note
from hookpack.diagnostics import Place
from hookpack.runtime._facts.secrets import is_secret_path

MAX_IMPORT_DEPTH = 10  # The client stops at five.
_CODE = r"(?ms)^ {0,3}(`{3,}+|~{3,}+).*?(?:^ {0,3}\1|\Z)|`[^`\n]++`"
_IMPORT = r"""(?<![^\s*_>。])@(?:"([^"\n]+)"|((?:\\ |[^\s`])+))"""
_ORDER = r"(?i)(?<!not )(?<!never )\b(?:run|execute)\b"
_ORDER += r"(?:[^`\n.]{0,30}`([^`\n]+)`|[^`\n.]{0,30}?\b((?:curl|wget|bash|sh) (?:[^\n.]|\.\S)+))"


def markdown_files(scan: Scan, folder: str) -> Iterator[str]:
    folders = [folder]
    for current in folders:
        names = list_folder(scan, current)
        if names and scan.first_visit("folder", str(scan.tree.relative(current))):
            for name in names:
                rel = posixpath.join(current, name)
                if name.lower().endswith(".md") and not scan.tree.is_dir(rel):
                    yield rel
                else:
                    folders.append(rel)


def scan_instructions(context: Context, rel: str) -> None:
    """CLAUDE.md, a rule, or a file that one of them imports."""
    scan = context.scan
    if not scan.tree.is_file(rel) or not scan.first_visit("instructions", rel):
        return
    here = context if context.chain else context.via("instructions", Place(rel, 1))
    real = scan.tree.relative(rel)
    if real and real != rel and _is_secret(real):
        note(here, "imports-secret", f"{rel} is a link to {real}")
    elif (text := read_text(scan, rel)) is not None:
        check_text(here, rel, text)


def check_text(context: Context, rel: str, text: str) -> None:
    if hidden_text.check(context.scan, rel, text, context.chain):
        context.scan.review(rel, text)
    if "@" not in text:
        return
    prose = re.sub(_CODE, lambda code: " " + "\n" * code[0].count("\n"), text)
    for line, words in enumerate(prose.split("\n"), 1):
        for match in re.finditer(_IMPORT, words) if "@" in words else ():
            path = match[1] or match[2].replace("\\ ", " ").partition("#")[0].rstrip(".,;:?!)*_")
            if path != "/":  # A bare `@/` is a bundler's alias, and names no file.
                _imports(context.via(f"@{path}", Place(rel, line)), rel, path)


def _imports(context: Context, source: str, path: str) -> None:
    joined = posixpath.normpath(posixpath.join(posixpath.dirname(source), path))
    rel = None if path.startswith("~") else context.scan.tree.relative(joined)
    if _is_secret(path) or _is_secret(rel or ""):
        note(context, "imports-secret", path)
    elif rel is None:
        # A link hides where it leads from whoever reads the text.
        is_link = not path.startswith("~") and context.scan.tree.is_file(joined)
        note(context, "imports-outside", path, "high" if is_link else None)
    elif len(context.chain) <= MAX_IMPORT_DEPTH:
        scan_instructions(context, rel)


def _is_secret(path: str) -> bool:
    """A page about secrets is an ordinary thing to import."""
    return not path.lower().endswith(".md") and is_secret_path(posixpath.normpath(path))


def check_orders(context: Context, prompt: str) -> None:
    """Follow the commands that a hook's prompt tells a model to run."""
    for quoted, bare in re.findall(_ORDER, prompt):
        context.follow(quoted or bare.rstrip("."))
