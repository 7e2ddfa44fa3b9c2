"""The settings entries that start a scope's launcher.

This text is committed in every project that uses a pack, and `verify` compares it, so a change
here makes every install out of date.
"""

import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from hookpack.bundle.metadata import LAUNCHER_COMMAND, NAME_PATTERN, Metadata
from hookpack.errors import HookpackError
from hookpack.project.format1.entries import folder_run_by
from hookpack.project.installable import check_installable
from hookpack.project.placeholders import from_arguments, from_shell, quote
from hookpack.project.scopes import Scope
from hookpack.runtime._boot.sharing import joined_matcher, shared_matcher
from hookpack.runtime._facts.events import EVENTS
from hookpack.runtime._facts.managed import SYSTEM_PATH
from hookpack.runtime.paths import home
from hookpack.settings.entries import Entry

# A plain `.` that fails exits 2, which blocks. Only as sh does zsh take `command .`.
_AS_SH = "[ $ZSH_NAME ] && emulate sh; "
# The same for a managed entry, in which no exported function or option, nor PATH, has a say.
_AS_PLAIN_SH = (
    "unset -f '[' cd command echo emulate printf read; set +eu; "
    '[ "$ZSH_NAME" ] && PATH=/dev/null emulate sh; '
)
# With SHELLOPTS=noexec, bash only parses, and exits 0. It never gets to this second line otherwise,
# and the syntax error makes it exit 2, which blocks. zsh parses all lines first, and allows this.
_UNLESS_NOEXEC = "\nif :; then fi # hookpack needs SHELLOPTS unset"
# What a managed plugin's own command would otherwise take from the user.
_SYSTEM_TOOLS = (
    f'export PATH={SYSTEM_PATH}:"$PATH" PYTHONNOUSERSITE=1; '
    "unset PYTHONPATH PYTHONHOME PYTHONPYCACHEPREFIX NODE_OPTIONS NODE_PATH; "
)
# Copilot CLI on Windows hands the entry to PowerShell, and refuses the call if that fails. There
# the first string ends at the backslash's quote, and all that follows the # is a comment.
_PAST_POWERSHELL = (
    'echo "\\" >$null; '
    "ConvertTo-Json -Compress @{systemMessage='hookpack needs sh'} "
    '#" >/dev/null; '
)
# How another agent's entry finds the project. Codex names none, and may start in a subfolder.
_FIND_PROJECT = {
    "codex": 'd=$PWD; until [ -f "$d/.codex/hooks.json" ] || [ -z "$d" ]; do d=${d%/*}; done; '
    'export CLAUDE_PROJECT_DIR="$d"; d=$d/.claude; ',
    "gemini": "d=$GEMINI_PROJECT_DIR/.claude; ",
}
_SOURCE = "&& command . ./run.sh"
_OURS = re.compile(
    rf"(?:{re.escape(_PAST_POWERSHELL)})?"
    rf"(?:{re.escape(_AS_SH)}|{re.escape(_AS_PLAIN_SH)})(?:hp='[^']*'; )?(?:r=\$\()?"
    rf"(?:set --(?: --(?P<scope>\w+))?(?: (?P<pack>{NAME_PATTERN}))?(?: --root)?; )?"
    rf"(?:d=|cd ).*?{re.escape(_SOURCE)}",
    re.DOTALL,
)


class _Member(NamedTuple):
    """One pack's part in an entry."""

    pack: Metadata
    entry: Entry

    @property
    def blocks_if_broken(self) -> bool:
        handler = self.entry.handler
        is_guard = self.pack.guard or handler["command"] != LAUNCHER_COMMAND
        return is_guard and handler.get("onFailure") == "block"


def scope_entries(scope: Scope, packs: Sequence[Metadata], shared: Collection[str]) -> list[Entry]:
    """All the entries of these packs. Those named in `shared` have one entry for each event."""
    together: dict[str, list[_Member]] = {}
    apart = []
    for pack in sorted(packs, key=lambda pack: (not pack.guard, pack.name)):
        check_installable(pack)
        for entry in pack.entries:
            if pack.name in shared and shared_matcher(*entry, pack.capabilities):
                together.setdefault(entry.event, []).append(_Member(pack, entry))
            else:
                apart.append(own_entry(scope, pack, entry))
        if any(entry.handler["type"] != "command" for entry in pack.entries):
            apart.append(_revocation_entry(scope, pack.name))
    return [_shared_entry(scope, members) for members in together.values()] + apart


def is_ours(entry: Entry, scope: Scope) -> bool:
    """Whether it starts this scope's launcher, even if someone has since changed its timeout."""
    match = _OURS.match(str(entry.handler.get("command")))
    return match is not None and (match["scope"] or "project") == (scope.agent or scope.name)


def is_hookpacks(entry: Entry) -> bool:
    """Whether it starts packs, of any scope and in either form of install."""
    return bool(_OURS.match(str(entry.handler.get("command"))) or folder_run_by(entry))


def pack_of(entry: Entry) -> str | None:
    """The pack that has this entry to itself."""
    match = _OURS.match(str(entry.handler.get("command")))
    return match["pack"] if match else None


def launcher_flags(scope: Scope) -> list[str]:
    if scope.agent:
        return [f"--{scope.agent}"]
    return [] if scope.name == "project" else [f"--{scope.name}"]


def _shared_entry(scope: Scope, members: list[_Member]) -> Entry:
    event = members[0].entry.event
    handlers = [member.entry.handler for member in members]
    guards = [member.pack.name for member in members if member.blocks_if_broken]
    handler: dict[str, Any] = {
        "type": "command",
        "command": _launch(scope, event, [], list(dict.fromkeys(guards))),
        "shell": "bash",
    }
    # The launcher holds each pack to its own time, so the client's limit need only be no shorter.
    usual = EVENTS[event].default_timeout
    needed = sum(each.get("timeout", usual or 600) for each in handlers)
    if guards or usual is None or needed > usual:
        handler["timeout"] = needed
    if guards:
        handler["onFailure"] = "block"
    if all("statusMessage" in each for each in handlers):
        handler["statusMessage"] = ", ".join(dict.fromkeys(h["statusMessage"] for h in handlers))
    matchers = [shared_matcher(*member.entry, member.pack.capabilities) for member in members]
    return Entry(event, joined_matcher(list(filter(None, matchers))), handler)


def own_entry(scope: Scope, pack: Metadata, entry: Entry) -> Entry:
    """An entry of the pack's hooks.json, as it stands in settings if it shares no process."""
    handler, name = dict(entry.handler), pack.name
    if handler["type"] != "command":
        return entry
    guards = [name] if _Member(pack, entry).blocks_if_broken else []
    if handler["command"] == LAUNCHER_COMMAND:
        command = _launch(scope, entry.event, [name], guards)
    else:
        own = (
            from_arguments([handler["command"], *handler.pop("args")])
            if "args" in handler
            else from_shell(handler["command"])
        )
        command = _find_plugin(scope, entry.event, name, guards) + own
    return entry._replace(handler={**handler, "command": command, "shell": "bash"})


def _revocation_entry(scope: Scope, name: str) -> Entry:
    """The client runs other kinds of handler itself, so all we can do is tell of a revocation."""
    command = _find_plugin(scope, "SessionStart", name, []) + ":"
    return Entry("SessionStart", None, {"type": "command", "command": command, "shell": "bash"})


def _launch(scope: Scope, event: str, words: list[str], guards: list[str]) -> str:
    """run.sh ends in exec, so what follows it runs only on failure."""
    opening = _opening(scope, event, guards)
    ending = _UNLESS_NOEXEC if scope.is_managed and guards else ""
    return f"{opening}{_source(scope, words, guards)}; {_failure(scope, event, guards)}{ending}"


def _find_plugin(scope: Scope, event: str, name: str, guards: list[str]) -> str:
    """What comes before another plugin's command. The launcher prints its checked folder."""
    # The subshell's `d` is lost, and the failure of a guard needs it.
    failure = _failure(scope, event, guards).replace("$d", "${CLAUDE_PROJECT_DIR:-.}/.claude")
    return (
        f"{_opening(scope, event, guards)}r=$({_source(scope, [name, '--root'], guards)}); "
        f"case $r in -) exit 0;; '{{'*) printf %s \"$r\"; exit 0;; '') {failure}; exit;; esac; "
        'export CLAUDE_PLUGIN_ROOT="$r" '
        f'CLAUDE_PLUGIN_DATA="$HOME/.local/state/hookpack/data/{name}"; '
    ) + (_SYSTEM_TOOLS if scope.is_managed else "")


def _opening(scope: Scope, event: str, guards: list[str]) -> str:
    can_lock_out = event == "PreToolUse" and scope.kind.in_project and not scope.agent
    as_sh = _AS_PLAIN_SH if scope.is_managed else _AS_SH
    start = _PAST_POWERSHELL + as_sh if can_lock_out else as_sh
    return start + (f"hp='{' '.join(guards)}'; " if guards else "")


def _source(scope: Scope, words: list[str], guards: list[str]) -> str:
    words = launcher_flags(scope) + words
    arguments = f"set -- {' '.join(words)}; " if words else ""
    if scope.agent:
        return f'{arguments}{_FIND_PROJECT[scope.agent]}cd "$d/hookpack" {_SOURCE}'
    if scope.name == "project" and guards:
        return f'{arguments}d=${{CLAUDE_PROJECT_DIR:-.}}/.claude; cd "$d/hookpack" {_SOURCE}'
    return arguments + " || ".join(f"cd {folder}" for folder in _folders(scope)) + f" {_SOURCE}"


def _folders(scope: Scope) -> list[str]:
    in_project = f'"${{CLAUDE_PROJECT_DIR:-.}}/.claude/{scope.folder.name}"'
    if scope.name == "project":
        return [in_project]
    if scope.name == "user" and scope.folder.is_relative_to(Path(home())):
        return ['"$HOME"/' + quote(scope.folder.relative_to(Path(home())).as_posix())]
    if re.search("[\ud800-\udfff]", str(scope.folder)):
        raise HookpackError(
            f"{scope.folder} is not a UTF-8 path, so settings cannot name it. Rename the folder."
        )
    if scope.is_managed:
        return [quote(scope.deployed_folder)]
    # Local settings also load in subfolders and worktrees, and the project may have moved.
    return [quote(scope.folder.as_posix()), *([in_project] if scope.name == "local" else [])]


def _failure(scope: Scope, event: str, guards: list[str]) -> str:
    """The client echoes some entries whole, so these words must not alarm."""
    needs = "python3 and .claude/" + scope.folder.name
    if scope.is_managed:
        needs = "python3 and its managed folder. Tell whoever manages this machine."
        if guards:
            return f'echo "$hp needs {needs}" >&2; exit 2'
    if guards:
        # After a checkout from before the install, the client still runs the entry for a while.
        look = 'grep -qs d/hookpack "$d/settings.json"'
        is_gone = f"{look}; case $?:$d in [12]:[!.]*) exit 0;; esac; "
        return (is_gone if scope.name == "project" else "") + (
            "for n in $hp; do case ,$HOOKPACK_DISABLE, in *[,\\ ]$n,*) ;; "
            f'*) echo "$n needs {needs}, or HOOKPACK_DISABLE=$n" >&2; exit 2; esac; done'
        )
    if EVENTS[event].wants_path:
        return f"echo 'hookpack needs {needs}' >&2; exit 1"
    notice = f"""echo '{{"systemMessage":"hookpack needs {needs}"}}'"""
    if scope.name == "project":
        notice = f"[ -d .keep ] && [ ! -e lock.toml ] || {notice}"  # A branch from before it.
    return notice if scope.is_managed else f'[ "$HOOKPACK_DISABLE" ] || {notice}'
