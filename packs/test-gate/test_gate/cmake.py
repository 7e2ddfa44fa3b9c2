"""CTest, only in a build that the user has configured: the options for it cannot be guessed."""

from __future__ import annotations

import re

from hookpack.runtime.text import shell_word
from test_gate.job import Job, names_in, read

_SETTING = re.compile(r"^([\w.-]+):(BOOL|STRING|FILEPATH|PATH|UNINITIALIZED)=(.*)$", re.M)


def find(folder: str) -> Job | None:
    names = names_in(folder)
    for name in names if "CMakeLists.txt" in names else ():
        is_build = name.lstrip("_.").startswith(("build", "cmake-build", "out"))
        if is_build and {"CMakeCache.txt", "CTestTestfile.cmake"} <= {
            *names_in(f"{folder}/{name}")
        }:
            build = shell_word(name)
            command = f"cmake --build {build} && cd {build} && ctest -C Debug --output-on-failure"
            return Job(command, folder, "CMakeLists.txt")
    return None


def configure_command(job: Job) -> str:
    """Configures a copy of the project as the job's build is, with the sources that it fetched."""
    name = job.command.removeprefix("cmake --build ").partition(" && ")[0].strip("'")
    build = f"{job.folder}/{name}"
    cache = read(build, "CMakeCache.txt")
    flags = [
        f"-D{key}:{kind}={value}"
        for key, kind, value in _SETTING.findall(cache)
        if job.folder not in value or key == "CMAKE_TOOLCHAIN_FILE"
    ]
    flags += [f"-G{found}" for found in re.findall(r"^CMAKE_GENERATOR:\w+=(.+)", cache, re.M)]
    flags += [
        f"-DFETCHCONTENT_SOURCE_DIR_{source[:-4].upper()}={build}/_deps/{source}"
        for source in names_in(f"{build}/_deps")
        if source.endswith("-src")
    ]
    words = ["cmake", "-S", ".", "-B", name, *flags, "-DFETCHCONTENT_FULLY_DISCONNECTED=ON"]
    return " ".join(map(shell_word, words)) + " >/dev/null"
