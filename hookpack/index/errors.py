"""One class for each reason to refuse an index, or what is asked of it."""

from hookpack.errors import HookpackError


class BadRegistry(HookpackError):
    """registry.json is absent, or does not follow the schema."""


class UnknownPack(HookpackError):
    """The index has no pack of that name."""


class StaleBuiltin(HookpackError):
    """A built-in pack's source is not what registry.json has a signature for."""
