import os

import pytest

from hookpack.bundle import errors
from hookpack.bundle.folder import read_folder, write_folder
from hookpack.bundle.limits import MAX_BYTES
from tests.bundle.samples import lay_out, plugin


def test_round_trip_with_modes_from_content(tmp_path):
    files = plugin() | {"bin/tool": b"\x7fELF\2", "MZ.txt": b"MZ is a country code"}
    folder = tmp_path / "new" / "demo"
    write_folder(files, folder)
    lay_out(folder, {"bin/__pycache__/a.pyc": b""})
    assert read_folder(folder) == files
    modes = {name: (folder / name).stat().st_mode & 0o777 for name in files}
    assert modes == dict.fromkeys(files, 0o644) | {"bin/stop.sh": 0o755, "bin/tool": 0o755}


def test_writes_nothing_if_any_name_is_unsafe(tmp_path):
    with pytest.raises(errors.UnsafeName):
        write_folder(plugin() | {"../up": b""}, tmp_path / "demo")
    assert not list(tmp_path.iterdir())


def test_leaves_an_existing_folder_alone(tmp_path):
    lay_out(tmp_path, {"mine": b"kept"})
    with pytest.raises(FileExistsError):
        write_folder(plugin(), tmp_path)
    assert read_folder(tmp_path) == {"mine": b"kept"}


def test_a_failed_write_leaves_nothing(tmp_path):
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2**20, before[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            write_folder(plugin() | {"big": bytes(2**21)}, tmp_path / "demo")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["link", "__pycache__"])
@pytest.mark.parametrize("target", ["bin", "read me.md", "absent"])
def test_refuses_links(tmp_path, name, target):
    (lay_out(tmp_path, plugin()) / name).symlink_to(target)
    with pytest.raises((errors.NotRegularFile, errors.UnsafeName), match=name):
        read_folder(tmp_path)


def test_refuses_a_pipe_without_waiting_on_it(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(errors.NotRegularFile):
        read_folder(tmp_path)


def test_refuses_a_huge_file(tmp_path):
    with open(tmp_path / "big", "wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(errors.TooLarge):
        read_folder(tmp_path)


def test_names_a_missing_folder(tmp_path):
    with pytest.raises(errors.Unreadable, match="absent"):
        read_folder(tmp_path / "absent")
