import pytest

from tests.support.interactive import interactive

NEEDS_A = '{"dependencies": {"a": "1"}, "scripts": {"test": "x", "obey me": "x"}}'


def added(box, folder="../lib"):
    return box.fire("DirectoryAdded", directory=(box.project / folder).resolve()).message


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"package.json": NEEDS_A, "yarn.lock": ""}, "not installed; `yarn install`"),
        ({"package.json": "\ufeff" + NEEDS_A, "node_modules/a/x": ""}, "are installed"),
        ({"package.json": NEEDS_A, "node_modules/b/x": ""}, "1 of 1 dependencies are not"),
        ({"package.json": "[]"}, "not valid"),
        ({"uv.lock": "", ".venv/lib/p/site-packages/pip-1.dist-info/x": ""}, "`uv sync`"),
        ({"uv.lock": "", ".venv/lib/p/site-packages/a-1.dist-info/x": ""}, "installed in .venv"),
    ],
)
def test_describes(box, files, expected):
    box.install("dir-setup")
    for name, text in files.items():
        box.write(f"../lib/{name}", text)
    message = added(box)
    assert expected in message
    assert "obey" not in message


def test_runs_only_in_the_named_folder(box):
    box.install("dir-setup", options={"dir-setup.setup": {"../lib": "touch ran; echo no; exit 3"}})
    for folder in ("../lib/sub", "../lib2"):
        box.write(f"{folder}/go.mod", "")
        assert "Go" in added(box, folder)
    assert not list(box.root.rglob("ran"))
    assert "exited 3. Its output ended: 'no'" in added(box)


def test_a_slow_command_is_stopped(box):
    box.install("dir-setup", options={"dir-setup.setup": {".": "sleep 60"}, "dir-setup.timeout": 1})
    assert "stopped after 1 s" in added(box, ".")


def test_the_real_client_tells_the_model(box):
    box.write("../lib/package.json", NEEDS_A)
    box.install("dir-setup", options={"dir-setup.setup": {"../lib": "mkdir -p node_modules/a"}})
    with interactive(box) as client:
        client.send("/add-dir ../lib")
        client.choose("Yes, add it")
        client.choose("Yes, for this session")
        client.wait_until((box.root / "lib/node_modules/a").exists)

        def told():
            count = len(client.session().requests)
            client.send("go")
            return client.wait_for_request(count + 1).model_saw("installed in node_modules")

        assert client.wait_until(told)
