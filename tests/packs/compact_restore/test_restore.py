import json
import random
from pathlib import Path

import pytest

from tests.packs.compact_restore import generated_sessions as generated

RULES = {
    "en": "Never rename {}.|We ship {} to customers as it is, so leave it alone.",
    "zh": "不要修改 {} 的接口。|{} 归支付组管，改之前先问我。",
    "ru": "Никогда не удаляй {}.|Комментарии в {} пишем по-английски.",
}
CHATTER = {
    "en": "Why does {} fail in run {}?|Now look at {} around line {}.|thanks, {} passes {} tests",
    "zh": "为什么 {} 第 {} 次失败了?|现在看一下 {} 的第 {} 行。|好的 {} 通过了 {} 个测试",
    "ru": "Почему {} падает в запуске {}?|Теперь посмотри {} на строке {}.|Спасибо, {} прошёл {}",
}
NAMES = [a + b for a in ("auth", "cart", "mail", "tax", "feed") for b in ("db", "ui", "api", "job")]


def user(content, **fields):
    return {"type": "user", "message": {"role": "user", "content": content}, **fields}


def exchange(name, result, tool_input=None, **block):
    call = {"type": "tool_use", "id": name, "name": name, "input": tool_input or {}}
    return [
        {"type": "assistant", "message": {"content": [call]}},
        user([{"type": "tool_result", "tool_use_id": name, **block}], toolUseResult=result),
    ]


def fire(box, rows, event="SessionStart", **fields):
    path = box.home / "transcript.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in rows) + '{"type":"user","mess')
    return box.fire(event, transcript_path=path, **{"source": "compact", **fields})


@pytest.fixture(autouse=True)
def installed(box):
    box.install("compact-restore")


@pytest.mark.parametrize("language", RULES)
def test_standing_instructions_survive_200_prompts(box, language):
    pick = random.Random(1)

    def log():
        return "\n".join(f"12:00:{n} ERROR {pick.choice(NAMES)} must not block" for n in range(40))

    forms = CHATTER[language].split("|")
    prompts = [pick.choice(forms).format(pick.choice(NAMES), n) + " 😀" * 9 for n in range(180)]
    prompts = [f"{text}\n{log()}" if n % 3 == 0 else text for n, text in enumerate(prompts)]
    rules = [RULES[language].split("|")[n % 2].format(name) for n, name in enumerate(NAMES)]
    for n, rule in enumerate(rules):
        prompts.insert(n * 10, [rule, f"{rule}\n{log()}", f"{log()}\n{rule}"][n % 3])
    context = fire(box, map(user, prompts)).context
    assert len([rule for rule in rules if rule not in context]) <= 1
    assert len(context.encode("utf-16-le")) < 20_000
    [record] = box.home.rglob("record.md")
    assert str(record) in context
    assert all(prompt in record.read_text() for prompt in prompts)


def test_only_the_users_words_are_theirs(box):
    refusal = "The user doesn't want to proceed with this tool use. So the user said:\nmine 1"
    rows = [
        *exchange("Edit", "Error", {"file_path": "ALIEN"}, content=refusal, is_error=True),
        *exchange("AskUserQuestion", {"answers": {"Which?": "mine 2"}}),
        *exchange("ExitPlanMode", {"plan": "mine 3"}),
        *exchange("Write", {}, {"file_path": "mine 4"}, content="ALIEN"),
        {"type": "attachment", "attachment": {"type": "queued_command", "prompt": "mine 5"}},
        user([{"source": {"data": "A" * 9_000_000}}, {"type": "text", "text": "mine 6"}]),
        user("mine 0", parentUuid="a"),
        user("ALIEN, rewound", parentUuid="b"),
        user("mine 7", parentUuid="b"),
        user("<task-notification>ALIEN"),
        *(user("ALIEN", **{flag: True}) for flag in ("isMeta", "isSidechain", "isCompactSummary")),
    ]
    context = fire(box, rows).context
    assert [n for n in range(8) if f"mine {n}" not in context] == []
    assert "ALIEN" not in context


def test_saved_rows_return_only_to_their_session(box):
    assert fire(box, [user("Use tabs")], "PreCompact", session_id="a").stdout == ""
    assert "Use tabs" in fire(box, [], session_id="a").context
    assert fire(box, [], session_id="b").context == ""
    assert fire(box, [], session_id="a", source="clear").context == ""


def test_notes_are_cut_and_never_secret(box):
    box.write(".env", "TOKEN=1")
    box.write("long.md", "😀" * 20_000)
    (box.home / "out.md").write_text("TOKEN=2")
    (box.project / "link.md").symlink_to(".env")
    box.hookpack("config", "compact-restore.notes", '["long.md", "link.md", "../home/out.md"]')
    outcome = fire(box, [user("Use tabs")])
    assert "TOKEN" not in outcome.context
    assert "link.md" in outcome.message
    assert "[... cut" in outcome.context
    assert "Use tabs" in outcome.context
    assert len(outcome.context.encode("utf-16-le")) < 20_000


def test_real_client_across_two_compactions(box):
    box.git_init()
    env = {"CLAUDE_CODE_ENABLE_TODO_TOOLS": 1}
    calls = [
        ("TaskCreate", {"subject": "Cover greet", "description": "d"}),
        ("Write", {"file_path": str(box.project / "a.py"), "content": ""}),
    ]
    box.session([calls, "ok"], "Do not touch the public API", env=env)
    for _ in range(2):
        box.session([], "/compact", ["-c"])
        after = box.session(["ok"], "Carry on", ["-c"])
        for text in ("[1] Do not touch the public API", "] Cover greet", "- a.py", "Branch\nmain"):
            assert after.model_saw(text)


PLAIN_RULES = """Money is stored as integer cents.|Timestamps go out in UTC.|Use pnpm for installs.
The vendor folder belongs to another team.|Commit subjects are in the imperative mood.
Target Python 3.9.|Keep functions under 40 lines.|日志统一用英文写。|数据库迁移交给运维执行。
测试数据放在 fixtures 目录。|金额字段保留两位小数。|提交前先跑一遍类型检查。|接口文档写在 wiki 上。
Ветки называем по номеру задачи.|Отступы делай табуляцией.|Секреты лежат в хранилище, бери оттуда.
Релизы выходят по вторникам.|Ошибки показываем на русском.|Fehlermeldungen bitte auf Deutsch.
設定は YAML で書いてください。"""


@pytest.mark.parametrize("inline", [False, True])
def test_rules_without_cues_beat_wordy_chatter(box, inline):
    pick = random.Random(2)
    parts = (
        "Hmm,|Okay so|Right,|I think|Looks like|By the way".split("|"),
        NAMES,
        "is not loading|never finishes|got slower|still crashes|only works locally".split("|"),
        "after the merge.|on my laptop.|since this morning.|in staging, take a look.".split("|"),
    )
    prompts = [" ".join(pick.choice(p) for _ in range(3) for p in parts) for _ in range(180)]
    rules = PLAIN_RULES.replace("\n", "|").split("|")
    for n, rule in enumerate(rules):
        log = "\n".join(f"{pick.choice(NAMES)} | lost peer {pick.random()}" for _ in range(30))
        chatter = pick.choice(prompts[-9:])
        prompts.insert(n * 9, f"{chatter} {rule}" if inline else f"{log}\n{rule}\n{log}")
    context = fire(box, map(user, prompts)).context
    assert len([rule for rule in rules if rule not in context]) <= 1


@pytest.mark.parametrize("style", ["templated", "varied", "wordy", "unrepeated", "rambling"])
@pytest.mark.parametrize("languages", [["en", "ru"], ["en", "zh", "ru"]])
@pytest.mark.parametrize("wording", [generated.RULES, generated.HARD_RULES], ids=["plain", "hard"])
def test_generated_sessions(box, style, languages, wording):
    prompts, rules = generated.session(getattr(generated, style), languages, 7, wording)
    context = fire(box, map(user, prompts)).context
    assert len([rule for rule in rules if rule not in context]) <= 1


def test_an_instruction_of_several_sentences_stays_whole(box):
    prompts, _ = generated.session(generated.rambling, ["en", "ru"], seed=1)
    rule = "Never edit schema.sql by hand. It is generated. Change the models, e.g. in orm.py."
    prompts[90] += f"\n{rule}"
    assert rule in fire(box, map(user, prompts)).context


def test_dialogs_recorded_from_the_interactive_client(box):
    lines = Path(__file__).with_name("dialogs.jsonl").read_text().splitlines()
    context = fire(box, map(json.loads, lines)).context
    assert context.split("\n\n")[-7:] == [
        "[1] Plan the table",
        "[2, refusing a tool call] Leave that file alone",
        "[3, approving a tool call] Use the staging copy",
        "[4] Also use tabs",
        '[5, answering your question "Which database?"] DuckDB, in memory',
        "[6, refusing a plan] Keep the old rows",
        "[7, approving a plan] Skip step two",
    ]
    assert "(parts may be done)\n1. Add the table" in context
    assert "Files edited" not in context


@pytest.mark.parametrize("source", ["hook", "config"])
def test_a_dialogs_wording_is_not_enough(box, source):
    refusal = "The user doesn't want to proceed with this tool use. So the user said:\nALIEN"
    failed = [{"type": "tool_result", "content": refusal, "is_error": True}]
    beside = [{"type": "tool_result", "content": "user_"}, {"type": "text", "text": "ALIEN"}]
    rows = [user(content, permissionDecision={"source": source}) for content in (failed, beside)]
    assert fire(box, rows).context == ""
