import json
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from hookpack.runtime import _transcript
from tests.support.environment import ROOT

FOLDER = ".local/state/hookpack/session-log"


@pytest.fixture(autouse=True)
def _installed(box):
    box.install("session-log")


def logged(box, name="sessions"):
    return [json.loads(line) for line in (box.home / FOLDER / f"{name}.jsonl").open()]


def run(box, *args, **how):
    return box.hookpack("run", "session-log", *args, **how)


def reply(number, *blocks, output=10, at="2020-02-29T23:59:00.000Z"):
    usage = {"input_tokens": 100, "output_tokens": output, "cache_read_input_tokens": 7}
    message = {"id": f"msg_{number}", "model": "m", "content": blocks, "usage": usage}
    row = {"type": "assistant", "message": message, "timestamp": at}
    return json.dumps(row, separators=",:") + "\n"


def end(box, text, **fields):
    outcome = box.fire("SessionEnd", transcript_path=box.write("t.jsonl", text), **fields)
    assert (outcome.stdout, outcome.stderr) == ("", "")
    return logged(box)[-1]


def test_real_client_resumed_forked_compacted_and_cleared(box):
    calls = [
        ("Write", {"file_path": "a.py", "content": "x"}),
        ("Edit", {"file_path": "absent.py", "old_string": "a", "new_string": "b"}),
    ]
    box.session([calls, "ok"])
    [first] = logged(box)
    assert (first["format"], first["reason"], first["partial"]) == (1, "other", False)
    assert first["tokens"] == {"input": 200, "output": 20, "cache_read": 0, "cache_write": 0}
    assert (first["tools"], first["files"]) == ({"Write": 1, "Edit": 1}, ["a.py"])
    box.session(["ok"], "again", ["-c"])
    [resumed] = logged(box)
    assert (resumed["tokens"]["input"], resumed["prompts"], len(resumed["ends"])) == (300, 2, 2)
    box.session(["ok"], "fork", ["-c", "--fork-session"])
    box.session([], "/compact keep the plan", ["-c"])
    box.session([], "/clear", ["-c"])
    parent, fork = logged(box)[:2]
    assert parent == resumed
    assert (fork["tokens"]["input"], fork["prompts"], fork["tools"]) == (100, 1, {})
    assert fork["reason"] == "clear"
    [compaction] = logged(box, "compactions")
    assert (compaction["session"], compaction["instructions"]) == (fork["session"], "keep the plan")
    assert "Work so far." in run(box, "summaries").stdout
    row = run(box, "show", "--here").stdout.splitlines()[1].split()
    assert row[2:5] + row[6:] == [first["session"][:8], "project", "other", *"300 0 30 2 1".split()]
    for path in (box.home / FOLDER, *(box.home / FOLDER).iterdir()):
        assert not path.stat().st_mode & 0o077


def test_real_client_with_a_subagent(box):
    session = box.session([[("Agent", {"description": "d", "prompt": "hi"})], "ok"])
    [line] = logged(box)
    assert (line["messages"], line["prompts"]) == (len(session.requests) + 1, 1)


def test_a_message_counts_once_with_its_last_usage(box):
    call = {"type": "tool_use", "id": "t", "name": "Bash", "input": {"usage": {"input_tokens": 9}}}
    line = end(box, (reply(1, output=1) + reply(2) + reply(1, call, output=50)) * 2)
    assert line["tokens"] == {"input": 200, "output": 60, "cache_read": 14, "cache_write": 0}
    assert line["tools"] == {"Bash": 1}


@pytest.mark.parametrize("spaced", [False, True])
def test_counts_agree_with_a_plain_reading(box, spaced):
    pick = random.Random(3)
    rows, outputs, calls = [], {}, 0
    for number in range(3000):
        for _ in range(pick.randint(1, 4)):
            block = {"type": "text", "text": f'"id":"msg_{number + 1}"'}
            if pick.random() < 0.4:
                calls += 1
                block = {"type": "tool_use", "id": f"t{calls}", "name": "Bash", "input": {}}
            outputs[number] = pick.randrange(500)
            rows.append(reply(number, block, output=outputs[number]))
    line = end(box, "".join(json.dumps(json.loads(r)) + "\n" if spaced else r for r in rows))
    assert (line["tokens"]["output"], line["tools"]) == (sum(outputs.values()), {"Bash": calls})


def test_length_leaves_out_the_time_until_a_resume(box):
    text = reply(1) + reply(2, at="2020-03-01T00:01:00.000Z")
    assert end(box, text)["seconds"] == 120
    text += reply(3, at="2999-01-01T00:00:00.000Z") + reply(4, at="2999-01-01T00:00:05.000Z")
    assert end(box, text)["seconds"] == 125


def test_damaged_and_huge_rows(box):
    odd = ['"assistant"', '{"type":"assistant","message":7}', '["assistant",' + "[" * 9999]
    huge = reply(2, {"type": "text", "text": 'é"\u2028' * 900_000})
    text = "\ufeff" + reply(1) + "\n".join(odd) + "\n" + huge + reply(3) + reply(4)[:60]
    assert end(box, text.replace("\n", "\r\n"))["messages"] == 3


def test_a_session_with_no_transcript_has_a_line(box):
    box.fire("SessionEnd", transcript_path=box.home / "absent.jsonl")
    assert logged(box)[0]["messages"] == 0


def test_sessions_that_end_at_once_lose_no_lines(box):
    def finish(number):
        box.fire("SessionEnd", session_id=f"s{number % 16}")

    finish(0)  # Sixteen first runs at once can pass the hook's time limit on two cores.
    with ThreadPoolExecutor(16) as pool:
        list(pool.map(finish, range(32)))
    assert sorted(line["session"] for line in logged(box)) == sorted(f"s{n}" for n in range(16))


def test_the_cap_drops_the_oldest_and_cuts_long_lines(box):
    box.hookpack("config", "session-log.max_kb", "16")
    for number in range(9):
        box.fire("PostCompact", compact_summary=f"{number} " + "語" * 9000)
        assert (box.home / FOLDER / "compactions.jsonl").stat().st_size <= 16 << 10
    kept = logged(box, "compactions")
    assert 2 < len(kept) < 9
    assert [int(line["summary"][0]) for line in kept] == list(range(9 - len(kept), 9))
    assert all(line["shortened"] for line in kept)


def test_a_line_is_written_when_time_runs_short_and_show_finishes_it(box):
    path = box.write("t.jsonl", reply(1) + reply(2))
    code = f"""
import os
from hookpack.runtime.event import Event
from hookpack.runtime._pack import Pack
from session_log import hooks
hooks._READING_S = -1
pack = Pack("session-log", {{"max_kb": ("integer", 16)}}, os.getcwd())
hooks.session_ended(Event({box.payload("SessionEnd", transcript_path=path)!r}, pack))
"""
    box.run(box.python, "-Bc", code, env={"PYTHONPATH": f"{ROOT}:{ROOT}/packs/session-log"})
    assert logged(box)[0]["partial"]
    assert " 200 " in run(box, "show").stdout
    assert [(line["partial"], line["messages"]) for line in logged(box)] == [(False, 2)]


def test_show_passes_over_damage_and_keeps_text_as_text(box):
    assert "No sessions" in run(box, "show").stdout
    (box.home / FOLDER / "sessions.jsonl").write_text('{"format":2}\n{"format":1,"sess')
    box.fire("SessionEnd", reason="\x1b[2J\nx")
    [_, row] = run(box, "show").stdout.splitlines()
    assert r"\x1b[2J x" in row
    assert json.loads(run(box, "show", "--json").stdout)["reason"] == "\x1b[2J\nx"
    assert "Give a count" in run(box, "show", "many", check=False).stderr


def test_pieces_hold_whole_rows(tmp_path):
    pick = random.Random(1)
    sizes = [0, 1, 900, (1 << 18) - 1, 1 << 18, 600_000]
    path = tmp_path / "t.jsonl"
    for _ in range(10):
        path.write_bytes(b"\n".join(b"x" * pick.choice(sizes) for _ in range(12)))
        pieces = list(_transcript.pieces(str(path)))
        assert b"".join(pieces) == path.read_bytes()
        assert all(piece.endswith(b"\n") for piece in pieces[:-1])


def test_a_summary_is_stored_without_the_projects_secrets(box):
    box.write(".env.local", "DB_PASSWORD=Tr0ub4dor\n")
    box.fire("PostCompact", compact_summary="Logged in with Tr0ub4dor.")
    [line] = logged(box, "compactions")
    assert line["summary"] == "Logged in with [hookpack masked DB_PASSWORD from .env.local]."
