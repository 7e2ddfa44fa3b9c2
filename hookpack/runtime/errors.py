"""The failure that a pack expects."""


class PackError(Exception):
    """Reported to the user as its message alone: say the cause and what to do next."""


class NamingFile:
    """`with NamingFile(path):` round a write, whose error would otherwise name no file."""

    def __init__(self, path: str) -> None:
        self.path = path

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: object, trace: object) -> None:
        if isinstance(error, OSError) and not error.filename:
            error.filename = self.path


def explain_os_error(error: OSError) -> str:
    """The file, the cause and, where the disk is at fault, what to do."""
    import errno

    advice = {
        errno.ENOSPC: " Free some space.",
        errno.EDQUOT: " Free some space.",
        errno.EROFS: " Make it writable; if it is under HOME, another HOME will also do.",
    }
    place = f"{error.filename}: " if error.filename else ""
    return f"{place}{error.strerror or error}.{advice.get(error.errno or 0, '')}"
