"""Ordering versions, and choosing among them."""

import re
from collections.abc import Collection
from typing import Any

from hookpack.errors import HookpackError

_PLAIN = re.compile(r"[0-9]{1,18}\.[0-9]{1,18}\.[0-9]{1,18}")


class BadSpecifier(HookpackError):
    """The text after a pack's name says nothing about versions."""


def version_key(text: str) -> tuple[Any, ...]:
    from packaging.version import InvalidVersion, Version

    try:
        return (Version(text), 1, "")
    except InvalidVersion:
        # Such as 1.2.0-nightly: semantic versioning puts it just before 1.2.0.
        numbers = re.search(r"[0-9]+(\.[0-9]+)*", text)
        return (Version(numbers[0] if numbers else "0"), 0, text)


def is_newer(version: str, than: str) -> bool:
    return version != than and version_key(version) > version_key(than)


def best_version(versions: Collection[str], specifier: str = "") -> str | None:
    """The highest that fits. A pre-release counts if one is asked for, or nothing else fits."""
    if not specifier and all(map(_PLAIN.fullmatch, versions)):
        # The usual case, without the cost of `packaging` for each row of a large index.
        return max(versions, key=lambda text: list(map(int, text.split("."))), default=None)
    if (exact := specifier.removeprefix("==").strip()) in versions:
        return exact
    from packaging.specifiers import InvalidSpecifier, SpecifierSet

    try:
        wanted = SpecifierSet(specifier)
    except InvalidSpecifier as error:
        raise BadSpecifier(
            f"{specifier!r} is not a version specifier, such as ==1.2.0 or >=1.2,<2."
        ) from error
    keys = {text: version_key(text) for text in versions}
    fitting = [text for text in keys if wanted.contains(keys[text][0], prereleases=True)]
    final = [text for text in fitting if keys[text][1] and not keys[text][0].is_prerelease]
    pool = fitting if wanted.prereleases else final or fitting
    return max(pool, key=keys.__getitem__, default=None)
