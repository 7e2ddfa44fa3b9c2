"""The ways to start following, each from its first environment to the verdicts at its end."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from hookpack.audit.follow import keyword_search, marks, scripts, shell
from hookpack.audit.follow.checks import hidden_text
from hookpack.audit.follow.checks.checksums import judge_unchecked
from hookpack.audit.follow.checks.replies import judge_reply, rewritten_commands
from hookpack.audit.follow.flow import Flow
from hookpack.audit.follow.run import LEAST_ALLOWANCE, Run, TooMuch
from hookpack.audit.follow.uncertainty import doubts
from hookpack.audit.scan_state import Origin
from hookpack.audit.tree import Unreadable
from hookpack.runtime.shell.model import UNKNOWN, Word, marked

_USUAL_VARIABLES = {
    "HOME": marks.HOME,
    "USERPROFILE": marks.HOME,
    "TMPDIR": "/tmp",
    "SHELL": "/bin/sh",
    "BASH": "/bin/bash",
    "CLAUDE_CONFIG_DIR": f"{marks.HOME}/.claude",
    "CLAUDE_ENV_FILE": marks.ENV_FILE,
}


def command(origin: Origin, text: str) -> marks.Marks:
    """Shell text that stands at the last step of the chain. Returns the marks of its output."""
    with _start(origin) as flow:
        hidden_text.check(flow.scan, flow.file, text, flow.chain, flow.line)
        flow.run.texts.append((flow, text))
        shell.run(flow, text)
    return flow.printed().marks


def program(origin: Origin, words: Sequence[str], cwd: str = "") -> None:
    """One that is started without a shell."""
    with _start(origin, cwd) as flow:
        hidden_text.check(flow.scan, flow.file, " ".join(words), flow.chain, flow.line)
        shell.spawn(flow, [marked(word, marks.of_variables(word)) for word in words])


def file(origin: Origin, rel: str, language: str | None = None) -> None:
    """A file of the project that something loads as code."""
    with _start(origin._replace(env={"CLAUDE_PROJECT_DIR": origin.scan.tree.root})) as flow:
        scripts.run_file(flow, rel, language)


def python_modules(origin: Origin, rels: Sequence[str]) -> None:
    """Modules that one Python process may import."""
    from hookpack.audit.follow.code import machine, modules

    with _start(origin) as flow:
        python = machine.Machine(flow, "python", ())
        for rel in rels:
            python.run(partial(modules.load_file, python, rel))


def mod(origin: Origin, rel: str) -> None:
    """A plugin's module, which the client runs in its own process."""
    from hookpack.audit.follow.code import mods

    with _start(origin) as flow:
        mods.run(flow, rel)


@contextmanager
def _start(origin: Origin, cwd: str = "") -> Iterator[Flow]:
    scan, env, chain, trigger, start = origin
    flow = Flow(scan, chain, {}, cwd or start, Run(trigger, _run_text))
    for name, value in (_USUAL_VARIABLES | env).items():
        if value.startswith(scan.tree.root):  # On Windows, spelled as `Flow.root` is.
            value = value.replace(os.sep, "/")
        filled_in = marks.of_variables(value) if trigger.is_server else marks.NONE
        flow.env[name] = marked(value, filled_in)
    if trigger.is_server:
        # Passing requests on is a server's job, but a hook can put the conversation in one.
        flow.stdin = marks.unknown(marks.of_placeholders(trigger.handed))
    # Nothing says that an earlier hook's file of unknown name is this one's.
    flow.disk.written.pop(UNKNOWN, None)
    run = flow.run
    run.allowance = granted = max(flow.disk.allowance // 2, LEAST_ALLOWANCE)
    try:
        yield flow
        for text in rewritten_commands(flow):
            shell.run(flow.child(), text)
        while run.left_for_later:
            scripts.run_code(*run.left_for_later.pop(0), "shell")
        doubts.follow_other_files(flow)
    except Unreadable as error:
        flow.report("unreadable-script", f"a folder of scripts: {error.reason}")
    except (TooMuch, RecursionError):
        run.is_cut_short = True
        flow.doubts("its scripts are too long to follow to the end, so the rest was skimmed")
    flow.disk.allowance -= granted - run.allowance
    if run.in_doubt:
        doubts.cover_the_rest(flow)
    judge_unchecked(flow)
    judge_reply(flow)


def _run_text(flow: Flow, text: str, language: str, args: Sequence[Word]) -> None:
    if language == "shell":
        shell.run(flow, text, args or None)
    elif language in ("python", "javascript"):
        from hookpack.audit.follow.code import machine  # Slow to load, and often not needed.

        machine.run(flow, text, language, args)
    else:
        keyword_search.run(flow, text)
