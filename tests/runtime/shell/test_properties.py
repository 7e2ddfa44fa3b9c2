import contextlib
import random
import shutil
import subprocess

import pytest

from hookpack.runtime.shell.model import ShellError

SETUP = "a='x  y'; b=' p:q::r '; c=; unset u; g='*.txt'; p=d/e.f.g; r=(1 '2 3' ''); set -- 'm n' o"
EXPANSIONS = (
    "${a} ${b} ${c} ${u} ${g} $@ $* $# $1 ${r[@]} ${r[*]} ${r[1]} ${#a} ${#r[@]} ${u:-v} ${c-v} "
    "${c:-$a} ${a:+w} ${u+w} ${p%.*} ${p%%.*} ${p#*.} ${p##*/} ${p/./_} ${p//[ef]/_} ${p:2:3} "
    "${p^^} ${@:2} ${r[@]:1:1} $((7/2-1))"
)
PLAIN = r"""k - / = : ~ '' "" \" \* $'\t\x41' {1,2} {,z} {1..3} {a,{b,c}} {k} * ?.txt [ab]* sub/"""
SPACED = ["'s t'", "\\ ", "$(printf ' i  j ')", "`printf 'h\\n'`", '${u:-"v w"}', "${u:-v w}"]
FRAGMENTS = (
    "if then else fi for in do done while case esac function f x x= x[ ]= ( ) (( )) { } [[ ]] ; ;; "
    "& && | < > >& << <<- <<< <( $ $( $(( ${ ${x ${# ${! $@ $' ' \" ` \\ # % / : :- , .. * [ ] ~ 1 "
    "-1 \0 é ² = echo printf read eval cd set shift env xargs sh -c -n -I declare unset exec . "
    "parallel mapfile test basename npx flock local -a -d"
)


def random_word(rng):
    choices = [
        lambda: rng.choice(EXPANSIONS.split()),
        lambda: '"' + rng.choice(EXPANSIONS.split()) + '"',
        lambda: rng.choice(PLAIN.split() + SPACED),
    ]
    # The prefix keeps globs inside the test's folder.
    word = "".join(rng.choice(choices)() for _ in range(rng.randint(1, 3)))
    return "k" + word if "/" in word and any(char in word for char in "*?[") else word


@pytest.mark.parametrize("separators", ["$' \\t\\n'", "' :'", "':'"])
def test_words_expand_as_in_bash(walk, folder, separators):
    rng = random.Random(separators)
    lines = [f"printf '<%s>' . {random_word(rng)} $'\\1'" for _ in range(500)]
    script = "\n".join([SETUP, f"IFS={separators}", *lines])
    printed = subprocess.run(
        [shutil.which("bash"), "--norc"],
        input=script,
        cwd=folder,
        env={"HOME": "/home/me", "LC_ALL": "C"},
        capture_output=True,
        text=True,
        check=True,
    ).stdout
    ours = [stream.text for stream in walk(script).shown]
    theirs = [output + "<\1>" for output in printed.split("<\1>")[:-1]]
    assert len(ours) == len(theirs) == len(lines)
    differences = [row for row in zip(lines, ours, theirs, strict=True) if row[1] != row[2]]
    assert not differences, "\n".join(map(repr, differences))


def test_random_text_raises_nothing_but_shell_errors(walk):
    rng = random.Random(1)
    fragments = [*FRAGMENTS.split(), "\n"]
    evaluated = 0
    for _ in range(10_000):
        count = rng.randint(1, 8)
        text = "".join(rng.choice(fragments) + rng.choice(["", " "]) for _ in range(count))
        with contextlib.suppress(ShellError):
            walk(text)
            evaluated += 1
    assert evaluated > 1000
