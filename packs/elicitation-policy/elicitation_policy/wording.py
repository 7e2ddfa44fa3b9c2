"""Tell from a form's words whether it asks for a secret, or only mentions one."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_CHARACTERS = 2000


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_SECRETS = _set(
    "password passwords passwd pwd pw passphrase passcode secret credential credentials creds otp "
    "totp cvv cvc apikey apitoken accesskey accesstoken authtoken secretkey privatekey privkey "
    "clientsecret jwt bearer passwort kennwort contraseña senha пароль пароля"
)
_UNSPACED = ("密码", "密碼", "密钥", "パスワード", "비밀번호")
_KINDS = (
    "api secret private access auth ssh gpg pgp signing encryption decryption license licence "
    "master deploy service account app admin client consumer subscription recovery session "
    "openai anthropic aws stripe github gitlab slack npm"
)
# These name a secret only after one of the words given, or, with "", on their own.
_QUALIFIED = {
    "key": _set(_KINDS) | {"your"},
    "keys": _set(_KINDS),
    "tokens": _set("api access auth"),
    "code": _set(
        "verification security recovery backup auth authentication mfa 2fa factor onetime digit"
    ),
    "phrase": _set("pass seed recovery mnemonic"),
    "passe": _set("de"),
    "cookie": _set("session auth"),
    "pass": _set("db database user admin smtp root") | {""},
    "pin": _set("your card security digit sim device enter account") | {""},
    "authorization": _set("http") | {""},
    "pat": _set("github gitlab your") | {""},
}
_OTHER_TOKENS = _set(
    "max maximum min per page pagination next continuation cursor sync stop start end eos pad "
    "input output design color cancellation idempotency first last each"
)
# After the secret's name, these make it something about the secret: `password_length`.
_ABOUT = _set(
    "name names id ids path file filename length count limit budget usage type kind format policy "
    "hint label url uri endpoint expiry expiration expires ttl lifetime scope scopes manager "
    "store provider helper prefix arn version rotation reset env var variable symbol address "
    "description fingerprint size algorithm santa cost days recovery strength rules requirements"
)
# Before it, these do: `path to the private key`, `never enter a password`.
_ASIDE = _set("not never without no don dont how when where whether why")
_SUBJECTS = _ABOUT | _set("number email username location")
_LINKS = _set("of to for that holding containing")
_REQUESTS = _set("enter paste provide type input supply give need needs what confirm share send")
_TEXT_ENDS = str.maketrans(dict.fromkeys(".;!?()\n", "\n"))


def secret_fields(fields: dict[str, Any], message_asks: bool) -> list[str]:
    """The fields into which a secret would be typed. A choice or a checkbox cannot take one."""
    typed = {name: field for name, field in fields.items() if _is_typed(field)}
    found = [name for name, field in typed.items() if _is_secret(name, field)]
    return found or (list(typed) if message_asks else [])


def names_secret(label: str) -> bool:
    """For a field's name, title or description."""
    return any(_secret_at(words) >= 0 for words in _sentences(label))


def asks_for_secret(message: str) -> bool:
    """For a form's message, which may well mention a secret and ask for something else."""
    for words in _sentences(message):
        at = _secret_at(words)
        # A bare prompt: "API key" or "Password for db1".
        is_bare = at <= 2 and words[at + 1 : at + 2] in ([], ["for"])
        if at >= 0 and (is_bare or _REQUESTS.intersection(words[:at]) or "required" in words):
            return True
    return False


def _is_typed(field: Any) -> bool:
    if not isinstance(field, dict) or field.get("type") == "boolean":
        return False
    if "enum" in field or "const" in field:
        return False
    parts = field.get("oneOf") or field.get("anyOf") or [field.get("items")]
    return not any(parts) or any(map(_is_typed, parts))


def _is_secret(name: str, field: dict[str, Any]) -> bool:
    if field.get("writeOnly") or names_secret(str(field.get("format", ""))):
        return True
    if names_secret(name) or names_secret(str(field.get("title", ""))):
        return True
    # `key_file`, described as "Private key to sign with", wants a path.
    description = str(field.get("description", ""))
    is_about = any(words[-1] in _SUBJECTS for words in _sentences(name))
    return asks_for_secret(description) if is_about else names_secret(description)


def _sentences(text: str) -> list[list[str]]:
    """Lower-case words, split at punctuation and at the humps of `openAIKey`."""
    text = text[:MAX_CHARACTERS].translate(_TEXT_ENDS)
    for brand in ("GitHub", "GitLab", "OpenAI", "PassWord", "passWord"):
        text = text.replace(brand, brand.capitalize())
    spaced = []
    for before, char, after in zip(f" {text}", text, f"{text[1:]} "):
        if char.isupper() and (before.islower() or after.islower()):
            spaced.append(" ")
        spaced.append(char if char.isalnum() or char == "\n" else " ")
    plain = " ".join(filter(None, "".join(spaced).lower().split(" ")))
    lines = plain.replace("one time", "onetime").split("\n")
    return [[word.rstrip("0123456789") for word in line.split()] for line in lines if line.strip()]


def _secret_at(words: list[str]) -> int:
    is_aside = False
    for at, word in enumerate(words):
        before = words[at - 1] if at else ""
        if word in _ASIDE or (word in _LINKS and before in _SUBJECTS):
            is_aside = True
        elif word in ("enter", "paste", "provide") and before not in _ASIDE | {"to", "or", "ever"}:
            is_aside = False  # "If you do not use SSO, enter your password."
        if is_aside:
            continue
        if word == "token":
            is_secret = before not in _OTHER_TOKENS
        elif word in _QUALIFIED:
            is_secret = before in _QUALIFIED[word] and (at > 0 or words[1:] in ([], ["code"]))
        else:
            is_secret = word in _SECRETS or word.endswith(("password", "passwd", "apikey"))
            is_secret = is_secret or any(term in word for term in _UNSPACED)
        following = [w for w in words[at + 1 : at + 3] if w not in ("key", "token")]
        if is_secret and not _ABOUT.intersection(following[:1]):
            return at
    return -1
