import pytest

from hookpack.runtime.shell.model import ShellError

COMMANDS = {
    "a 'b c' \"d\"e\\ f $'\\x41' # g": "a,b c,de f,A",
    "a && b || c; d | e & f": "a; b; c; d; e; f",
    "false && a; true || b; exit; c": "",
    "a || exit 1; b": "a; b",
    "if a; then b; elif c; then d; else e; fi": "a; b; c; d; e",
    "case $1 in (x|y) a;; *) b;& esac": "a; b",
    "[ -f a.txt ] || a; [[ ! -d sub ]] && b; test -e missing || c": "c",
    "rm a.txt; [ -f a.txt ] || a": "rm,a.txt; a",
    "for f in *.txt; do a $f; done": "a,a.txt; a,b.txt",
    "for ((i=0; i<3; i++)); do a $i; done": "a,?",
    "while true; do a; done; b": "a; b",
    "printf '%s\\n' 'x y z' w | while read p q; do a $p \"$q\"; done": "a,x,y z; a,w,",
    "a | while read l; do b $l; done": "a; b,?",
    'f() { local x=$1; shift; a $x "$@"; }; x=o; f 1 "2 3"; b $x': "a,1,2 3; b,o",
    "f() { a; f; }; f": "a; a",
    'x=(1 "2 3"); x+=(4); a "${x[@]}" ${#x[@]} ${x[-1]}': "a,1,2 3,4,3,4",
    "a $NOPE/x ${NOPE:-d} ~/y": "a,?/x,d,/home/me/y",
    "a $(echo b `echo c`) <(d)": "d; a,b,c,/dev/fd/63",
    "shopt -s globstar nullglob; a **/*.txt *.no": "a,a.txt,b.txt,sub/e.txt",
    "shopt -s dotglob; a *n": "a,.hidden",
    "cat <<'E'\n$(a)\nE\ncat <<-E\n\t$(b)\n\tE\nc": "b; c",
    "a \"$(cat <<'E'\nit's )\nE\n)\"": "a,it's )",
    "cat <<E\nEach\nE\na\ncat <<E\nb\nE": "a",
    "eval 'a 1'; trap 'b' EXIT": "a,1; b",
    "sudo -u me env -i X=1 timeout -s KILL 5 nice -n 3 a -n": "a,-n",
    "command -v a; command b": "command,-v,a; b",
    "bash -euo pipefail -c 'a $1' _ x; echo b | sh; bash file": "a,x; b; bash,file",
    "echo x y | xargs -n1 a; echo z | xargs -I% b %.c; c | xargs d": "a,x; a,y; b,z.c; c; d,?",
    "parallel a {} ::: x y": "a,x; a,y",
    "uv run --with x a; npx -y b@2 c; npm run d": "a; b,c; npm,run,d",
    "flock lock -c 'a 1'; su me -c b; watch -n1 'c | d'; env -S 'e f'": "a,1; b; c; d; e,f",
    "./test x": "./test,x",
}
SHOWN = [
    "a secret",
    "cat < secret",
    "echo $(<secret)",
    "x=$(a secret); y=${x%b}; printf %s $y >&2",
    'while read l; do echo "$l"; done < secret',
    "mapfile l < secret; echo ${l[3]}",
    "exec 3<secret; cat <&3",
    "cat <<E\n$(a secret)\nE",
    "a secret > >(cat)",
    "a secret | xargs",
    ". secret; env",
    ". secret; echo ${KEY:-none}",
    ". secret; bash -c 'echo $KEY'",
    "export $(a secret | xargs); printenv KEY",
    'eval "$(a secret)"; set',
    "env $(a secret) env",
    "dotenv -- printenv",
    "set -x; . secret",
    "x=$(a secret); if b; then x=1; fi; echo $x",
]
NOT_SHOWN = [
    "a secret >/dev/null 2>&1",
    "{ a secret; } > out",
    "x=$(a secret); echo ${#x} ${x:+set}",
    ". secret; echo $OTHER; printenv OTHER; b",
    "(. secret); env",
    "env $(a secret) b; env",
]


@pytest.mark.parametrize(("text", "commands"), COMMANDS.items())
def test_commands(walk, text, commands):
    assert walk(text).commands == commands


@pytest.mark.parametrize("text", SHOWN + NOT_SHOWN)
def test_marks_follow_the_data(walk, text):
    assert any(stream.marks for stream in walk(text).shown) == (text in SHOWN)


def test_folders_are_scoped(walk, folder):
    calls = walk("(cd sub; a); cd sub | b; pushd /x; c; popd; cd sub; cd -; d; cd $NO; e").calls
    assert [call.cwd for call in calls] == [f"{folder}/sub", str(folder), "/x", str(folder), "\0"]


def test_writes(walk):
    writes = walk(": > a; echo x >> b 2> c; echo y &>d; echo z >|e >f").writes
    assert writes == [
        ("a", "", False),
        ("b", "x\n", True),
        ("c", "", False),
        ("d", "y\n", False),
        ("e", "", False),
        ("f", "z\n", False),
    ]


def test_environment(walk):
    calls = walk("export A=1; B=2; C=3 a; b").calls
    assert [call.env for call in calls] == [{"A": "1", "C": "3"}, {"A": "1"}]


def test_lines_are_those_of_the_outermost_text(walk):
    calls = walk("a <<E\nx\nE\nf() {\n b\n}\nsh -c '\nc'\nf").calls
    assert [call.line for call in calls] == [1, 7, 5]


def test_unknown_code_is_reported(walk):
    assert walk('a | sh; eval "$(a)"; bash <(a); sh -c b').opaques == ["sh", "eval", "bash"]


def test_an_observer_can_run_children(walk):
    call = walk("a").calls[0]
    assert call.shell.run(["env", "pwd"], call, cwd="/x").text == "/x\n"
    assert call.shell.run_text("echo $1", call, ["y"]).text == "y\n"


@pytest.mark.parametrize("text", ["a\nb; 'c", "sh -c '('; a", "a\nfi"])
def test_what_bash_would_run_despite_a_syntax_error_is_evaluated(walk, recorder, text):
    with pytest.raises(ShellError):
        walk(text, recorder)
    assert recorder.commands == "a"


@pytest.mark.parametrize(
    "text",
    [
        "$(" * 5000,
        "${x:-" * 5000,
        "sudo " * 500 + "a",
        "a " + "{a,b}" * 40,
        "x=aa;" + "x=$x$x;" * 60,
        "x='eval $x'; eval $x",
        "for a in {1..400}; do for b in {1..400}; do :; done; done",
    ],
    ids=lambda text: text[:12],
)
def test_limits(walk, text):
    with pytest.raises(ShellError, match="past the limit"):
        walk(text)
