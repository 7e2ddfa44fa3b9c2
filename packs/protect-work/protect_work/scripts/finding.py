"""The shell text that a call runs from a file."""

from __future__ import annotations

import os

from hookpack.runtime.files import read_start
from protect_work.reading import read_text
from protect_work.signs import (
    MAKERS,
    PACKAGE_MANAGERS,
    SHELLS,
    leads_to_risk,
    redirection_targets,
    words_of,
)

MAX_BYTES = 128 << 10  # A larger script or Makefile is a generated one.
MAX_DEPTH = 4
# A script is followed only for these, so that a build or a test run stays cheap to judge.
_VERBS = b"cp del delete destroy drop dropdb mv prune purge rimraf rm rmtree rsync tee truncate"
_VCS_VERBS = b"checkout clean clear push reset restore revert"
_DESTRUCTIVE_NAMES = b"delete destroy drop nuke purge remove reset teardown wipe"
_FOLDER_OPTIONS = ("-C", "--directory", "--prefix", "--dir", "--cwd")
_FILE_OPTIONS = ("-f", "--file", "--makefile")
_NOT_RUN_HERE = "-n --dry-run --just-print -w --workspace --workspaces -F --filter -r --recursive"


class Script:
    """`name` is its file's, or its entry's in a package or a Makefile, which has no `path`."""

    def __init__(self, name: str, text: str, cwd: str, path: str = "") -> None:
        self.name = name
        self.text = text
        self.cwd = cwd
        self.path = path
        self.arguments: list[str] = []

    @property
    def is_named_to_destroy(self) -> bool:
        return not words_of(self.name).isdisjoint(_DESTRUCTIVE_NAMES.split())

    def may_destroy(self, depth: int = 0) -> bool:
        """A first look at its words, and at those of the scripts that it runs."""
        words = words_of(self.text)
        runs_vcs = not words.isdisjoint((b"git", b"svn", b"hg", b"p4"))
        verbs = (_VERBS + b" " + _VCS_VERBS if runs_vcs else _VERBS).split()
        if words and (self.is_named_to_destroy or not words.isdisjoint(verbs)):
            return True
        edits_in_place = words & {b"sed", b"perl"} and words & {b"i", b"pi", b"place"}
        if edits_in_place or any(".log" not in name for name in redirection_targets(self.text)):
            return True
        return depth + 1 < MAX_DEPTH and leads_to_risk(self.text, self.cwd, depth + 1)


def find_script(argv: list[str], cwd: str, written: dict[str, str] | None = None) -> Script | None:
    """`written` has the text of the files that earlier steps of the command wrote."""
    program = argv[0].rpartition("/")[2]
    if program in PACKAGE_MANAGERS or program in MAKERS:
        return _task(program, argv[1:], cwd)
    is_given = program in SHELLS
    words = [word for word in argv[1:] if not word.startswith("-")] if is_given else argv
    if not words or (is_given and "-n" in argv[1:2]) or not (is_given or "/" in words[0]):
        return None
    path = os.path.normpath(os.path.join(cwd, words[0]))
    text = (written or {}).get(path)
    if not (is_given or _is_for_a_shell(path, text or read_text(path, 100))):
        return None
    script = Script(os.path.basename(path), text or read_whole_text(path), cwd, path)
    script.arguments = argv[argv.index(words[0]) + 1 :]
    return script


def read_whole_text(path: str) -> str:
    text = read_text(path, MAX_BYTES * 4)
    return text if len(text) < MAX_BYTES else ""


def _is_for_a_shell(path: str, text: str) -> bool:
    if not text.startswith("#!"):
        return path.endswith(".sh")
    return any(word.rpartition("/")[2] in SHELLS for word in text.partition("\n")[0].split())


def _task(program: str, words: list[str], cwd: str) -> Script | None:
    operands, file, rest = [], "", iter(words)
    for word in rest:
        option, _, value = word.partition("=")
        if word == "--":
            break
        if option in _FOLDER_OPTIONS:
            cwd = os.path.normpath(os.path.join(cwd, value or next(rest, "")))
        elif option in _FILE_OPTIONS and program in MAKERS:
            file = value or next(rest, "")
        elif option in _NOT_RUN_HERE.split():
            return None
        elif not word.startswith("-") and not word.isdigit():
            operands.append(word)
    if program not in MAKERS:
        return _package_script(program, operands, cwd)
    from protect_work.scripts.make import recipes

    return Script(" ".join(operands) or "build", recipes(file, operands, cwd), cwd)


def _package_script(program: str, operands: list[str], cwd: str) -> Script | None:
    from hookpack.runtime.fastjson import loads
    from hookpack.runtime.paths import find_upward

    if operands[:1] in (["run"], ["run-script"]):
        operands = operands[1:]
    elif program == "npm" and operands[:1] not in (["test"], ["start"], ["stop"]):
        return None
    if not operands or not (file := find_upward(cwd, ("package.json",))):
        return None
    name = operands[0]
    try:
        scripts = loads(read_start(file, 4 << 20).removeprefix(b"\xef\xbb\xbf"))["scripts"]
        lines = [scripts.get(f"pre{name}"), scripts[name], scripts.get(f"post{name}")]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return None  # The package manager fails on it too.
    text = "".join(f"({line}\n)\n" for line in lines if line)
    return Script(name, text.replace("\0", ""), os.path.dirname(file))
