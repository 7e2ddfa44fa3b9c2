"""How much a bundle may hold. Readers count as they go, and stop at the first excess."""

from hookpack.bundle.errors import TooLarge

MAX_FILES = 5000
MAX_BYTES = 64 * 2**20
MAX_ARCHIVE_BYTES = MAX_BYTES + 4 * 2**20  # room for the zip's own headers
MAX_PATH_LENGTH = 200
MAX_SIGNATURE_BYTES = 4096
MAX_METADATA_BYTES = 256 * 2**10
MAX_NESTING = 32


def check_totals(file_count: int, byte_count: int) -> None:
    if file_count > MAX_FILES:
        raise TooLarge(f"a pack may hold at most {MAX_FILES} files; leave some out")
    if byte_count > MAX_BYTES:
        raise TooLarge(f"a pack may hold at most {MAX_BYTES // 2**20} MiB; leave something out")
