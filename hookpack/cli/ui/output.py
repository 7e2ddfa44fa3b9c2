"""Printing and asking. Text from packs and projects passes through here, and stays text."""

import json
import os
import re
import sys
import textwrap
import time
from collections.abc import Iterable
from typing import Any

from hookpack.runtime.errors import explain_os_error
from hookpack.runtime.text import printable

WIDTH = 80
_STYLES = {"bold": 1, "red": 31, "green": 32, "yellow": 33, "cyan": 36}
_GLUE = "\0"  # Holds a `quoted command` on one line; printable() lets no real one through.
_BREAK = "\1"  # Marks a space that is there only so that a line can break.


def one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n")


def line(text: str = "", *, color: str | None = None, err: bool = False) -> None:
    """Print one line unbroken, for what is meant to be copied."""
    _emit(one_line(text), color, err)


def lines(texts: Iterable[str], *, color: str | None = None) -> None:
    """As `line`, in one write, for when there may be thousands."""
    _emit("\n".join(map(one_line, texts)), color, err=False)


def say(text: str, *, lead: str = "", color: str | None = None, err: bool = False) -> None:
    """Print prose, wrapped under `lead`."""
    glued = re.sub("`[^`]*`", lambda match: match[0].replace(" ", _GLUE), printable(text))
    lead = printable(lead)
    # A matcher too long for a line may break between its alternatives.
    glued = re.sub(r"[^\s\0]{60,}", lambda match: match[0].replace("|", f"|{_BREAK} "), glued)
    wrapped = textwrap.fill(
        glued,
        WIDTH,
        initial_indent=lead,
        subsequent_indent=" " * len(lead),
        break_long_words=False,
        break_on_hyphens=False,
    )
    wrapped = re.sub(f"{_BREAK} ?", "", wrapped)
    _emit(wrapped.replace(_GLUE, " ") or lead.rstrip(), color, err)


def code(text: str, *, lead: str = "", rest: str = "", color: str | None = None) -> None:
    """Print a line of code in full, folded to fit. `rest` leads the later parts, if given."""
    text, room = one_line(text), WIDTH - len(lead)
    for start in range(0, len(text) or 1, room):
        _emit((lead + text[start : start + room]).rstrip(), color, err=False)
        lead = rest or lead


def paragraphs(blocks: Iterable[str]) -> None:
    """Prose is wrapped; an indented line is there to be copied, so it stays whole."""
    for text in (row for block in blocks for row in block.split("\n")):
        if text.startswith(" "):
            line(text)
        else:
            say(text)


def field(label: str, *values: str) -> None:
    for position, value in enumerate(values):
        say(value, lead=f"  {'' if position else label:<9} ")


def height(paragraphs: Iterable[str]) -> int:
    """How many lines these take as warnings."""
    return sum(len(textwrap.wrap(text, WIDTH - len("warning: "))) for text in paragraphs)


def warn(text: str) -> None:
    _diagnose("warning: ", text, "yellow")


def note(text: str) -> None:
    _diagnose("note: ", text, None)


def failure(error: Exception | str, about: str = "") -> None:
    if isinstance(error, OSError):
        error = explain_os_error(error)
    _diagnose("error: ", f"{about}{error}", "red")


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def local_time(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(seconds))


def utc_time(seconds: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def count(number: int, noun: str, plural: str = "") -> str:
    if number == 1:
        return f"1 {noun}"
    return f"{number or 'no'} {plural or noun + 's'}"


def report(document: dict[str, Any]) -> None:
    """Print JSON on one line, so that several projects give one line each."""
    print(json.dumps({"format": 1, **document}), flush=True)


def can_ask() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def ask(question: str) -> bool:
    while (answer := answer_to(question)) not in ("y", "yes", "n", "no", ""):
        say("Answer y or n.", err=not sys.stdout.isatty())
    return answer.startswith("y")


def answer_to(question: str) -> str:
    """For a question that takes more than yes or no."""
    stream = sys.stdout if sys.stdout.isatty() else sys.stderr
    print(f"{_last_line(question)} [y/N]: ", end="", file=stream, flush=True)
    if not (answer := sys.stdin.readline()):
        print(file=stream)
        raise KeyboardInterrupt  # Ctrl-D ends the command as Ctrl-C does.
    return answer.strip().lower()


def _last_line(question: str) -> str:
    """Print the lines before it, leaving room for the answer."""
    *first, last = textwrap.wrap(printable(question), WIDTH - 12, break_on_hyphens=False)
    for text in first:
        line(text, err=not sys.stdout.isatty())
    return last


def _diagnose(lead: str, text: str, color: str | None) -> None:
    # A log is searched by line, so only a terminal gets the message wrapped.
    for paragraph in text.split("\n"):
        if sys.stderr.isatty():
            say(paragraph, lead=lead, color=color, err=True)
        else:
            line(lead + paragraph, err=True)
        lead = " " * len(lead)


def _emit(text: str, color: str | None, err: bool) -> None:
    if stream := sys.stderr if err else sys.stdout:
        if color and stream.isatty() and _wants_color():
            text = f"\x1b[{_STYLES[color]}m{text}\x1b[0m"
        print(text, file=stream, flush=True)


def _wants_color() -> bool:
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    # The old console of Windows would print the codes. Windows Terminal sets this variable.
    return sys.platform != "win32" or "WT_SESSION" in os.environ
