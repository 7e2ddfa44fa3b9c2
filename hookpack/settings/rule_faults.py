"""Where in its file each fault of a rules.json stands."""

from typing import TYPE_CHECKING

from hookpack.runtime._rules.reading import text_of
from hookpack.settings.document import line_and_column
from hookpack.settings.spans import Span

if TYPE_CHECKING:
    from hookpack.runtime._rules.reading import Fault


def located(name: str, data: bytes, faults: list["Fault"]) -> list[str]:
    """A sentence for each fault, with its line and column."""
    is_json = any(fault.position is None for fault in faults)
    text = text_of(data, "replace") if is_json or any(fault.position for fault in faults) else ""
    root = Span.root(text) if is_json else None
    sentences = []
    for fault in faults:
        position = root.at(fault.path).member_start if root else fault.position or 0
        line, column = line_and_column(text, position)
        sentences.append(f"{name}: line {line}, column {column}: {fault.problem}.")
    return sentences
