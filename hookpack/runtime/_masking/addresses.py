"""The secrets inside a URL or a connection string. Its host, port and user are not secret."""

from __future__ import annotations

from hookpack.runtime._masking.values import Secret, credential, random_runs, secrets_of


def secrets_in_address(name: bytes, value: bytes) -> list[Secret] | None:
    """None if the value is neither."""
    scheme, is_url, rest = value.partition(b"://")
    found = []
    if is_url and scheme.translate(None, b"+-:.").isalnum():
        login, at, place = rest.rpartition(b"@")
        user, colon, password = login.partition(b":")
        if at and not user.count(b"/") and password != user:
            found = credential(name, password) if colon else secrets_of(name, user)
            if password.count(b"%"):
                found += credential(name, _unquoted(password))
        path, _, settings = (place if found else rest).replace(b";", b"?", 1).partition(b"?")
        # A webhook's address is its own password.
        if any(word in (name + value).lower() for word in (b"hook", b"rpc", b"secret", b"token")):
            found += [Secret(name, part) for part in path.split(b"/")[1:] if random_runs(part)]
    elif value.count(b";") or value.count(b" "):
        settings = value
    else:
        return None
    separator = b";" if settings.count(b";") else b"&" if is_url else b" "
    for setting in settings.split(separator):
        key, _, text = setting.partition(b"=")
        if text.count(b"=") <= 2 and not text.count(b"://"):
            inner = secrets_of(key.strip(), text.strip(b" '\""))
            found += [Secret(name, each.value, each.is_word) for each in inner if not each.is_guess]
    return found


def _unquoted(text: bytes) -> bytes:
    """As `urllib.parse.unquote_to_bytes`, which imports `re`."""
    first, *rest = text.split(b"%")
    try:
        return first + b"".join(bytes.fromhex(part[:2].decode()) + part[2:] for part in rest)
    except ValueError:
        return text
