"""Adding hook entries to a settings file and removing them, leaving every other byte alone.

A container that removal empties is taken out too, unless it was there, empty, before us. What
the text cannot show is kept in a `Created` record, one for each settings file:

    file = true              there was no file
    blank = "\\n"             the file held only this white space
    root = "{ }"             the source of the top-level object, which was empty
    hooks = "{}"             likewise for "hooks"
    "hooks.Stop" = "[]"      and for an event
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from hookpack.settings.document import BOM, SettingsError, codec_of, is_blank, parse_settings
from hookpack.settings.entries import Entry, entries_of, is_group, is_listed, same_action
from hookpack.settings.spans import Span, comments_in, without_comments
from hookpack.settings.splice import with_changes, with_member

Created = dict[str, Any]
Parse = Callable[[bytes, str], dict[str, Any]]

_VACANT = re.compile(r"null|\{[ \t\r\n]*\}|\[[ \t\r\n]*\]")


def add_entries(
    data: bytes | None,
    entries: Iterable[Entry],
    created: Created,
    name: str,
    parse: Parse = parse_settings,
) -> tuple[bytes, Created]:
    """Add the entries that are missing. `data` is None if there is no file."""
    created = dict(created)
    if data is None:
        data, created = b"{}\n", {"file": True}
    present = entries_of(parse(data, name))
    codec = codec_of(data)
    text = data.decode(*codec)
    for entry in entries:
        if is_listed(entry, present):
            continue
        if is_blank(text):
            created["blank"] = text.removeprefix(BOM)
            text += "{}\r\n" if "\r\n" in text else "{}\n"
        text = _add(Span.root(text), entry, created, name)
        present.append(entry)
    data = text.encode(*codec)
    parse(data, name)  # never hand back a file that the client would drop
    return data, dict(sorted(created.items()))


def remove_entries(
    data: bytes,
    entries: Iterable[Entry],
    created: Created,
    name: str,
    keep: Iterable[Entry] = (),
    parse: Parse = parse_settings,
) -> tuple[bytes | None, Created]:
    """Remove the entries, wherever they now are. None in place of the bytes: delete the file.

    A copy whose matcher or timeout someone has edited goes too, unless it is among `keep`.
    """
    present = entries_of(parse(data, name))
    unwanted = _unwanted(list(entries), present, list(keep))
    created = dict(created)
    if not any(map(unwanted, present)):
        return data, created
    codec = codec_of(data)
    root = Span.root(data.decode(*codec))
    hooks = root.at(("hooks",))
    changes = {}
    for event in {entry.event for entry in present if unwanted(entry)}:
        groups = hooks.at((event,))
        source = _groups_without(groups, event, unwanted)
        changes[groups] = source or _when_empty(hooks, groups, created.pop(f"hooks.{event}", None))
    source = with_changes(hooks, changes) or _when_empty(root, hooks, created.pop("hooks", None))
    text: str | None
    if source := with_changes(root, {hooks: source}):
        text = root.replaced_by(source)
    else:
        text, created = _emptied_file(root, created), {}
    if lost := Counter(comments_in(root.text)) - Counter(comments_in(text or "")):
        problem = "this comment would go with hookpack's entries. Move it to the top, and try again"
        raise SettingsError(name, root.text, root.text.find(next(iter(lost))), problem)
    return None if text is None else text.encode(*codec), created


def _is_vacant(source: str) -> bool:
    return bool(_VACANT.fullmatch(without_comments(source)))


def _add(root: Span, entry: Entry, created: Created, name: str) -> str:
    group: dict[str, Any] = {} if entry.matcher is None else {"matcher": entry.matcher}
    group["hooks"] = [entry.handler]
    key: str | None
    value: object
    hooks = root.get("hooks")
    if hooks is None:
        container, label, key, value = root, "root", "hooks", {entry.event: [group]}
        created.pop("hooks", None)
    elif (groups := hooks.get(entry.event)) is None:
        container, label, key, value = hooks, "hooks", entry.event, [group]
    else:
        container, label, key, value = groups, f"hooks.{entry.event}", None, group
    if key is not None:
        created.pop(f"hooks.{entry.event}", None)  # left from a file that was since replaced

    if _is_vacant(container.source):
        if container is not root or container.source != "{}":
            created[label] = container.source
    elif not isinstance(container.value, list if key is None else dict):
        kind = "an array" if key is None else "an object"
        problem = f"{label} must be {kind} before a hook can be added; fix it and try again"
        raise SettingsError(name, root.text, container.start, problem)
    return with_member(root, container, key, value)


def _unwanted(
    entries: list[Entry], present: list[Entry], keep: list[Entry]
) -> Callable[[Entry], bool]:
    # Beside an untouched entry, a look-alike is the user's own hook, unless it runs a pack's
    # files: that one would be left calling something that is gone.
    loose = [
        entry
        for entry in entries
        if "/hookpack" in str(entry.handler.get("command")) or not is_listed(entry, present)
    ]

    def unwanted(found: Entry) -> bool:
        is_alike = is_listed(found, entries) or any(same_action(found, entry) for entry in loose)
        return is_alike and not is_listed(found, keep)

    return unwanted


def _groups_without(groups: Span, event: str, unwanted: Callable[[Entry], bool]) -> str | None:
    changes: dict[Span, str | None] = {}
    for group in groups.members:
        if not is_group(group.value):
            continue
        handlers = group.at(("hooks",))
        gone: dict[Span, str | None] = {
            handler: None
            for handler in handlers.members
            if isinstance(handler.value, dict)
            and unwanted(Entry(event, group.value.get("matcher"), handler.value))
        }
        source = with_changes(handlers, gone)
        changes[group] = source and with_changes(group, {handlers: source})
    return with_changes(groups, changes)


def _when_empty(parent: Span, container: Span, recorded: object) -> str | None:
    """The source for a container that is now empty, or None to take it out."""
    # The record comes from a file that anyone may have edited, so it is checked.
    if isinstance(recorded, str) and _is_vacant(recorded):
        return recorded
    if sum(member.key == container.key for member in parent.members) > 1:
        return container.source[0] + container.source[-1]  # or an earlier twin would come to life
    return None


def _emptied_file(root: Span, created: Created) -> str | None:
    if created.get("file"):
        return None
    blank, source = created.get("blank"), str(created.get("root"))
    if isinstance(blank, str) and is_blank(blank):
        return (BOM if root.text.startswith(BOM) else "") + blank.removeprefix(BOM)
    return root.replaced_by(source if source[:1] == "{" and _is_vacant(source) else "{}")
