"""The one reader of options.json, for hooks and for the tool."""

from __future__ import annotations

from hookpack.runtime.errors import PackError
from hookpack.runtime.fastjson import loads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

MAX_BYTES = 4 << 20
# Every pack has this switch, unless it declares an option of that name.
ENABLED = "enabled"
TYPES: dict[str, tuple[tuple[type, ...], str]] = {
    "string": ((str,), "a string"),
    "integer": ((int,), "a whole number"),
    "number": ((int, float), "a number"),
    "boolean": ((bool,), "true or false"),
    "list": ((list,), 'a list of strings, such as ["a", "b"]'),
    "table": ((dict,), "an object"),
}


def mismatch(type_name: str, value: Any) -> str | None:
    """What the value must be instead, or None if it has the declared type."""
    kinds, wanted = TYPES[type_name]
    if type(value) in kinds and (type_name != "list" or all(type(v) is str for v in value)):
        return None
    return f"must be {wanted}"


class Layer:
    """One options file. `twice` has each object that gives a key more than once, with that key."""

    def __init__(self, path: str, data: bytes) -> None:
        self.path = path
        self.is_blank = not data.strip()  # As a save that failed leaves it.
        self.twice: list[tuple[dict[str, Any], str]] = []
        try:
            if len(data) > MAX_BYTES:
                raise ValueError(f"larger than {MAX_BYTES >> 20} MB")
            if b"\n<<<<<<< " in b"\n" + data:
                raise ValueError("it has a merge conflict")
            self.document: dict[str, Any] = {} if self.is_blank else loads(data, self._object)
            if not isinstance(self.document, dict):
                raise ValueError('must be an object, as in {"PACK": {"KEY": VALUE}}')
        except UnicodeError as error:
            raise PackError(f"{path}: {error}. Save the file as UTF-8.") from error
        except (ValueError, RecursionError) as error:
            raise PackError(f"{path}: {error}. Correct the file.") from error

    def given(self, pack: str) -> dict[str, Any]:
        given = self.document.get(pack, {})
        if not isinstance(given, dict):
            raise PackError(f'{self.path}: "{pack}" must be an object of options. Correct it.')
        return given

    def dropped(self, pack: str, known: Sequence[str]) -> list[str]:
        """A sentence for each thing that was meant for this pack and has no effect."""
        given = self.given(pack)
        faults = [f"ignoring unknown {pack}.{key}" for key in given if key not in known]
        if self.is_blank:
            faults.append("it is empty, so it sets nothing. Restore it, or delete it")
        for key in self.document:
            meant, dot, _ = key.strip().lower().replace("_", "-").replace(" ", "-").partition(".")
            if meant == pack and key != pack:
                form = f'{{"{pack}": {{"KEY": VALUE}}}}' if dot else f'"{pack}"'
                faults.append(f'ignoring "{key}", which must be written {form}')
        for members, key in self.twice:
            if members is given or (members is self.document and key == pack):
                faults.append(f'"{key}" is given twice, and only the last counts')
        return [f"{self.path}: {fault}. See `hookpack show {pack}`." for fault in faults]

    def _object(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        members: dict[str, Any] = {}
        for key, value in pairs:
            if key in members:
                self.twice.append((members, key))
            members[key] = value
        return members


def option_files(folder: str, scope: str) -> list[str]:
    """Those that apply to the packs in a scope's folder, weakest first."""
    files = [f"{folder}/options.json"]
    if scope == "project":
        # The personal file is not committed, so the client's worktrees use their checkout's.
        checkout, is_worktree, _ = folder.replace("\\", "/").partition("/.claude/worktrees/")
        if is_worktree:
            files.append(f"{checkout}/.claude/hookpack.local/options.json")
        files.append(f"{folder}.local/options.json")
    return files


def read_layers(paths: Sequence[str]) -> list[Layer]:
    layers = []
    for path in paths:
        try:
            with open(path, "rb") as file:
                data = file.read(MAX_BYTES + 1)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError as error:
            raise PackError(f"{path}: {error.strerror}. Correct the file.") from error
        layers.append(Layer(path, data))
    return layers


def pack_options(
    layers: Sequence[Layer], pack: str, declared: dict[str, tuple[str, Any]]
) -> tuple[dict[str, Any], bool, list[str]]:
    """Each declared option's value, whether the pack is on, and what was dropped."""
    known = {ENABLED: ("boolean", True), **declared}
    options = {key: default for key, (_, default) in known.items()}
    problems = []
    for layer in layers:
        for key, value in layer.given(pack).items():
            if key in known:
                if problem := mismatch(known[key][0], value):
                    raise PackError(f"{layer.path}: {pack}.{key} {problem}. Correct it.")
                options[key] = value
        problems += layer.dropped(pack, list(known))
    return options, ENABLED in declared or options.pop(ENABLED), problems
