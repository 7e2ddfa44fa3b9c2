"""One class for each reason to refuse an index, or what is asked of it."""

from hookpack.errors import HookpackError


class BadRegistry(HookpackError):
    """registry.json is absent, or does not follow the schema."""


class UnknownPack(HookpackError):
    """The index has no pack of that name."""


class StaleBuiltin(HookpackError):
    """A built-in pack's source is not what registry.json has a signature for."""


class BadIndexSignature(HookpackError):
    """registry.json has no signature, or one that was not made over it as an index."""


class WrongIndex(HookpackError):
    """The index is sound, but has another name or root than the one that was pinned."""


class OlderIndex(HookpackError):
    """The index, or its list of keys, is behind one that was seen before."""


class ForkedIndex(HookpackError):
    """The index, or its list of keys, contradicts one that was seen before."""


class ExpiredIndex(HookpackError):
    """Nobody has signed the index recently enough."""


class BadKeyStatement(HookpackError):
    """A change to the index's keys was not the root's, or cannot be made."""


class UnknownKey(HookpackError):
    """The index's root never named this key."""


class LimitedKey(HookpackError):
    """The key may publish other packs, but not this one."""


class RetiredKey(HookpackError):
    """The key signed this after it was retired."""


class Revoked(HookpackError):
    """The index has withdrawn a version, or the key behind it."""


class RevokedKey(Revoked):
    """Nothing that this key signed is valid."""


class UnknownVersion(HookpackError):
    """The index has the pack, but not that version."""


class RevokedVersion(Revoked):
    """The index has withdrawn that version."""


class BadVoucher(HookpackError):
    """No key of the index signed this row as it stands."""


class ChangedBundle(HookpackError):
    """The zip is not the one that the index lists."""


class SwappedBundle(HookpackError):
    """The zip holds another pack, version or signer than its row says."""
