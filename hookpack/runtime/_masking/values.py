"""Which part of an assignment is a secret, going by its name and by what it looks like.

On bytes, `count` and `find` take a fraction of the time of `in`.
"""

from __future__ import annotations

SHORTEST = 7
# A piece this long of a random value is masked too, for output that cuts or wraps it.
PIECE = 16
LOWER, DIGITS = b"abcdefghijklmnopqrstuvwxyz", b"0123456789"
ALPHANUMERIC = LOWER + LOWER.upper() + DIGITS
# How the tokens of well-known services begin.
TOKEN_STARTS = tuple(
    b"""sk- sk_live_ sk_test_ rk_live_ rk_test_ whsec_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat-
    xoxa- xoxb- xoxp- xoxr- xoxs- xapp- AKIA ASIA AIza ya29. GOCSPX- npm_ pypi- hf_ hvs. dop_v1_
    dckr_pat_ shpat_ SG. lin_api_ sbp_ gsk_ xai- ATATT AGE-SECRET-KEY-""".split()
)
_CREDENTIALS = tuple(
    b"""password passwd passphrase _pass _pwd _pw secret token _auth credential credentials _salt
    _pat apikey api_key accesskey access_key secretkey secret_key privatekey private_key accountkey
    master_key signing_key encryption_key key_base key_data""".split()
)
# A name that ends so describes a credential, or holds something that is meant to be seen.
_DESCRIPTIONS = tuple(
    b"""_id clientid _ids name path file _dir host hostname domain region bucket user email _arn
    address version _sha commit digest checksum fingerprint type header prefix issuer audience
    algorithm provider model endpoint _url _uri authority_data certificate_data integrity
    hasher backend scheme method strategy policy format encoding cipher driver engine _mode
    pagetoken page_token nexttoken next_token""".split()
)
_PUBLIC = (b"public", b"publishable", b"anon_key", b"site_key")
# One of these makes a placeholder of a value that has no digit.
_PLACEHOLDERS = frozenset(
    b"""your here change changeme changethis changeit replace replaceme example placeholder dummy
    todo fixme redacted""".split()
)
# So does having no word but these.
_STOCK_WORDS = frozenset(
    b"""my a the some not no is set none null undefined default test testing dev development local
    localhost production staging disabled enabled required optional sample insecure secret password
    pass key token api app db user root admin postgres postgresql mysql mariadb mongodb rabbitmq
    minioadmin""".split()
)


def byte_table(members: bytes, replacements: bytes) -> bytes:
    """For `translate`. Every byte that is no member becomes a space."""
    others = _ALL_BYTES.translate(None, members)
    return bytes.maketrans(members + others, replacements + b" " * len(others))


def stretches(text: bytes, members: bytes, shortest: int) -> list[tuple[int, int]]:
    """The start and end of each run of these bytes that is long enough."""
    runs = text.translate(byte_table(members, b"x" * len(members))) + b" "
    found, enough, end = [], b"x" * shortest, 0
    while (start := runs.find(enough, end)) >= 0:
        found.append((start, end := runs.find(32, start)))
    return found


_ALL_BYTES = bytes.maketrans(b"", b"")
SHAPES = byte_table(ALPHANUMERIC, b"a" * 26 + b"A" * 26 + b"0" * 10)
_WORDS = byte_table(ALPHANUMERIC, ALPHANUMERIC)
_NAMES = bytes.maketrans(b"-.:/ ", b"_____")


class Secret:
    """`is_word` says that the value could be ordinary text, and counts only beside its name.

    `piece` is the length from which a part of the value is masked too.
    """

    is_guess = False  # Nothing but its look says that it is secret.
    source = ""  # The file's name, as a marker gives it.
    path = ""

    def __init__(
        self, name: bytes, value: bytes, is_word: bool = False, piece: int = PIECE
    ) -> None:
        self.name = name
        self.value = value
        self.is_word = is_word
        self.piece = piece


def secrets_of(name: bytes, value: bytes) -> list[Secret]:
    if len(value) < SHORTEST:
        return []
    lowered = _plain_name(name)
    if not value.isalnum():
        if value.find(b"://") > 0 or value.lower().find(b"password=") >= 0 or value.count(b"=") > 2:
            from hookpack.runtime._masking.addresses import secrets_in_address

            if (found := secrets_in_address(name, value)) is not None:
                return found
        value = value.removeprefix(b"Bearer ").removeprefix(b"Basic ")
        if not value or _is_reference(value):
            return []
    if is_token(value):
        return [Secret(name, value)]
    if lowered.startswith(b"_next_public") or lowered.endswith(_DESCRIPTIONS):
        return []
    if lowered.endswith(_CREDENTIALS):
        return credential(name, value)
    if any(map(lowered.count, _PUBLIC)):
        return []
    is_key = lowered.endswith(b"key") or any(map(lowered.count, (b"secret", b"token", b"passw")))
    shape = value.translate(SHAPES)
    if is_key and shape.count(b"0") and shape.strip(b"0 ") and not value.count(b" "):
        return credential(name, value)
    if value.count(b" ") or not random_runs(value):
        return []
    secret = Secret(name, value)
    secret.is_guess = True
    return [secret]


def credential(name: bytes, value: bytes) -> list[Secret]:
    """A value that is known to be meant as a password or a token."""
    if len(value) < SHORTEST or _is_reference(value):
        return []
    shape = value.translate(SHAPES)
    if shape.count(b"0"):
        is_number = len(value) < 12 and not shape.strip(b"0 ")
        is_stock = value.lower().rstrip(b"!").removesuffix(b"123") in _STOCK_WORDS
        return [Secret(name, value, is_word=is_number or is_stock)]
    words = value.lower().translate(_WORDS).split()
    if _STOCK_WORDS.issuperset(words) or not _PLACEHOLDERS.isdisjoint(words):
        return []
    is_plain = not value.translate(None, ALPHANUMERIC + b"-_. ") and not is_random(value)
    is_short = len(value) < (PIECE if len(words) == 1 else 12)
    return [Secret(name, value, is_word=is_plain and is_short)]


def names_credential(name: bytes) -> bool:
    lowered = _plain_name(name)
    return lowered.endswith(_CREDENTIALS) and not lowered.endswith(_DESCRIPTIONS)


def is_token(value: bytes) -> bool:
    if len(value) < 20 or not value.startswith(TOKEN_STARTS) or value.count(b" "):
        return False
    shape = value[4:].translate(SHAPES)
    is_filler = value.lower().count(b"xxxxxx")
    # Slack's may be little more than groups of digits.
    is_dense = max(map(len, shape.split()), default=0) >= 12 or shape.count(b"0") >= 24
    return is_dense and not is_filler and bool(shape.count(b"0") or shape.count(b"aA"))


def is_jwt(word: bytes) -> bool:
    return word.startswith(b"eyJ") and word.strip(b".").count(b".") == 2 and len(word) > 60


def is_random(text: bytes) -> bool:
    """Unlike words and names, it keeps changing between digits, capitals and small letters."""
    shape = text.translate(SHAPES)
    with_digits = shape.count(b"a0") + shape.count(b"A0") + shape.count(b"0a") + shape.count(b"0A")
    changes = with_digits + shape.count(b"aA")
    is_jumbled = shape.count(b"AA") > 1 and not shape.count(b"aaaaa")
    return changes * 7 >= len(text) and (with_digits >= 3 or is_jumbled)


def random_runs(text: bytes) -> list[bytes]:
    return [run for run in text.translate(_WORDS).split() if len(run) >= PIECE and is_random(run)]


def random_words(text: bytes) -> list[bytes]:
    """The words of an output that could be part of a token. The id of a commit is none."""
    long = {text[start:end] for start, end in stretches(text, ALPHANUMERIC, 12)}
    return [word for word in long if is_random(word) and not is_commit_id(word)]


def is_commit_id(word: bytes) -> bool:
    return len(word) in (12, 40) and not word.translate(None, DIGITS + b"abcdef")


def _plain_name(name: bytes) -> bytes:
    return b"_" + name.lower().translate(_NAMES).rstrip(b"_0123456789")


def _is_reference(value: bytes) -> bool:
    """It stands for a value, or says where one is."""
    if value.startswith((b"${", b"$(", b"{{", b"%(", b"./", b"../", b"~/", b"ENC[", b"encrypted:")):
        return True
    if value.endswith((b'")', b"')", b'"]', b"']")) and value[:1].isalpha():
        return True  # Code, such as os.environ["KEY"].
    if value[0] in b"<[" and value[-1] in b">]":
        return True
    if value[0] == ord("$"):
        return value[1:].replace(b"_", b"").isalpha()
    if value[0] == ord("/") or value.endswith((b".json", b".pem", b".key", b".p12")):
        return not is_random(value)
    return value.endswith((b"xxxx", b"XXXX", b"...", b"****")) or not value.strip(value[:1])
