"""Hand-written hooks that seem to do a pack's job, so that the user can choose to drop them.

The signs are words in a hook's command and its scripts. A shell hook must also run no program that
the pack would not. Neither shows that it does nothing else, so the user reads it and decides.
"""

import re
import time
from pathlib import Path
from typing import NamedTuple

from hookpack.index.builtin import builtin_metadata
from hookpack.install.keep_consent import keeping_consent
from hookpack.install.merging import settled_lock
from hookpack.install.plan import Plan
from hookpack.install.survey import why_idle
from hookpack.install.writes import Write, exclusively, perform, require_writable, resumable
from hookpack.lint.calls import (
    HOME,
    SHELLS,
    Script,
    calls_of,
    inside,
    observe,
    shell_text,
    shown,
    text_of,
)
from hookpack.project.options import switched_off_in
from hookpack.project.scopes import Scope
from hookpack.project.small_files import read_if_present
from hookpack.runtime.files import write_atomically
from hookpack.runtime.state import state_dir
from hookpack.settings.edit import remove_entries
from hookpack.settings.entries import Entry


class _Job(NamedTuple):
    pack: str
    events: str
    signs: tuple[str, ...]  # Regular expressions, of which the code must hold all.


_REFUSES = r"exit\W{1,2}2\b|\bdeny\b|[\"']block[\"']"
_JOBS = (
    _Job(
        "format-on-edit",
        "PostToolUse Stop",
        (
            r"\b(?:prettier|black|gofmt|gofumpt|goimports|rustfmt|shfmt|clang-format|stylua|oxfmt)\b"
            r"|\b(?:ruff|biome|cargo|go|deno|dotnet|mix|dart|terraform|run)\W{1,6}(?:format|fmt)\b"
            r"|\bbiome\b.{0,40}--write",
        ),
    ),
    _Job(
        "lint-gate",
        "PostToolUse Stop",
        (
            r"\b(?:eslint|oxlint|tsc|mypy|pyright|flake8|clippy|golangci-lint|shellcheck)\b"
            r"|\bruff\W{1,6}check\b|\bgo vet\b|\brun\W{1,6}(?:lint|typecheck)\b",
        ),
    ),
    _Job(
        "test-gate",
        "PostToolUse Stop SubagentStop TaskCompleted",
        (r"\b(?:pytest|jest|vitest)\b|\b(?:npm|pnpm|yarn|bun|go|cargo|make|run) test\b",),
    ),
    _Job(
        "protect-files",
        "PreToolUse",
        (r"(?<![\w)\]])\.env\b|id_rsa|\.pem\b", r"(?i)file_?path", _REFUSES),
    ),
    _Job(
        "protect-work",
        "PreToolUse",
        (
            r"\brm\b.{0,20}-\S{0,12}r|reset.{0,12}--hard|push.{0,20}--force|(?i:drop.{1,6}table)",
            _REFUSES,
        ),
    ),
    _Job("compact-restore", "PreCompact", (r"transcript_path", r"(?i)restor|recover|handoff")),
    _Job(
        "env-reload",
        "SessionStart CwdChanged FileChanged",
        (r"\b(?:direnv|mise)\W{1,6}(?:export|env)\b",),
    ),
)
# Work that is a team's own, which would be lost with the hook.
_OWN_WORK = {
    "which git branch is checked out": r"--show-current|--abbrev-ref|symbolic-ref|\bmain\|master\b",
    "commits": r"\bgit(?:\W|\\s){1,8}(?:add|commit)\b|--no-verify",
    "package managers": r"(?i)\buse (?:pnpm|yarn|bun|uv|poetry)\b|\b(?:npm\|yarn|yarn\|npm)\b",
    "a linter's own fixes": r"--fix\b",
    "downloads or requests": r"\b(?:curl|wget)\b",
    "sudo or permissions": r"\b(?:sudo|chmod|chown)\b",
    "notifications": r"\b(?:notify-send|osascript|terminal-notifier|afplay)\b",
}

# What a hook needs to read its event, decide and answer.
_PLUMBING = frozenset(
    """: [ [[ awk basename bash cat cd command cut dirname echo egrep env exec exit false find git
    grep head jq node printf pwd python python3 read readlink realpath sed set sh sort tail test
    timeout tr true type uniq wc which xargs zsh""".split()
)


class Double(NamedTuple):
    entry: Entry
    command: str
    scripts: dict[str, str]  # The text of those that it calls, by their names.
    packs: list[str]  # The installed packs whose job it does.
    others: list[str]  # The packs for its other jobs. While there are any, it has to stay.
    own_work: list[str]  # What it deals with that no pack does. Then too it stays.


def find_doubles(plan: Plan, entries: list[Entry]) -> list[Double]:
    """Those of `entries` that double a pack of the plan which has work to do here."""
    scope = plan.scope
    jobs = [(entry, _jobs_of(entry, scope)) for entry in entries if _is_command(entry)]
    wanted = {pack for _, packs in jobs for pack in packs}
    planned = {pack.candidate.name for pack in plan.packs}
    lock = settled_lock(scope)
    installed = {*planned, *(lock.packs if lock else ())}
    working = {name for name in wanted & installed if _has_work(name, plan)}
    return [
        Double(
            entry,
            shell_text(entry.handler),
            {shown(script.path): text for script, text in _scripts(entry, scope).items()},
            [pack for pack in packs if pack in working],
            [pack for pack in packs if pack not in working],
            _own_work(entry, scope),
        )
        for entry, packs in jobs
        if working & planned & set(packs)
    ]


def remove_hooks(scope: Scope, entries: list[Entry]) -> Path:
    """Their scripts stay. Returns a copy of the settings as they were, which git may not have."""
    path = scope.settings_file
    with resumable(path), exclusively():
        before = read_if_present(path) or b""
        write = Write(path, before, remove_entries(before, entries, {}, scope.label(path))[0])
        require_writable([write])
        copy = Path(state_dir("replaced"), f"{time.time_ns()}-{path.name}")
        write_atomically(copy, before, 0o600)
        with keeping_consent(scope, [write]):
            perform(write)
    return copy


def _is_command(entry: Entry) -> bool:
    return isinstance(entry.handler.get("command"), str)


def _has_work(name: str, plan: Plan) -> bool:
    metadata, options = builtin_metadata(name), plan.option_layers()
    if switched_off_in(metadata, options):
        return False
    return not (plan.scope.kind.in_project and why_idle(metadata, plan.scope.project, options))


def _jobs_of(entry: Entry, scope: Scope) -> list[str]:
    jobs = [job for job in _JOBS if entry.event in job.events.split()]
    code = _code(entry, scope) if jobs else ""
    return [job.pack for job in jobs if all(re.search(sign, code) for sign in job.signs)]


def _own_work(entry: Entry, scope: Scope) -> list[str]:
    code = _code(entry, scope)
    known = [work for work, sign in _OWN_WORK.items() if re.search(sign, code)]
    return known or [f"`{program}`" for program in _other_programs(entry, scope)]


def _other_programs(entry: Entry, scope: Scope) -> list[str]:
    """Those that the hook's shell code would start, apart from plumbing and the packs' tools."""
    scripts = _scripts(entry, scope)
    calls = calls_of(entry.handler, scope.project)
    for script, text in scripts.items():
        first_line = text.partition("\n")[0] if text.startswith("#!") else "sh"
        if re.search(rf"\b({'|'.join(SHELLS)})\b", script.interpreter or first_line):
            observe(text, calls)
    unread = [shown(script.path) for script in calls.scripts if script not in scripts]
    read = {Path(script.path).name for script in scripts}
    others = [
        Path(argv[0]).name
        for argv in calls.commands
        if not _is_packs_tool(argv) and read.isdisjoint(Path(word).name for word in argv)
    ]
    names = [name for name in others if name not in _PLUMBING]
    return list(dict.fromkeys(names or [path for path in unread if not _is_packs_tool([path])]))


def _is_packs_tool(argv: list[str]) -> bool:
    tools = (job.signs[0] for job in _JOBS if len(job.signs) == 1)
    return any(re.search(tool, " ".join(argv)) for tool in tools)


def _scripts(entry: Entry, scope: Scope) -> dict[Script, str]:
    """Each with its text, if that can be read."""
    texts = {}
    for script in calls_of(entry.handler, scope.project).scripts:
        if script.relative:
            texts[script] = text_of(inside(scope.project, script.relative))
        elif script.path.startswith(f"{HOME}/") and not scope.kind.in_project:
            texts[script] = text_of(Path.home() / script.path[len(HOME) + 1 :])
    return {script: text for script, text in texts.items() if text is not None}


def _code(entry: Entry, scope: Scope) -> str:
    """Without comments, and without the lines that only print, such as a reminder to run tests."""
    texts = [shell_text(entry.handler), *_scripts(entry, scope).values()]
    code = re.sub(r"(?m)^[ \t]*(?:#|//).*", "", "\n".join(texts))
    if entry.event == "PreToolUse":
        return code  # A guard may refuse by what it prints.
    return re.sub(
        r"""\b(?:echo|printf|print\(|console\.\w+\() ?f?(["'`])(?:(?!\1|\$\().)*\1""", "", code
    )
