"""A tool's calls in one folder's package scripts, task files, shell scripts and workflows."""

from __future__ import annotations

import re

from hookpack.runtime._tools.command_lines import calls_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hookpack.runtime._tools.calls import Call
    from hookpack.runtime._tools.folders import Folder
    from hookpack.runtime._tools.tool import Tool

_MAX_LINE = 4000  # Variables that hold each other could grow without end.
_ASSIGNMENT = re.compile(r"^(?:export +)?(\w+) *[:?]{0,2}= *(.*)$", re.MULTILINE)
_VARIABLE = re.compile(r"\$\((\w+)\)|\$\{(\w+)\}|\{\{ *(\w+) *\}\}|\$(\w+)")


def script_calls(tool: Tool, folder: Folder, name: str) -> Iterator[Call]:
    text = folder.text(name)
    if name == "package.json":
        scripts = folder.scripts()
        for script, line in scripts.items():
            if any(words in line for words in tool.called_as):
                where = f"the script {script} in {name}"
                yield from calls_in(line, tool, folder.path, where, scripts)
        return
    for line in _lines(name, text.replace("\\\n", " ")):
        if any(words in line for words in tool.called_as):
            for call in calls_in(line, tool, folder.path, name):
                if "working-directory" in text or "\n    dir:" in text:
                    call.targets, call.is_open_ended = [], True  # they start in another folder
                yield call


def _lines(name: str, text: str) -> list[str]:
    if name.endswith(".toml"):
        from hookpack.runtime._tools.configs import toml_strings

        tasks = toml_strings(text).items()
        return [line for key, lines in tasks if re.search("scripts|tasks", key) for line in lines]
    if name.endswith((".yml", ".yaml")):
        # An item of one word is a name in a list.
        lines = [line for line in text.splitlines() if not re.fullmatch(r"\s*- +\S+\s*", line)]
        return [_unquoted(re.sub(r"^\s*(- +)?((run|cmd): +)?", "", line)) for line in lines]
    if name == "tox.ini":
        commands = "\n".join(re.findall(r"^commands\w* *=(.*(?:\n[ \t].*)*)", text, re.MULTILINE))
        commands = re.sub(r"\{posargs:?([^{}]*)\}", r"\1", commands.replace("{toxinidir}", "."))
        return [re.sub(r"^\s*([\w,!-]+: )?", "", line) for line in commands.splitlines()]
    return _recipe_lines(text)


def _recipe_lines(text: str) -> list[str]:
    """Of a Makefile, a justfile or a shell script, with the variables that it sets filled in."""
    values: dict[str, str] = {}

    def filled(line: str) -> str:
        whole = _VARIABLE.sub(lambda use: values.get(use[use.lastindex or 0], use[0]), line)
        return whole[:_MAX_LINE]

    for name, value in _ASSIGNMENT.findall(text):
        values[name] = filled(_unquoted(value.partition(" #")[0].strip()))
    lines = [line for line in text.splitlines() if not _ASSIGNMENT.match(line)]
    return [filled(line).lstrip("\t @-") for line in lines]


def _unquoted(text: str) -> str:
    whole = re.fullmatch(r""""([^"]*)"|'([^']*)'""", text)
    return whole[1] or whole[2] or "" if whole else text
