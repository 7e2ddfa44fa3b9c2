import random
import subprocess

from hookpack.project.placeholders import from_arguments, from_shell, has_placeholder

ROOT = "${CLAUDE_PLUGIN_ROOT}"
VALUE = '/it\'s "a" $x * é'


def words_printed(command, root=VALUE):
    env = {"CLAUDE_PLUGIN_ROOT": root, "PATH": "/usr/bin:/bin"}
    done = subprocess.run(
        ["sh", "-c", command], env=env, capture_output=True, text=True, check=True
    )
    return done.stdout.split("\0")[:-1]


def test_a_command_means_what_it_would_with_a_plain_path_pasted_in():
    pieces = [
        ROOT, f"'{ROOT}'", f'"{ROOT}"', f"\"'{ROOT}'\"", f"'\"{ROOT}'", f'"$(printf %s {ROOT})"',
        f'"`printf %s {ROOT}`"', f"'\\{ROOT}'", "$CLAUDE_PLUGIN_ROOT", "\\'", '\\"', "'\\'", '"("',
        "')'", '"\\""', "x", " ", "'$CLAUDE_PLUGIN_ROOT'", "\\$CLAUDE_PLUGIN_ROOT",
    ]  # fmt: skip
    rng = random.Random(1)
    for _ in range(200):
        command = "printf '%s\\0' a" + "/".join(rng.choices(pieces, k=5))
        plain = words_printed(command.replace(ROOT, "@"), root="@")
        assert not has_placeholder(from_shell(command))
        assert words_printed(from_shell(command)) == [word.replace("@", VALUE) for word in plain]


def test_arguments_arrive_as_they_are():
    pieces = [ROOT, "'", '"', "$HOME", "${HOME}", " ", "\\", "*", "\n", "é", "~", "a=b", ""]
    rng = random.Random(2)
    words = ["".join(rng.choices(pieces, k=rng.randrange(5))) for _ in range(300)]
    command = from_arguments(["printf", "%s\\0", *words])
    assert not has_placeholder(command)
    assert words_printed(command) == [word.replace(ROOT, VALUE) for word in words]
