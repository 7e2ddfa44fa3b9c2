"""The cases of `hookpack test`: those in a pack's tests/*.toml, or else one for each hook."""

import re
import shutil
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from hookpack.authoring.replay.answers import DECISIONS
from hookpack.bundle.documents import read_document
from hookpack.bundle.fields import Fields
from hookpack.bundle.limits import MAX_METADATA_BYTES
from hookpack.bundle.metadata import PACK_FILE, Metadata
from hookpack.errors import HookpackError
from hookpack.lint.matchers import exact_names
from hookpack.runtime._facts.events import EVENTS
from hookpack.runtime._options import mismatch
from hookpack.runtime.files import read_start
from hookpack.settings.entries import Entry

CASES_FORMAT = 1
TEXT_EXPECTATIONS = ("reason", "context", "message", "stdout", "stderr")

_CASE_KEYS = (
    "name",
    "event",
    "tool",
    "input",
    "payload",
    "files",
    "options",
    "env",
    "git",
    "expect",
)
_EXPECT_KEYS = ("decision", *TEXT_EXPECTATIONS, "exit", "files", "runs")


class BadCase(HookpackError):
    """A file of test cases is wrong."""


class Case(NamedTuple):
    name: str
    event: str
    payload: dict[str, Any]  # replaces fields of the recorded one
    files: dict[str, str]
    options: dict[str, Any]
    env: dict[str, str]
    expect: dict[str, Any]
    git: bool  # the project is a repository, with `files` committed
    only: Entry | None = None  # runs this hook, whatever its matcher


def read_cases(source: Path, metadata: Metadata) -> list[Case]:
    cases = []
    for path in sorted(source.glob("tests/*.toml")):
        data = read_start(str(path), MAX_METADATA_BYTES + 1)
        # Another plugin's tests/ may hold TOML of its own.
        if not (source / PACK_FILE).exists() and b"[[case]]" not in data:
            continue
        document = Fields(read_document({str(path): data}, str(path)).table, str(path), BadCase)
        document.check_format(CASES_FORMAT)
        document.allow_only(("format", "case"))
        cases += [_case(table, metadata) for table in document.children("case")]
    return cases


def default_cases(metadata: Metadata) -> list[Case]:
    """With nothing expected, these show only that each command starts and answers properly."""
    has_git = shutil.which("git") is not None
    cases = []
    for entry in metadata.entries:
        if entry.handler["type"] == "command":
            field, names = EVENTS[entry.event].matcher_field, exact_names(entry.matcher)
            payload = {field: names[0]} if field and names else {}
            name = f"{entry.event} {entry.matcher or ''}".strip() + " answers a recorded event"
            cases.append(Case(name, entry.event, payload, {}, {}, {}, {}, has_git, entry))
    return cases


def _case(case: Fields, metadata: Metadata) -> Case:
    case.allow_only(_CASE_KEYS)
    event = case.required("event", str)
    if event not in EVENTS:
        raise case.fault(f"{event!r} is not an event; the events are {', '.join(EVENTS)}")
    payload = dict(case.child("payload").table)
    if EVENTS[event].matcher_field == "tool_name":
        payload["tool_name"] = case.required("tool", str)
        if "input" in case.table:
            payload["tool_input"] = case.child("input").table
    elif case.table.keys() & {"tool", "input"}:
        raise case.fault(f"{event} has no tool call; set its fields under 'payload'")
    env = case.child("env")
    for variable in env.table:
        if not re.fullmatch(r"\w+", variable) or "\0" in env.required(variable, str):
            raise env.fault(f"{variable!r} cannot be set in the environment")
    return Case(
        case.required("name", str),
        event,
        payload,
        _files(case.child("files")),
        _options(case.child("options"), metadata),
        env.table,
        _expectations(case.child("expect")),
        case.flag("git"),
    )


def _files(files: Fields) -> dict[str, str]:
    for name, content in files.table.items():
        path = PurePosixPath(name)
        if path.is_absolute() or ".." in path.parts or not path.parts or set(name) & set("\\:\0"):
            raise files.fault(f"{name!r} must be a relative path inside the project")
        if not isinstance(content, str):
            raise files.fault(f"{name!r} must be a string; quote a file name that holds a dot")
    return files.table


def _options(options: Fields, metadata: Metadata) -> dict[str, Any]:
    options.allow_only(metadata.options)
    for key, value in options.table.items():
        if problem := mismatch(metadata.options[key].type, value):
            raise options.fault(f"{key!r} {problem}")
    return options.table


def _expectations(expect: Fields) -> dict[str, Any]:
    expect.allow_only(_EXPECT_KEYS)
    if not expect.table:
        raise expect.fault('say what should happen, as in expect.decision = "block"')
    if "decision" in expect.table:
        expect.matching("decision", "|".join(DECISIONS), "one of " + ", ".join(DECISIONS))
    for key in TEXT_EXPECTATIONS:
        expect.optional(key, str)
    expect.optional("exit", int)
    expect.optional("runs", bool)
    _files(expect.child("files"))
    return expect.table
