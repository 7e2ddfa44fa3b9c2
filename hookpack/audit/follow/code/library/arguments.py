"""argparse: an option has the value that the command gives it, or else its default."""

from itertools import pairwise

from hookpack.audit.follow import marks
from hookpack.audit.follow.code.library.model import Call, Model
from hookpack.audit.follow.code.values import Value, all_marks, either, record, value
from hookpack.runtime.shell.model import UNKNOWN


def _add_argument(call: Call) -> Value:
    flags = [flag for flag in call.args if flag.startswith("-")]
    if flags:
        longest = max(flags, key=len).lstrip("-").replace("-", "_")
        given = _given(call.machine.args, flags)
        call.machine.options[call.keywords.get("dest", longest)] = given or call.named("default")
    return value()


def _given(args: list[Value], flags: list[Value]) -> Value | None:
    found = []
    for previous, word in pairwise([value(""), *args]):
        name, equals, rest = word.partition("=")
        if _spells(previous, flags):
            found.append(word)
        elif equals and _spells(name, flags):
            found.append(value(rest, word.marks))
        elif word.startswith(UNKNOWN) and not previous.startswith("-"):
            found.append(word)  # It may be any option.
    return value(either(found), marks.mark("option", flags[0])) if found else None


def _spells(word: str, flags: list[Value]) -> bool:
    """argparse accepts any start of a long option."""
    return word in flags or (len(word) > 2 and any(flag.startswith(word) for flag in flags))


def _parse(call: Call) -> Value | None:
    if call.given:  # The words are the program's own, not the command's.
        return None
    return record(dict(call.machine.options), all_marks(call.machine.args))


MODELS = [Model(_add_argument, names="add_argument"), Model(_parse, names="parse_args")]
