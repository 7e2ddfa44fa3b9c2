"""The copy of the reviewed text that a record keeps, to show later what has changed.

No pattern finds every secret. So text is kept only where the repository has it as well, in a file
that is just as git's index has it. Of other files, each line that could hold a value is kept as a
digest, to know it again by.
"""

import hashlib
import os
import re
from pathlib import Path

from hookpack.audit.model import Audit
from hookpack.audit.tree import MAX_FILE_BYTES
from hookpack.consent.review import HIGH_FINDING
from hookpack.consent.secrets import without_secrets
from hookpack.runtime import paths
from hookpack.runtime.files import read_start

_MAX_INDEX_BYTES = 64 << 20
# All but short lower-case words and brackets, as in `set -e` or `},`.
_MAY_BE_VALUE = r"[^a-z\s./,;&|(){}\[\]-]|[a-z-]{9}"
_DIGEST_LINE = r"(?m)^<line [0-9a-f]{12}>$"


def to_keep(folder: Path, audit: Audit, salt: str) -> dict[str, str]:
    index, kept = _index_of(str(folder)), {}
    for name, text in audit.reviewed.items():
        shown = without_secrets(name, text, salt)
        is_ours = name in audit.packs or text == HIGH_FINDING
        if is_ours or _is_in(index, folder / name.partition("#")[0]):
            kept[name] = shown
        else:
            kept[name] = "\n".join(_plain_or_digest(line, salt) for line in shown.split("\n"))
    return kept


def restored(kept: str, present: str, salt: str) -> str:
    """The kept text, with each line that the present text still has put back."""
    known = {_digest(line, salt): line for line in present.split("\n")}
    return re.sub(_DIGEST_LINE, lambda line: known.get(line[0], "(an uncommitted line)"), kept)


def _plain_or_digest(line: str, salt: str) -> str:
    return _digest(line, salt) if re.search(_MAY_BE_VALUE, line) else line


def _digest(line: str, salt: str) -> str:
    data = (salt + line).encode("utf-8", "surrogatepass")
    return f"<line {hashlib.sha256(data).hexdigest()[:12]}>"


def _index_of(folder: str) -> bytes:
    marker = paths.find_upward(folder, (".git",))
    if marker is None:
        return b""
    # In a worktree it is a file that names the folder.
    pointer = os.fsdecode(read_start(marker, 4096)).removeprefix("gitdir: ").strip()
    git_folder = os.path.join(os.path.dirname(marker), pointer) if pointer else marker
    return read_start(os.path.join(git_folder, "index"), _MAX_INDEX_BYTES)


def _is_in(index: bytes, file: Path) -> bool:
    """The index holds the id of each file's content, which git may have given LF line ends."""
    data = read_start(str(file), MAX_FILE_BYTES)
    blobs = [b"blob %d\0%b" % (len(each), each) for each in {data, data.replace(b"\r\n", b"\n")}]
    ids = [hashlib.new(kind, blob).digest() for blob in blobs for kind in ("sha1", "sha256")]
    return bool(data) and any(each in index for each in ids)
