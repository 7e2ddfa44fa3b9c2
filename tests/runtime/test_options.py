import pytest

OPTIONS = ".claude/hookpack/options.json"


@pytest.fixture(autouse=True)
def _installed(box):
    box.install("protect-files")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_edit_applies_at_the_next_event(box, encoding):
    assert not box.tool("Read", file_path="ключ.txt").blocked
    box.write(OPTIONS, '{\r\n\t"protect-files": {"secret": ["ключ.*"]}}\r\n'.encode(encoding))
    assert box.tool("Read", file_path="ключ.txt").blocked


def test_an_unknown_key_is_reported_once_and_the_rest_applies(box):
    box.write(OPTIONS, '{"protect-files": {"secrets": [], "secret": ["x"]}}')
    assert "protect-files.secrets" in box.tool("Read", file_path="a").message
    assert not box.tool("Read", file_path="a").message
    assert box.tool("Read", file_path="x").blocked


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"protect-files": {},}', "line 1 column"),
        ('{"protect-files": {"secret": "x"}}', "must be a list"),
        ('{"protect-files": []}', "must be an object"),
        ("[" * 100_000, ""),
    ],
    ids=["syntax", "type", "shape", "nesting"],
)
def test_broken_options_close_a_guard_but_let_prompts_through(box, text, cause):
    box.write(OPTIONS, text)
    call, prompt = box.tool("Read", file_path="a"), box.fire("UserPromptSubmit")
    assert call.blocked
    assert "options.json" in call.reason
    assert cause in call.reason
    assert not prompt.blocked
    assert "options.json" in prompt.message
