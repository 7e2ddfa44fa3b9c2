import json
import random
from pathlib import Path

import pytest
from compact_restore import layout
from compact_restore.history import Message

from hookpack.runtime.text import utf16_length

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


@pytest.fixture
def box(box):
    box.install("compact-restore")
    return box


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


def restored(prompts, sections=()):
    said = [Message("", "", text) for text in prompts]
    return layout.within_limit(list(sections), 0, said, "Record")


def review(number):
    points = (
        f"The {name} helper of part {chr(97 + number)} could be split in two." for name in NAMES
    )
    return f"Deal with review {number}, please:\n" + "\n".join(points) * 12


def test_the_first_prompt_and_short_questions_outlast_pasted_reviews():
    first = "Build the export. " + "It has a column for every field of the order. " * 60
    questions = [f"can we keep the old {name} flag working?" for name in NAMES]
    prompts = [first, *(text for n, one in enumerate(questions) for text in (review(n), one, "ok"))]
    context = restored(prompts, ["## The plan\n" + "A step.\n" * 2000])
    assert [text for text in (first, *questions) if text not in context] == []
    assert context.count("] ok\n") == len(questions)
    assert "Deal with review 19, please:" in context
    assert "## The plan" in context


def test_a_first_prompt_that_just_fits_comes_before_the_plan():
    first = "Build the export. " + "More. " * 1520
    context = restored([first, "why is it slow?"], ["## The plan\n" + "A step.\n" * 200])
    assert (first in context, "[2] why is it slow?" in context) == (True, True)


def test_a_first_prompt_that_cannot_fit_keeps_its_start():
    context = restored(["Build the export. " + "More. " * 9000, "why is it slow?"])
    assert "[1] Build the export. " + "More. " * 1400 in context
    assert "[2] why is it slow?" in context


@pytest.mark.parametrize("seed", range(20))
def test_any_session_stays_in_the_limit_and_short_messages_that_fit_come_back(seed):
    pick = random.Random(seed)
    words = [*NAMES, "😀", "never.", "\n", "?", "```", "不要"]
    sizes = pick.choices([1, 5, 30, 400, 3000], [9, 9, 5, 1, 1], k=pick.randint(1, 150))
    prompts = [f"{n} " + " ".join(pick.choices(words, k=size)) for n, size in enumerate(sizes)]
    context = restored(prompts, ["## Plan\n" + "😀" * pick.randrange(9000)])
    assert utf16_length(context) < 10_000
    short = [text for text in prompts if len(text) <= 300]
    if sum(utf16_length(text) + 8 for text in short) < 8000:
        assert [text for text in short if text not in context] == []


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


RULE = "Never touch the billing tables."


def test_many_short_prompts_leave_room_for_an_instruction_inside_a_long_one():
    short = [f"now look at why case {n} of the {NAMES[n % 20]} fails" for n in range(110)]
    long = review(0).replace("\nThe taxui", f"\n{RULE}\nThe taxui", 1)
    context = restored(["Start", long, *short, *["go on"] * 300], ["## Plan\n" + "Step.\n" * 2000])
    assert [text for text in (RULE, "go on", *short) if text not in context] == []


def test_an_instruction_that_cannot_fit_is_pointed_to():
    first = "Build the export. " + "More. " * 1575
    context = restored([first, f"{RULE[:-1]}, {'nor these, ' * 60}nor those."])
    assert first in context
    assert context.endswith("Instructions were cut from 2: read those. Record")


@pytest.mark.parametrize("git", [True, False])
def test_files_that_commands_changed_are_listed(box, git):
    box.write("untouched.py", "")
    if git:
        box.git_init()
    calls = [("Bash", {"command": "echo 1 >kept.py; git add .; git commit -m x; echo 2 >made.py"})]
    box.session([calls, "ok"], "Generate them", ["--allowedTools", "Bash"])
    box.session([], "/compact", ["-c"])
    after = box.session(["ok"], "Carry on", ["-c"])
    seen = [after.model_saw(f"- {name}.py") for name in ("kept", "made", "untouched")]
    assert seen == [True, True, False]
