"""Which values are secret, and the forms in which they are found."""

import base64
import html
import json
import random
import shlex
import subprocess
import textwrap
from urllib.parse import quote, quote_plus

import pytest

from hookpack.runtime._masking.formats import read_text, secrets_in
from hookpack.runtime._masking.masker import Masker
from hookpack.runtime._masking.pasted import pasted_secrets, printed_secrets
from hookpack.runtime._masking.search import matches

TOKEN = "f8Kq2Lx9Vb3Nw7ZtR4mYc6Hd1Js5Pg0A"
AWKWARD = "p@ss/w0rd+&<'é\" $x%"
GITHUB = "ghp" + "_" + TOKEN + "abcd"
BODY = textwrap.wrap(base64.b64encode(random.Random(1).randbytes(600)).decode(), 64)
KEY = "\n".join(["-----BEGIN " + "PRIVATE KEY-----", *BODY, "-----END PRIVATE KEY-----"])


def values(text, path=".env"):
    return [secret.value.decode() for secret in secrets_in(text.encode(), path)]


def mask(file, text, path=".env"):
    return Masker(secrets_in(file.encode(), path)).mask(text)


@pytest.mark.parametrize(
    ("path", "text", "value"),
    [
        (".env", f"export API_KEY='{TOKEN}' # live", TOKEN),
        (".env", f"# OLD_SECRET={TOKEN}", TOKEN),
        (".env", "DB_PASSWORD=${OTHER:-Tr0ub-4dor}", "Tr0ub-4dor"),
        (".env", "set DB_PASSWORD=Tr0ub4dor", "Tr0ub4dor"),
        (".env", "DB_PASSWORD\xa0=Tr0ub4dor", "Tr0ub4dor"),
        (".env", f"ANYTHING={TOKEN}", TOKEN),
        (".env", 'DB_PASS="a \\"b\\" c1234"', 'a "b" c1234'),
        (".env", "DB=postgres://app:Tr0ub4dor@db.example.invalid:5432/shop", "Tr0ub4dor"),
        (".env", "CACHE=redis://:Tr0ub4dor@localhost", "Tr0ub4dor"),
        (".env", "DB=Server=db;User Id=sa;Password=Tr0ub4dor;", "Tr0ub4dor"),
        (".env", "DB=jdbc:mysql://db/shop?user=me&password=Tr0ub4dor", "Tr0ub4dor"),
        (".env", f"SENTRY_DSN=https://{TOKEN}@o1.example.invalid/12", TOKEN),
        (".env", f"SLACK=https://hooks.example.invalid/services/T01/B02/{TOKEN}", TOKEN),
        (".npmrc", f"//registry.example.invalid/:_authToken={TOKEN}", TOKEN),
        ("hosts.yml", f"github.com:\n    user: somebody\n    oauth_token: {GITHUB}", GITHUB),
        ("credentials", f"[default]\naws_secret_access_key = {TOKEN}\nregion = eu-west-1", TOKEN),
        (".netrc", "machine example.invalid login somebody password Tr0ub4dor", "Tr0ub4dor"),
        (".pgpass", "localhost:5432:shop:somebody:Tr0ub4dor", "Tr0ub4dor"),
        (".git-credentials", f"https://somebody:{TOKEN}@example.invalid", TOKEN),
        (".p4tickets", f"localhost:1666=somebody:{TOKEN}", TOKEN),
        ("auth/1a", "K 8\npassword\nV 9\nTr0ub4dor\nK 8\nusername\nV 2\nme\nEND", "Tr0ub4dor"),
        ("a.tfstate", '{"outputs":{"db":{"value":"Tr0ub4dor","sensitive":true}}}', "Tr0ub4dor"),
        ("secrets/db", "Tr0ub4dor\n", "Tr0ub4dor"),
        ("a.json", json.dumps({"private_key": KEY, "client_id": TOKEN}), "\n".join(BODY)),
    ],
)
def test_the_secret_and_nothing_else_is_read(path, text, value):
    assert values(text, path) == [value]


@pytest.mark.parametrize(
    "line",
    f"""NODE_ENV=development HOST=localhost PORT=3000 API_KEY=your-api-key-here SECRET=changeme
    DB=postgres://postgres:postgres@localhost:5432/shop_development TOKEN=<your-token>
    KEY=${{OTHER}}
    POSTGRES_PASSWORD=postgres PRIVATE_KEY_PATH=./keys/a1.pem TOKEN_URL=https://example.invalid/v2
    TOKEN_TTL=86400000 CACHE_KEY=user_sessions AUTH_PROVIDER=keycloak API_KEY=sk-xxxxxxxxxxxxxxxxx
    BUCKET=shop-uploads-eu-west-1 MODEL=claude-opus-4-20250514 JWT_SECRET=test-secret
    TENANT=3f2b8c1e-9a4d-4c7b-8e21-5d6f7a8b9c0d NEXT_PUBLIC_MAPS_KEY={TOKEN} GIT_SHA={TOKEN}
    STRIPE_PRICE_ID={TOKEN}""".split(),
)
def test_an_ordinary_value_is_no_secret(line):
    assert values(line) == []


def test_a_scheme_with_no_token_is_no_secret():
    assert values('AUTH="Bearer "') == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it(tmp_path, encoding):
    (tmp_path / ".env").write_bytes(f"A_KEY={TOKEN}\r\nB=1\r\n".encode(encoding))
    assert values(read_text(str(tmp_path / ".env")).decode()) == [TOKEN]


@pytest.mark.parametrize(
    "rest",
    [
        f"\ufeffB_KEY={TOKEN}".encode(),
        f"B_KEY={TOKEN}\r\n".encode("utf-16"),
        f"C=1\rB_KEY={TOKEN}\rD=2".encode(),
        f"B_KEY={TOKEN};".encode(),
    ],
    ids=["joined", "appended", "CR", "semicolon"],
)
def test_a_file_that_is_pieced_together(tmp_path, rest):
    (tmp_path / ".env").write_bytes(b"PASSWORD=Tr0ub4dor\n" + rest)
    assert {"Tr0ub4dor", TOKEN} <= set(values(read_text(str(tmp_path / ".env")).decode()))


@pytest.mark.parametrize(
    "printed",
    [
        AWKWARD,
        json.dumps(AWKWARD)[1:-1],
        json.dumps(AWKWARD, ensure_ascii=False)[1:-1],
        json.dumps(json.dumps(AWKWARD)[1:-1])[1:-1],
        repr(AWKWARD)[1:-1],
        shlex.quote(AWKWARD)[1:-1],
        html.escape(AWKWARD),
        quote(AWKWARD),
        quote(AWKWARD, safe=""),
        quote_plus(AWKWARD),
        AWKWARD.encode().hex(),
    ],
)
def test_an_escaped_value_is_masked(printed):
    assert mask(f"PASSWORD={AWKWARD}", f"<{printed}>") == "<[hookpack masked PASSWORD]>"


@pytest.mark.parametrize("value", [TOKEN, "Tr0ub4dor"])
def test_base64_is_masked_at_every_alignment_and_wherever_it_wraps(value):
    for before in range(120):
        text = base64.encodebytes(b"." * before + value.encode() + b"." * 60).decode()
        left, marker, right = mask(f"PASSWORD={value}", text).partition(
            "[hookpack masked PASSWORD]"
        )
        assert marker
        assert len((left + right).replace("\n", "")) <= (before + 60) * 4 // 3 + 6


@pytest.mark.parametrize(
    "text",
    [
        KEY,
        textwrap.indent(KEY, "+"),
        json.dumps(KEY),
        KEY.replace("\n", ""),
        KEY.replace("\n", "\r\n"),
        "\n".join(f"key.pem:{number}:{line}" for number, line in enumerate(BODY[3:6])),
    ],
    ids=range(6),
)
def test_the_lines_of_a_key_are_masked(text):
    masked = mask(KEY, text, "key.pem")
    assert [line for line in BODY if line[4:-4] in masked] == []


@pytest.mark.parametrize(
    "command", ["fold -w 15", "grep --color=always -e 0ub -e Nw7", "od -c", "od -t x1z"]
)
def test_a_value_that_a_layout_cuts_up_is_masked(command):
    file = f"API_KEY={TOKEN}\nDB_PASSWORD=Tr0ub4dor\n"
    printed = subprocess.check_output(command.split(), input=file, text=True)
    masked = mask(file, printed)
    assert "masked API_KEY]" in masked
    left = masked.replace(" ", "")
    assert [
        piece for piece in ("f8K", "Nw7", "Pg0A", "Tr0", "dor", "4e7737") if piece in left
    ] == []


def test_a_value_is_masked_as_a_shell_expands_it_too():
    assert mask('A_PASSWORD="Adm!n#7qLz92$xW"', "Adm!n#7qLz92") == "[hookpack masked A_PASSWORD]"


def test_a_long_piece_is_masked_but_not_the_words_of_a_value():
    assert mask(f"A_KEY={TOKEN}", TOKEN[:20] + "...") == "[hookpack masked A_KEY]..."
    text = "deploying acme-storefront-production"
    assert mask("A_SECRET=acme-storefront-production-2024", text) == text


def test_a_password_that_is_a_word_is_masked_only_as_one():
    masked = mask("DB_PASSWORD=sunshine", "sunshine DB_PASSWORD=sunshine me:sunshine@db")
    assert masked.replace("[hookpack masked DB_PASSWORD]", "#") == "sunshine DB_PASSWORD=# me:#@db"


def test_json_keeps_its_shape():
    masker = Masker(secrets_in(f"A_KEY={TOKEN}".encode(), ".env"))
    given = {"a": [f"\0{TOKEN}\0\ud800", 1, None], "b": "", "c": {"d": "plain"}}
    assert masker.mask_all(given) == {**given, "a": ["\0[hookpack masked A_KEY]\0\ud800", 1, None]}


def test_no_file_or_output_makes_masking_fail():
    chance = random.Random(3)
    bits = [
        TOKEN,
        "é",
        "è",
        "éa1B2c3D4e5F6g7H8é",
        "\n",
        "\n00000010: 6638 4b71  ",
        "\x1b[",
        "\x1b[1m",
        "A_KEY=",
    ]
    bits += [
        *"\"'=:;@%{}<>\\ #$/",
        "://",
        "password",
        "Bearer ",
        KEY[:120],
        "K 8\n",
        "a1B2c3D4e5F6g7H8",
    ]

    def jumble(*more):
        return "".join(chance.choices([*bits, *more], k=chance.randint(0, 14)))

    for _ in range(1500):
        file = f"B_KEY={TOKEN}\nPASSWORD={jumble()}\n" if chance.random() < 0.7 else jumble()
        secrets = secrets_in(file.encode(), chance.choice([".env", ".netrc", ".pgpass"]))
        texts = [jumble("\0", "\ud800", file[9:-3]) for _ in range(3)]
        masked = Masker(secrets + pasted_secrets(jumble().encode())).mask_all(texts)
        assert len(masked) == 3
        assert not file.startswith("B_KEY") or TOKEN not in "".join(masked)


def test_the_search_finds_what_find_does():
    chance = random.Random(2)
    for _ in range(200):
        sizes = [chance.randint(7, 40) for _ in range(chance.choice([2, 120]))]
        needles = [chance.randbytes(size) for size in sizes]
        text, expected = b"", set()
        for needle in chance.choices(needles, k=5):
            text += chance.randbytes(chance.choice([0, 3, 900, 5001]))
            expected.add((len(text), len(text := text + needle), needle))
        assert expected <= set(matches(text, needles))


@pytest.mark.parametrize(
    ("text", "found"),
    [
        (f"use {GITHUB}, please", [GITHUB]),
        (f"the token is {TOKEN}.", [TOKEN]),
        (f'curl -H "Authorization: Bearer {TOKEN}"', [TOKEN]),
        ("connect to postgres://me:Tr0ub4dor@db/x", ["Tr0ub4dor"]),
        ("set DB_PASSWORD=Tr0ub4dor first", ["Tr0ub4dor"]),
        ("the password validation broke in 9fceb02d0ae598e95dc970b74767f19372d61af8", []),
        ("token = request.headers.get(name); password: hashedPassword", []),
    ],
)
def test_a_pasted_credential_is_known_by_its_look(text, found):
    assert sorted({secret.value.decode() for secret in pasted_secrets(text.encode())}) == found


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        (TOKEN, f"{TOKEN[:12]}...{TOKEN[-13:]}"),
        ("correct-horse-battery-staple", "correct-horse-battery-sta"),
        ("qzvk mhtr lpwx bnda", "qzvkmhtrlpwxbnda"),
    ],
)
def test_a_value_that_a_tool_shortens(value, shown):
    assert mask(f'A_PASSWORD="{value}"', f"got '{shown}'") == "got '[hookpack masked A_PASSWORD]'"


@pytest.mark.parametrize(
    ("value", "shown", "left"),
    [
        ("hK4-Tr0ub9Lmq7", "<h[K4-Tr0ub9Lmq7]>", "<#]>"),
        ("hK4-Tr0ub9Lmq7", "<[hK4-Tr0ub9Lm]q7>", "<[#>"),
        ("hK4-Tr0ub9Lmq7", "&lt;hK4-[]Tr0ub9Lmq7&gt;", "&lt;#&gt;"),
        ("Zq8vLk2Rw9xTb4Nm7Yc", "<Zq8vL[k2Rw9xTb4Nm7]Yc>", "<#>"),
        ("hK4]Tr0[ub9Lmq7", "<h[K4]Tr0[ub9Lmq]7>", "<#>"),
        ("hK4-Tr0ub9Lmq7", "<h[K4]>", "<h[K4]>"),
    ],
)
def test_a_value_that_junit_splits_with_brackets(value, shown, left):
    opening = "[ERROR] expected:<h[unter2]> but was:"
    masked = mask(f"A_PASSWORD='{value}'", opening + shown)
    assert masked.replace("[hookpack masked A_PASSWORD]", "#") == opening + left


def test_an_ellipsis_after_a_common_start_is_left():
    text = "such as sk_live_... or sk_live_...wxyz"
    assert mask(f"A=sk_live_{TOKEN}", text) == text


def test_a_dump_whose_line_starts_with_an_escape():
    file = "A=0123456789abcd\nMQ_PASS=Tr0ub4dor\n"
    dump = subprocess.run(["od", "-c"], input=file, text=True, capture_output=True).stdout
    assert "Tr0u" not in mask(file, dump).replace(" ", "")


@pytest.mark.parametrize(
    ("kind", "option"), [("rsa", "-traditional"), ("rsa", "-text"), ("ed25519", "-text")]
)
def test_a_key_in_another_format(kind, option):
    def openssl(*words, key=""):
        how = {"input": key, "text": True, "capture_output": True, "check": True}
        return subprocess.run(["openssl", *words], **how).stdout

    key, other = (openssl("genpkey", "-algorithm", kind) for _ in range(2))
    words = ["pkey", option, "-noout"] if option == "-text" else ["pkey", option]
    shown = openssl(*words, key=key)
    secret_line = shown.split("priv")[1].splitlines()[1] if option == "-text" else shown.split()[-6]
    assert secret_line not in mask(key, shown, "a.pem")
    assert mask(other, shown, "a.pem") == shown


def test_a_map_of_secrets_among_ids():
    text = f'secrets = {{\n  mail = "{TOKEN}"\n}}\nami = "ami-0a1b2c3d4e5f6a7b8"'
    assert values(text, "a.tfvars") == [TOKEN]


def test_names_of_algorithms_and_code_are_no_secrets():
    assert values('PASSWORD_HASHER=argon2id\nS3_SECRET = os.environ["S3_SECRET"]') == []


def test_a_dummy_that_a_test_computes_is_left():
    assert not printed_secrets(b"expected { API_KEY: 'abc123def456ghi780' }")
