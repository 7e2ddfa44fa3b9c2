"""Read the secrets out of a file: dotenv, shell, INI, TOML, YAML, properties, JSON or a key."""

from __future__ import annotations

from hookpack.runtime._masking import READ_EACH_TIME
from hookpack.runtime._masking.values import ALPHANUMERIC, Secret, credential, secrets_of
from hookpack.runtime.files import read_start

MAX_BYTES = 16 << 20
_NAME_BYTES = ALPHANUMERIC + b"_-./:@$"
_CONTROLS = bytes(range(1, 9))
_KEYWORDS = (b"export", b"set", b"SET", b"const", b"readonly", b"declare", b"ENV", b"override")
_QUOTES = (b'"', b"'", b"`")
_FULL_OF_IDS = (".json", ".tfvars", ".tfstate", ".tfstate.bak", ".backup", "config")
_MAPS_OF_SECRETS = (b"secrets", b"passwords", b"tokens", b"api_keys")
_OWN_FORMATS = ("netrc", "pgpass", "p4tickets", "p4tickets.txt", "git-credentials")


def read_text(path: str, limit: int = READ_EACH_TIME) -> bytes:
    """As UTF-8 with plain line ends. Nothing for a binary file."""
    data = read_start(path, limit)
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        data = data.decode("utf-16", "replace").encode()
    if data.count(0):
        if len(data.translate(None, _CONTROLS)) < len(data):
            return b""
        data = data.translate(None, b"\0\xfe\xff")  # PowerShell's `>>` adds UTF-16 to any file.
    return data.replace(b"\xef\xbb\xbf", b"").replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def secrets_in(text: bytes, path: str) -> list[Secret]:
    """For a file that is known to be secret, which may also be one bare password."""
    found = assigned_secrets(text)
    if path.endswith(_FULL_OF_IDS):
        found = [secret for secret in found if not secret.is_guess]
    if path.endswith(_OWN_FORMATS) or text.startswith(b"K "):
        from hookpack.runtime._masking.stores import stored_passwords

        return found + stored_passwords(text, path)
    if not found and len(words := text.split()) == 1 and not words[0].rstrip(b"=").count(b"="):
        return credential(b"", words[0])
    return found


def assigned_secrets(text: bytes) -> list[Secret]:
    found = []
    if text.find(b"PRIVATE KEY") >= 0 or text.startswith(b"PuTTY-"):
        from hookpack.runtime._masking.stores import private_keys

        found = private_keys(text)
    for name, value in named_values(text):
        found += secrets_of(name, value)
        if not value.isalnum() and (evaluated := _as_a_shell_reads(value)) != value:
            found += secrets_of(name, evaluated)
        if value.startswith(b"-") and value.count(b"="):
            found += _option_secrets(value)
        if value == b"{" and name.lower().endswith(_MAPS_OF_SECRETS):
            found += _map_secrets(text, name)
    return found


def _as_a_shell_reads(value: bytes) -> bytes:
    """With no variable set, and without the `;` that ends a statement."""
    if value.startswith(b"${") and value.endswith(b"}"):
        return value[:-1].partition(b"-")[2]  # ${OTHER:-default}
    if value.count(b";") == 1:
        value = value.removesuffix(b";")
    first, *rest = value.split(b"$")
    if not first or not all(part[:1].isalpha() for part in rest):
        return value
    return first + b"".join(part.lstrip(ALPHANUMERIC + b"_") for part in rest)


def _option_secrets(options: bytes) -> list[Secret]:
    """As in `CFLAGS += -DAPI_TOKEN=...`, or Java's options."""
    pairs = (word.removeprefix(b"-D").lstrip(b"-").partition(b"=") for word in options.split())
    found = (secrets_of(name, value.strip(b"\\\"'")) for name, _, value in pairs)
    return [secret for secrets in found for secret in secrets if not secret.is_guess]


def _map_secrets(text: bytes, name: bytes) -> list[Secret]:
    """The entries of `secrets = {...}` are named after what they open, and not as secrets."""
    starts = (rest.lstrip(b" \t\"'=:") for rest in text.split(name)[1:])
    body = next((start for start in starts if start.startswith(b"{")), b"").partition(b"}")[0]
    return [secret for key, value in assignments(body) for secret in credential(key, value)]


def named_values(text: bytes) -> list[tuple[bytes, bytes]]:
    if text.lstrip().startswith((b"{", b"[{", b"[\n", b"<")):
        from hookpack.runtime._masking.stores import members

        return members(text) or assignments(text)
    return assignments(text)


def assignments(text: bytes) -> list[tuple[bytes, bytes]]:
    """Each name with its value. One that is commented out counts: it is often the live key."""
    pairs = []
    for line in text.split(b"\n"):
        name, sign, value = line.partition(b"=")
        if not name.replace(b"_", b"").isalnum():
            name = name.rstrip(b":?+") if sign else name  # As make writes an assignment.
            if name.find(b": ") > 0:
                name, sign, value = line.partition(b": ")
            words = name.replace(b"\xc2\xa0", b" ").lstrip(b" \t#;-").split() or [b""]
            if len(words) > 1 and words[0] not in _KEYWORDS:
                pairs += _host_variables(line)
                continue
            name = words[-1].strip(b"\"'")
            if name.translate(None, _NAME_BYTES):
                continue
        if sign:
            pairs.append((name, _unquoted(value.strip())))
    return pairs


def _host_variables(line: bytes) -> list[tuple[bytes, bytes]]:
    """As in an inventory of Ansible's: `HOST name=value name=value`."""
    settings = [word.partition(b"=") for word in line.split()[1:]]
    if not all(name and sign for name, sign, _ in settings):
        return []
    return [(name, value.strip(b"\"'")) for name, _, value in settings]


def _unquoted(value: bytes) -> bytes:
    if not value.startswith(_QUOTES):
        return value.partition(b" #")[0].rstrip()
    quote = value[:1]
    if quote != b'"' or not value.count(b"\\"):
        return value[1:].partition(quote)[0]
    # The file holds no NUL, so that can stand for the backslashes and quotes that are escaped.
    inside = value[1:].replace(b"\\\\", b"\0b").replace(b'\\"', b"\0q").partition(quote)[0]
    inside = inside.replace(b"\\n", b"\n").replace(b"\\$", b"$")
    return inside.replace(b"\0b", b"\\").replace(b"\0q", b'"')
