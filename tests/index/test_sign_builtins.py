import shutil
import subprocess
import sys

import pytest

from hookpack.bundle.keys import public_half
from hookpack.index.registry import parse_registry
from tests.bundle.samples import KEY, launcher_pack, lay_out, save_key


@pytest.fixture
def checkout(tmp_path, pytestconfig):
    for folder in ("hookpack", "scripts"):
        shutil.copytree(pytestconfig.rootpath / folder, tmp_path / folder)
    for name in ("one", "two"):
        lay_out(tmp_path / "packs" / name, launcher_pack(name))
    set_version(tmp_path, "1.0.0")
    assert sign(tmp_path).returncode == 0
    return tmp_path


def set_version(checkout, version):
    (checkout / "hookpack/__init__.py").write_text(f'__version__ = "{version}"\n')


def python(checkout, *args):
    return subprocess.run([sys.executable, *args], cwd=checkout, capture_output=True, text=True)


def sign(checkout, *args):
    return python(checkout, "scripts/sign_builtins.py", *args)


def rows(checkout):
    registry = parse_registry((checkout / "registry.json").read_bytes())
    return {name: registry.releases(name) for name in registry.packs}


def test_signs_only_what_changed(checkout):
    before, data = rows(checkout), (checkout / "registry.json").read_bytes()
    assert sign(checkout).returncode == sign(checkout, "--check").returncode == 0
    (checkout / "packs/two/README.md").write_text("new\n")
    stale = sign(checkout, "--check")
    assert (stale.returncode, "stale for two;" in stale.stderr) == (1, True)
    assert (checkout / "registry.json").read_bytes() == data
    load = "from hookpack.index.builtin import builtin_bundle; builtin_bundle('two')"
    assert "StaleBuiltin" in python(checkout, "-c", load).stderr

    assert sign(checkout, "--key", save_key(checkout / "key")).returncode == 0
    assert rows(checkout)["one"] == before["one"]
    assert rows(checkout)["two"]["1.0.0"].signer == public_half(KEY).fingerprint
    assert python(checkout, "-c", load).returncode == 0


def test_an_edit_of_a_release_is_told_the_one_step_that_works(checkout):
    (checkout / "packs/two/README.md").write_text("new\n")
    load = "from hookpack.index.builtin import builtin_bundle; builtin_bundle('two')"
    assert '`__version__ = "1.1.0.dev0"`' in python(checkout, "-c", load).stderr
    set_version(checkout, "1.1.0.dev0")
    assert python(checkout, "-c", load).returncode == 0


def test_a_runtime_change_makes_every_pack_stale(checkout):
    with open(checkout / "hookpack/runtime/event.py", "a") as file:
        file.write("# more\n")
    assert "stale for hookpack-runtime, one, two;" in sign(checkout, "--check").stderr


def test_skips_a_broken_pack_and_drops_a_deleted_one(checkout):
    lay_out(checkout / "packs/broken", {"README.md": b""})
    lay_out(checkout / "packs/three", launcher_pack("three"))
    shutil.rmtree(checkout / "packs/one")
    result = sign(checkout)
    assert (result.returncode, "skipped broken" in result.stderr) == (1, True)
    assert list(rows(checkout)) == ["hookpack-runtime", "three", "two"]


def test_released_rows_never_change(checkout):
    before = rows(checkout)
    (checkout / "CHANGELOG.md").write_text("# Changelog\n\n## [1.0.0] - 2026-03-01\n")
    assert sign(checkout).returncode == 0
    (checkout / "packs/two/README.md").write_text("new\n")
    result = sign(checkout)
    assert (result.returncode, "raise the version" in result.stderr) == (1, True)
    assert rows(checkout) == before

    set_version(checkout, "1.10.0")
    assert sign(checkout).returncode == 0
    old = before["two"]["1.0.0"]
    assert list(rows(checkout)["two"]) == ["1.0.0", "1.10.0"]
    ask = "import sys, hookpack.index.builtin as b; print(b.builtin_signer(*sys.argv[1:]))"
    assert python(checkout, "-c", ask, "two", "1.0.0", old.digest).stdout.strip() == old.signer


def test_a_development_version_trusts_only_what_it_holds_now(checkout):
    set_version(checkout, "1.1.0.dev0")
    before = (checkout / "registry.json").read_bytes()
    module = "import sys, hookpack.index.builtin as b; "
    digest = python(checkout, "-c", module + "print(b.builtin_bundle('two').digest)").stdout.strip()
    ask = module + "print(b.builtin_signer('two', '1.1.0.dev0', sys.argv[1]))"
    assert python(checkout, "-c", ask, digest).stdout.startswith("SHA256:")

    (checkout / "packs/two/README.md").write_text("new\n")
    assert python(checkout, "-c", module + "b.builtin_bundle('two')").returncode == 0
    assert python(checkout, "-c", ask, digest).stdout.strip() == "None"
    assert sign(checkout, "--check").returncode == 0
    assert (checkout / "registry.json").read_bytes() == before
