"""The formats that are not lines of assignments."""

from __future__ import annotations

from hookpack.runtime._masking.encodings import from_base64
from hookpack.runtime._masking.values import (
    ALPHANUMERIC,
    Secret,
    credential,
    random_runs,
    secrets_of,
)
from hookpack.runtime.fastjson import loads

# A certificate or a public key shares shorter pieces with its private key.
KEY_LINE = 64
_BASE64 = ALPHANUMERIC + b"+/="


def private_keys(text: bytes) -> list[Secret]:
    text = text.replace(b"\\n", b"\n")
    blocks = [block.partition(b"-----") for block in text.split(b"-----BEGIN ")[1:]]
    bodies = [rest.partition(b"-----")[0] for kind, _, rest in blocks if b"PRIVATE KEY" in kind]
    bodies += text.split(b"Private-Lines:")[1:]
    found = []
    for body in bodies:
        lines = [line for line in body.split() if not line.translate(None, _BASE64)]
        if len(value := b"\n".join(lines)) >= 24 and random_runs(value):
            found.append(Secret(b"a private key", value, piece=KEY_LINE))
    return found


def members(text: bytes) -> list[tuple[bytes, bytes]]:
    """The strings of a JSON document or the elements of an XML one, each with its name."""
    if text.lstrip().startswith(b"<"):
        elements = (element.partition(b">") for element in text.split(b"<"))
        return [(tag.partition(b" ")[0], value.strip()) for tag, _, value in elements]
    try:
        pending = [("", loads(text))]
    except (ValueError, RecursionError):
        return []
    pairs = []
    for name, item in pending:
        if isinstance(item, dict):
            # Terraform's outputs are {NAME: {"value": ...}}, and its passwords are `result`s.
            kind = "secret" if item.get("sensitive") is True or "bcrypt_hash" in item else name
            pending += [(kind if k in ("value", "result") else k, v) for k, v in item.items()]
        elif isinstance(item, list):
            pending += [(name, each) for each in item]
        elif isinstance(item, str) and "-----BEGIN " not in item:
            value = item.encode(errors="replace")
            pairs.append((name.encode(errors="replace"), value))
            if name == "auth":  # Docker's USER:PASSWORD.
                pairs.append((b"password", from_base64(value).partition(b":")[2]))
    return pairs


def stored_passwords(text: bytes, path: str) -> list[Secret]:
    words = text.split()
    if path.endswith("git-credentials"):
        return [secret for word in words for secret in secrets_of(b"a password", word)]
    if path.endswith("netrc"):
        values = [after.strip(b'"') for word, after in zip(words, words[1:]) if word == b"password"]
    elif text.startswith(b"K "):  # Subversion's: a name, a line with a length, and the value.
        lines = text.split(b"\n")
        values = [after for line, after in zip(lines, lines[2:]) if line == b"password"]
    elif path.endswith("pgpass"):
        values = [line.split(b":", 4)[-1].replace(b"\\:", b":") for line in text.split(b"\n")]
    else:
        values = [word.rpartition(b":")[2] for word in words]
    return [secret for value in values for secret in credential(b"a password", value)]
