"""What a pack says of itself in plugin.json, hooks.json and pack.toml. No pack code runs."""

import posixpath
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from hookpack.bundle.documents import read_document
from hookpack.bundle.errors import BadMetadata
from hookpack.bundle.fields import Fields
from hookpack.runtime._options import TYPES, mismatch
from hookpack.settings.entries import Entry, entries_of
from hookpack.settings.schema import faults_of

PLUGIN_FILE = ".claude-plugin/plugin.json"
HOOKS_FILE = "hooks/hooks.json"
PACK_FILE = "pack.toml"
PACK_FORMAT = 1
RUNTIME_NAME = "hookpack-runtime"  # The one bundle that has no hooks.

LAUNCHER_COMMAND = 'cd "${CLAUDE_PLUGIN_ROOT}" && . ./run.sh'
NAME_PATTERN = r"[a-z0-9][a-z0-9-]{0,63}"
VERSION_PATTERN = r"v?[0-9][0-9A-Za-z.+-]{0,63}"
NO_VERSION = "0.0.0"

CAPABILITIES = {
    "blocks-tools": "can refuse tool calls",
    "blocks-prompts": "can refuse prompts",
    "blocks-stop": "can keep the agent from stopping",
    "blocks-model-switches": "can refuse a change of model",
    "answers-forms": "can answer or decline the forms of MCP servers for you",
    "writes-project": "changes files in the project",
    "runs-project-code": "runs the project's own code and tools",
    "runs-programs": "runs programs installed on this machine",
    "reads-transcript": "reads the conversation",
    "adds-context": "adds text to what the model sees",
    "network": "uses the network",
    "writes-outside-project": "changes files outside the project",
    "changes-environment": "changes the environment of the agent's commands",
}

_PACK_KEYS = (
    "format",
    "guard",
    "capabilities",
    "oldest_client",
    "keywords",
    "suits",
    "options",
    "commands",
)
_OPTION_PREFIX = "CLAUDE_PLUGIN_OPTION_"
_IDENTIFIER = r"[a-z][a-z0-9_-]*"


class Option(NamedTuple):
    type: str
    default: Any
    help: str
    runs: bool = False  # the value holds commands
    loosens: bool = False  # another value than the default can make the pack do less


class Suit(NamedTuple):
    """Suits a project that matches one of `any` (or `any` is empty) and none of `none`."""

    any: list[str]
    none: list[str]
    why: str


class Metadata(NamedTuple):
    name: str
    version: str
    description: str
    entries: list[Entry]
    guard: bool
    capabilities: list[str]
    oldest_client: str | None
    keywords: list[str]
    suits: list[Suit]
    options: dict[str, Option]
    commands: dict[str, str]
    user_config: dict[str, bool]  # the variables of userConfig that hooks read: is each required?

    @property
    def package(self) -> str:
        return self.name.replace("-", "_")

    @property
    def uses_launcher(self) -> bool:
        return any(entry.handler.get("command") == LAUNCHER_COMMAND for entry in self.entries)


def read_metadata(files: Mapping[str, bytes]) -> Metadata:
    """Raises `BadMetadata`. Free text is returned as written: escape it for a terminal."""
    plugin = read_document(files, PLUGIN_FILE)
    pack = _read_pack_file(files)
    entries = _entries(files, plugin)
    return Metadata(
        name=plugin.matching("name", NAME_PATTERN, "up to 64 lower-case letters, digits and -"),
        version=_version(plugin, "version") or NO_VERSION,
        description=plugin.optional("description", str) or "",
        entries=entries,
        guard=pack.flag("guard"),
        capabilities=_capabilities(pack),
        oldest_client=_version(pack, "oldest_client"),
        keywords=pack.strings("keywords"),
        suits=[_suit(suit) for suit in pack.children("suits")],
        options=_options(pack.child("options")),
        commands=_commands(pack.child("commands")),
        user_config=_user_config(plugin.child("userConfig"), files),
    )


def _user_config(declared: Fields, files: Mapping[str, bytes]) -> dict[str, bool]:
    """Options that only the plugin's other parts use are no concern of its hooks."""
    if not declared.table or not any(_OPTION_PREFIX.encode() in data for data in files.values()):
        return {}
    return {
        _OPTION_PREFIX + re.sub(r"\W", "_", key).upper(): declared.child(key).flag("required")
        for key in declared.table
    }


def _read_pack_file(files: Mapping[str, bytes]) -> Fields:
    if PACK_FILE not in files:
        return Fields({}, PACK_FILE, BadMetadata)
    pack = read_document(files, PACK_FILE)
    pack.check_format(PACK_FORMAT)
    pack.allow_only(_PACK_KEYS)
    return pack


def _version(table: Fields, key: str) -> str | None:
    if key not in table.table:
        return None
    return table.matching(key, VERSION_PATTERN, "a version such as 1.2.0")


def _entries(files: Mapping[str, bytes], plugin: Fields) -> list[Entry]:
    """The hooks of hooks/hooks.json, and those that plugin.json holds or points to."""
    declared = plugin.table.get("hooks", [])
    paths = [HOOKS_FILE] if HOOKS_FILE in files else []
    inline = []
    for source in declared if isinstance(declared, list) else [declared]:
        if isinstance(source, str):
            paths.append(posixpath.normpath(source))
            if paths[-1] not in files:
                raise plugin.fault(f"'hooks' names {source!r}, which is not in the pack")
        else:
            table = Fields(source, f"{PLUGIN_FILE}, hooks", BadMetadata)
            inline.append(table.child("hooks") if "hooks" in table.table else table)
    tables = [read_document(files, path).child("hooks") for path in dict.fromkeys(paths)]
    entries = [entry for events in tables + inline for entry in _checked_entries(events)]
    if not entries and plugin.table.get("name") != RUNTIME_NAME:
        raise BadMetadata(f"the plugin has no hooks; list them under 'hooks' in {HOOKS_FILE}")
    return entries


def _checked_entries(events: Fields) -> list[Entry]:
    """A malformed entry, once installed, could make the client drop the whole settings file."""
    document = {"hooks": events.table}
    for path, fault in faults_of(document):
        raise events.fault(f"{list(path[1:])} {fault.problem}")
    return entries_of(document)


def _capabilities(pack: Fields) -> list[str]:
    names = pack.strings("capabilities")
    for name in names:
        if name not in CAPABILITIES:
            raise pack.fault(f"unknown capability {name!r}; use {', '.join(CAPABILITIES)}")
    return names


def _suit(suit: Fields) -> Suit:
    suit.allow_only(Suit._fields)
    for glob in suit.strings("any") + suit.strings("none"):
        if not glob or "**" in glob or glob.startswith("/") or ".." in glob.split("/"):
            raise suit.fault(f"{glob!r} must be a glob inside the project, without **")
    return Suit(suit.strings("any"), suit.strings("none"), suit.required("why", str))


def _options(options: Fields) -> dict[str, Option]:
    return {key: _option(options.child(key)) for key in _identifiers(options)}


def _option(option: Fields) -> Option:
    option.allow_only(Option._fields)
    kind = option.matching("type", "|".join(TYPES), "one of " + ", ".join(TYPES))
    if "default" not in option.table:
        raise option.fault("'default' is missing")
    default = option.table["default"]
    if problem := mismatch(kind, default):
        raise option.fault(f"'default' {problem}")
    text = option.required("help", str)
    return Option(kind, default, text, option.flag("runs"), option.flag("loosens"))


def _commands(commands: Fields) -> dict[str, str]:
    return {name: commands.required(name, str) for name in _identifiers(commands)}


def _identifiers(table: Fields) -> list[str]:
    for key in table.table:
        if not re.fullmatch(_IDENTIFIER, key):
            raise table.fault(f"{key!r} must be a lower-case letter, then letters, digits, _ or -")
    return list(table.table)
