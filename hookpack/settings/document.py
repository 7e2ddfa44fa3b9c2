"""Reading a settings file as the client does, and saying where it would refuse one."""

import codecs
import json
import re
from itertools import islice
from typing import Any

from hookpack.errors import HookpackError
from hookpack.settings.schema import KeyPath, faults_of
from hookpack.settings.spans import WHITESPACE, Span, without_comments

MAX_BYTES = 4 * 1024 * 1024
MAX_DEPTH = 100
MAX_WARNINGS = 20
BOM = "\ufeff"

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[\]{}]|NaN|Infinity|/[/*]|<{7}|,(?=[ \t\r\n]*+[\]}])')
_NOT_JSON = {
    "//": "JSON allows no comment",
    "/*": "JSON allows no comment",
    ",": "JSON allows no trailing comma",
    "<<<<<<<": "a merge conflict is unresolved",
    "NaN": "JSON has no NaN",
    "Infinity": "JSON has no Infinity",
}
_DROPPED = "Claude Code ignores the whole file until that is fixed"
_MEND = ". Fix that, and try again"


class SettingsError(HookpackError):
    """A settings file that cannot be used as it is. Lines and columns count from 1."""

    def __init__(self, name: str, text: str, position: int, problem: str) -> None:
        self.line, self.column = line_and_column(text, position)
        self.problem = f"line {self.line}, column {self.column}: {problem}."
        super().__init__(f"{name}: {self.problem}")


def codec_of(data: bytes) -> tuple[str, str]:
    """The encoding and error handler with which these bytes survive a round trip through text.

    The client reads UTF-16 after its mark, as Windows PowerShell writes it, and otherwise UTF-8,
    in which it puts up with stray bytes.
    """
    if data.startswith(codecs.BOM_UTF16_LE) and len(data) % 2 == 0:
        return "utf-16-le", "surrogatepass"
    return "utf-8", "surrogateescape"


def is_blank(text: str) -> bool:
    return not text.removeprefix(BOM).strip(WHITESPACE)


def parse_settings(data: bytes, name: str) -> dict[str, Any]:
    """Parse a file that the client would load, else raise SettingsError. A blank file is empty."""
    document = _parse_object(data, name, f". {_DROPPED}")
    for path, fault in faults_of(document):
        if fault.is_error:
            text = data.decode(*codec_of(data))
            position = Span.root(text).at(path).member_start
            raise SettingsError(
                name, text, position, f"{_describe(path, fault.problem)}. {_DROPPED}"
            )
    return document


def parse_other_settings(data: bytes, name: str) -> dict[str, Any]:
    """Another agent's file, whose keys are not Claude Code's."""
    return _parse_object(data, name, _MEND)


def parse_commented_settings(data: bytes, name: str) -> dict[str, Any]:
    """The same, for an agent that allows comments."""
    return _parse_object(data, name, _MEND, allows_comments=True)


def _parse_object(
    data: bytes, name: str, outcome: str, allows_comments: bool = False
) -> dict[str, Any]:
    if len(data) > MAX_BYTES:
        raise SettingsError(name, "", 0, f"the file is over {MAX_BYTES >> 20} MiB; make it smaller")
    text = data.decode(*codec_of(data))
    if is_blank(text):
        return {}
    if allows_comments:
        text = without_comments(text)
    document = _parse_json(text.removeprefix(BOM), name, outcome)
    if not isinstance(document, dict):
        problem = f"settings must be an object, in braces{outcome}"
        raise SettingsError(name, text, Span.root(text).start, problem)
    return document


def settings_warnings(data: bytes, name: str) -> list[str]:
    """Say what, in a file that loads, may not work as its author expects."""
    document = parse_settings(data, name)
    text = data.decode(*codec_of(data))
    warnings = []
    if text.startswith(BOM):
        warnings.append(
            f"{name} begins with a byte-order mark (BOM), so the desktop app may skip it. "
            "Save it as UTF-8 without one."
        )
    if faults := list(islice(faults_of(document), MAX_WARNINGS)):
        root = Span.root(text)
        for path, fault in faults:
            line, column = line_and_column(text, root.at(path).member_start)
            warnings.append(
                f"{name}: line {line}, column {column}: {_describe(path, fault.problem)}, "
                "so Claude Code ignores it."
            )
    return warnings


def _parse_json(text: str, name: str, outcome: str) -> object:
    # The scan goes first to bound the nesting, but an earlier syntax error is the one to report.
    position, problem = _first_forbidden_token(text, outcome)
    try:
        document = json.loads(text[:position])
    except json.JSONDecodeError as error:
        if not problem or error.pos < position:
            position = error.pos
            problem = f"invalid JSON ({error.msg.removesuffix(' at').lower()}){outcome}"
    except ValueError:
        position, problem = 0, "a number has too many digits; shorten it"
    if problem:
        raise SettingsError(name, text, position, problem)
    return document


def _first_forbidden_token(text: str, outcome: str) -> tuple[int, str]:
    depth = 0
    for match in _TOKEN.finditer(text):
        token = match[0]
        if token in _NOT_JSON:
            return match.start(), f"{_NOT_JSON[token]}{outcome}"
        depth += (token in "[{") - (token in "]}")
        if depth > MAX_DEPTH:
            return match.start(), f"values are nested over {MAX_DEPTH} deep; flatten them"
    return len(text), ""


def _describe(path: KeyPath, problem: str) -> str:
    # Keys are the file's own text: escaped, they cannot drive a terminal.
    steps = (
        f"[{step}]" if isinstance(step, int) else "." + json.dumps(step[:80])[1:-1] for step in path
    )
    return f"{''.join(steps)[1:]} {problem}"


def line_and_column(text: str, position: int) -> tuple[int, int]:
    before = text[:position].removeprefix(BOM)
    return before.count("\n") + 1, len(before) - before.rfind("\n")
