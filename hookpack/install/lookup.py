"""Which index, and which version, `[INDEX/]PACK[SPEC]` means."""

from typing import TYPE_CHECKING

from hookpack import __version__
from hookpack.errors import HookpackError
from hookpack.index.builtin import BUILTIN_INDEX, builtin_bundle, builtin_names
from hookpack.index.errors import UnknownPack, UnknownVersion
from hookpack.index.request import Request
from hookpack.index.versions import best_version
from hookpack.install.candidate import Candidate
from hookpack.install.catalog import Catalog
from hookpack.project.lock import BUILTIN_SOURCE, LockedPack

if TYPE_CHECKING:
    from hookpack.index.fetch import OpenIndex


class AmbiguousPack(HookpackError):
    """More than one index has a pack of that name."""


def look_up(catalog: Catalog, request: Request, locked: LockedPack | None = None) -> Candidate:
    """Unless the request names an index, a pack stays with the one that it came from."""
    index = index_for(catalog, request, locked)
    if index is None:
        return from_builtin(request)
    return catalog.once((id(index), request), lambda: _from_index(catalog, index, request))


def index_for(catalog: Catalog, request: Request, locked: LockedPack | None) -> "OpenIndex | None":
    """None stands for the built-in one."""
    name = request.name
    if request.source == BUILTIN_INDEX:
        return None
    if request.source:
        index = catalog.named(request.source)
        if name not in index.verified.registry.packs:
            raise no_such_pack(f"{request.source}/{name}", _names([index]))
        return index
    if locked and locked.source == BUILTIN_SOURCE:
        return None
    if locked and locked.is_indexed:
        return catalog.of_lock(name, locked.source)
    return catalog.once(("holder", name), lambda: _only_holder(catalog, name))


def from_builtin(request: Request) -> Candidate:
    builtin_version(request)
    return Candidate(request.recorded, builtin_bundle(request.name), BUILTIN_SOURCE)


def builtin_version(request: Request) -> str:
    """Refuse a request that no built-in pack meets. The pack itself is not read."""
    if request.name not in builtin_names():
        raise no_such_pack(request.name)
    if request.specifier and not best_version([__version__], request.specifier):
        raise UnknownVersion(
            f"No version of {request.name} matches {request.specifier}: "
            f"this hookpack carries {__version__}. Change the specifier, or upgrade hookpack."
        )
    return __version__


def no_such_pack(name: str, others: list[str] | None = None) -> UnknownPack:
    from difflib import get_close_matches

    names = {each.rpartition("/")[2]: each for each in [*(others or []), *builtin_names()]}
    if close := get_close_matches(name.lower().rpartition("/")[2], names, n=1):
        return UnknownPack(f"There is no pack named {name!r}. Did you mean {names[close[0]]}?")
    return UnknownPack(
        f"There is no pack named {name!r}. Name a bundle's .zip file, a pack that "
        f"`hookpack search` lists, or a built-in pack: {', '.join(builtin_names())}."
    )


def _from_index(catalog: Catalog, index: "OpenIndex", request: Request) -> Candidate:
    release = index.choose(request.name, request.specifier)
    bundle = catalog.bundle(index, request.name, release)
    receipt = index.verified.receipt(request.name, release)
    return Candidate(request.recorded, bundle, index.origin, receipt=receipt)


def _only_holder(catalog: Catalog, name: str) -> "OpenIndex | None":
    is_builtin = name in builtin_names()
    # A team's server being down must not keep anyone from a pack that hookpack itself carries.
    opened = map(catalog.open_if_reachable if is_builtin else catalog.open, catalog.sources())
    indexes = [index for index in opened if index]
    holders = {
        (index.verified.first_root, index.verified.registry.name): index
        for index in indexes
        if name in index.verified.registry.packs
    }
    choices = [BUILTIN_INDEX] if is_builtin else []
    choices += [index.alias for index in holders.values()]
    if len(choices) > 1:
        raise AmbiguousPack(
            f"{name} is ambiguous: more than one index has it. Qualify it as "
            f"{' or '.join(f'{choice}/{name}' for choice in choices)}."
        )
    if not choices:
        raise no_such_pack(name, _names(indexes))
    return next(iter(holders.values()), None)


def _names(indexes: "list[OpenIndex]") -> list[str]:
    return [f"{each.alias}/{name}" for each in indexes for name in each.verified.registry.packs]
