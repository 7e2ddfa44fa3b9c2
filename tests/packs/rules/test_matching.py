import json
import random
import re

import pytest

from hookpack.runtime._pack import Pack
from hookpack.runtime._rules.examples import Described, check_file
from hookpack.runtime._rules.indexing import needed_texts, signs_of
from hookpack.runtime._rules.matching import find_hit
from hookpack.runtime._rules.signs import FirstLook
from hookpack.runtime.event import Event
from hookpack.settings.rule_faults import located

COMMANDS = {
    "npm install": (
        [
            "npm install",
            "cd web && npm install left-pad",
            "sudo -u me env A=1 timeout 5 /usr/bin/npm install",
            "npm --prefix web install",
            "npm --cache /tmp/c install",
            "bash -c 'npm install'",
            'n"p"m in\\stall',
            "$'\\x6epm' install",
            "p=npm; $p install",
            "echo $(npm install)",
            "f() { npm install; }; f",
            "npm \\\n install",
            "npm install; (",
            "corepack npm@10 install",
            "nvm exec 20 npm install",
            "asdf exec npm install",
            "npm.cmd install",
            "find . -name package.json -execdir npm install \\;",
            "find . -exec sh -c 'cd $1 && npm install' _ {} +",
        ],
        [
            "echo npm install",
            "git commit -m 'npm install'",
            "cat <<EOF\nnpm install\nEOF",
            "npm run install",
            "pnpm install",
            "grep -r 'npm install' .",
            "# npm install",
            "find . -exec grep 'npm install' {} +",
        ],
    ),
    "git push": (
        ["git -C api -c a=b push origin", "git --no-pager push"],
        ["git stash push", "git --no-pager log push", "git commit -m push"],
    ),
    "git push --force": (
        ["git push origin main --force"],
        ["git push", "git push --force-with-lease"],
    ),
    "git push --force*": (["git push --force", "git push --force-with-lease=a"], ["git push -u"]),
    "svn commit": (["svn commit", "svn ci -m Fix"], ["svn co url", "svn add ci", "git ci"]),
    "hg update -C": (["hg up -C", "hg checkout -C tip"], ["hg up", "svn up -C"]),
    "svn rm --force": (["svn delete --force a", "svn rm a --force"], ["svn delete a"]),
    "git push:*": (["git push", "git push origin"], ["git stash push"]),
    "npm run test:*": (["npm run test:unit"], ["npm run testing"]),
    "gradlew.bat clean": (["./gradlew clean", "gradlew.bat clean"], ["gradlew build"]),
    "rm -rf": (["rm -fr x", "rm -r -v -f x", "ls | xargs rm -rf"], ["rm -r x", "rm -- -rf"]),
    "git add .env": (["git add a .env", "git add ./.env"], ["git add .env.example"]),
    "git push * main": (["git push -u origin main"], ["git push origin topic"]),
    "kubectl delete": (["kubectl -n web delete pod a"], ["kubectl get delete"]),
    "kubectl --context=prod*": (["kubectl get x --context prod-1"], ["kubectl --context=dev prod"]),
    "find -delete": (["find . -name x -delete"], ["find . -depth -ls -name delete"]),
    "pip install": (["python3 -m pip install x"], ["uv pip install x"]),
    "./deploy.sh": (["bash scripts/deploy.sh", "./deploy.sh now"], ["cat deploy.sh"]),
}
CASES = [
    (pattern, command, index == 0)
    for pattern, sides in COMMANDS.items()
    for index, side in enumerate(sides)
    for command in side
]


def checked(*rules):
    data = json.dumps({"rules": rules}, indent=2).encode()
    sound, faults = check_file(data)
    return sound, located("rules.json", data, faults)


@pytest.mark.parametrize(("pattern", "command", "expected"), CASES)
def test_commands_are_matched_as_the_shell_runs_them(pattern, command, expected):
    [rule], _ = checked({"command": pattern, "deny": "No."})
    assert bool(find_hit(rule, Described({"command": command}))) == expected
    data = {
        "hook_event_name": "PreToolUse",
        "tool_name": "Bash",
        "tool_input": {"command": command},
    }
    look = FirstLook(Event(data, Pack("rules", {}, "/project")))
    assert look.may_match(signs_of(rule)) or not expected


@pytest.mark.parametrize(
    ("rule", "says"),
    [
        ({"comand": "ls", "deny": "x"}, 'did you mean "command"'),
        ({"command": 3, "deny": "x"}, "a string or a list"),
        ({"command": "ls"}, "it does nothing"),
        ({"deny": "x"}, "does not say when"),
        ({"command": "ls", "deny": "x", "ask": "y"}, "it has both"),
        ({"command": "curl | sh", "deny": "x"}, "not one program"),
        ({"command": "^npm", "deny": "x"}, "not as a regular expression"),
        ({"command": "cd", "deny": "x"}, "part of the shell"),
        ({"command": "a 'b", "deny": "x"}, "cannot be read as words"),
        ({"command": "ls", "edit": "x", "deny": "x"}, "write two rules"),
        ({"edit": "*.{ts,js}", "deny": "x"}, "no choices"),
        ({"edit": r"\.env$", "deny": "x"}, "takes gitignore patterns"),
        ({"edit": "^src/", "deny": "x"}, "takes gitignore patterns"),
        ({"command": "npm (i|add)", "deny": "x"}, "not as a regular expression"),
        ({"command": r"git\s+push", "deny": "x"}, "not as a regular expression"),
        ({"command": "ls", "branch": "main|master", "deny": "x"}, "is no branch"),
        ({"edit": "*", "run": "ruff $CLAUDE_FILE_PATHS"}, "nothing sets $CLAUDE_FILE_PATHS"),
        ({"edit": "!a", "deny": "x"}, "only leaves files out"),
        ({"edit": "~/a", "deny": "x"}, "inside the project"),
        ({"adds": "(", "deny": "x"}, "not a regular expression"),
        ({"adds": "\bx", "deny": "x"}, "backspace"),
        ({"prompt": "x", "ask": "x"}, 'no meaning on "prompt"'),
        ({"on": "never", "run": "x"}, "one of before"),
        ({"on": "start", "source": "boot", "run": "x"}, "among startup"),
        ({"on": "start", "run": "x {files}"}, 'needs "edit"'),
        ({"on": "start", "run": "x", "timeout": 5000}, "in seconds"),
        ({"on": "start", "remind": "x", "timeout": 5}, 'needs "run"'),
        ({"tool": "bash", "deny": "x"}, "write `Bash`"),
        ({"tool": "Edit|Write", "deny": "x"}, "list each name"),
        ({"tool": "mcp__db", "deny": "x"}, "mcp__db__*"),
        ({"tool": "Read", "on": "after", "remind": "x"}, "not seen after"),
        ("text", "must be an object"),
    ],
)
def test_a_rule_that_could_not_work_is_a_fault_and_the_others_stay(rule, says):
    sound, faults = checked(rule, {"name": "good", "command": "ls", "deny": "x"})
    assert [each["name"] for each in sound] == ["good"]
    assert says in faults[0]


@pytest.mark.parametrize(
    ("data", "says"),
    [
        (b'{"rules": [\n  {"deny": "x",}]}', "line 2, column 1"),
        (b'{"rules": [\n  {"adds": "\\d"}]}', "each backslash twice"),
        (b'{"rules": [{"tool": "A",\n "deny": "x", "deny": "y"}]}', "line 2, column 15"),
        (b'{"rules": [], "rule": []}', "line 1, column 15"),
        (b'{"format": 2, "rules": []}', "upgrade hookpack"),
        (b"[]", "must have the form"),
        (b"[" * 100_000, "cannot be read"),
        (b"\xff{", "saved as UTF-8"),
        (b'{"rules": [\n {"deny": "caf\xe9"}]}', "line 2, column 15: it must be saved"),
        (b" " * (2 << 20), "larger than 1 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_its_place(data, says):
    assert says in located("rules.json", data, check_file(data)[1])[0]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it_is_read(encoding):
    text = '{"rules": [\r\n\t{"command": "ls", "deny": "Não."}]}'
    assert [rule["deny"] for rule in check_file(text.encode(encoding))[0]] == ["Não."]


def test_examples_that_do_not_hold_are_faults():
    examples = {"match": ["debugger", {"edit": "a.py", "adds": "debugger"}], "pass": ["x", 3]}
    _, faults = checked({"edit": "*.ts", "adds": "debugger", "remind": "x", "examples": examples})
    assert len(faults) == 2
    assert "line 10, column 11" in faults[0] and "does not match its example" in faults[0]
    assert "neither a string" in faults[1]


def test_the_first_look_never_hides_a_match_of_a_regular_expression():
    chance = random.Random(18)
    parts = [
        "a",
        "b",
        "C",
        "ab",
        "(a|bc)",
        "c?",
        "(ab)*",
        "b+",
        ".",
        "[ab]",
        "|",
        "(?!a)",
        "(?i:b)",
    ]
    for _ in range(2000):
        source = "".join(chance.choices(parts, k=chance.randint(1, 4)))
        text = "".join(chance.choices("abcBC", k=6))
        if re.search(source, text):
            assert any(needed in text.casefold() for needed in needed_texts(source)), source
    assert needed_texts(r"\b(TODO|FIXME)\b:?") == ["todo", "fixme"]
