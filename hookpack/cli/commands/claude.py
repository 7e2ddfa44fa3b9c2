"""`hookpack claude`: the gate before the client."""

import contextlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path

import click

from hookpack.cli.projects import in_each_folder, named_directories
from hookpack.cli.ui import output
from hookpack.consent import client
from hookpack.consent.gate import unloaded_guards
from hookpack.consent.status import ConsentStatus, check_and_remember
from hookpack.errors import HookpackError
from hookpack.runtime.text import shell_word


class _Verbatim(click.Command):
    """Parses nothing: click would take `--help` for itself, and drop `--`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.params["words"] = list(args)
        return []


@click.command("claude", cls=_Verbatim, short_help="Start Claude Code on what you have reviewed.")
def command(words: list[str]) -> int:
    """Start Claude Code, asking first if this folder would run anything unreviewed."""
    if len(named_directories()) > 1:
        raise click.UsageError("The client starts in one folder. Give -C once.")
    return in_each_folder(lambda folder: _gate(folder, words))


def _gate(folder: Path, words: list[str]) -> int:
    program = client.find_client(str(folder))
    if named_directories():
        os.chdir(folder)
        os.environ["PWD"] = str(folder)
    for each in client.loaded_folders(str(folder), words):
        if not _passes(each):
            output.note("Starting with your own settings only. The project's guards will not load.")
            return client.start(program, client.with_user_settings_only(words))
    if notice := unloaded_guards(str(folder)):
        output.note(notice)
    return client.start(program, words)


def _passes(folder: str) -> bool:
    # After a yes it looks again, as the files may have changed during the question.
    while not (status := check_and_remember(folder)).may_start:
        if not _ask(status):
            return False
    return True


def _ask(status: ConsentStatus) -> bool:
    from hookpack.cli.ui.trust_prompt import ask_for_consent, show_status

    # Standard output is the client's, and may be on its way to a program.
    with contextlib.redirect_stdout(sys.stderr), _keyboard():
        show_status(status)
        if not output.can_ask():
            raise HookpackError(
                "Claude Code was not started: there is no terminal to ask on. Review the folder "
                f"with `hookpack -C {shell_word(str(status.folder))} trust`."
            )
        output.say("On no, Claude Code starts with none of the folder's configuration.")
        return ask_for_consent(status)


@contextlib.contextmanager
def _keyboard() -> Iterator[None]:
    """In `git diff | claude -p ...` the answer comes from the terminal, and the pipe stays full."""
    piped = sys.stdin
    with contextlib.ExitStack() as stack:
        if not output.can_ask() and sys.stderr.isatty():
            with contextlib.suppress(OSError):
                sys.stdin = stack.enter_context(open("CON" if os.name == "nt" else "/dev/tty"))
        try:
            yield
        finally:
            sys.stdin = piped
