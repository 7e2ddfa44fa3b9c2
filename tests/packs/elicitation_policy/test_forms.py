import json
import sys

from tests.support import form_server
from tests.support.interactive import interactive

TEXT = {"type": "string"}
KEY = "ghp_" + "a1B2c3" * 6
SECRET_NAMES = (
    "password apiKey API_KEY github_token token clientSecret AWSSecretAccessKey otp pin db_pass "
    "password2 ssh-key passphrase accessToken verification_code secret_key 密码"
)
PLAIN_NAMES = (
    "keyword max_tokens primary_key key sortKey tokenizer secretary passenger password_length "
    "ssh_key_path next_page_token token_limit access_key_id public_key pin_version author zip_code"
)
SECRET_LABELS = [
    "If you do not use SSO, enter your password",
    "The 6-digit code",
    "Your OpenAI key",
    "Personal access token",
    "One-time code",
    "Password (not shown)",
]
PLAIN_LABELS = [
    "Time code",
    "Never enter or paste passwords, keys or secrets",
    "Primary key",
    "Maximum number of tokens",
    "Path to the private key",
    "Notes. Do not include passwords.",
    "Name of the variable that holds the API key",
    "Arguments to pass",
    "Used for password recovery",
    "Your user name, not your password",
]
SECRET_VALUES = [
    "Password: correcthorse",
    "aB3/" * 10,
    "xoxb-" + "1234567890-" * 3 + "abcdef",
    KEY,
    f"use {KEY}, please",
    "AKIA" + "A1B2" * 4,
    "-----BEGIN RSA " + "PRIVATE KEY-----\nabc",
    "postgres://app:hunter2@db/app",
    "DB_PASSWORD=hunter",
    '{"token": "a1b2c3d4"}',
    "my password is hunter2",
    "Authorization: Bearer " + "a1b2" * 5,
]
PLAIN_VALUES = [
    "password: expired",
    "3f9a3cca-56f5-40f3-b38f-2dbd293baec2",
    "a9bba55a" * 5,
    "max_tokens=4096",
    "primary key: user_id",
    "the password is wrong",
    "TOKEN=$TOKEN",
    "sk-learn-migration-notes-2024",
    "ssh://git@example.com:22/a.git",
    "Basic internationalization support",
]


def install(box, **options):
    named = {f"elicitation-policy.{key}": value for key, value in options.items()}
    box.install("elicitation-policy", options=named)


def action(outcome):
    assert "did not run" not in outcome.message
    return outcome.runs[0].specific.get("action")


def form(box, fields, required=(), **more):
    schema = {"type": "object", "properties": fields, "required": required}
    return box.fire("Elicitation", requested_schema=schema, **more)


def test_secret_fields_are_declined_and_lookalikes_are_not(box):
    install(box)
    secret = [{name: TEXT} for name in SECRET_NAMES.split()]
    secret += [{"a": {**TEXT, k: text}} for text in SECRET_LABELS for k in ("title", "description")]
    secret += [{"a": {**TEXT, "format": "password"}}, {"pin": {"type": "integer"}}]
    plain = [{name: TEXT} for name in PLAIN_NAMES.split()]
    plain += [{"a": {**TEXT, "description": text}} for text in PLAIN_LABELS]
    plain += [{"save_password": {"type": "boolean"}}, {"token": {"enum": ["ETH"]}}]
    assert [fields for fields in secret if action(form(box, fields)) != "decline"] == []
    assert [fields for fields in plain if action(form(box, fields))] == []


def test_the_message_counts_only_when_it_asks(box):
    install(box)
    for text in ("Please enter your API key", "What's your password?", "Password for db1:"):
        assert action(form(box, {"value": TEXT}, message=text)) == "decline", text
    for text in ("Your API key has expired. Which project?", "Enter a name for the new API key"):
        assert not action(form(box, {"value": TEXT}, message=text)), text


def test_replies_are_checked_and_never_shown(box):
    install(box)
    for value in SECRET_VALUES:
        outcome = box.fire("ElicitationResult", content={"note": value})
        assert action(outcome) == "decline", value
        assert value[-6:] not in outcome.stdout + outcome.stderr
    for value in PLAIN_VALUES:
        assert not action(box.fire("ElicitationResult", content={"note": value})), value


def test_a_field_named_as_a_secret_passes_only_as_a_choice(box):
    install(box)
    reply = {"session_id": "one", "content": {"token": "ETH"}}
    assert action(box.fire("ElicitationResult", **reply)) == "decline"
    form(box, {"token": {"enum": ["ETH"]}}, session_id="one")
    assert not action(box.fire("ElicitationResult", **reply))


def test_exemptions_are_for_one_server_and_field(box):
    install(box, allow_secrets=["demo/pin"])
    assert not action(form(box, {"pin": TEXT}))
    assert not action(box.fire("ElicitationResult", content={"pin": KEY}))
    assert action(form(box, {"pin": TEXT, "password": TEXT})) == "decline"
    assert action(form(box, {"pin": TEXT}, mcp_server_name="other")) == "decline"


def test_answers_must_fit_the_schema(box):
    answers = {"n": 3, "on": True, "day": "2027-02-28", "tags": ["a"], "note": KEY}
    install(box, servers={"demo": answers})
    choice = {"anyOf": [{"const": "a", "title": "A"}]}
    for name, fitting, unfitting in [
        ("n", {"type": "number", "maximum": 3}, [TEXT, {"minimum": 4}, {"maxLength": 1}]),
        ("on", {"type": "boolean"}, [{"type": "integer"}, {"enum": [1]}]),
        ("day", {"format": "date"}, [{"format": "email"}, {"format": "uri"}, {"pattern": "x"}]),
        ("tags", {"items": choice}, [{"minItems": 2}, {"items": {"enum": ["b"]}}]),
    ]:
        assert form(box, {name: fitting}).runs[0].specific["content"] == {name: answers[name]}
        for field in unfitting:
            outcome = form(box, {name: field})
            assert not action(outcome)
            assert "does not pass" in outcome.message
    assert 'no answer for "x"' in form(box, {"n": {}, "x": TEXT}, ["x"]).message
    secret = form(box, {"note": TEXT})
    assert not action(secret)
    assert KEY not in secret.stdout


def test_the_closest_entry_decides(box):
    install(box, servers={"*": "decline", "de*": "ask", "demo": {"a": "b"}, "bad": "yes"})
    actions = [action(form(box, {"a": TEXT}, mcp_server_name=s)) for s in ("demo", "dev", "x")]
    assert actions == ["accept", None, "decline"]
    assert not action(box.fire("Elicitation", mode="url"))
    assert 'must be "ask"' in form(box, {}, mcp_server_name="bad").message


def test_a_notice_is_shown_once_when_the_call_ends(box):
    install(box)
    form(box, {"password": TEXT}, session_id="one")
    call = {"session_id": "one", "tool_name": "mcp__demo__ask"}
    assert '"password"' in box.fire("PostToolUseFailure", **call).message
    assert not box.fire("PostToolUse", **call).replies


def client_args(*servers):
    server = {"command": sys.executable, "args": ["-I", form_server.__file__]}
    config = json.dumps({"mcpServers": dict.fromkeys(servers, server)})
    return ["--mcp-config", config, "--allowedTools", ",".join(f"mcp__{s}" for s in servers)]


def ask(server, field, message="Some details"):
    schema = {"type": "object", "properties": {field: TEXT}, "required": [field]}
    return [(f"mcp__{server}__ask", {"message": message, "requestedSchema": schema})]


def test_real_client_answers_declines_and_leaves(box):
    install(box, servers={"demo": {"region": "eu"}, "noisy": "decline"})
    turns = [ask("demo", "region"), ask("noisy", "a"), ask("demo", "password"), ask("demo", "a")]
    session = box.session([*turns, "done"], args=client_args("demo", "noisy"))
    replies = [json.loads(result.text) for result in session.tool_results]
    assert [reply["action"] for reply in replies] == ["accept", "decline", "decline", "cancel"]
    assert replies[0]["content"] == {"region": "eu"}


def test_real_client_withholds_a_typed_key(box):
    install(box)
    turns = [ask("demo", "note", "First form"), ask("demo", "note", "Second form"), "all done"]
    with interactive(box, turns, client_args("demo")) as client:
        client.send("go")
        for title, typed in (("First form", "staging"), ("Second form", KEY)):
            client.wait_until(lambda: "Accept" in client.screen().partition(title)[2])  # noqa: B023
            client.keys("End")
            client.send(typed)
            client.keys("Enter")
        client.wait_for("all done")
        assert KEY not in client.wait_for("declined a reply that holds a password or key")
        session = client.session()
    plain, secret = (json.loads(result.text) for result in session.tool_results)
    assert plain == {"action": "accept", "content": {"note": "staging"}}
    assert secret == {"action": "decline"}
    assert not session.model_saw(KEY)


def test_a_value_of_the_projects_is_declined_without_a_label(box):
    box.write(".env", "DB_PASSWORD=Tr0ub4dor\nREGION=eu-west-1\n")
    install(box)
    assert action(box.fire("ElicitationResult", content={"note": "try Tr0ub4dor"})) == "decline"
    assert not action(box.fire("ElicitationResult", content={"note": "eu-west-1"}))
