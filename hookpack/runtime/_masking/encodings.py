"""The other forms in which tools print a value."""

from __future__ import annotations

from hookpack.runtime._masking.values import ALPHANUMERIC, SHORTEST, Secret
from hookpack.runtime.fastjson import dumps

_UNRESERVED = ALPHANUMERIC + b"-_."
# What each URL encoder leaves alone: the strict ones, Python's, JavaScript's, and a URL's login.
_SAFE_IN_URLS = (b"~", b"~/", b"~!'()*", b"~!$&'()*+,;=")
# What gets a backslash from `repr`, JSON in UTF-8, `declare -p` and `printf %q`.
_BACKSLASHED = (b"\\'", b'\\"', b'\\"$`', b"\\ !\"$&'()*,;<>?[]^`{|}")
_ENTITIES = {b"&": b"&amp;", b"<": b"&lt;", b">": b"&gt;", b'"': b"&quot;"}


def in_base64(secrets: list[Secret]) -> dict[bytes, Secret]:
    """At each alignment, without the characters that also depend on a neighbour."""
    from binascii import b2a_base64

    forms = {}
    for secret in secrets:
        size = len(value := secret.value) * 4
        forms[b2a_base64(value)[: size // 3]] = secret
        forms[b2a_base64(b"\0" + value)[2 : (size + 4) // 3]] = secret
        forms[b2a_base64(b"\0\0" + value)[3 : (size + 8) // 3]] = secret
    return forms


def from_base64(text: bytes) -> bytes:
    from binascii import a2b_base64

    try:
        return a2b_base64(text)
    except ValueError:
        return b""


def escaped(value: bytes, text: bytes) -> list[bytes]:
    """Only the kinds of escape of which the text shows a sign."""
    special = set(value.translate(None, _UNRESERVED))
    # A key's lines get joined, and so do the groups of an app password.
    joined = value.translate(None, b"\n ")
    forms = [joined] if SHORTEST <= len(joined) < len(value) else []
    if special and text.find(b"\\") >= 0:
        json = dumps(value.decode(errors="replace"))[1:-1].encode()
        for_html = json.replace(b"&", b"\\u0026").replace(b"<", b"\\u003c")
        forms += [json, json.replace(b"/", b"\\/"), for_html.replace(b">", b"\\u003e")]
        forms.append(dumps(json.decode())[1:-1].encode())
        for signs in _BACKSLASHED:
            forms.append(_replaced(value, {b"%c" % c: b"\\%c" % c for c in signs if c in special}))
    if special and text.find(b"%") >= 0:
        in_urls = [_percent_encoded(value, special.difference(safe)) for safe in _SAFE_IN_URLS]
        forms += [*in_urls, in_urls[0].replace(b"%20", b"+")]
    if not special.isdisjoint(b"&<>\"'"):
        forms += [value.replace(b"'", quote) for quote in (b"'\\''", b"'\"'\"'", b"''")]
        html = _replaced(value, _ENTITIES)
        forms += [html.replace(b"'", quote) for quote in (b"'", b"&#39;", b"&#x27;")]
    return forms


def _percent_encoded(value: bytes, signs: set[int]) -> bytes:
    return _replaced(value, {b"%c" % sign: b"%%%02X" % sign for sign in (ord("%"), *signs)})


def _replaced(value: bytes, replacements: dict[bytes, bytes]) -> bytes:
    """In order, so the escape character itself must come first."""
    for old, new in replacements.items():
        value = value.replace(old, new)
    return value
