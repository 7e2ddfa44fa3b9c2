"""Git: what it fetches, where it pushes, and what it is told to run."""

import posixpath
import re

from hookpack.audit.follow import marks, scripts, shell
from hookpack.audit.follow.flow import Flow
from hookpack.audit.follow.run import Update
from hookpack.audit.follow.tools import Model
from hookpack.runtime._facts.hosts import host_of
from hookpack.runtime._shell.channels import marks_of
from hookpack.runtime._shell.programs.arguments import Arguments
from hookpack.runtime._shell.programs.rows import parse
from hookpack.runtime.shell.model import UNKNOWN, Word

_RUNS = (
    r"(?i)core\.(fsmonitor|sshcommand|pager|editor)|alias\..*|credential\..*helper|diff\.external"
    r"|filter\..*"
)
_HARMLESS = r"(?i)user\.|safe\.directory|init\.defaultbranch|color\.|advice\.|pull\.|push\."
_MAIN_LINES = ("HEAD", "main", "master", "trunk", "develop", "dev", UNKNOWN)
_SUMMARIES = "--stat --shortstat --numstat --name-only --name-status --quiet"
_WITH_VALUES = "-b -B --branch --depth -m -o --output --file --filter -s --source"


def git(flow: Flow, name: str, words: list[Word]) -> Word:
    leading = parse(name, words)
    for folder in leading.values("-C"):
        flow.cwd = flow.absolute(folder)
    for setting in leading.values("-c"):
        _setting(flow, *setting.partition("=")[::2])
    action, *rest = leading.operands or [Word()]
    printed = _ACTIONS[action](flow, action, rest) if action in _ACTIONS else None
    return marks.unknown() if printed is None else printed


def _operands(words: list[Word]) -> list[Word]:
    return Arguments(words, _WITH_VALUES).operands


def _locate(flow: Flow, action: str, words: list[Word]) -> Word | None:
    if "--show-toplevel" in words:
        return Word(f"{flow.root}\n")
    return Word(f"{flow.root}/.git") if {"--git-dir", "--git-common-dir"} & {*words} else None


def _configure(flow: Flow, action: str, words: list[Word]) -> None:
    options = Arguments(words, _WITH_VALUES)
    if len(options.operands) < 2 or options.has("--get --get-all --unset"):
        return
    key, value = options.operands[-2:]
    if options.has("--global --system") and key != "get":
        rule = "installs-program" if re.match(_HARMLESS, key) else "persistence"
        flow.report(rule, f"sets {key} in git's global configuration")
    _setting(flow, key, value)


def _clone(flow: Flow, action: str, words: list[Word]) -> None:
    address, *named = _operands(words) or [Word()]
    if ":" in address or UNKNOWN in address:
        folder = named[0] if named else posixpath.basename(address)
        flow.fill(folder.removesuffix(".git"), flow.connect(address, marks.NONE).marks)


def _name_remote(flow: Flow, action: str, words: list[Word]) -> None:
    operands = _operands(words)
    if operands[2:] and operands[0] in ("add", "set-url"):
        flow.disk.remotes[operands[1]] = operands[2]


def _stage(flow: Flow, action: str, words: list[Word]) -> None:
    files = [word for word in _operands(words) if flow.absolute(word) != flow.root]
    flow.disk.staged |= marks_of(map(flow.read, files))


def _push(flow: Flow, action: str, words: list[Word]) -> None:
    operands = _operands(words)
    remote = operands[0] if operands else "origin"
    address = flow.disk.remotes.get(remote, remote)
    everything = marks.mark("project", "the repository") if ":" in address else marks.NONE
    flow.connect(address, flow.disk.staged | everything | marks_of(operands))


def _fetch(flow: Flow, action: str, words: list[Word]) -> None:
    operands = _operands(words)
    flow.disk.fetched = [*operands[:2]]
    if operands:
        address = flow.disk.remotes.get(operands[0], operands[0])
        flow.connect(address if ":" in address else UNKNOWN, marks_of(operands), login=True)


def _pull(flow: Flow, action: str, words: list[Word]) -> None:
    _fetch(flow, action, words)
    _note_update(flow, *_operands(words)[:2])


def _merge(flow: Flow, action: str, words: list[Word]) -> None:
    """Also any other action that brings the files to a commit, which may be a fetched one."""
    commit = ["", *_operands(words)][-1]
    if action == "reset" and "--hard" not in words:
        return
    if found := re.fullmatch(r"(?:refs/)?(?:remotes/)?([^/]+)/(.+)", commit):
        if found[1] in ("origin", "upstream", *flow.disk.remotes):
            _note_update(flow, found[1], found[2])
    elif commit == "FETCH_HEAD":
        _note_update(flow, *flow.disk.fetched)
    elif "@{u" in commit:
        _note_update(flow)


def _note_update(flow: Flow, remote: str = "origin", branch: str = "HEAD") -> None:
    if UNKNOWN in flow.cwd:
        return
    address = flow.disk.remotes.get(remote, remote)
    source = host_of(address) if ":" in address else f"{address}/{branch}"
    # A folder that the project does not have holds a checkout of its own.
    is_project = (rel := flow.relative(flow.cwd)) is not None and flow.scan.tree.is_dir(rel)
    # The project's own line of work is what the user would pull next, and review then.
    is_usual = is_project and address in ("origin", "upstream", UNKNOWN) and branch in _MAIN_LINES
    update = Update(source, "medium" if is_usual else "high")
    flow.run.pulled[flow.root if is_project else flow.cwd] = update


def _show(flow: Flow, action: str, words: list[Word]) -> Word | None:
    ref, colon, file = ["", *_operands(words)][-1].partition(":")
    return (_from_ref(ref) or flow.contents(f"{flow.root}/{file}")) if colon else None


def _export(flow: Flow, action: str, words: list[Word]) -> Word | None:
    options = Arguments(words, _WITH_VALUES)
    if options.has(_SUMMARIES):
        return None
    data = marks.unknown(marks.mark("project", "the project's code"))
    for file in options.operands[1:2] if action == "bundle" else options.values("-o --output"):
        flow.write(file, data)
    return data


def _credential(flow: Flow, action: str, words: list[Word]) -> Word:
    return marks.unknown(marks.mark("secret", "git's credentials"))


def _from_ref(ref: str) -> Word | None:
    """What another commit holds is not what was reviewed, and a name can move to any commit."""
    if ref in ("", "HEAD", "@") or ref.startswith(UNKNOWN):
        return None
    kind = "checked" if re.fullmatch(r"[0-9a-f]{40}", ref) else "download"
    return marks.unknown(marks.mark(kind, f"git's {ref}"))


def _check_out(flow: Flow, action: str, words: list[Word]) -> None:
    options = Arguments(words, _WITH_VALUES)
    files = list(options.operands)
    if action == "checkout" and len(files) == 1:
        _merge(flow, action, words)
    ref = files.pop(0) if action == "checkout" and files else options.last("-s --source") or ""
    if "--" in words[:1] or flow.is_file(ref) or not (data := _from_ref(ref)):
        return
    for file in files:
        if not flow.scan.tree.is_dir(flow.relative(file) or ""):
            flow.write(file, data)


def _setting(flow: Flow, key: str, value: str) -> None:
    if key.lower() == "core.hookspath":
        for hook in flow.glob(f"{value}/*"):
            scripts.run_file(flow.child(), hook, None)
    elif re.fullmatch(_RUNS, key):
        shell.run(flow.child(), value.removeprefix("!"))


_ACTIONS: dict[str, Model] = {
    "rev-parse": _locate,
    "config": _configure,
    "clone": _clone,
    "remote": _name_remote,
    "add": _stage,
    "push": _push,
    "credential": _credential,
    "pull": _pull,
    **dict.fromkeys(("fetch", "ls-remote"), _fetch),
    **dict.fromkeys(("merge", "rebase", "reset", "switch"), _merge),
    **dict.fromkeys(("show", "cat-file"), _show),
    **dict.fromkeys(("checkout", "restore"), _check_out),
    **dict.fromkeys(("archive", "bundle", "diff", "format-patch"), _export),
}
MODELS: dict[str, Model] = {"git": git}
