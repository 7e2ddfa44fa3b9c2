import io
import random
import stat
import tracemalloc
import zipfile

import pytest

from hookpack.bundle import errors
from hookpack.bundle.archive import read_zip, write_zip
from hookpack.bundle.limits import MAX_BYTES, MAX_FILES
from tests.bundle.samples import damaged, plugin


def zip_of(*members, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in members:
            archive.writestr(name, data, method)
    return buffer.getvalue()


def with_header_field(data, offset, value):
    """Overwrite a field of the first entry in the central directory."""
    at = data.index(b"PK\1\2") + offset
    return data[:at] + value + data[at + len(value) :]


def link(name):
    member = zipfile.ZipInfo(name)
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return member


def test_holds_nothing_of_the_time_or_machine():
    data = write_zip(plugin())
    assert data == write_zip(dict(reversed(plugin().items())))
    members = zipfile.ZipFile(io.BytesIO(data)).infolist()
    assert {(m.date_time, m.compress_type, m.create_system, m.extra) for m in members} == {
        ((1980, 1, 1, 0, 0, 0), zipfile.ZIP_STORED, 3, b"")
    }
    assert [m.external_attr >> 16 for m in members] == [0o100644, 0o100755, 0o100644, 0o100644]


def test_reads_a_compressed_zip_with_folder_entries():
    assert read_zip(zip_of(("bin/", b""), *plugin().items())) == plugin()


REFUSED = {
    "not a zip": (lambda: b"<html>", errors.BadArchive),
    "empty": (zip_of, errors.BadArchive),
    "leading junk": (lambda: b"#!/bin/sh\n" + write_zip(plugin()), errors.BadArchive),
    "encrypted": (lambda: with_header_field(zip_of(("a", b"")), 8, b"\1"), errors.BadArchive),
    "bzip2": (lambda: with_header_field(zip_of(("a", b"")), 10, b"\x0c"), errors.BadArchive),
    "up": (lambda: zip_of(("../up", b"")), errors.UnsafeName),
    "folder up": (lambda: zip_of(("../up/", b"")), errors.UnsafeName),
    "absolute": (lambda: zip_of(("/a", b"")), errors.UnsafeName),
    "NUL": (lambda: zip_of(("a.py?b", b"")).replace(b"py?b", b"py\0b"), errors.UnsafeName),
    "link": (lambda: zip_of((link("a"), b"b")), errors.NotRegularFile),
    "twice": (
        lambda: zip_of(("one", b""), ("two", b"")).replace(b"two", b"one"),
        errors.NameCollision,
    ),
    "case": (lambda: zip_of(("a", b""), ("A", b"")), errors.NameCollision),
    "many": (lambda: zip_of(*((str(n), b"") for n in range(MAX_FILES + 1))), errors.TooLarge),
    "huge": (lambda: zip_of(("a", bytes(MAX_BYTES + 1))), errors.TooLarge),
}


@pytest.mark.parametrize("case", REFUSED)
def test_refuses(case):
    make, refusal = REFUSED[case]
    with pytest.raises(refusal):
        read_zip(make())


def test_an_entry_that_understates_its_size_is_not_expanded():
    data = with_header_field(zip_of(("a", bytes(20_000_000))), 24, (10).to_bytes(4, "little"))
    tracemalloc.start()
    try:
        with pytest.raises(errors.BadArchive):
            read_zip(data)
        assert tracemalloc.get_traced_memory()[1] < 2_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_damage_is_refused_or_yields_only_original_files(method):
    rng, files = random.Random(5), plugin()
    data = zip_of(*((zipfile.ZipInfo(n), d) for n, d in files.items()), method=method)
    for _ in range(3000):
        try:
            found = read_zip(damaged(data, rng))
        except errors.BundleError:
            continue
        assert found.items() <= files.items()


@pytest.mark.parametrize("deflate", [False, True])
def test_the_standard_library_would_write_the_same_bytes(deflate):
    files = {"a/b.sh": b"#!/bin/sh\n", "empty": b"", "long.txt": b"some text " * 500}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            member = zipfile.ZipInfo(name)
            member.create_system = 3
            member.external_attr = (0o100755 if name.endswith(".sh") else 0o100644) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED if deflate else None, 1)
    assert write_zip(files, deflate=deflate) == buffer.getvalue()


def test_reads_a_zip_with_comments_and_extra_fields():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.comment = b"made by hand"
        for name, data in plugin().items():
            member = zipfile.ZipInfo(name)
            member.comment, member.extra = b"note", b"UT\x01\x00\x00"
            archive.writestr(member, data)
    assert read_zip(buffer.getvalue()) == plugin()


def test_refuses_rows_that_the_count_leaves_out():
    """The launcher's reader goes by the directory's size, and would see them."""
    data = bytearray(zip_of(("a", b""), ("b", b"")))
    data[-14:-10] = b"\1\0\1\0"
    with pytest.raises(errors.BadArchive):
        read_zip(bytes(data))
