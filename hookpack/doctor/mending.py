"""Plan the fixes of `doctor --fix`, and make them. Settings are spliced, so all else stays."""

import json
import os
import stat
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from hookpack.doctor.machine import syntax_error
from hookpack.doctor.model import Hook, Source
from hookpack.errors import HookpackError
from hookpack.lint.calls import calls_of, inside
from hookpack.lint.commands import file_faults
from hookpack.lint.mending import mended_handler, mended_matcher
from hookpack.lint.permissions import permission_faults, working_permission
from hookpack.project.handlers import is_hookpacks
from hookpack.project.layers import read_layer, read_layers
from hookpack.project.scopes import all_scopes
from hookpack.project.small_files import read_if_present
from hookpack.runtime.files import write_atomically
from hookpack.settings.document import BOM, codec_of, parse_settings
from hookpack.settings.schema import KeyPath
from hookpack.settings.spans import Span
from hookpack.settings.splice import with_member


class Mend(NamedTuple):
    path: Path
    label: str
    before: bytes
    after: bytes
    makes_executable: bool = False


def plan_mends(project: Path) -> list[Mend]:
    """Managed settings are their administrator's, and a clone's links are not followed out."""
    env = {name for layer in read_layers(project) for name in layer.env}
    mends: dict[Path, Mend] = {}
    for scope in (scope for scope in all_scopes(project) if not scope.is_managed):
        path, label = scope.settings_file, scope.label(scope.settings_file)
        own_project = project if scope.kind.in_project else None
        layer = read_layer(scope.name, label, path)
        if not layer or not layer.document or (own_project and not inside(project, label)):
            continue
        after = _mended_settings(Source(layer), own_project, env)
        if after != layer.data:
            mends.setdefault(path.resolve(), Mend(path, label, layer.data, after))
        if own_project:
            mended = Source(layer._replace(data=after, document=parse_settings(after, label)))
            mends |= {each.path: each for hook in _own(mended) for each in _scripts(hook, project)}
    return list(mends.values())


def apply_mends(mends: list[Mend]) -> None:
    for mend in mends:
        if read_if_present(mend.path) != mend.before:
            raise HookpackError(f"{mend.label} has just changed. Run the command again.")
        if not (mend.path.stat().st_mode & 0o222 and os.access(mend.path, os.W_OK)):
            raise HookpackError(
                f"{mend.label} is read-only, so nothing was changed. Under Perforce run `p4 edit` "
                "first; elsewhere, `chmod u+w`."
            )
    for mend in mends:
        mode = stat.S_IMODE(mend.path.stat().st_mode)
        if mend.makes_executable:
            mode |= (mode & 0o444) >> 2  # For whoever may read it.
        write_atomically(mend.path, mend.after, mode)


def _own(source: Source) -> list[Hook]:
    return [hook for hook in source.hooks() if not is_hookpacks(hook.entry)]


def _mended_settings(source: Source, project: Path | None, env: Collection[str]) -> bytes:
    codec = codec_of(source.layer.data)
    text = source.layer.data.decode(*codec)
    hooks = _own(source)
    with_condition = {hook.path[:3] for hook in hooks if "if" in hook.entry.handler}
    for hook in hooks:
        for key, value in mended_handler(hook.entry, project, env).items():
            if value != hook.entry.handler[key]:
                text = _with_value(text, (*hook.path, key), value)
        group = hook.path[:3]
        matcher, condition = mended_matcher(hook.entry)
        if matcher != hook.entry.matcher and not (condition and group in with_condition):
            text = _with_value(text, (*group, "matcher"), matcher)
            if condition:
                root = Span.root(text)
                text = with_member(root, root.at(hook.path), "if", condition)
    for path, _ in permission_faults(source.layer.document):
        text = _with_value(text, path, working_permission(Span.root(text).at(path).value))
    return (text.removeprefix(BOM) if codec[0] == "utf-8" else text).encode(*codec)


def _with_value(text: str, path: KeyPath, value: object) -> str:
    span = Span.root(text).at(path)
    if span.value == value:
        return text
    if isinstance(value, list):
        for index, item in enumerate(value):
            text = _with_value(text, (*path, index), item)
        return text
    return span.replaced_by(json.dumps(value, ensure_ascii=span.source.isascii()))


def _scripts(hook: Hook, project: Path) -> Iterator[Mend]:
    handler = hook.entry.handler
    for script in calls_of(handler, project).scripts if handler["type"] == "command" else ():
        name = script.relative
        if not (name and (path := inside(project, name)) and path.is_file()):
            continue
        rules = {fault.rule for fault in file_faults(script, path, name, handler["command"])}
        if rules and (before := read_if_present(path)) is not None:
            after = before.replace(b"\r\n", b"\n") if "crlf-script" in rules else before
            # With no `#!` line, it is not certain what language the script is in.
            makes_executable = "not-executable" in rules and before.startswith(b"#!")
            # A script that does not parse exits 2, so mending its start would block every call.
            is_sound = not syntax_error(script, after.decode(errors="replace"), project)
            if is_sound and (makes_executable or after != before):
                yield Mend(path, name, before, after, makes_executable)
