"""Recognise a password or key in what was typed. Plain string work: `re` is slow to load."""

from __future__ import annotations

from elicitation_policy.wording import names_secret
from hookpack.runtime._masking.values import TOKEN_STARTS

_PREFIXES = tuple(start.decode() for start in TOKEN_STARTS)
_ALSO_IN_NAMES = ("sk-", "npm_", "pypi-", "hf_", "SG.", "hvs.", "gsk_", "xai-", "xapp-")
_SEPARATORS = str.maketrans(dict.fromkeys("\"'`,;()[]{}<>&?\\", " "))
_STATES = ("expired", "wrong", "invalid", "required", "unknown", "changed", "reset", "yes", "no")
_PLACEHOLDERS = ("$", "*", "%", "/", "~", "...")


def holds_secret(text: str) -> bool:
    if ("-----BEGIN" in text and "PRIVATE KEY" in text) or "PuTTY-User-Key-File" in text:
        return True
    words = text.translate(_SEPARATORS).split()
    for at, word in enumerate(words):
        if len(word) >= 20 and any(map(_is_key, _split(word, "=:/@"))):
            return True
        if _is_aws_secret(word):
            return True
        if "://" in word:
            login = word.partition("://")[2].partition("/")[0].rpartition("@")[0]
            if _is_literal(login.partition(":")[2]):
                return True
            continue
        following = words[at + 1 : at + 3]
        if word in ("Bearer", "Basic") and following and _is_random(following[0]):
            return True
        if _is_assignment(word, following):
            return True
    return False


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


def _is_key(word: str) -> bool:
    word = word.rstrip(".!")
    if word.startswith(("AKIA", "ASIA")):
        return len(word) == 20 and word.isalnum() and word.isupper()
    if word.startswith("eyJ"):
        return word.count(".") >= 2 and len(word) >= 30
    if len(word) < 20 or not word.startswith(_PREFIXES):
        return False
    return not word.startswith(_ALSO_IN_NAMES) or _is_random(word)


def _is_random(word: str) -> bool:
    """Unlike `sk-learn-migration-notes-2024`, a key has a long unbroken run, or mixes all kinds."""
    kinds = (str.isupper, str.islower, str.isdigit)
    return any(
        (len(run) >= 16 and not (run.isalpha() and run.islower() and len(run) <= 22))
        or (len(run) >= 8 and all(any(map(kind, run)) for kind in kinds))
        for run in _split(word, "-_.")
    )


def _split(word: str, separators: str) -> list[str]:
    for separator in separators:
        word = word.replace(separator, " ")
    return word.split()
