"""Mask what a pack is about to tell the model or to store."""

from __future__ import annotations

import os

from hookpack.runtime._masking.known import masker_of, read_listing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hookpack.runtime._masking.known import SecretFile
    from hookpack.runtime._masking.masker import Masker

_WITHHELD = "hookpack withheld this text, because it could not check it for secrets."


def masker_for(project: str, always: bool = False, pasted_in: str = "") -> Masker | None:
    """None if there is nothing to look for. `pasted_in` may hold credentials of its own.

    Without protect-files there is no list of secret files. `always` then takes the usual ones.
    """
    listing = read_listing(project) or ({"secret": _dotenv_files(project)} if always else {})
    if not pasted_in:
        return masker_of(listing)
    from hookpack.runtime._masking.pasted import pasted_secrets

    return masker_of(listing, pasted_secrets(pasted_in.encode(errors="replace")))


def _dotenv_files(project: str) -> dict[str, SecretFile]:
    from hookpack.runtime._facts.secrets import TEMPLATE_ENDINGS

    names = os.listdir(project) if os.path.isdir(project) else []
    wanted = (n for n in sorted(names) if n.startswith(".env") and not n.endswith(TEMPLATE_ENDINGS))
    return {os.path.join(project, name): (name, 0, None) for name in wanted}


def masked(texts: list[str], project: str, pasted: bool = False) -> list[str]:
    """Never fails, and never empties a text, so a refusal stays a refusal.

    `pasted` is for text that is stored, or that a person may have pasted a credential into.
    """
    try:
        masker = masker_for(project, pasted, "\n".join(texts) if pasted else "")
        result: Any = masker.mask_all(texts) if masker else texts
    except Exception:
        return [text and _WITHHELD for text in texts]
    return list(result)
