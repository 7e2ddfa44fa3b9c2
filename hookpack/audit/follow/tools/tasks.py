"""Task, mise, Lefthook, Deno and Composer: the tasks asked for, and those that they need."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from hookpack.audit.follow import excerpts, languages, scripts
from hookpack.audit.follow.flow import Flow
from hookpack.audit.follow.manifests import member, setting
from hookpack.audit.follow.tools import Model
from hookpack.audit.follow.uncertainty import coverage
from hookpack.runtime._tools.yaml import read_yaml
from hookpack.runtime.shell.model import UNKNOWN, Word

_TASKFILES = ("Taskfile.yml", "Taskfile.yaml", "taskfile.yml", "taskfile.yaml", "Taskfile.dist.yml")
_MISE_FILES = ("mise.toml", ".mise.toml", ".config/mise.toml")
_MISE_FOLDERS = ("mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks", ".config/mise/tasks")
_LEFTHOOK_FILES = ("lefthook.yml", "lefthook.yaml", ".lefthook.yml")


def _strings(value: object, keys: str, is_wanted: bool = False) -> Iterator[str]:
    """At any depth, the strings that one of these keys holds, alone or in a list."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _strings(inner, keys, key in keys.split())
    elif isinstance(value, list):
        for inner in value:
            yield from _strings(inner, keys, is_wanted)
    elif isinstance(value, str) and is_wanted:
        yield value


class _TaskFile(NamedTuple):
    flow: Flow
    rel: str
    text: str

    def run(self, label: str, task: object, keys: str, variables: dict[str, Any]) -> None:
        if not self.flow.run.first_time(self.rel, label):
            return
        variables = variables | member(task, "vars", dict)

        def fill(template: re.Match[str]) -> str:
            return member(variables, template[1].strip().removeprefix("."), str) or UNKNOWN

        for command in _strings(task, keys, is_wanted=True):
            inner = self.flow.child().enter(label, self.rel, excerpts.line_of(self.text, command))
            inner.cwd = inner.absolute(member(task, "dir", str) or ".")
            code = re.sub(r"\{\{([^{}]*)\}\}", fill, command)
            inner.run.run_text(inner, code, languages.language_of_file("", code), ())


def _files(flow: Flow, names: tuple[str, ...]) -> Iterator[_TaskFile]:
    for name in filter(flow.is_file, names):
        rel = flow.relative(name) or ""
        flow.run.texts.append((flow, text := coverage.cover(flow, rel)))
        level = None if re.search(r"includes|extends|remotes", text) else "low"
        flow.doubts(f"runs the tasks of {rel}, which is not followed into other task files", level)
        yield _TaskFile(flow, rel, text)


def _wanted(document: object, goals: list[str], needs: str) -> Iterator[tuple[str, object]]:
    tasks = dict(member(document, "tasks", dict))
    for goal in goals:  # Grows as dependencies are found.
        if found := tasks.pop(goal, None):
            goals += _strings(found, needs)
            yield goal, found


def _operands(words: list[Word]) -> list[str]:
    return [word for word in words if not word.startswith("-")]


def task(flow: Flow, name: str, words: list[Word]) -> None:
    for file in _files(flow, _TASKFILES):
        document = read_yaml(file.text)
        variables = member(document, "vars", dict)
        file.run(name, variables, "sh", {})
        for goal, found in _wanted(document, _operands(words) or ["default"], "deps task"):
            file.run(f"task {goal}", found, "cmds cmd defer sh status", variables)


def mise(flow: Flow, name: str, words: list[Word]) -> None:
    action, *goals = _operands(words) or [""]
    if action not in ("run", "r"):
        return
    for file in _files(flow, _MISE_FILES):
        with suppress(tomllib.TOMLDecodeError):
            document = tomllib.loads(file.text)
            for goal, found in _wanted(document, goals or ["default"], "depends task"):
                file.run(f"mise {goal}", found, "run", {})
    paths = [f"{folder}/{goal.replace(':', '/')}" for folder in _MISE_FOLDERS for goal in goals]
    for path in filter(flow.is_file, paths):
        scripts.run_file(flow, path, None)


def lefthook(flow: Flow, name: str, words: list[Word]) -> None:
    for file in _files(flow, _LEFTHOOK_FILES):
        for hook in words[1:2] if words[:1] == ["run"] else ():
            file.run(f"lefthook {hook}", member(read_yaml(file.text), hook, dict), "run", {})


def _named_script(flow: Flow, name: str, table: str, goal: str) -> None:
    if found := setting(flow, name, table, goal):
        _TaskFile(flow, *flow.project_file(name)).run(f"script {goal}", found, "command", {})


def deno_task(flow: Flow, words: list[Word]) -> None:
    for goal in _operands(words)[:1]:
        _named_script(flow, "deno.json", "tasks", goal)
        _named_script(flow, "package.json", "scripts", goal)


def composer(flow: Flow, name: str, words: list[Word]) -> None:
    for goal in [word for word in _operands(words) if word not in ("run", "run-script")][:1]:
        for script in (f"pre-{goal}-cmd", goal, f"post-{goal}-cmd"):
            _named_script(flow, "composer.json", "scripts", script)


MODELS: dict[str, Model] = {"task": task, "mise": mise, "lefthook": lefthook, "composer": composer}
