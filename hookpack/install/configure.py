"""Reading and changing the options of an installed pack."""

import contextlib
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from hookpack.bundle.metadata import Metadata
from hookpack.install import folders
from hookpack.install.housekeeping import support_files
from hookpack.install.keep_consent import keeping_consent
from hookpack.install.managed import readable_by_all
from hookpack.install.options_files import plan_options, plan_schema
from hookpack.install.writes import exclusively, perform, require_writable, resumable
from hookpack.project.copies import required_bundle
from hookpack.project.entries import sound_metadata
from hookpack.project.installed import Installed, installed_packs, require_installed
from hookpack.project.lock import read_lock
from hookpack.project.options import (
    Assignment,
    OptionsError,
    effective_options,
    given_options,
    own_options,
    parse_assignment,
    read_options,
    require_option,
    with_items,
)
from hookpack.project.scopes import Scope, all_scopes, open_scope
from hookpack.runtime._options import ENABLED, Layer, mismatch


class Target(NamedTuple):
    """A pack, and the scope whose file is meant: its own, or `local` over a project's pack."""

    pack: Installed
    scope: Scope
    named: bool  # The user has named the scope.

    @property
    def metadata(self) -> Metadata:
        return required_bundle(*self.pack).metadata

    def layers(self) -> list[Layer]:
        """All that the hooks read or, if the pack's own scope was named, its file alone."""
        if self.named and self.scope == self.pack.scope:
            return [own_options(self.scope)]
        return read_options(self.pack.scope)


def find_targets(project: Path, scope_name: str | None, name: str = "") -> list[Target]:
    """For the pack of that name, or else for every pack."""
    named = open_scope(project, scope_name) if scope_name else None
    scopes = [named] if named else all_scopes(project)
    if scope_name == "local":
        scopes = [scope for scope in all_scopes(project) if scope.kind.in_project]
        if name and all(pack.name != name for pack in installed_packs(scopes)):
            raise OptionsError(
                f"{name} is not installed at project or local scope, and personal options apply "
                "to no other. `hookpack list` shows what is."
            )
    packs = [require_installed(scopes, name)] if name else installed_packs(scopes)
    return [Target(pack, named or pack.scope, named is not None) for pack in packs]


def set_option(target: Target, key: str, text: str) -> Any:
    """Each of these changes returns the value that it has stored."""
    value = parse_assignment(target.metadata, key, text).value
    return _change(target, key, lambda: value)


def unset_option(target: Target, key: str) -> None:
    # A misspelt key can be unset too.
    if key not in given_options([own_options(target.scope)], target.pack.name):
        require_option(target.metadata, key)
    _change(target, key, lambda: None)


def add_items(target: Target, key: str, texts: Sequence[str]) -> Any:
    return _change(target, key, lambda: with_items(_present_list(target, key), _items(texts)))


def remove_items(target: Target, key: str, texts: Sequence[str]) -> Any:
    def remainder() -> list[str]:
        present, items = _present_list(target, key), _items(texts)
        if absent := [item for item in items if item not in present]:
            holds = json.dumps(present, ensure_ascii=False)
            raise OptionsError(f"{target.pack.name}.{key} has no {absent[0]!r}. It is {holds}.")
        return [item for item in present if item not in items]

    return _change(target, key, remainder)


def origin_of(target: Target, layers: list[Layer], key: str) -> str | None:
    """The scope whose file has the last word on this key, if any sets it."""
    own, *personal = layers
    if key in given_options(personal, target.pack.name):
        return "local"
    return target.pack.scope.name if key in given_options([own], target.pack.name) else None


def _present_list(target: Target, key: str) -> list[str]:
    metadata = target.metadata
    if (kind := require_option(metadata, key).type) != "list":
        raise OptionsError(f"{metadata.name}.{key} is a {kind}, not a list. Give its whole value.")
    # A personal list must not leak into the file that is committed.
    layers = target._replace(named=True).layers()
    if problem := mismatch("list", given_options(layers, metadata.name).get(key, [])):
        raise OptionsError(f"{metadata.name}.{key} {problem}. Give its whole value.")
    present: list[str] = effective_options(metadata, layers)[key]
    return present


def _items(texts: Sequence[str]) -> list[str]:
    """Each text is one item, unless it is a JSON list of strings, as a whole value would be."""
    items: list[str] = []
    for text in texts:
        value = None
        with contextlib.suppress(ValueError, RecursionError):
            value = json.loads(text)
        items += [text] if mismatch("list", value) else value or []
    return items


def _change(target: Target, key: str, new_value: Callable[[], Any]) -> Any:
    """The value is worked out under the lock, so that parallel additions are all kept."""
    scope = open_scope(target.scope.project, target.scope.name)
    pack = target.pack
    is_new_form = scope != pack.scope or (key == ENABLED and key not in target.metadata.options)
    with resumable(scope.options_file), exclusively(), readable_by_all(scope):
        value = new_value()
        if pack.locked.loose and is_new_form and value is not None:
            raise OptionsError(
                f"{pack.name} was installed by hookpack 0.1.0, and would ignore this. "
                f"Run `{pack.scope.command('upgrade')}` first."
            )
        _store(scope, Assignment(pack.name, key, value))
    return value


def _store(scope: Scope, assignment: Assignment) -> None:
    write = plan_options(scope, [assignment])
    lock = read_lock(scope)
    schema = plan_schema(scope, sound_metadata(scope, lock.packs if lock else {}).values(), write)
    require_writable([schema, write])
    if not write.changes:
        return
    with keeping_consent(scope, [write]):
        folders.sweep(scope)
        if lock is None:  # A folder of personal options alone. It must ignore itself first.
            scope.folder.mkdir(exist_ok=True)
            for path, data in support_files(scope).items():
                with contextlib.suppress(FileExistsError), path.open("xb") as file:
                    file.write(data)
        perform(schema, durable=False)
        perform(write)
        if lock is None and folders.is_vacant(scope):
            folders.dismantle(scope, made_base=False)
