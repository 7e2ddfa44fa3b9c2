"""options.json for the tool: what it holds for a pack, and edits to it.

It is read by the hooks' own reader, `runtime/_options.py`, so the two cannot disagree.
"""

import codecs
import json
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from hookpack.bundle.metadata import Metadata, Option
from hookpack.diagnostics import WARNING, Diagnostic
from hookpack.errors import HookpackError
from hookpack.project.scopes import SCHEMA_NAME, Scope
from hookpack.project.small_files import read_if_present
from hookpack.runtime._options import ENABLED, Layer, mismatch, option_files, pack_options
from hookpack.runtime.errors import PackError

_SCHEMA_KEY = "$schema"
_NEW_FILE = {_SCHEMA_KEY: f"./{SCHEMA_NAME}"}
_SWITCH = Option("boolean", True, "Set to false to switch the pack off", loosens=True)
_EXAMPLES = {
    "integer": "3",
    "number": "1.5",
    "boolean": "true",
    "list": """'["one", "two"]'""",
    "table": """'{"key": "value"}'""",
}


class OptionsError(HookpackError):
    """The options file, or a value meant for it, is wrong."""


class Assignment(NamedTuple):
    pack: str
    key: str
    value: Any  # None puts the default back.


def declared_options(metadata: Metadata) -> dict[str, Option]:
    """The pack's own, and the switch that every pack has."""
    return {**metadata.options, ENABLED: metadata.options.get(ENABLED, _SWITCH)}


def parse_options(data: bytes | None, name: str) -> Layer:
    try:
        return Layer(name, b"{}" if data is None else data)
    except PackError as error:
        raise OptionsError(str(error)) from error


def own_options(scope: Scope) -> Layer:
    return parse_options(read_if_present(scope.options_file), scope.label(scope.options_file))


def personal_options(scope: Scope) -> list[Layer]:
    """The files whose keys replace the scope's own, weakest first. Only a project has any."""
    layers = []
    for path in map(Path, option_files(str(scope.folder), scope.name)[1:]):
        name = scope.label(path) if path.is_relative_to(scope.project) else str(path)
        layers.append(parse_options(read_if_present(path), name))
    return layers


def read_options(scope: Scope) -> list[Layer]:
    """What the scope's hooks read, weakest first."""
    return [own_options(scope), *personal_options(scope)]


def given_options(layers: Sequence[Layer], pack: str) -> dict[str, Any]:
    """The keys that are set for a pack, sound or not."""
    tables = (layer.document.get(pack) for layer in layers)
    return {k: value for table in tables if isinstance(table, dict) for k, value in table.items()}


def effective_options(metadata: Metadata, layers: Sequence[Layer]) -> dict[str, Any]:
    """Each option's value: the one chosen, if it has the right type, or else the default."""
    given = given_options(layers, metadata.name)
    return {
        key: option.default if mismatch(option.type, given.get(key)) else given[key]
        for key, option in declared_options(metadata).items()
    }


def option_faults(metadata: Metadata, layers: Sequence[Layer]) -> list[Diagnostic]:
    """What the pack's hooks will refuse or pass over. An unknown key is only a warning."""
    name = metadata.name
    given = given_options(layers, name)
    declared = {key: (option.type, option.default) for key, option in metadata.options.items()}
    try:
        pack_options(layers, name, declared)
        errors = [problem for layer in layers for problem in layer.dropped(name, list(given))]
    except PackError as error:
        errors = [str(error)]
    unknown = [key for key in given if key not in declared_options(metadata)]
    return [
        *(Diagnostic("options", problem) for problem in errors),
        *(Diagnostic("options", _unknown_key(metadata, key), level=WARNING) for key in unknown),
    ]


def near_misses(layer: Layer, packs: Collection[str]) -> Iterator[str]:
    """Names that no pack claims. Others may be meant for a pack that is on another branch."""
    for key in layer.document:
        if key != _SCHEMA_KEY and key not in packs:
            from difflib import get_close_matches

            for meant in get_close_matches(key[:100], packs, 1, 0.8):
                yield f'{layer.path}: no installed pack is named "{key}". Did you mean {meant}?'


def switched_off_in(metadata: Metadata, layers: Sequence[Layer]) -> Layer | None:
    """The file that has the last word on the pack's switch, if that word is false."""
    if ENABLED in metadata.options:
        return None  # The pack has its own use for that name.
    for layer in reversed(layers):
        if (value := given_options([layer], metadata.name).get(ENABLED)) is not None:
            return layer if value is False else None
    return None


def edit_options(data: bytes | None, assignments: list[Assignment], name: str) -> bytes | None:
    """The file with those values set; None when nothing is left in it."""
    layer = parse_options(data, name)
    document = dict(layer.document)
    for pack, key, value in assignments:
        if not isinstance(table := document.get(pack, {}), dict):
            raise OptionsError(f'{name} must have the shape {{"PACK": {{"KEY": VALUE}}}}.')
        document[pack] = {**table, key: value}
        if value is None:
            del document[pack][key]
        if not document[pack]:
            del document[pack]
    if _dump(document, data) == _dump(layer.document, data):
        return data
    if layer.twice:
        _, key = layer.twice[0]
        raise OptionsError(
            f'{name} gives "{key}" twice, and writing it would lose the first. Join the two.'
        )
    if document == _NEW_FILE:
        return None
    return _dump(_NEW_FILE | document if data is None else document, data)


def drop_options(data: bytes | None, packs: list[str], name: str) -> bytes | None:
    """The file without those packs' tables; None when nothing is left in it."""
    layer = parse_options(data, name)
    document = {pack: table for pack, table in layer.document.items() if pack not in packs}
    if document.keys() <= {_SCHEMA_KEY}:
        return None
    return data if document == layer.document or layer.twice else _dump(document, data)


def with_items(present: list[str], items: Sequence[str]) -> list[str]:
    return present + [item for item in dict.fromkeys(items) if item not in present]


def require_option(metadata: Metadata, key: str) -> Option:
    if option := declared_options(metadata).get(key):
        return option
    raise OptionsError(_unknown_key(metadata, key))


def parse_assignment(metadata: Metadata, key: str, text: str) -> Assignment:
    """A value as typed on the command line: a string as it is, anything else as JSON."""
    kind = require_option(metadata, key).type
    if kind == "string":
        return Assignment(metadata.name, key, text)
    try:
        value = json.loads(text, parse_constant=_refuse_constant)
        reason = mismatch(kind, value)
    except (ValueError, RecursionError):
        reason = f"takes JSON of type {kind}, such as {_EXAMPLES[kind]}"
    if reason:
        raise OptionsError(f"{metadata.name}.{key} {reason}.")
    return Assignment(metadata.name, key, value)


def _unknown_key(metadata: Metadata, key: str) -> str:
    known = ", ".join(declared_options(metadata))
    return f"{metadata.name} has no option {key!r}. Its options: {known}."


def _refuse_constant(word: str) -> NoReturn:
    raise ValueError(f"{word} is not a JSON value")


def _dump(document: dict[str, Any], original: bytes | None) -> bytes | None:
    if not document:
        return None
    # A lone surrogate can only be inside a string, where its escape is valid JSON.
    text = json.dumps(document, indent=2, ensure_ascii=False) + "\n"
    data = text.encode(errors="backslashreplace")
    if original and b"\r\n" in original:
        data = data.replace(b"\n", b"\r\n")
    return codecs.BOM_UTF8 + data if original and original.startswith(codecs.BOM_UTF8) else data
