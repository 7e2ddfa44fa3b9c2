"""Recognise a password or key in what was typed. Plain string work: `re` is slow to load."""

from __future__ import annotations

from elicitation_policy.wording import names_secret
from hookpack.runtime._masking.values import is_jwt, is_random, is_token

_SEPARATORS = str.maketrans(dict.fromkeys("\"'`,;()[]{}<>&?\\", " "))
_ROUND_TOKENS = bytes.maketrans(b"=:/@!", b" " * 5)
_STATES = ("expired", "wrong", "invalid", "required", "unknown", "changed", "reset", "yes", "no")
_PLACEHOLDERS = ("$", "*", "%", "/", "~", "...")


def holds_secret(text: str) -> bool:
    if ("-----BEGIN" in text and "PRIVATE KEY" in text) or "PuTTY-User-Key-File" in text:
        return True
    words = text.translate(_SEPARATORS).split()
    return any(_starts_secret(word, words[at + 1 : at + 3]) for at, word in enumerate(words))


def _starts_secret(word: str, following: list[str]) -> bool:
    parts = word.encode(errors="replace").translate(_ROUND_TOKENS).split()
    if any(is_token(part) or is_jwt(part) for part in parts) or _is_aws_secret(word):
        return True
    if "://" in word:
        login = word.partition("://")[2].partition("/")[0].rpartition("@")[0]
        return _is_literal(login.partition(":")[2])
    if word in ("Bearer", "Basic") and following:
        return len(following[0]) >= 8 and is_random(following[0].encode(errors="replace"))
    return _is_assignment(word, following)


def _is_assignment(word: str, following: list[str]) -> bool:
    """`DB_PASSWORD=x`, `"token": "a1b2c3"` or `my password is hunter2`."""
    name, equals, value = word.partition("=")
    if equals and value:
        return _is_literal(value) and names_secret(name)
    name, colon, value = word.partition(":")
    if not (colon or equals):
        if len(following) < 2 or following[0] not in (":", "=", "is"):
            return False
        following = following[1:]
    value = (value or "".join(following[:1])).rstrip(".")
    # "The password is wrong" is a sentence.
    is_wordlike = value.replace("-", "").isalpha() or len(value) < 6
    if "pass" in name.lower() and len(following) <= 1 and colon:
        is_wordlike = value.lower() in _STATES
    return not is_wordlike and _is_literal(value) and names_secret(name)


def _is_literal(value: str) -> bool:
    is_setting = value.lower() in ("", "true", "false", "none", "null")
    return not is_setting and not value.startswith(_PLACEHOLDERS)


def _is_aws_secret(word: str) -> bool:
    """Forty characters of base64, with more capitals than a path or a name has."""
    if len(word) != 40 or not word.replace("/", "").replace("+", "").isalnum():
        return False
    return sum(map(str.isupper, word)) >= 10 and sum(map(str.islower, word)) >= 8
