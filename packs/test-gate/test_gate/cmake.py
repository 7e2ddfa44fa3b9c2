"""CTest, only in a build that the user has configured: the options for it cannot be guessed."""

from __future__ import annotations

import re

from hookpack.runtime._tools.folders import names_in, read_text
from hookpack.runtime.text import shell_word
from test_gate.job import Job

_CONFIGURED = {"CMakeCache.txt", "CTestTestfile.cmake"}
_SETTING = re.compile(r"^([\w.-]+):(BOOL|STRING|FILEPATH|PATH|UNINITIALIZED)=(.*)$", re.M)


def find(folder: str) -> Job | None:
    names = names_in(folder)
    if "CMakeLists.txt" not in names:
        return None
    for name in names:
        is_build = name.lstrip("_.").startswith(("build", "cmake-build", "out"))
        if is_build and _CONFIGURED.issubset(names_in(f"{folder}/{name}")):
            build = shell_word(name)
            command = f"cmake --build {build} && cd {build} && ctest -C Debug --output-on-failure"
            job = Job(command, folder, "CMakeLists.txt")
            job.copy_set_up = _configure_command(folder, name)
            return job
    return None


def _configure_command(folder: str, name: str) -> str:
    """Configures a copy of the project as the build `name` is, with the sources that it fetched."""
    build = f"{folder}/{name}"
    cache = read_text(build, "CMakeCache.txt")
    flags = [
        f"-D{key}:{kind}={value}"
        for key, kind, value in _SETTING.findall(cache)
        if folder not in value or key == "CMAKE_TOOLCHAIN_FILE"
    ]
    flags += [f"-G{found}" for found in re.findall(r"^CMAKE_GENERATOR:\w+=(.+)", cache, re.M)]
    flags += [
        f"-DFETCHCONTENT_SOURCE_DIR_{source[:-4].upper()}={build}/_deps/{source}"
        for source in names_in(f"{build}/_deps")
        if source.endswith("-src")
    ]
    words = ["cmake", "-S", ".", "-B", name, *flags, "-DFETCHCONTENT_FULLY_DISCONNECTED=ON"]
    return " ".join(map(shell_word, words)) + " >/dev/null"
