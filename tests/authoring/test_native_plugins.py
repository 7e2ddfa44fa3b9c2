"""Built-in bundles, loaded by the real client as plugins of its own."""

import pytest

from hookpack.bundle.folder import write_folder
from hookpack.index.builtin import builtin_bundle
from tests.support.client import CLIENT_VARIABLES, need_client
from tests.support.environment import ROOT
from tests.support.network import without_network

PACKS = sorted(path.parent.name for path in ROOT.glob("packs/*/pack.toml"))


def unpacked(box, name):
    write_folder(builtin_bundle(name).files, box.root / "plug ins" / name)
    return box.root / "plug ins" / name


@pytest.mark.parametrize("name", PACKS)
def test_the_client_validates_each_bundle(box, name):
    argv = without_network([need_client(), "plugin", "validate", str(unpacked(box, name))])
    assert "Validation passed" in box.run(*argv, env=CLIENT_VARIABLES).stdout


def reads(box, folder):
    calls = [("Read", {"file_path": str(box.write(name, "A=hunter2"))}) for name in (".env", "a")]
    return box.session([calls[:1], calls[1:], "done"], args=("--plugin-dir", str(folder)))


def test_protect_files_guards(box):
    secret, plain = reads(box, unpacked(box, "protect-files")).tool_results
    assert secret.is_error
    assert "hunter2" not in secret.text
    assert "hunter2" in plain.text


@pytest.mark.parametrize("lost", ["SHA256SUMS", "protect_files/hooks.py", "python"])
def test_protect_files_fails_closed_but_lets_the_prompt_through(box, lost):
    folder = unpacked(box, "protect-files")
    if lost == "python":
        broken = box.write(box.root / "python", "#!/bin/sh\nexit 1\n", 0o755)
        box.write(box.home / ".local/state/hookpack/python", f"{broken}\n")
    else:
        (folder / lost).unlink()
    session = reads(box, folder)
    assert [result.is_error for result in session.tool_results] == [True, True]
    assert not session.model_saw("hunter2")


def test_protect_files_masks_a_failed_command(box):
    box.write(".env", "API_KEY=f8Kq2Lx9Vb3Nw7Zt")
    box.write("show.sh", "cat .env; exit 1")
    args = ("--plugin-dir", str(unpacked(box, "protect-files")), "--allowedTools", "Bash")
    [result] = box.session([[("Bash", {"command": "sh show.sh"})]], args=args).tool_results
    assert result == ("Exit code 1\nAPI_KEY=[hookpack masked API_KEY from .env]", True)
