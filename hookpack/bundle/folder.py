"""A bundle as a folder."""

import os
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from hookpack.bundle.errors import NotRegularFile, Unreadable
from hookpack.bundle.limits import check_totals
from hookpack.bundle.metadata import HOOKS_FILE, PACK_FILE, PLUGIN_FILE, Metadata, read_metadata
from hookpack.bundle.names import BYTECODE_FOLDER, check_name, check_names
from hookpack.runtime.errors import NamingFile
from hookpack.runtime.files import delete_folder

_EXECUTABLE_STARTS = (
    b"#!",
    b"\x7fELF",
    b"MZ\x90\x00",  # Windows, as Microsoft's, GNU's and Go's linkers write it
    b"MZx\x00",  # Windows, as LLVM's does
    b"\xce\xfa\xed\xfe",  # Mach-O: 32-bit, 64-bit, universal
    b"\xcf\xfa\xed\xfe",
    b"\xca\xfe\xba\xbe",
)

_METADATA_PATHS = {PLUGIN_FILE, HOOKS_FILE, PACK_FILE, ".claude-plugin", "hooks"}


def file_mode(data: bytes) -> int:
    """The mode follows from the content, so that the signature covers it too."""
    return 0o755 if data.startswith(_EXECUTABLE_STARTS) else 0o644


def read_folder(
    path: Path, leave_out: Callable[[str], bool] | None = None, *, inner_links: bool = False
) -> dict[str, bytes]:
    """Read every file below `path`, but for bytecode and the relative paths to `leave_out`.

    With `inner_links`, a link to another of these files counts as a copy of it.
    """
    links: dict[str, str] = {}
    files: dict[str, bytes] = {}
    total = 0
    try:
        for name, entry in _walk(os.fspath(path), "", leave_out):
            if not entry.is_file(follow_symlinks=False):
                if not (inner_links and entry.is_symlink()):
                    raise NotRegularFile(
                        f"{name} is a link or special file; a pack holds plain files"
                    )
                target = os.path.relpath(os.path.realpath(entry), os.path.realpath(path))
                links[name] = target.replace(os.sep, "/")
                continue
            total += entry.stat().st_size
            check_totals(len(files) + 1, total)
            with open(entry, "rb", buffering=0) as file:
                files[name] = file.read()
    except OSError as error:
        raise Unreadable(f"cannot read {error.filename or path}: {error.strerror}") from error
    for name, target in links.items():
        if target not in files:
            raise NotRegularFile(f"{name} is a link to no file of the pack; replace it with a copy")
        files[name] = files[target]
        total += len(files[name])
        check_totals(len(files), total)
    return dict(sorted(files.items()))


def peek_metadata(folder: Path) -> Metadata:
    """For listing and suggesting: reads three files and verifies nothing."""
    return read_metadata(read_folder(folder, lambda path: path not in _METADATA_PATHS))


def write_folder(files: Mapping[str, bytes], new_dir: Path) -> None:
    """Create `new_dir`, which must not exist, so that no link in it can redirect a write.

    On OSError nothing of it is left. Renaming it into place is up to the caller.
    """
    check_names(files)
    new_dir.mkdir(parents=True)
    try:
        for folder in sorted({name.rpartition("/")[0] for name in files} - {""}):
            os.makedirs(f"{new_dir}/{folder}", exist_ok=True)
        for name, data in files.items():
            with NamingFile(str(new_dir / name)), open(new_dir / name, "xb") as file:
                file.write(data)
            (new_dir / name).chmod(file_mode(data))
    except OSError:
        delete_folder(new_dir)
        raise


def _walk(
    folder: str, prefix: str, leave_out: Callable[[str], bool] | None
) -> Iterator[tuple[str, os.DirEntry[str]]]:
    with os.scandir(folder) as entries:
        for entry in entries:
            name = prefix + entry.name
            is_folder = entry.is_dir(follow_symlinks=False)
            if (is_folder and entry.name == BYTECODE_FOLDER) or (leave_out and leave_out(name)):
                continue
            check_name(name)
            if is_folder:
                yield from _walk(entry.path, name + "/", leave_out)
            else:
                yield name, entry
