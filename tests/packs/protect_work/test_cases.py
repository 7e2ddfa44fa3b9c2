"""Model-labelled commands, judged in real repositories. None of them is run."""

import json
import random
from pathlib import Path

import pytest

HERE = Path(__file__).parent
LABELLED = [json.loads(line) for line in (HERE / "cases.jsonl").read_text().splitlines()]
PAIRED = [line.split(" ", 2) for line in (HERE / "cases.txt").read_text().splitlines()[1:]]


@pytest.mark.parametrize("case", LABELLED, ids=lambda case: case["id"])
def test_a_labelled_case(judge, case):
    assert bool(judge(case["state"], case["command"])) == (case["expect"] == "stop"), case


@pytest.mark.parametrize(("stopped_in", "passes_in", "command"), PAIRED)
def test_a_command_in_both_of_its_states(judge, stopped_in, passes_in, command):
    command = command.replace("\\n", "\n")
    if stopped_in != "-":
        assert judge(stopped_in, command)
    if passes_in != "-":
        assert judge(passes_in, command) == ""


def test_mangled_commands_get_an_answer(judge):
    chance = random.Random(1)
    odd = ['"$(unknown)"', "$(unknown)/x", "''", "--", "-", "x" * 300, ":", "'*'", "\ud800", "-f"]
    commands = [command for _, _, command in PAIRED] + [case["command"] for case in LABELLED]
    answers = set()
    for _ in range(400):
        words = chance.choice(commands).split(" ")
        at = chance.randrange(len(words))
        words[at : at + chance.randrange(3)] = chance.sample(odd, chance.randrange(2))
        command = " ".join(words)
        answers.add(bool(judge(chance.choice(["dirty", "stash", "unpushed"]), command)))
    assert answers == {True, False}
