import pytest

from tests.support.interactive import interactive

BEDROCK = "us.anthropic.claude-opus-4-5-20251101-v1:0"
ARN = "arn:aws:bedrock:us-east-1:123456789012:application-inference-profile/a1b2"
SONNET = "claude-sonnet-5-6"
RULES = {
    "opus": ([BEDROCK, "claude-3-opus@20240229", "gw/Claude-Opus-4.5[1m]"], [SONNET, "octopus-1"]),
    "claude-opus-4-5": (
        [BEDROCK, "claude-opus-4-5@20251101", "anthropic/claude-opus-4.5"],
        ["claude-opus-4-50", "claude-opus-4-20250514"],
    ),
    "claude-opus-4-20250514": (["claude-opus-4@20250514", "claude-opus-4-0"], [BEDROCK]),
    "sonnet-3-7": (["claude-3-7-sonnet-20250219"], ["claude-3-5-sonnet-v2@20241022"]),
    "claude-opus-*": ([BEDROCK], [SONNET]),
    "us.anthropic.*": ([BEDROCK], ["eu" + BEDROCK[2:]]),
    BEDROCK: ([BEDROCK], ["eu" + BEDROCK[2:]]),
    "sonnet[1m]": ([SONNET + "[1m]"], [SONNET, BEDROCK + "[1m]"]),
    "[1m]": ([SONNET + "[1M]"], [SONNET]),
}


def install(box, **options):
    box.install("model-policy", options={f"model-policy.{k}": v for k, v in options.items()})


def switch(box, model, event="PreModelSwitch", **fields):
    return box.fire(event, **{"to_model": model, "requested_model": model, **fields})


@pytest.mark.parametrize("rule", RULES)
def test_rules_know_each_spelling(box, rule):
    install(box, deny=[rule])
    covered, others = RULES[rule]
    assert [model for model in covered + others if switch(box, model).blocked] == covered


def test_allow_list_deny_list_and_opaque_ids(box):
    install(box, allow=["sonnet", "opus"], deny=["opus-4"])
    assert not switch(box, SONNET).replies
    assert "opus-4" in switch(box, BEDROCK).reason
    assert "sonnet, opus" in switch(box, ARN).reason
    assert not switch(box, ARN, requested_model="sonnet").blocked
    assert not switch(box, ARN, env={"ANTHROPIC_DEFAULT_SONNET_MODEL": ARN}).blocked
    assert switch(box, BEDROCK, requested_model="sonnet").blocked
    assert switch(box, SONNET, requested_model="opusplan").blocked
    pin = {"ANTHROPIC_DEFAULT_OPUS_MODEL": "claude-opus-5-6"}
    assert not switch(box, SONNET, requested_model="opusplan", env=pin).blocked


def test_cost_asks_only_where_someone_can_answer(box):
    install(box)
    assert not switch(box, SONNET, estimated_cache_write_usd=1).replies
    assert not switch(box, SONNET, estimated_cache_write_usd=None).replies
    asked = switch(box, SONNET, estimated_cache_write_usd=2.5).runs[0].specific
    assert asked["permissionDecision"] == "ask"
    assert "$2.50" in asked["permissionDecisionReason"]
    from_sdk = switch(box, SONNET, estimated_cache_write_usd=2.5, source="sdk")
    assert "$2.50" in from_sdk.message
    assert not from_sdk.runs[0].specific


def test_fallback_to_a_denied_model_is_reported(box):
    install(box, deny=["opus"])
    assert "in use now" in switch(box, BEDROCK, "PostModelSwitch", source="auto").message


def test_bad_guidance_is_explained(box):
    install(box, guidance={"opus": 3})
    assert "must be a string" in switch(box, SONNET, "PostModelSwitch").message


@pytest.mark.parametrize("choice", ["opus", "opusplan", "default", "sonnet[1m]"])
def test_real_client_refuses(box, choice):
    install(box, deny=["opus", "[1m]"])
    assert "is denied by" in box.session([], f"/model {choice}", ["--model", "haiku"]).stdout


@pytest.mark.parametrize("refuse", [False, True])
def test_real_client_unattended_cost(box, refuse):
    install(box, ask_above_usd=0, refuse_unattended=refuse)
    box.session(["hello"])
    said = box.session([], "/model sonnet", ["-c"]).stdout
    assert ("Set model to" in said, "Nobody can confirm" in said) == (not refuse, refuse)


def test_real_client_asks_then_gives_guidance(box):
    install(box, ask_above_usd=0, guidance={"sonnet": "Keep edits small.", "haiku": "Be brief."})
    with interactive(box, ["first answer", "second answer"]) as client:
        client.send("hello")
        client.wait_for("first answer")
        client.send("/model sonnet")
        client.wait_for("this switch re-sends")
        client.keys("Enter")
        client.wait_for("Set model to")
        client.send("go on")
        session = client.wait_for_request(2)
    assert "sonnet" in session.requests[-1]["model"]
    assert session.model_saw("Keep edits small.")
    assert not session.model_saw("Be brief.")


@pytest.mark.parametrize(
    ("options", "is_told"),
    [({"deny": ["opus"]}, True), ({"allow": ["haiku"]}, True), ({"allow": ["default"]}, False)],
)
def test_a_session_that_starts_on_a_ruled_out_model_is_told(box, options, is_told):
    install(box, **options)
    outcome = box.fire("SessionStart", source="startup", model="claude-opus-4-5")
    assert ("It is in use now" in outcome.message) == is_told
    assert not box.fire("SessionStart", source="startup", model=None).stdout


def test_real_client_tells_of_a_denied_first_model(box):
    install(box, deny=["opus", "sonnet"])
    with interactive(box, []) as client:
        client.wait_for("is denied by")
