"""The failure that a pack expects."""


class PackError(Exception):
    """Reported to the user as its message alone: say the cause and what to do next."""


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
