"""From the bytes of a rules.json to its sound rules, and the faults of the others."""

from __future__ import annotations

import json

from hookpack.runtime._rules.checks import check_rule, unknown_key
from hookpack.runtime._rules.index import MAX_BYTES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    # A rule's keys. Each that may be a list is one, and `name`, `on` and `number` are always there.
    Rule = dict[str, Any]
    KeyPath = tuple[str | int, ...]


class Fault:
    """`path` leads to the value at fault. A file that is no JSON has a `position` instead."""

    def __init__(self, problem: str, path: KeyPath = (), position: int | None = None) -> None:
        self.problem = problem
        self.path = path
        self.position = position


class _Object(dict):  # type: ignore[type-arg]
    """Remembers the keys that were given twice, of which JSON silently keeps the last."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__()
        self.twice = []
        for key, value in pairs:
            if key in self:
                self.twice.append(key)
            self[key] = value


def text_of(data: bytes, errors: str = "strict") -> str:
    """As the client reads settings, and the audit this file: Windows PowerShell writes UTF-16."""
    return data.decode("utf-16" if data.startswith(b"\xff\xfe") else "utf-8-sig", errors)


def read_rules(data: bytes) -> tuple[list[Rule], list[Fault]]:
    try:
        document = _parse(data)
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at")
        if cause.startswith("Invalid \\"):
            cause += r"; in JSON, write each backslash twice, as in \\d"
        return [], [Fault(f"it is not JSON ({cause}), so no rule applies", position=error.pos)]
    except UnicodeDecodeError as error:
        problem = f"it must be saved as UTF-8 ({error}), so no rule applies"
        return [], [Fault(problem, position=len(text_of(error.object[: error.start], "replace")))]
    except (ValueError, RecursionError) as error:
        return [], [Fault(f"it cannot be read ({error}), so no rule applies", position=0)]
    if not isinstance(document, _Object) or not isinstance(document.get("rules"), list):
        return [], [Fault('it must have the form {"rules": [...]}, so no rule applies')]
    if document.get("format", 1) != 1:
        return [], [Fault("it has a later format: upgrade hookpack", ("format",))]
    known = ("$schema", "format", "rules")
    faults = [Fault(unknown_key(key, known), (key,)) for key in document if key not in known]
    faults += [Fault(_given_twice(key), (key,)) for key in document.twice]
    rules = []
    for number, written in enumerate(document["rules"]):
        path = ("rules", number)
        if not isinstance(written, _Object):
            faults.append(Fault(f"rule {number + 1} is off: it must be an object", path))
            continue
        rule, problems = check_rule(written, number)
        problems += [(key, _given_twice(key)) for key in written.twice]
        for key, problem in problems:
            place = (*path, key) if key in written else path
            faults.append(Fault(f'the rule "{rule["name"]}" is off: {problem}', place))
        if not problems:
            rules.append(rule)
    return rules, faults


def _parse(data: bytes) -> Any:
    if len(data) > MAX_BYTES:
        raise ValueError(f"it is larger than {MAX_BYTES >> 20} MB")
    text = text_of(data)
    if not text.strip():  # As a save that failed leaves it.
        raise ValueError("it is empty")
    return json.loads(text, object_pairs_hook=_Object)


def _given_twice(key: str) -> str:
    return f'"{key}" is given twice'
