"""A first look at a command's words, which spares most commands the evaluation."""

from __future__ import annotations

from hookpack.runtime import paths

_OTHER_BYTES = bytes(range(256)).translate(None, b"0123456789abcdefghijklmnopqrstuvwxyz")
_NON_WORD = bytes.maketrans(_OTHER_BYTES, b" " * len(_OTHER_BYTES))
_VERBS = b"""blkdiscard chmod clc clear copy cp cpi dd del delete deletemany deletion destroy down
    downgrade drop dropall dropcluster dropdatabase dropdb dropuser erase erasedisk erasevolume
    flush flushall flushdb flywayclean fresh hookspath husky inplace lefthook ln loss lvremove mi
    mke2fs mkfs move mv obliterate prune purge rb rd refresh remove removesync replant reset ri
    rimraf rm rmdir rmdirsync rmsync rmtree rollback rsync sd shred sponge srm tee terminate
    truncate undo uninstall unlink unlinksync userdel verify vgremove wipe wipefs writefile
    writefilesync zero"""
# These count only beside one of the words that follow them.
_PAIRS = (
    (b"git", b"checkout restore clean apply submodule reflog force discard abort skip"),
    (b"ref", b"update"),
    (b"gh", b"force"),
    (b"branch", b"d m c f"),
    (b"switch", b"c f"),
    (b"tag", b"d"),
    (b"push", b"f d force mirror skip"),
    (b"commit", b"n skip veri verif"),
    (b"hg", b"revert update up checkout co clean strip shelve"),
    (b"svn", b"revert cleanup"),
    (b"p4", b"revert clean sync reconcile shelve"),
    (b"i", b"sed gsed perl ruby yq"),
    (b"place", b"sed"),
    (b"patch", b"r reverse"),
    (b"o", b"curl wget"),
    (b"archive", b"tar"),
    (b"pi", b"perl ruby"),
    (b"open", b"w wb"),
    (b"write", b"text bytes file"),
    (b"content", b"set"),
    (b"out", b"file"),
    (b"sync", b"rclone gsutil"),
    (b"schema", b"load"),
    (b"crontab", b"r"),
    (b"drizzle", b"force"),
    (b"update", b"set"),
    (b"clean", b"flyway wp"),
    (b"restore", b"clean c"),
)
# An alias cannot take the name of one of git's own commands. These are the ones in daily use.
_GIT_COMMANDS = """add am apply bisect blame branch cat-file check-ignore checkout cherry-pick clean
    clone commit config describe diff fetch grep init log ls-files ls-remote ls-tree merge
    merge-base mv pull push rebase reflog remote reset restore rev-list rev-parse revert rm shortlog
    show stash status submodule switch tag worktree"""
FORMATTING = frozenset(
    "--fix --write black clang-format fmt format gofmt goimports isort rustfmt".split()
)
_IN_PLACE = ("sed -i", "sed -E -i", "sed -Ei", "sed --in-place", "perl -pi", "perl -i")
_RETURNING = b"stash unshelve apply am patch mv move"
_COPYING = b"cp copy rsync cf czf cvf czvf"  # The last four are how tar packs.
_DISCARDING = b"rm remove clean"
SHELLS = ("sh", "bash", "zsh", "dash", "ksh", "source", ".")
PACKAGE_MANAGERS = ("npm", "pnpm", "yarn", "bun")
MAKERS = ("make", "gmake")
_LEADING = "! { command do else env exec if nice nohup sudo then time timeout"
_HERE_DOCUMENT = "\"$(cat <<'EOF'\n"
_SEPARATORS = {ord(char): "\n" for char in ";&|()`"} | {ord("'"): "", ord('"'): ""}


def words_of(text: str) -> set[bytes]:
    return set(text.encode("utf-8", "replace").lower().translate(_NON_WORD).split())


def may_be_alias(git_command: str) -> bool:
    return git_command not in _GIT_COMMANDS.split()


def may_run_script(program: str) -> bool:
    return "/" in program or program in (*SHELLS, *PACKAGE_MANAGERS, *MAKERS)


def may_format(command: str) -> bool:
    steps = _without_messages(command).translate(_SEPARATORS).split("\n")
    return any(not FORMATTING.isdisjoint(step.split()) and "--check" not in step for step in steps)


def edits_in_bulk(command: str) -> bool:
    """Whether xargs or find hands files to an edit in place."""
    return ("xargs " in command or " -exec " in command) and any(
        ("xargs " in step or " -exec " in step) and any(editor in step for editor in _IN_PLACE)
        for step in _without_messages(command).translate(_SEPARATORS).split("\n")
    )


def may_bring_back(command: str) -> bool:
    """Whether what it writes may be the user's work, which was somewhere else before."""
    words = words_of(command)
    is_moving = words.intersection(_COPYING.split()) and words.intersection(_DISCARDING.split())
    return bool(is_moving or words.intersection(_RETURNING.split()))


def may_matter(command: str, cwd: str, more_rows: list[str]) -> bool:
    """Whether it might destroy or write anything. A wrong yes costs only time."""
    command = _without_messages(command)
    return has_risky_words(command, more_rows) or leads_to_risk(command, cwd)


def _without_messages(command: str) -> str:
    """Less the quoted text of a commit or a pull request, whose words would often look risky."""
    while "git commit" in command or "gh pr" in command:
        before = command.partition('"')[0].partition("'")[0]
        rest = command[len(before) :]
        if not rest or not before.endswith((" -m ", " -am ", " --body ", " --title ")):
            break
        closing = '\nEOF\n)"' if rest.startswith(_HERE_DOCUMENT) else rest[0]
        text, found, after = rest[1:].partition(closing)
        if not found or "\nEOF\n" in text or (closing == '"' and {*"$`\\"} & {*text}):
            break
        command = f"{before}message{after}"
    return command


def leads_to_risk(text: str, cwd: str, depth: int = 0) -> bool:
    """Through a file: a script that it runs, or a setting that makes a plain push a forced one."""
    leading = _LEADING.split()
    for step in dict.fromkeys(text[:20_000].translate(_SEPARATORS).split("\n")):
        argv = step.split()
        while argv and (argv[0] in leading or "=" in argv[0] or argv[0][0] in "-0123456789"):
            del argv[0]
        if argv[1:] and argv[0] == "cd":
            folder = " ".join(word for word in argv[1:] if ">" not in word)
            cwd = paths.absolute(paths.home() + folder[1:] if folder[:1] == "~" else folder, cwd)
        elif argv[:1] == ["git"] and "push" in argv:
            from protect_work.vcs.git.settings import may_change_pushes

            if may_change_pushes(cwd):
                return True
        elif argv and may_run_script(argv[0]):
            from protect_work.scripts.finding import find_script

            if (script := find_script(argv, cwd)) and script.may_destroy(depth):
                return True
    return False


def has_risky_words(command: str, more_rows: list[str]) -> bool:
    if redirection_targets(command):
        return True
    command = command.replace("git checkout -b ", "git switch ").replace("switch -c ", "switch ")
    words = words_of(command)
    if not words.isdisjoint(_VERBS.split()):
        return True
    if b"git" in words:
        if any(may_be_alias(_git_command(text)) for text in command.split("git ")[1:]):
            return True
        # Each letter of `-anm` is an option.
        clusters = [word for word in command.split() if word[0] == "-" and word[1:].isalpha()]
        words.update(letter.encode() for letter in "".join(clusters).lower())
    if "install -m" in command or (b"fetch" in words and ":" in command):
        return True
    if b"push" in words and ("+" in command or ":" in command):
        return True
    for word, partners in _PAIRS:
        if word in words and not words.isdisjoint(partners.split()):
            return True
    programs = [name for row in more_rows for name in row.strip().partition(" ")[0].split("|")]
    return any(name.strip("*") in command for name in programs)


def _git_command(text: str) -> str:
    """Of what follows `git `: the first word that is none of git's own options."""
    words = iter(text.split(None, 9))
    for word in words:
        if word in ("-C", "-c"):
            next(words, "")
        elif word[0] != "-":
            return word.partition(";")[0].rstrip(")")
    return "status"


def redirection_targets(text: str) -> list[str]:
    """The word after each `>`, apart from descriptors, /dev/null and plain names in /tmp."""
    words = (rest.lstrip(" ")[:100].partition(" ")[0] for rest in text.split(">")[1:])
    return [word for word in words if not _is_harmless_target(word)]


def _is_harmless_target(target: str) -> bool:
    if target.startswith(("&1", "&2", "/dev/null")):
        return True
    return target.startswith("/tmp/") and "/" not in target[5:] and "$" not in target
