"""The authoring guide's worked example, built and installed as the guide says."""

import json
import textwrap
import threading

import pytest

from tests.authoring.sources import build
from tests.support.environment import ROOT

EXAMPLE = ROOT / "examples/line-endings"


def install(box, *files):
    trust = ("--fingerprint", build(box, EXAMPLE)[1])
    option = f"line-endings.files={json.dumps(files)}"
    box.hookpack("install", box.root / "line-endings-0.1.0.zip", "--yes", *trust, "--set", option)


def test_its_own_cases_pass(box):
    assert "turns CRLF into LF" in box.hookpack("test", EXAMPLE).stdout


@pytest.mark.parametrize("name", ["line_endings/hooks.py", "pack.toml", "tests/cases.toml"])
def test_the_guide_quotes_it(name):
    guide = (ROOT / "docs/writing-a-pack.md").read_text()
    blocks = [textwrap.dedent(part.partition("\n")[2]) for part in guide.split("```")[1::2]]
    assert any(block.strip() in (EXAMPLE / name).read_text() for block in blocks)


def test_only_text_is_changed_and_only_once(box):
    install(box, "a")
    for data in (b"\0\r\n", b"\xff\r\n", "a\r\n".encode("utf-16"), b"a\r\n" * 2**22, b"a\rb\n"):
        file = box.write("a", data)
        assert not box.fire("FileChanged", file_path=file).message
        assert file.read_bytes() == data
    box.write("a", "\ufeffé\r\r\nend", mode=0o755)
    box.fire("FileChanged", file_path=file)
    written = file.stat()
    box.fire("FileChanged", file_path=file)
    assert file.read_bytes() == "\ufeffé\nend".encode()
    assert (file.stat().st_mtime_ns, written.st_mode & 0o777) == (written.st_mtime_ns, 0o755)


def test_a_link_out_of_the_project_is_left(box):
    install(box, "a")
    outside = box.write(box.root / "outside", "a\r\n")
    (box.project / "a").symlink_to(outside)
    box.fire("FileChanged", file_path=box.project / "a")
    assert outside.read_bytes() == b"a\r\n"


def test_it_waits_for_a_writer_that_pauses(box):
    install(box, "a")
    file = box.project / "a"
    hook = threading.Thread(target=lambda: box.fire("FileChanged", file_path=file))
    with file.open("wb", buffering=0) as writer:
        writer.write(b"one\r\n")
        hook.start()
        hook.join(1)
        assert file.read_bytes() == b"one\r\n"
        writer.write(b"two\r\n")
    hook.join()
    assert file.read_bytes() == b"one\ntwo\n"


@pytest.mark.parametrize("other", [None, "env-reload"])
def test_under_the_real_client(box, other):
    if other:
        box.install(other)
    file = box.write("run.sh", "old\n")
    install(box, "run.sh")
    count = {"type": "command", "command": 'echo >> "$HOME/events"'}
    hooks = {"hooks": {"FileChanged": [{"hooks": [count]}]}}
    box.write(".claude/settings.local.json", json.dumps(hooks))
    box.write(
        "sub/write.sh",
        r"""sleep 1; printf 'one\r\ntwo\r\n' > ../run.sh
        for i in $(seq 150); do [ $(wc -c < ../run.sh) = 8 ] && break; sleep 0.1; done; sleep 3""",
    )
    turns = [[("Bash", {"command": command})] for command in ("cd sub", *["sh write.sh"] * 2)]
    box.session(turns, args=("--allowedTools", "Bash"))
    assert file.read_bytes() == b"one\ntwo\n"
    assert 2 <= len((box.home / "events").read_text()) <= 4  # Each write, and at most its echo.
