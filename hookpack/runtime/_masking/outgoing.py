"""Mask what a pack is about to tell the model or to store."""

from __future__ import annotations

from hookpack.runtime._masking.known import masker_of, read_listing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hookpack.runtime._masking.masker import Masker

_WITHHELD = "hookpack withheld this text, because it could not check it for secrets."


def masker_for(project: str, pasted_in: str = "") -> Masker | None:
    """None if there is nothing to look for. `pasted_in` may hold credentials of its own."""
    if not pasted_in:
        return masker_of(read_listing(project))
    from hookpack.runtime._masking.pasted import pasted_secrets

    return masker_of(read_listing(project), pasted_secrets(pasted_in.encode(errors="replace")))


def masked(texts: list[str], project: str, pasted: bool = False) -> list[str]:
    """Never fails, and never empties a text, so a refusal stays a refusal."""
    try:
        masker = masker_for(project, "\n".join(texts) if pasted else "")
        result: Any = masker.mask_all(texts) if masker else texts
    except Exception:
        return [text and _WITHHELD for text in texts]
    return list(result)
