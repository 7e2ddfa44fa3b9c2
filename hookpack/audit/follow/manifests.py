"""What a manifest says to run, where a command names only a folder or a script's name."""

import json
import posixpath
import tomllib
from typing import NamedTuple, TypeVar

from hookpack.audit.follow.flow import Flow

T = TypeVar("T")


class PackageJson(NamedTuple):
    rel: str
    text: str
    content: object


def package_json(flow: Flow, folder: str) -> PackageJson:
    """The nearest package.json."""
    while (rel := flow.relative(f"{folder}/package.json")) is not None:
        if (text := flow.text_of(rel)) is not None:
            try:
                return PackageJson(rel, text, json.loads(text))
            except ValueError:
                flow.report("cannot-follow", f"{rel} is not valid JSON")
                break
        folder = posixpath.dirname(flow.absolute(folder))
    return PackageJson("package.json", "", {})


def member(table: object, key: str, kind: type[T]) -> T:
    """Empty unless the table has the key, with a value of this kind."""
    found = table.get(key) if isinstance(table, dict) else None
    return found if isinstance(found, kind) else kind()


def setting(flow: Flow, name: str, *keys: str) -> object:
    """A value in a JSON or TOML file of the project. It decides what runs, so it is reviewed."""
    rel, text = flow.project_file(name)
    try:
        found = tomllib.loads(text) if rel.endswith(".toml") else json.loads(text)
    except ValueError:
        return None
    for key in keys:
        found = found.get(key) if isinstance(found, dict) else None
    if found is not None:
        flow.scan.review(f"{rel}#{'.'.join(keys)}", str(found))
    return found


def imported(flow: Flow, folder: str, name: str) -> list[str]:
    """The files that a `#name` stands for in the nearest package.json, under any condition."""
    while flow.inside(folder) and not flow.is_file(f"{folder}/package.json") and folder != "/":
        folder = posixpath.dirname(folder)
    table, paths = setting(flow, f"{folder}/package.json", "imports"), []
    for key, target in table.items() if isinstance(table, dict) else ():
        start, star, end = key.partition("*")
        if key == name or (star and name.startswith(start) and name.endswith(end)):
            middle = name.removeprefix(start).removesuffix(end)
            paths += [f"{folder}/{each.replace('*', middle)}" for each in _targets(target)]
    return list(filter(flow.is_file, paths))


def _targets(target: object) -> list[str]:
    if isinstance(target, dict):
        target = [inner for condition, inner in target.items() if condition != "types"]
    if isinstance(target, list):
        return [each for inner in target for each in _targets(inner)]
    return [target] if isinstance(target, str) else []


def entry_points(flow: Flow, folder: str, key: str) -> list[str]:
    """The files that the `main` or the `bin` of a Node package names."""
    found = setting(flow, f"{folder}/package.json", key)
    names = found.values() if isinstance(found, dict) else [found]
    paths = [f"{folder}/{name}{end}" for name in names if name for end in ("", ".js")]
    return list(filter(flow.is_file, paths))
