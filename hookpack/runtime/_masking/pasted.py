"""Credentials that are in no file, such as one pasted into a prompt, known by their look."""

from __future__ import annotations

from hookpack.runtime._masking.stores import private_keys
from hookpack.runtime._masking.values import (
    ALPHANUMERIC,
    Secret,
    byte_table,
    is_commit_id,
    is_jwt,
    is_random,
    is_token,
    names_credential,
    random_runs,
    secrets_of,
)

_SEPARATORS = bytes.maketrans(b"\"'`,;()<>{}[]", b" " * 13)
_TOKEN_BYTES = byte_table(ALPHANUMERIC + b"-_.", ALPHANUMERIC + b"-_.")
_DUMMY_SIGNS = (b"example", b"abc123")
_LINKING_WORDS = (b"=", b":", b"is", b"to")


def pasted_secrets(text: bytes) -> list[Secret]:
    """In a person's words, where a doubtful one is better masked."""
    found = _well_known(text)
    words = text.translate(_TOKEN_BYTES).split()
    found += [Secret(b"a token", word.strip(b".")) for word in set(words) if is_jwt(word)]
    for before, word in _neighbours(text):
        name, sign, value = word.partition(b"=")
        is_named = names_credential(before) or before.lower() in (b"bearer", b"key", b"key:")
        if word.count(b"://"):
            found += _in_url(word)
        elif sign and (names_credential(name) or name.endswith(b"_KEY")):
            found += filter(_is_value, secrets_of(name, value))
        elif is_named and (before.lower().count(b"pass") or is_random(word)):
            found += filter(_is_value, secrets_of(b"a secret", word))
    return found


def printed_secrets(text: bytes) -> list[Secret]:
    """In a program's output, which is full of code, ids and the tokens of test servers."""
    found: list[Secret] = []
    for line in text.split(b"\n"):
        for before, word in _neighbours(line):
            name, sign, value = word.partition(b"=")
            if word.count(b"://"):
                found += _in_url(word) if word.count(b"@") else ()
            elif sign and name.isupper() and names_credential(name) and value.strip(b"="):
                found += secrets_of(name, value)
            elif _names_lasting_credential(before) and random_runs(word) and not is_commit_id(word):
                found += secrets_of(before.rstrip(b":="), word)
    found = [secret for secret in found if _is_value(secret)] + _well_known(text)
    return [secret for secret in found if not any(map(secret.value.lower().count, _DUMMY_SIGNS))]


def _well_known(text: bytes) -> list[Secret]:
    words = {word.strip(b".") for word in text.translate(_TOKEN_BYTES).split()}
    tokens = [word for word in words if is_token(word)]
    return private_keys(text) + [Secret(b"a token", token) for token in tokens]


def _neighbours(text: bytes) -> list[tuple[bytes, bytes]]:
    """Each word that is long enough to be a secret, after the word before it."""
    words = [word for word in text.translate(_SEPARATORS).split() if word not in _LINKING_WORDS]
    pairs = zip([b"", *words], words)
    return [(before, word.rstrip(b".")) for before, word in pairs if len(word) >= 8]


def _in_url(word: bytes) -> list[Secret]:
    value = word.partition(b"=")[2]
    return secrets_of(b"a password", value if value.count(b"://") else word)


def _names_lasting_credential(name: bytes) -> bool:
    """An agent needs the `token` that a server under test has just given it."""
    is_token_of_session = name.rstrip(b":=").endswith((b"token", b"Token")) and name[:1].islower()
    return names_credential(name) and not is_token_of_session


def _is_value(secret: Secret) -> bool:
    """In prose and in code, a word such as `password` is mostly followed by other words."""
    return not secret.is_word and any(char in b"0123456789" for char in secret.value)
