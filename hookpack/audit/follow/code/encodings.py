"""Library calls that decode text, spell it from character codes, or take its sum."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from hookpack.audit.follow import marks
from hookpack.audit.follow.checks import checksums
from hookpack.audit.follow.code.values import Value, all_marks, listing, value
from hookpack.audit.follow.tools.filters import decoded
from hookpack.runtime.shell.model import UNKNOWN

if TYPE_CHECKING:
    from hookpack.audit.follow.code.library import Call
    from hookpack.audit.follow.flow import Flow

_CHARACTER = ("chr", "fromCharCode", "fromCodePoint")
_DECODERS = r"\w*b(16|32|64|85)decode|a85decode|decodebytes|a2b_\w+|unhexlify|fromhex|atob"


def character_codes(call: Call) -> Value | None:
    codes, name = call.args, call.name
    if name == "apply" and call.api.startswith("String.fromC"):
        codes = call.arg(1).items or call.args[1:]
    elif name == "map" and any(each.api.rpartition(".")[2] in _CHARACTER for each in codes):
        source = call.arg(1) if call.machine.python or call.owner is None else call.owner
        return listing([_characters(source.items or [source])])
    elif name in ("bytes", "bytearray", "Uint8Array") or call.api in (
        "Buffer.from",
        "Uint8Array.from",
    ):
        if not (codes := call.arg(0).items or []):
            return None
    elif name not in _CHARACTER:
        return None
    flow = call.machine.flow
    # The runtime reads escapes in the agent's commands. What a pack brings to it is another matter.
    from_pack = marks.find(all_marks(codes), "file", "excerpt", "download", "decoded")
    if flow.file in flow.scan.vouched and not from_pack:
        return value(found=all_marks(codes))
    return _characters(codes)


def _characters(codes: list[Value]) -> Value:
    known = r"0x[0-9a-fA-F]{1,4}|[1-9]\d{0,4}"
    text = "".join(chr(int(code, 0)) if re.fullmatch(known, code) else UNKNOWN for code in codes)
    # A quote or a line break is often written by its code, with nothing to hide.
    found = marks.SPELLED if re.search(r"[A-Za-z]", text) else marks.NONE
    found |= marks.mark("decoded", "chr") if UNKNOWN in text else marks.NONE
    return value(text, found | all_marks(codes))


def decoding(call: Call) -> Value | None:
    name, data = call.name, call.arg(0)
    encoding = call.arg(1, "encoding").lower()
    if call.api in ("Buffer.from", "Buffer", "codecs.decode"):
        if not re.match(r"base64|hex|rot", encoding):
            return None
        name = encoding
    elif name in ("reversed", "reverse"):
        data = call.owner if call.owner is not None and not call.args else data
        if data.items or not data.strip(UNKNOWN):
            return data
        return value(data[::-1], data.marks | marks.mark("decoded", "reversal"))
    elif not re.fullmatch(f"{_DECODERS}|decompress|(inflate|gunzip)Sync", name):
        return None
    return value(decoded(data, name), all_marks(call.args) | marks.mark("decoded", name))


def hashing(call: Call) -> Value | None:
    owner = call.owner
    if call.api.startswith(("hashlib.sha", "hashlib.blake", "hashlib.file_", "crypto.createHash")):
        made = value(found=all_marks(call.args) & marks.INPUT)
        made.hashed = [*call.args]
        return made
    if owner is None or owner.hashed is None:
        return None
    if call.name == "update":
        owner.hashed += call.args[:1]
        del owner.hashed[:-20]
        owner.marks |= all_marks(call.args) & marks.INPUT
    return owner


def compared(flow: Flow, operands: list[Value]) -> None:
    """A sum that is tested against one that was not downloaded vouches for its data."""
    sums = [each.hashed for each in operands if each.hashed]
    if len(sums) == 1 and not marks.find(all_marks(operands), "download"):
        for data in sums[0]:
            data.marks = checksums.as_checked(data.marks)
            if data.path:
                checksums.vouch(flow, data.path)
