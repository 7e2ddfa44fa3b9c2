import importlib
import random
from pathlib import Path

import pytest

from hookpack.runtime._shell.inline_code import uses_of_code
from hookpack.runtime._shell.inline_code.syntax import parse
from hookpack.runtime._shell.inline_code.tokens import tokens
from hookpack.runtime._shell.powershell import uses_of_powershell

PACK = Path(__file__).parents[3] / "packs/protect-files"
CASES = r"""
python | p = 'a'; json.dump(d, open(p, mode='w')) | write a
python | print((Path.home() / '.netrc').read_text()) | read ~/.netrc
python | p = Path('a'); p.write_text(p.read_text().replace('.env', 'b')) | read a,write a
python | print(os.path.exists('.env'), '.env' in x) |
python | for f in ['a', 'b']: os.remove(f) | delete a,delete b
python | shutil.move('a', 'b') | delete a,write b
python | load_dotenv('.env'); print('ok') | load .env
python | load_dotenv(); print(os.environ['KEY']) | read .env
python | print(dotenv_values('a')) | read a
python | subprocess.run(['cat', 'a b']) | shell cat 'a b'
python | d = 'x'; print(f"{open(d + '/a').read()}") | read x/a
python | [open(f).read() for f in glob.glob('a*')] | read a*
python | load_dotenv(); print('set' if os.getenv('KEY') else 'no') | load .env
python | load_dotenv(); c = connect(os.environ['URL']); print(c.status) | load .env
python | names = ['a']; names.remove('a'); remove('b') | delete b
perl | print "yes" if -e ".env" |
ruby | Dotenv.load; puts ENV['KEY'] | read .env
powershell | cmd /c type a | read a
javascript | require('fs').writeFileSync('a', '.env') | write a
javascript | require('dotenv').config({path: 'a'}); console.log(process.env) | read a
javascript | fs.readFileSync(path.join(os.homedir(), 'a'), 'utf8') | read ~/a
javascript | console.log(require('./a.json').version) | read ./a.json
ruby | puts File.read "a" | read a
ruby | puts File.exist?('a'); puts `cat b` | shell cat b
perl | open(my $f, '>>', 'a') or die; unlink 'b' | write a,delete b
perl | open F, "<$ENV{HOME}/a"; s/'x'/y/ | read ~/a
php | echo file_get_contents(__DIR__ . '/a'); | read ./a
powershell | gc -Raw $env:USERPROFILE\a > b | write b,read ~/a
powershell | cd x; Remove-Item -Force a, b | delete x/a,delete x/b
powershell | Add-Content -Value '.env' .gitignore | write .gitignore
powershell | Test-Path .env; Write-Host "cat .env" |
powershell | $p = Join-Path $HOME a; [IO.File]::ReadAllText($p) | read ~/a
powershell | Get-Item a|Copy-Item -Dest b | read-tree a,write b
powershell | git commit -m "a b" | shell git commit -m 'a b'
""".strip().splitlines()


@pytest.fixture
def load(monkeypatch):
    monkeypatch.syspath_prepend(PACK)
    return lambda name: importlib.import_module(f"protect_files.{name}")


@pytest.fixture
def uses(load):
    def uses(language, source):
        if language == "powershell":
            return uses_of_powershell(source)
        return uses_of_code(language, source)

    return uses


@pytest.mark.parametrize("case", CASES)
def test_idioms(uses, case):
    language, source, expected = case.split(" |")
    assert ",".join(map(" ".join, uses(language, source.strip()))) == expected.strip()


def test_long_programs_are_still_scanned(uses):
    assert uses("python", "x = 1\n" * 20_000 + "open('a', 'w')") == [("write", "a")]


def test_broken_code_gives_only_known_uses(uses):
    chance = random.Random(1)
    known = {"read", "write", "delete", "read-tree", "load", "shell"}
    for case in CASES * 30:
        language, source, _ = case.split(" |")
        cut = chance.randrange(len(source))
        broken = source[:cut] + chance.choice("([{'\"`,&|=") * chance.choice((1, 400))
        assert {use for use, _ in uses(language, broken + source[cut:])} <= known


@pytest.mark.parametrize(
    ("tool", "arguments", "expected"),
    [
        ("read_multiple_files", {"paths": ["a"]}, [("read", "a")]),
        ("writeFile", {"filePath": "a", "content": ".env"}, [("write", "a")]),
        ("move_file", {"source": "a", "destination": "b"}, [("delete", "a"), ("write", "b")]),
        ("get_file_info", {"path": "a"}, []),
        ("fetch", {"x": [{"uri": "file:///a%20b"}]}, [("read", "/a b")]),
        ("get_file_contents", {"owner": "o", "repo": "r", "path": "a"}, []),
        ("run_command", {"command": "cat a"}, [("shell", "cat a")]),
    ],
)
def test_mcp_arguments(load, tool, arguments, expected):
    assert load("mcp_tools").uses_of_mcp(f"mcp__files__{tool}", arguments) == expected


@pytest.mark.parametrize("language", ["python", "javascript", "perl", "ruby", "php"])
def test_tokens_are_pieces_of_the_source_in_order(language):
    bits = [*"'\"`/\\(){}[]$@#=!<>~,. \n*%", "qw", "%w", "m", "tr", "f", "é", "'''", "//", "${"]
    chance = random.Random(language)
    for _ in range(2000):
        source = "".join(chance.choices(bits, k=chance.randint(1, 20)))
        at = 0
        for _, text in tokens(language, source):
            assert text
            at = source.index(text, at) + len(text)
        assert all(node.kind for node in parse(language, source))
