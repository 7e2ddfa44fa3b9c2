"""Calls that put text together or take it apart, and those that leave it as it is."""

import posixpath
import re

from hookpack.audit.follow import marks
from hookpack.audit.follow.code.library.model import Call, Model
from hookpack.audit.follow.code.values import (
    Keywords,
    Value,
    all_marks,
    joined,
    listing,
    value,
    written_out,
)
from hookpack.runtime.shell.model import UNKNOWN

_KEEP_THE_TEXT = """strip rstrip lstrip trim resolve absolute expanduser toString decode encode
    as_posix copy read text json lower toLowerCase abspath realpath normpath normalize expandvars
    fspath str String fileURLToPath pathToFileURL promisify dedent quote URL bytes list tuple sorted
    freeze"""
_GIVE_NO_DATA = """len bool int float exists is_file is_dir isfile isdir existsSync getsize stat
    statSync startswith endswith startsWith endsWith includes test isinstance count hexdigest
    digest"""


def path_of(parts: list[Value]) -> Value:
    return value(posixpath.join("", *parts), all_marks(parts))


def with_percent(template: Value, given: Value) -> Value:
    return _filled(template, r"%[sdr]()", given.items or [given], {})


def _format(call: Call) -> Value | None:
    if call.owner is None:
        return None
    return _filled(call.owner, r"\{(\w*)\}", call.args, call.keywords)


def _filled(template: Value, slot: str, args: list[Value], named: Keywords) -> Value:
    rest = iter(args)
    text = re.sub(slot, lambda found: named.get(found[1]) or next(rest, UNKNOWN), template)
    return value(text, all_marks([template, *args, *named.values()]))


def _join(call: Call) -> Value | None:
    if call.owner is None:
        return None
    items, separator = call.owner, call.arg(0)
    if call.machine.python:
        items, separator = separator, items
    return joined(items.items, separator) if items.items else value(items, separator.marks)


def _split(call: Call) -> Value | None:
    owner = call.owner
    if owner is None or UNKNOWN in owner:
        return None
    parts = owner.split(call.args[0] if call.args else None) if call.arg(0) else []
    return listing([value(part, owner.marks) for part in parts]) if parts else owner


def _replace(call: Call) -> Value | None:
    owner, old, new = call.owner, call.arg(0), call.arg(1)
    if owner is None or len(call.args) < 2 or new.invoke:
        return None
    text = owner.replace(old, new, 20) if old.strip(UNKNOWN) else owner
    return value(text, all_marks([owner, new]))


def _no_data(call: Call) -> Value:
    return value(found=all_marks([*call.given, call.owner or value()]) & marks.INPUT)


def _same(call: Call) -> Value:
    is_decoder = call.name == "decode" and call.arg(0).marks  # As `TextDecoder` is.
    return call.subject[0] if call.subject and not is_decoder else call.arg(0)


MODELS = [
    Model(_format, names="format"),
    Model(_join, names="join"),
    # A shell would find the same words in it.
    Model(lambda call: listing([value("sh"), value("-c"), call.arg(0)]), apis="shlex.split"),
    Model(_split, names="split"),
    Model(_replace, names="replace replaceAll"),
    Model(lambda call: written_out(call.arg(0)), names="dumps stringify"),
    Model(lambda call: call.arg(0) if call.arg(0).fields else None, names="loads parse"),
    Model(_no_data, names=_GIVE_NO_DATA),
    Model(_same, apis="Buffer.from", names=_KEEP_THE_TEXT),
]
