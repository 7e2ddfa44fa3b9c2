"""Where data came from. Marks travel with it through pipes, variables and files."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from hookpack.diagnostics import Place, Step
from hookpack.runtime._facts.secrets import holds_home_secrets, is_secret_path
from hookpack.runtime._facts.tokens import is_secret_name
from hookpack.runtime.shell.model import UNKNOWN, Word, marked

Marks = frozenset[object]
NONE: Marks = frozenset()

# Stand-ins for paths that differ from one machine to the next.
HOME = "/~"
TRANSCRIPT = f"{HOME}/.claude/projects/project/transcript.jsonl"
ENV_FILE = "/$CLAUDE_ENV_FILE"


class Mark(NamedTuple):
    """The kinds:

    secret, token   a file of credentials or the whole environment; one variable
    vault           an item from a password manager
    event           the hook's input, or a part that holds more parts
    conversation    prompts, replies, tool input and output
    input           anything worked out from the hook's input
    project         the project's files in bulk
    checked         a download that a checksum has vouched for
    digest          the sum of a file
    file, excerpt   a file of the project, whole or in part
    source          a file from which it was compiled
    key             the name under which it stood in a JSON file of the project
    option          a value that the hook's command gives in place of a script's default
    sought          a file that is not known to be the project's
    download, decoded, socket
    """

    kind: str
    what: str
    path: str = ""  # Of a secret file.


class Approval(NamedTuple):
    """On text that tells the client to allow a tool call."""

    always: bool
    place: Place
    chain: tuple[Step, ...]


def mark(kind: str, what: str) -> Marks:
    return frozenset([Mark(kind, what)])


ENVIRONMENT = mark("secret", "the environment")
INPUT = mark("input", "")
NAMES_TRANSCRIPT = mark("name", "the transcript")
SPELLED = mark("decoded", "character codes")
EVENT = mark("event", "the hook's input") | INPUT

_CONVERSATION_FIELDS = (
    "prompt user_prompt last_assistant_message tool_response tool_output tool_result command "
    "content new_string old_string custom_instructions compact_summary stdout"
)


def find(marks: Iterable[object], *kinds: str) -> Mark | None:
    found = [item for item in marks if isinstance(item, Mark) and item.kind in kinds]
    return min(found, default=None)


def named(marks: Iterable[object], *kinds: str) -> list[str]:
    return sorted(item.what for item in marks if isinstance(item, Mark) and item.kind in kinds)


def without(marks: Marks, *kinds: str) -> Marks:
    return marks - only(marks, *kinds)


def only(marks: Marks, *kinds: str) -> Marks:
    return frozenset(item for item in marks if isinstance(item, Mark) and item.kind in kinds)


def unknown(marks: Marks = NONE) -> Word:
    return marked(UNKNOWN, marks)


def of_text(text: str) -> Marks:
    """A plain string has none."""
    return text.marks if isinstance(text, Word) else NONE


def of_variable(name: str) -> Marks:
    return mark("token", name) if is_secret_name(name) else NONE


@lru_cache(maxsize=4096)
def of_path(path: str, root: str = "") -> Marks:
    """The folders above `root`, the project's, prove nothing, whatever they are called."""
    if path.startswith((f"{HOME}/.claude/projects", f"{HOME}/.claude/history")):
        return mark("conversation", "the transcript")
    own = path.removeprefix(root) if f"{path}/".startswith(f"{root}/") else path
    if is_secret_path(own.rstrip("*")) or holds_home_secrets(own[1:]):
        return frozenset([Mark("secret", shown(path), own)])
    return NONE


def of_field(marks: Marks, name: str) -> Word:
    """One field of data with these marks. Only some fields of an event hold the conversation."""
    if UNKNOWN not in name and any(path.endswith(".json") for path in named(marks, "file")):
        marks = without(marks, "key") | mark("key", name)
    if not find(marks, "event") or name == "tool_input" or UNKNOWN in name:
        return unknown(marks)
    rest = without(marks, "event")
    if name.endswith("transcript_path"):
        return marked(TRANSCRIPT, rest)
    if name in _CONVERSATION_FIELDS.split():
        rest |= mark("conversation", f"the event's {name}")
    return unknown(rest)


def of_variables(text: str) -> Marks:
    """Of configuration in which the client fills in `${NAME}`."""
    return NONE.union(*map(of_variable, re.findall(r"\$\{?(\w+)", text)))


def of_placeholders(text: str) -> Marks:
    """Of a hook's `input`, in which the client fills in fields of the event."""
    fields = [of_field(EVENT, name) for name in re.findall(r"\$\{(?:\w+\.)*(\w+)\}", text)]
    found = NONE.union(*(field.marks for field in fields))
    return found | NAMES_TRANSCRIPT if TRANSCRIPT in fields else found


def shown(text: str) -> str:
    return text.replace(HOME, "~").replace(UNKNOWN, "…")[:120]
