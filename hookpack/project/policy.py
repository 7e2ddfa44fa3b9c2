"""A company's list of signers, outside which nothing installs."""

import json
import re
from collections.abc import Collection
from pathlib import Path

from hookpack.bundle.fields import Fields
from hookpack.errors import HookpackError
from hookpack.index.builtin import BUILTIN_INDEX
from hookpack.index.company import policy_folders
from hookpack.index.registry import FINGERPRINT_SHAPE
from hookpack.project.small_files import read_if_present


class BadPolicy(HookpackError):
    """Nothing installs until it is mended, since a typing error must not lift it."""


class OutsidePolicy(HookpackError):
    """The company does not allow this signer."""


def allowed_signers() -> dict[Path, list[str]]:
    """By the file that lists them. Each is a key, an index's root or `builtin`."""
    files = [folder / "policy.json" for folder in policy_folders()]
    return {
        file: _signers(file, data) for file in files if (data := read_if_present(file)) is not None
    }


def require_allowed(pack: str, signer: str, vouchers: Collection[str]) -> None:
    for file, allowed in allowed_signers().items():
        if {signer, *vouchers}.isdisjoint(allowed):
            raise OutsidePolicy(
                f"{pack} is signed by {signer}, which the company's policy in {file} does not "
                "allow. Ask whoever manages this machine."
            )


def _signers(file: Path, data: bytes) -> list[str]:
    try:
        table = Fields(json.loads(data), str(file), BadPolicy)
    except (ValueError, RecursionError) as error:
        raise BadPolicy(f"{file} is not valid JSON: {error}. Correct the file.") from error
    table.check_format(1)
    table.allow_only(("format", "signers"))
    table.required("signers", list)
    signers = table.strings("signers")
    for signer in signers:
        if signer != BUILTIN_INDEX and not re.fullmatch(FINGERPRINT_SHAPE[0], signer):
            raise table.fault(f"{signer!r} is neither a fingerprint nor {BUILTIN_INDEX!r}")
    return signers
