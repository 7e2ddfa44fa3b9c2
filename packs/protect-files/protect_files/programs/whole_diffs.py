"""Would a diff or a log of the whole tree show a secret? Version control is asked."""

from __future__ import annotations

import os

from hookpack.runtime import paths
from hookpack.runtime._facts.secrets import TEMPLATE_ENDINGS
from hookpack.runtime._shell.programs.arguments import Arguments, after
from hookpack.runtime._shell.programs.effects import NOTHING
from hookpack.runtime.shell.model import UNKNOWN, Call, Word
from protect_files.defaults import may_be_secret
from protect_files.policy import HOLDS_CREDENTIAL, SECRET, Finding, Policy
from protect_files.programs.git_index import may_track_secret
from protect_files.shell_guard import Guard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookpack.runtime._shell.programs.effects import Marks

MAX_COMMITS = 2000
_MAX_SHOWN = 50
# Only the options that choose commits are passed on. Others could write a file or run a program.
_FLAGS = """--cached --staged --merge-base --all --branches --tags --remotes --first-parent
    --no-merges --merges --not -i"""
_VALUED = "-n --max-count --skip -S -G --grep --author --since --after --until --before"
_QUIET = ("--no-ext-diff", "--no-textconv", "--no-color", "--no-renames")


def in_git_diff(subcommand: str, arguments: Arguments, call: Call, guard: Guard) -> Marks:
    """`subcommand` is diff, log or show."""
    cwd = os.path.normpath(guard.known(call.cwd))
    top = paths.work_root(cwd, cwd)
    # Another repository's configuration could name a filter to run, before anyone has agreed.
    is_own = any(paths.relative(root, top) is not None for root in guard.policy.roots())
    words = [*arguments.operands]
    if not is_own or any(UNKNOWN in word or word.startswith("-") for word in words):
        return NOTHING
    specs = ["--", *after(call.argv, "--")] if "--" in call.argv else []
    revisions = words[: len(words) - len(specs[1:])]
    if _names_only_files(words, specs[1:], cwd):
        return NOTHING
    is_unstaged = subcommand == "diff" and not revisions and not arguments.has("--cached --staged")
    if is_unstaged and not guard.policy.custom and not may_track_secret(top):
        return NOTHING
    from protect_files.programs.repository import ask_git

    chosen = _choosing_options(subcommand, arguments, call)
    names = ask_git(cwd, subcommand, "--name-only", *_QUIET, *chosen, *revisions, *specs)
    for name, (finding, commits) in _secret_files(names, top, guard.policy).items():
        if commits:
            again = ["show", "--format=", *commits]
        else:
            again = ["diff", *chosen, *(word for word in revisions if not _is_pathspec(word, cwd))]
        if _shows_secret(ask_git(cwd, *again, *_QUIET, "--", f":(top,literal){name}"), finding):
            leave_out = f"':(top,exclude){name}'"
            route = f"Add `-- {leave_out}` to leave it out, or use --stat"
            if call.program in ("status", "stash"):
                route = f"Use `git diff REVISION -- {leave_out}` instead"
            finding.note = f"This would show its values. {route}."
            return frozenset((finding,))
    return NOTHING


def in_other_diff(program: str, call: Call, guard: Guard) -> Marks:
    """For `svn diff` and hg's diffs. Subversion's history is on a server, which is never asked."""
    from protect_files.checkouts import ask

    arguments = Arguments(call.argv[1:], "-r --rev -c --change -X --exclude -I -l -T -x -U")
    cwd = os.path.normpath(guard.known(call.cwd))
    revisions = arguments.values("-r --rev -c --change")
    operands = [] if call.program == "export" else arguments.operands
    whole = paths.work_root(cwd, cwd) if program == "hg" else cwd
    tops = [paths.absolute(word, cwd) for word in operands] or [whole]
    for path in (path for top in tops if os.path.isdir(top) for path in guard.notable(top)):
        if not (finding := guard.policy.on_read(path)):
            continue
        name = paths.relative(path, cwd) or path
        if program == "svn":
            shown = "" if revisions else ask("svn", "diff", "--internal-diff", "--", path)
            route = "Name the files to compare, or use --summarize"
        else:
            kept = [f"--rev={word}" for word in arguments.values("-r --rev")]
            kept += [f"--change={word}" for word in arguments.values("-c --change")]
            kept += [f"--exclude={word}" for word in arguments.values("-X --exclude")]
            if call.program == "export":
                kept = [f"--change={[*arguments.operands, *revisions, '.'][0]}"]
            command = ["log", "--patch"] if call.program == "log" else ["diff"]
            shown = ask("hg", "--cwd", cwd, *command, *kept, "--", path)
            route = f"Add `-X {name}` to `hg diff` or `hg log`, or use --stat"
        if _shows_secret(shown, finding):
            finding.note = f"This would show its values. {route}."
            return frozenset((finding,))
    return NOTHING


def _choosing_options(subcommand: str, arguments: Arguments, call: Call) -> list[str]:
    chosen = [name for name, _ in arguments.options if name in _FLAGS.split()]
    for name, value in arguments.options:
        if name in _VALUED.split() and value and UNKNOWN not in value:
            chosen.append(f"{name}={value}" if name.startswith("--") else name + value)
    chosen += [word for word in call.argv if word[:1] == "-" and word[1:].isdigit()]
    if subcommand != "diff":
        limit = [f"-{MAX_COMMITS}"] if subcommand == "log" else []
        chosen = ["--no-show-signature", "--format=%x01%H", *limit, *chosen]
    return chosen


def _names_only_files(operands: list[Word], after_dashes: list[str], cwd: str) -> bool:
    """Each of those has been judged by its name already."""
    named = after_dashes or [word for word in operands if _is_pathspec(word, cwd)]
    return bool(named) and all(os.path.isfile(os.path.join(cwd, word)) for word in named)


def _is_pathspec(word: str, cwd: str) -> bool:
    return word.startswith(":") or "*" in word or os.path.exists(os.path.join(cwd, word))


def _secret_files(names: str, top: str, policy: Policy) -> dict[str, tuple[Finding, list[str]]]:
    """Each secret file in git's list of names, with the commits that change it."""
    commits: dict[str, list[str]] = {}
    current: list[str] = []
    for line in filter(None, names.split("\n")):
        if line.startswith("\x01"):
            current = [line[1:]]
        elif policy.custom or may_be_secret(line.lower().rpartition("/")[2]) or "secrets/" in line:
            commits.setdefault(line, []).extend(current)
    found = {}
    for name, changing in commits.items():
        path = os.path.join(top, name)
        finding = policy.on_read(path)
        # A file that is secret for its content may have been deleted since.
        is_gone = not policy.only_guard and not os.path.exists(path)
        if not finding and is_gone and not policy.pattern("allow", path):
            finding = Finding(path, SECRET, HOLDS_CREDENTIAL)
        if finding:
            found[name] = finding, changing[:_MAX_SHOWN]
    return found


def _shows_secret(diff: str, finding: Finding) -> bool:
    """A committed file of dummy values is shown."""
    from hookpack.runtime._masking.formats import secrets_in

    hunks = diff.partition("\n@@")[2].split("\n")[1:]
    lines = [line[1:] for line in hunks if line[:1] in "+- " and line[:4] not in ("+++ ", "--- ")]
    text = "\n".join(lines).encode(errors="replace")
    return not finding.path.endswith(TEMPLATE_ENDINGS) and bool(secrets_in(text, finding.path))
