"""What build output looks like, what proves that a folder is rebuilt, and what marks a repository.

A name is only a hint. `runtime/_rebuilt.py` looks for the proof on the disk.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

# In lower case. Any of these may as well hold someone's work.
_FOLDER_NAMES = frozenset(
    """__pycache__ .build .cache .dart_tool .eggs .godot .gradle .hypothesis .mypy_cache .next .nox
    .nuxt .nyc_output .parcel-cache .pytest_cache .ruff_cache .svelte-kit .tap .terraform
    .terragrunt-cache .tox .turbo .venv .vs _build bin binaries bower_components build cmakefiles
    coverage debug deriveddata deriveddatacache dist htmlcov intermediate node_modules obj out pods
    release target venv""".split()
)
# So seldom the project's own source that a walk may pass them by.
BUILD_FOLDERS = frozenset(("target", "build", "dist", "obj", "venv", "coverage", "vendor"))
_FOLDER_PREFIXES = ("bazel-", "build-", "cmake-build-")
_FILE_SUFFIXES = tuple(
    """.a .class .coverage .d .dll .ds_store .dylib .eslintcache .exe .gcda .gcno .gcov .ilk .jar
    .la .lib .lo .log .o .obj .pch .pdb .pyc .pyd .pyo .so .tsbuildinfo .war thumbs.db""".split()
)
# Game engines' output has everyday names, which count only beside a name with this ending.
_ENGINE_FOLDERS = {
    "library": "ProjectSettings",  # Unity
    "logs": "ProjectSettings",
    "temp": "ProjectSettings",
    "saved": ".uproject",  # Unreal
}

# How compiled programs, objects and libraries start: ELF, ar, Mach-O, Java, WebAssembly, Windows.
COMPILED_STARTS = (
    b"\x7fELF",
    b"!<arch>\n",
    b"\xcf\xfa\xed\xfe",
    b"\xca\xfe\xba\xbe",
    b"\0asm",
    b"MZ\x90\0",
    b"oncg",  # gcov's notes, counts and report.
    b"adcg",
    b"        -:    0:Source:",
)
# What a build system writes into its build folder, and the file that marks a source folder instead.
CONFIGURED_MARKERS = {"CMakeCache.txt": "CMakeLists.txt", "meson-private": "meson.build"}

NUGET_MARKER = "project.assets.json"  # In `obj`, where each build then writes too.
# Files that a package manager writes into a folder that it fills, and fills again.
INSTALL_MARKERS = (
    ".package-lock.json",  # npm
    ".modules.yaml",  # pnpm
    ".yarn-integrity",  # Yarn 1
    ".yarn-state.yml",  # Yarn 2 and later
    "Manifest.lock",  # CocoaPods
    "composer/installed.json",
    "conda-meta/history",
    NUGET_MARKER,
)
# https://bford.info/cachedir/: Cargo, pytest, mypy, ruff, uv and tox write it.
CACHE_TAG = "CACHEDIR.TAG"
CACHE_TAG_SIGNATURE = b"Signature: 8a477f597d28d172789f06886806bc55"
VIRTUALENV_MARKER = "pyvenv.cfg"
# In lower case. `python -m venv .` adds these to a folder that may hold other things too.
VIRTUALENV_ENTRIES = frozenset(
    ".gitignore .lock bin cachedir.tag etc include lib lib64 man pyvenv.cfg scripts share".split()
)

# An entry of one of these names makes its folder a working copy.
REPOSITORY_MARKERS = frozenset(
    ".git .hg .svn .jj .sl .bzr .pijul .plastic .fslckout _FOSSIL_ _darcs CVS .p4config".split()
)
# A bare git repository and a Subversion repository have no marker, but always these entries.
_STORE_LAYOUTS = (("HEAD", "objects", "refs"), ("format", "db", "locks"))


def looks_like_output_folder(name: str, siblings: Collection[str] = ()) -> bool:
    """`siblings` are the other names in the folder that holds it."""
    name = name.lower()
    if name in _ENGINE_FOLDERS:
        return any(sibling.endswith(_ENGINE_FOLDERS[name]) for sibling in siblings)
    return name in _FOLDER_NAMES or name.startswith(_FOLDER_PREFIXES) or name.endswith(".egg-info")


def looks_like_output_file(name: str) -> bool:
    return name.lower().endswith(_FILE_SUFFIXES) and not is_environment_file(name)


def is_environment_file(name: str) -> bool:
    """People keep these beside a built program, and no build brings them back."""
    return name.lower().startswith(".env") or name.lower().endswith(".env")


def is_repository(entries: Collection[str]) -> bool:
    """Whether a folder with these names in it is a working copy or a repository, of any system."""
    return not REPOSITORY_MARKERS.isdisjoint(entries) or any(
        all(name in entries for name in layout) for layout in _STORE_LAYOUTS
    )
