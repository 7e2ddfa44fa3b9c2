"""JSON through the C accelerator alone: `import json` brings `re`, half an interpreter's start."""

from __future__ import annotations

from _json import encode_basestring_ascii, make_scanner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Defaults:
    strict = True
    object_hook = object_pairs_hook = None
    parse_float = parse_constant = float
    parse_int = int


_scan = make_scanner(_Defaults)  # type: ignore[arg-type]


def loads(data: bytes) -> Any:
    """As `json.loads`, which also takes over for anything unusual, such as a BOM or an error."""
    try:
        text = data.decode().strip(" \t\r\n")
        value, end = _scan(text, 0)
        if end == len(text):
            return value
    except (StopIteration, SystemError, ValueError):
        pass
    import json

    return json.loads(data)


def dumps(value: object) -> str:
    """As `json.dumps` with no spaces."""
    if isinstance(value, str):
        return encode_basestring_ascii(value)
    if isinstance(value, dict):
        return "{" + ",".join([f"{dumps(key)}:{dumps(item)}" for key, item in value.items()]) + "}"
    if isinstance(value, (list, tuple)):
        return "[" + ",".join([dumps(item) for item in value]) + "]"
    if value is None:
        return "null"
    if isinstance(value, (int, float)):
        return repr(value).lower()
    raise TypeError(f"{type(value).__name__} is not JSON")
