"""Calls that decode text, spell it from character codes, or take its sum."""

import re

from hookpack.audit.follow import marks
from hookpack.audit.follow.checks import checksums
from hookpack.audit.follow.code.library.model import Call, Model
from hookpack.audit.follow.code.values import Value, all_marks, listing, value
from hookpack.audit.follow.flow import Flow
from hookpack.audit.follow.tools.filters import decoded
from hookpack.runtime.shell.model import UNKNOWN

_CHARACTER = "chr fromCharCode fromCodePoint"
_DECODER = re.compile(r"\w*b(16|32|64|85)decode|a2b_\w+")
_DECODERS = "a85decode decodebytes unhexlify fromhex atob decompress inflateSync gunzipSync"


def _spell(call: Call, codes: list[Value]) -> Value:
    # The runtime reads escapes in the agent's commands. What a pack brings to it is another matter.
    from_pack = marks.find(all_marks(codes), "file", "excerpt", "download", "decoded")
    if call.is_in_runtime and not from_pack:
        return value(found=all_marks(codes))
    return _characters(codes)


def _characters(codes: list[Value]) -> Value:
    known = r"0x[0-9a-fA-F]{1,4}|[1-9]\d{0,4}"
    text = "".join(chr(int(code, 0)) if re.fullmatch(known, code) else UNKNOWN for code in codes)
    # A quote or a line break is often written by its code, with nothing to hide.
    found = marks.SPELLED if re.search(r"[A-Za-z]", text) else marks.NONE
    found |= marks.mark("decoded", "chr") if UNKNOWN in text else marks.NONE
    return value(text, found | all_marks(codes))


def _spell_list(call: Call) -> Value | None:
    codes = call.arg(0).items
    return _spell(call, codes) if codes else None


def _spell_each(call: Call) -> Value | None:
    """`map(chr, codes)` and `codes.map(String.fromCharCode)`."""
    if not any(each.api.rpartition(".")[2] in _CHARACTER.split() for each in call.args):
        return None
    source = call.arg(1) if call.machine.python or call.owner is None else call.owner
    return listing([_characters(source.items or [source])])


def _decode(call: Call, encoding: str = "") -> Value:
    encoding = encoding or call.name
    found = all_marks(call.args) | marks.mark("decoded", encoding)
    return value(decoded(call.arg(0), encoding), found)


def _decode_as_named(call: Call) -> Value | None:
    encoding = call.arg(1, "encoding").lower()
    return _decode(call, encoding) if re.match(r"base64|hex|rot", encoding) else None


def _reverse(call: Call) -> Value:
    data = call.owner if call.owner is not None and not call.args else call.arg(0)
    if data.items or not data.strip(UNKNOWN):
        return data
    return value(data[::-1], data.marks | marks.mark("decoded", "reversal"))


def _hash(call: Call) -> Value:
    made = value(found=all_marks(call.args) & marks.INPUT)
    made.hashed = [*call.args]
    return made


def on_hash(call: Call, owner: Value) -> Value:
    """Any method of a hash gives what stands for the same data."""
    if call.name == "update":
        owner.hashed = [*(owner.hashed or ()), *call.args[:1]][-20:]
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


MODELS = [
    Model(_hash, pattern=r"(hashlib\.(sha|blake|file_)|crypto\.createHash).*"),
    Model(lambda call: _spell(call, call.args), names=_CHARACTER),
    Model(
        lambda call: _spell(call, call.arg(1).items or call.args[1:]),
        apis="String.fromCharCode.apply String.fromCodePoint.apply",
    ),
    Model(_spell_list, apis="Buffer.from Uint8Array.from", names="bytes bytearray Uint8Array"),
    Model(_spell_each, names="map"),
    Model(_decode_as_named, apis="Buffer.from Buffer codecs.decode"),
    Model(_decode, names=_DECODERS, when=lambda _, name: _DECODER.fullmatch(name)),
    Model(_reverse, names="reversed reverse"),
]
