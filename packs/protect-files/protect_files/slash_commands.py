"""The text that a slash command or a skill expands to, in which the client reads mentions too."""

from __future__ import annotations

import os
import re
import shlex
from glob import escape, glob

from hookpack.runtime import paths
from hookpack.runtime.event import Event
from hookpack.runtime.files import read_start

MAX_BYTES = 1 << 20


def expansions(name: str, arguments: str, event: Event) -> list[str]:
    """One text for each file that could answer to the name."""
    return [_fill_in(_read(file), file, arguments, event) for file in _files(name, event)]


def _files(name: str, event: Event) -> list[str]:
    folders = dict.fromkeys(paths.ancestors(event.cwd) + paths.ancestors(event.pack.project))
    bases = [*(os.path.join(folder, ".claude") for folder in folders), paths.client_dir()]
    places = [(base, name) for base in bases]
    plugin, _, short = name.partition(":")
    installed = f"{escape(paths.client_dir())}/plugins/cache/*/{escape(plugin) if short else '*'}/*"
    places += [(base, short or name) for base in glob(installed)]
    files = []
    for base, local in places:
        command = escape(local.replace(":", "/"))
        files += glob(f"{escape(base)}/commands/**/{command}.md", recursive=True)
        skills = glob(f"{escape(base)}/skills/*/SKILL.md")
        files += [file for file in skills if local in _skill_names(file)]
    return list(dict.fromkeys(files))


def _skill_names(file: str) -> list[str]:
    declared = re.findall(r"(?m)^name:[ \t\"']*([\w:-]+)", _read(file)[:4096])
    return [os.path.basename(os.path.dirname(file)), *declared[:1]]


def _read(file: str) -> str:
    return read_start(file, MAX_BYTES).decode("utf-8-sig", "replace")


def _fill_in(body: str, file: str, arguments: str, event: Event) -> str:
    try:
        words = shlex.split(arguments)
    except ValueError:
        words = arguments.split()

    def argument(match: re.Match[str]) -> str:
        index = match[1] or match[2]
        return "".join(words[int(index) :][:1]) if index else arguments

    body = re.sub(r"\$ARGUMENTS\[(\d{1,4})\]|\$(\d{1,4})|\$ARGUMENTS", argument, body)
    body = body.replace("${CLAUDE_SKILL_DIR}", os.path.dirname(file))
    return body.replace("${CLAUDE_PROJECT_DIR}", event.pack.project) + "\n" + arguments
