"""The failure that a pack expects."""


class PackError(Exception):
    """Reported to the user as its message alone: say the cause and what to do next."""
