"""Put a marker in place of each secret in a text."""

from __future__ import annotations

import os

from hookpack.runtime._masking import MARKER_START, READ_EACH_TIME, encodings
from hookpack.runtime._masking.search import matches
from hookpack.runtime._masking.values import (
    ALPHANUMERIC,
    LOWER,
    PIECE,
    SHAPES,
    SHORTEST,
    Secret,
    is_random,
    stretches,
)
from hookpack.runtime.files import read_start

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from hookpack.runtime._masking.digests import Digests
    from hookpack.runtime._masking.search import Match

    Span = tuple[int, int, Secret]

_TEMPLATES = (".env.example", ".env.sample", ".env.template", ".env.dist")
# direnv and mise keep every value that they set in one of these, compressed.
_PACKED = (b"DIRENV_DIFF=", b"__MISE_DIFF=")
_PACKED_BYTES = ALPHANUMERIC + b"+/=-_"
_WRAPPED = 60  # Encoders break their lines at this length or more.
_MAX_MEASURED = 100_000
_LEFT_OUT_OF_MARKERS = b"\"'\\[]`$\n\0"


class Masker:
    """`found` gathers the secrets that were masked, as their markers name them."""

    def __init__(
        self, secrets: list[Secret], digests: Digests | None = None, salt: bytes = b""
    ) -> None:
        self.secrets = secrets
        self._digests, self._salt = digests, salt
        self.found: dict[str, None] = {}
        self._templates: dict[str, bytes] = {}

    def mask(self, text: str) -> str:
        data = text.encode("utf-8", "surrogatepass")
        spans = self.spans(data)
        return self.replace(data, spans).decode("utf-8", "surrogatepass") if spans else text

    def mask_all(self, value: Any) -> Any:
        """The same shape of JSON with its strings masked. They are searched together, for speed."""
        texts = list(dict.fromkeys(_strings(value)))
        data = "\0".join(texts).encode("utf-8", "surrogatepass")
        if not (spans := self.spans(data)):
            return value
        masked = self.replace(data, spans).decode("utf-8", "surrogatepass")
        parts, changes = iter(masked.split("\0")), {}
        for text in texts:  # One with NULs of its own has been split at those too.
            changes[text] = "\0".join([next(parts) for _ in text.split("\0")])
        return _with_strings(value, changes)

    def spans(self, data: bytes) -> list[Span]:
        if self._digests:
            from hookpack.runtime._masking.digests import recognised

            self.secrets += recognised(data, self._digests, self._salt)
        if len(data) < SHORTEST or not self.secrets:
            return []
        shortest = min([12, *(len(secret.value) for secret in self.secrets)]) * 4 // 3 - 1
        places = stretches(data, ALPHANUMERIC + b"+/", shortest)
        needles = self._needles(data, [data[start:end] for start, end in places])
        found = list(matches(data, needles))
        found += _cut_up(data, needles, places)
        found += _compared(data, needles)
        spans = [
            (start, end, needles[needle])
            for start, end, needle in found
            if self._counts(data, start, end, needle, needles[needle])
        ]
        spans += [s for s in _reshaped(data, self.secrets) if not self._is_in_template(s[2])]
        return spans + list(_packed(data))

    def replace(self, data: bytes, spans: list[Span]) -> bytes:
        parts, done = [], 0
        for start, end, secret in sorted(spans, key=lambda span: (span[0], -span[1])):
            # A piece may begin or end inside a character.
            while data[start] & 0xC0 == 0x80:
                start -= 1
            while end < len(data) and data[end] & 0xC0 == 0x80:
                end += 1
            if start >= done:
                name = secret.name.rpartition(b":")[2][-60:].decode(errors="replace") or "the value"
                label = f"{name} from {secret.source}" if secret.source else name
                self.found[label] = None
                inside = label.encode(errors="replace").translate(None, _LEFT_OUT_OF_MARKERS)
                parts += [data[done:start], MARKER_START.encode(), inside, b"]"]
            parts.append(b"\0" * data.count(0, max(start, done), end))  # They part JSON's strings.
            done = max(done, end - (data[end - 1 : end] == b"\n"))
        return b"".join([*parts, data[done:]])

    def _needles(self, data: bytes, runs: list[bytes]) -> dict[bytes, Secret]:
        """Each form of which the text shows a sign. Of two files, the first names a value."""
        secrets = self.secrets[::-1]
        needles = {secret.value: secret for secret in secrets}
        signs = b"".join(sign for sign in (b"\\", b"%") if data.find(sign) >= 0)
        for secret in secrets:
            if secret.value.translate(None, ALPHANUMERIC + b"-_."):
                needles.update(dict.fromkeys(encodings.escaped(secret.value, signs), secret))
        secrets = [secret for secret in secrets if not secret.is_word]
        # A word, even in camelCase, has fewer capitals and digits than base64 has.
        dense = (r for r in runs if len(r.translate(None, LOWER + b"/")) * 4 >= min(len(r), 20))
        plain = b"\0".join(needles)
        if any(plain.find(run) < 0 for run in dense):
            needles.update(encodings.in_base64(secrets))
        if b" ".join(runs).translate(SHAPES).find(b"00000") >= 0:
            needles.update({secret.value.hex().encode(): secret for secret in secrets})
        return needles

    def _counts(self, data: bytes, start: int, end: int, needle: bytes, secret: Secret) -> bool:
        if secret.is_word:
            in_url = data[start - 1 : start] == b":" and data[end : end + 1] == b"@"
            before = data[max(0, start - len(secret.name) - 8) : start].rstrip(b" \t\"'")
            name = before.rstrip(b" \t\"'=:]").lower()
            is_assigned = before.endswith((b"=", b":")) and name.endswith(secret.name.lower())
            if not in_url and not is_assigned:
                return False
        elif end - start < len(needle) and not _is_telling(data, start, end, needle, secret):
            return False
        return not self._is_in_template(secret)

    def _is_in_template(self, secret: Secret) -> bool:
        """A value that was copied from the template beside the file is there for all to read."""
        if not (folder := os.path.dirname(secret.path)):
            return False
        if folder not in self._templates:
            texts = [read_start(os.path.join(folder, name), READ_EACH_TIME) for name in _TEMPLATES]
            self._templates[folder] = b"\n".join(texts)
        return self._templates[folder].find(secret.value) >= 0


def _cut_up(data: bytes, needles: dict[bytes, Secret], runs: list[tuple[int, int]]) -> list[Match]:
    """Matches that wrapping, colouring or a dump has cut up. `runs` are those that base64 fits."""
    is_wrapped = any(data.startswith(b"\n", end) for start, end in runs if end - start >= _WRAPPED)
    if not is_wrapped and len(data) < _MAX_MEASURED:
        is_wrapped = _is_folded(data.split(b"\n"), b"\0".join(needles))
    is_coloured = data.find(b"\x1b[") >= 0
    is_dump = data.startswith(b"0000") or data.find(b"\n0000") >= 0
    if not (is_wrapped or is_coloured or is_dump):
        return []
    from hookpack.runtime._masking.layouts import across, dumped, uncoloured, unwrapped

    found: list[Match] = []
    if is_wrapped:
        found += across(unwrapped(data), needles)
    if is_coloured:
        found += across(uncoloured(data), needles)
    if is_dump:
        found += across(dumped(data), needles)
    return found


def _compared(data: bytes, needles: dict[bytes, Secret]) -> list[Match]:
    """JUnit puts brackets round the part in which two strings differ. A value may have its own."""
    if data.find(b"but was:") < 0:
        return []
    bare = {needle.translate(None, b"[]"): needle for needle in needles}
    wanted = [needle for needle in bare if len(needle) >= SHORTEST]
    if not any(matches(data.translate(None, b"[]"), wanted)):
        return []
    from hookpack.runtime._masking.layouts import across, unbracketed

    return [(start, end, bare[needle]) for start, end, needle in across(unbracketed(data), wanted)]


def _is_folded(lines: list[bytes], needles: bytes) -> bool:
    """Whether several lines have the full width, and a needle could run on from one of them."""
    lengths = list(map(len, lines))
    width = max(lengths)
    if lengths.count(width) < 2:
        return False
    for line, after in zip(lines, lines[1:]):
        if len(line) == width:
            joint = line.rstrip()[-3:] + after.lstrip()[:3]
            if needles.find(joint[:4]) >= 0 or needles.find(joint[-4:]) >= 0:
                return True
    return False


def _reshaped(data: bytes, secrets: list[Secret]) -> list[Span]:
    ellipses, at = [], 0
    while (at := data.find(b"...", at + 1)) > 0:
        if data[at - 1] not in b" .\n" and data[at + 3 : at + 4] not in b" .\n\"'":
            ellipses.append(at)
    has_key = data.find(b"PRIVATE KEY-") >= 0 or data.find(b"Private-Key:") >= 0
    if not (ellipses or has_key):
        return []
    from hookpack.runtime._masking import reshaped

    secrets = [secret for secret in secrets if not secret.is_word]
    spans = list(reshaped.shortened(data, ellipses, secrets))
    return spans + list(reshaped.converted_keys(data, secrets)) if has_key else spans


def _is_telling(data: bytes, start: int, end: int, needle: bytes, secret: Secret) -> bool:
    """Whether a piece gives something away, unlike the words or the header that values share."""
    piece = data[start:end]
    if secret.piece > PIECE and needle.endswith(b"\n" + piece.strip()):
        return True  # A key's last line is shorter.
    if len(piece) < secret.piece or (piece.startswith(b"eyJ") and piece.count(b".") == 1):
        return False
    if secret.piece > PIECE:
        # A public key has whole lines of its private key, but runs on after them.
        return bool(piece.count(b"\n")) or not data[end : end + 1].isalnum()
    if needle.startswith(piece) and needle[len(piece) - 1 : len(piece) + 1].isalpha():
        return not data[end : end + 1].isalpha()  # A phrase that is cut off in mid-word.
    shape = piece.translate(SHAPES)
    return bool(shape.count(b"0") or shape.count(b"aA")) and is_random(needle.replace(b" ", b""))


def _packed(data: bytes) -> Iterator[Span]:
    for name in _PACKED:
        if data.find(name) >= 0:
            rest = data.partition(name)[2].lstrip(b"\"'")
            start, end = len(data) - len(rest), len(data) - len(rest.lstrip(_PACKED_BYTES))
            if end - start > PIECE:
                yield start, end, Secret(name[:-1], b"")


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _strings(item)
    elif isinstance(value, dict) and value.get("type") not in ("image", "pdf", "audio"):
        yield from _strings(list(value.values()))


def _with_strings(value: Any, changes: dict[str, str]) -> Any:
    if isinstance(value, dict):
        return {key: _with_strings(item, changes) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_strings(item, changes) for item in value]
    return changes.get(value, value) if isinstance(value, str) else value
