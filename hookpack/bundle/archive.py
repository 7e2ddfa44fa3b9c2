"""A bundle as a zip, read and written in memory.

Bundles share most of their files, and `zipfile` would deflate and inflate those again for each.
"""

import stat
import struct
import zlib
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from hookpack.bundle.bundle import Bundle, open_bundle
from hookpack.bundle.errors import BadArchive, BundleError, NotRegularFile, TooLarge, Unreadable
from hookpack.bundle.folder import file_mode
from hookpack.bundle.limits import MAX_ARCHIVE_BYTES, check_totals
from hookpack.bundle.names import check_name, check_names

_UNIX = 3
_VERSION = 20
_DAY_ONE = 0x21  # 1980-01-01, as DOS writes it.
_ENCRYPTED = 0x1
_STORED, _DEFLATED = 0, 8
_LOCAL_HEADER = struct.Struct("<4s22x2H")
_DIRECTORY_ROW = struct.Struct("<4s4x2H4x3L3H4x2L")
_END = struct.Struct("<4s6xH2L2x")
_END_MAGIC = b"PK\5\6"
_MAX_COMMENT = 0xFFFF


class _Member(NamedTuple):
    name: str
    flags: int
    method: int
    crc: int
    packed_size: int
    size: int
    mode: int
    offset: int


def write_zip(files: Mapping[str, bytes], *, deflate: bool = False) -> bytes:
    """The same files give the same bytes; if deflated, only with the same build of zlib."""
    check_names(files)
    method = _DEFLATED if deflate else _STORED
    body, directory = bytearray(), bytearray()
    for name, data in sorted(files.items()):
        packed, crc = _packed(data, deflate)
        sizes = (len(packed), len(data), len(name), 0)
        header = struct.pack("<5H3L2H", _VERSION, 0, method, 0, _DAY_ONE, crc, *sizes)
        mode = (stat.S_IFREG | file_mode(data)) << 16
        directory += b"PK\1\2" + bytes([_VERSION, _UNIX]) + header
        directory += struct.pack("<3H2L", 0, 0, 0, mode, len(body)) + name.encode()
        body += b"PK\3\4" + header + name.encode() + packed
    totals = struct.pack("<4H2LH", 0, 0, len(files), len(files), len(directory), len(body), 0)
    return b"".join((body, directory, _END_MAGIC, totals))


@lru_cache(maxsize=1024)
def _packed(data: bytes, deflate: bool) -> tuple[bytes, int]:
    """A member as the zip holds it, and its checksum."""
    if not deflate:
        return data, zlib.crc32(data)
    # For small files, setting up zlib's usual tables takes as long as the work.
    deflater = zlib.compressobj(zlib.Z_BEST_SPEED, wbits=-14, memLevel=7)
    return deflater.compress(data) + deflater.flush(), zlib.crc32(data)


def open_zip_file(path: Path) -> Bundle:
    try:
        with path.open("rb") as file:
            return open_bundle(read_zip(file.read(MAX_ARCHIVE_BYTES + 1)))
    except FileNotFoundError as error:
        advice = "Check the path; `hookpack build` makes a bundle."
        raise Unreadable(f"{path}: {error.strerror}. {advice}") from error
    except BundleError as error:
        raise type(error)(f"{path}: {error}") from error


def read_zip(data: bytes) -> dict[str, bytes]:
    """Check every entry before expanding any. The result still has to pass `open_bundle`."""
    if len(data) > MAX_ARCHIVE_BYTES:
        raise TooLarge(f"a pack's zip may be at most {MAX_ARCHIVE_BYTES // 2**20} MiB")
    try:
        return {member.name: _expand(data, member) for member in _files_of(_directory(data))}
    except (ValueError, struct.error, zlib.error) as error:
        raise BadArchive("the file is damaged or is not a zip; fetch or build it again") from error


def _directory(data: bytes) -> list[_Member]:
    end = data.rindex(_END_MAGIC, -_END.size - _MAX_COMMENT)
    _, count, size, start = _END.unpack_from(data, end)
    check_totals(count, 0)
    if not count or start + size != end:
        raise BadArchive("the zip is empty, is ZIP64 or has other data before it; build it again")
    members, position = [], start
    for _ in range(count):
        row = _DIRECTORY_ROW.unpack_from(data, position)
        magic, flags, method, crc, packed_size, size, name_size, extra, comment, mode, offset = row
        if magic != b"PK\1\2":
            raise ValueError("wrong row")
        position += _DIRECTORY_ROW.size
        name = data[position : position + name_size].decode(errors="replace")
        members.append(_Member(name, flags, method, crc, packed_size, size, mode >> 16, offset))
        position += name_size + extra + comment
    if position != end or sum(member.packed_size for member in members) > start:
        raise ValueError("rows are left over, or entries overlap")
    if min(member.offset for member in members) != 0:
        raise BadArchive("the zip has other data before it; build it again")
    return members


def _files_of(members: list[_Member]) -> list[_Member]:
    check_totals(len(members), sum(member.size for member in members))
    for member in members:
        _check_member(member)
    files = [member for member in members if not member.name.endswith("/")]
    check_names(member.name for member in files)
    return files


def _check_member(member: _Member) -> None:
    name = member.name
    if name.endswith("/"):  # The files' names are checked together.
        check_name(name.removesuffix("/"))
    if stat.S_IFMT(member.mode) not in (0, stat.S_IFREG, stat.S_IFDIR):
        raise NotRegularFile(f"{name} is a link or special file; a pack holds plain files")
    if member.flags & _ENCRYPTED:
        raise BadArchive(f"{name} is encrypted; build the zip without a password")
    if member.method not in (_STORED, _DEFLATED):
        raise BadArchive(f"{name} is neither stored nor deflated; build the zip again")


def _expand(data: bytes, member: _Member) -> bytes:
    magic, name_size, extra_size = _LOCAL_HEADER.unpack_from(data, member.offset)
    name_start = member.offset + _LOCAL_HEADER.size
    start = name_start + name_size + extra_size
    if magic != b"PK\3\4" or data[name_start : name_start + name_size] != member.name.encode():
        raise ValueError("wrong header")
    packed = data[start : start + member.packed_size]
    return _content(packed, member.method, member.size, member.crc)


@lru_cache(maxsize=1024)
def _content(packed: bytes, method: int, size: int, crc: int) -> bytes:
    content = packed
    if method == _DEFLATED:  # At most a byte more than it declares, however much it really holds.
        content = zlib.decompressobj(-zlib.MAX_WBITS).decompress(packed, size + 1)
    if len(content) != size or zlib.crc32(content) != crc:
        raise ValueError("wrong content")
    return content
