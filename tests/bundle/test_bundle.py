import subprocess
import sys

import pytest

from hookpack.bundle import errors
from hookpack.bundle.archive import read_zip, write_zip
from hookpack.bundle.bundle import open_bundle
from hookpack.bundle.folder import read_folder, write_folder
from hookpack.bundle.keys import public_half
from hookpack.bundle.manifest import MANIFEST, SIGNATURE, write_manifest
from hookpack.bundle.signature import sign
from tests.bundle.samples import KEY, OTHER_KEY, lay_out, plugin, save_key
from tests.support.signing import sign_bundle
from tests.support.tools import need

BUNDLE = sign_bundle(plugin(), KEY)


def shell(script, cwd):
    return subprocess.run(["sh", "-ec", script], cwd=cwd, capture_output=True, check=True).stdout


def crlf(*names):
    return {name: BUNDLE.files[name].replace(b"\n", b"\r\n") for name in names}


def test_stock_tools_accept_ours(tmp_path):
    need("ssh-keygen"), need("sha256sum")
    write_folder(read_zip(write_zip(BUNDLE.files)), tmp_path / "demo")
    (tmp_path / "signers").write_text(f'team namespaces="hookpack-pack" {BUNDLE.key.line}\n')
    output = shell(
        """sha256sum --strict -c SHA256SUMS
        ssh-keygen -Y verify -f ../signers -I team -n hookpack-pack -s SHA256SUMS.sig < SHA256SUMS
        sha256sum SHA256SUMS""",
        tmp_path / "demo",
    ).decode()
    assert output.count(": OK") == len(plugin())
    assert BUNDLE.signer in output
    assert BUNDLE.digest.removeprefix("sha256:") in output


@pytest.mark.parametrize("flag", ["--text", "--binary"])
def test_accepts_a_bundle_made_with_stock_tools(tmp_path, flag):
    need("ssh-keygen"), need("sha256sum")
    save_key(tmp_path / "key")
    folder = lay_out(tmp_path / "demo", plugin())
    shell(
        f"""find . -type f -exec sha256sum {flag} {{}} + > ../sums; mv ../sums SHA256SUMS
        ssh-keygen -Y sign -f ../key -n hookpack-pack SHA256SUMS""",
        folder,
    )
    assert open_bundle(read_folder(folder)).metadata == BUNDLE.metadata


EDIT = {"bin/stop.sh": b"#!/bin/sh\nexit 2\n"}
DAMAGE = {
    "changed": (EDIT, errors.ChangedFile),
    "missing": ({"bin/stop.sh": None}, errors.MissingFile),
    "extra": ({"bin/more.sh": b""}, errors.ExtraFile),
    "no manifest": ({MANIFEST: None}, errors.Unsigned),
    "no signature": ({SIGNATURE: None}, errors.Unsigned),
    "new manifest": (EDIT | {MANIFEST: write_manifest(plugin() | EDIT)}, errors.BadSignature),
    "index signature": (
        {SIGNATURE: sign(BUNDLE.files[MANIFEST], KEY, "hookpack-index")},
        errors.WrongNamespace,
    ),
    "escaping path": ({"../up": b""}, errors.UnsafeName),
    "many files": ({str(n): b"" for n in range(5001)}, errors.TooLarge),
    "one file converted": (crlf("read me.md"), errors.LineEndingDamage),
    "manifest converted": (crlf(MANIFEST), errors.LineEndingDamage),
    "signature converted": (crlf(SIGNATURE), errors.LineEndingDamage),
    "all converted": (crlf(*BUNDLE.files), errors.LineEndingDamage),
    "converted and changed": (crlf(*BUNDLE.files) | EDIT, errors.ChangedFile),
}


@pytest.mark.parametrize("case", DAMAGE)
def test_refuses(case):
    change, refusal = DAMAGE[case]
    with pytest.raises(refusal):
        open_bundle({n: data for n, data in (BUNDLE.files | change).items() if data is not None})


def test_names_the_file_whose_crlf_became_lf():
    files = sign_bundle(plugin() | {"run.cmd": b"a\r\nb\r\n"}, KEY).files
    with pytest.raises(errors.LineEndingDamage, match=r"line endings .* run\.cmd"):
        open_bundle(files | {"run.cmd": b"a\nb\n"})


def test_another_key_keeps_the_digest():
    other = sign_bundle(BUNDLE.files, OTHER_KEY)
    assert (other.digest, other.key) == (BUNDLE.digest, public_half(OTHER_KEY))
    assert open_bundle(other.files).signer != BUNDLE.signer


def test_reading_the_built_in_index_loads_nothing_heavy(pytestconfig):
    code = "import sys, hookpack.index.builtin; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=pytestconfig.rootpath)
    assert not {"cryptography", "zipfile", "dataclasses"} & set(loaded.decode().split())
