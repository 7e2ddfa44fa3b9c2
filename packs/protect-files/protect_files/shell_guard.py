"""Refuse a shell command by what it would read, write or delete."""

from __future__ import annotations

import os

from hookpack.runtime import paths
from hookpack.runtime._facts.secrets import TEMPLATE_ENDINGS
from hookpack.runtime._facts.toolchains import LOCK_FILES
from hookpack.runtime._masking import MARKER_START
from hookpack.runtime._shell.evaluate import evaluate
from hookpack.runtime._shell.programs.effects import NOTHING, Effects
from hookpack.runtime.shell.model import UNKNOWN, Call, ShellError, Stream
from hookpack.runtime.text import well_formed
from protect_files import defaults, programs
from protect_files.policy import CREDENTIAL, READ_ONLY, SECRET, Finding, Policy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from hookpack.runtime._shell.programs.effects import Marks
    from protect_files.walk import Walker

# Marks data that came from a file such as .env.example. A secret's mark is its Finding.
TEMPLATE = "template"
# A command without one of these prints no credential.
_CREDENTIAL_WORDS = "auth,token,credential,login,secret,pass,vault,sops,op read,sts ".split(",")
_CUT_LINES = ("cut", "awk", "gawk", "sed", "grep", "egrep", "rg", "jq")
_KEEP_LINES = ("cat", "grep", "egrep", "rg", "sort", "uniq", "head", "tail", "env", "printenv")
_LINE_FILTERS = ("grep", "head", "sort", "tail", "uniq", "wc")


class Refused(Exception):
    def __init__(self, finding: Finding) -> None:
        self.finding = finding


class Guard(Effects):
    """Raises Refused at the first effect that the policy forbids."""

    def __init__(self, policy: Policy, text: str) -> None:
        self.policy = policy
        self.text = text
        self.has_pipes = _may_pass_names_on(text)
        self.opens_files = False  # It has run `p4 edit` or `svn lock`.
        self.new_worktrees: list[str] = []
        self._has_reshaped = False  # A secret's lines may no longer be NAME=VALUE.
        self._walker: Walker | None = None

    def check(self, text: str) -> None:
        policy = self.policy
        known = {"HOME": policy.home, "CLAUDE_PROJECT_DIR": policy.project}
        for name in ("USERPROFILE", "APPDATA"):
            if folder := os.getenv(name):
                known[name] = folder
        # To the shell, a backslash in a variable would escape the next character of a glob.
        known = {name: path.replace(os.sep, "/") for name, path in known.items()}
        try:
            evaluate(text, policy.cwd.replace(os.sep, "/"), self, known, both_ways=True)
        except ShellError as error:
            from protect_files.unparsed import named_in

            self.refuse(named_in(text, policy, str(error)))

    @property
    def walker(self) -> Walker:
        if self._walker is None:
            from protect_files.walk import Walker

            self._walker = Walker(self.policy)
        return self._walker

    def refuse(self, finding: Finding | None) -> None:
        if finding:
            raise Refused(finding)

    def known(self, path: str) -> str:
        """With a stand-in for each unknown part, so that `$DIR/.env` is judged by its name."""
        return os.path.join(self.policy.cwd, paths.native(path.replace(UNKNOWN, "…")))

    def contents(self, path: str) -> Marks:
        if finding := self.policy.on_read(self.known(path)):
            return frozenset((finding,))
        name = os.path.basename(path)
        is_template = any(ending[1:] in name for ending in TEMPLATE_ENDINGS)
        return frozenset((TEMPLATE,)) if is_template else NOTHING

    def call(self, call: Call) -> Stream:
        if any(word in " ".join(call.argv[:8]) for word in _CREDENTIAL_WORDS):
            from protect_files.programs.credentials import printed_credential

            if not self.policy.only_guard and (finding := printed_credential(call)):
                return Stream(marks=frozenset((finding,)))
        printed = super().call(call)
        if not printed.marks or not (secrets := secrets_in(printed.marks)):
            return printed
        if call.program in _CUT_LINES and not self._has_reshaped:
            from protect_files.programs.key_names import prints_only_names

            if prints_only_names(call, [secret.path for secret in secrets]):
                return Stream()
        self._has_reshaped |= call.program not in _KEEP_LINES or "-o" in call.argv
        return printed

    def hands_on(self, marks: Marks) -> None:
        """Data goes to a program that is not followed. A printed credential is meant for that."""
        self.sends(frozenset(found for found in secrets_in(marks) if found.tier != CREDENTIAL))

    def sends(self, marks: Marks) -> None:
        self.refuse(next(iter(secrets_in(marks)), None))

    def show(self, stream: Stream, line: int) -> None:
        self.sends(stream.marks)

    def changes(self, path: str, marks: Marks = NOTHING, is_copy: bool = False) -> None:
        path = self.known(path)
        if is_copy and (self._seeds_worktree(path, marks) or self._backs_up_state(path, marks)):
            return
        self.sends(marks)
        finding = self.policy.on_write(path)
        if not finding or self._is_scratch(finding):
            self.refuse(None if self.opens_files else self.policy.on_edit(path))
            if MARKER_START in self.text and not self.policy.only_guard:
                from protect_files.markers import marker_written

                self.refuse(marker_written(self.text, path))
            return
        if finding.tier == SECRET:
            may_create = TEMPLATE in marks
        else:
            may_create = is_copy and finding.rule in LOCK_FILES
        if not may_create or os.path.exists(path):
            raise Refused(finding)

    def _seeds_worktree(self, path: str, marks: Marks) -> bool:
        if len(secrets := secrets_in(marks)) != 1 or os.path.lexists(path):
            return False
        from protect_files.worktrees import is_same_file_of_worktree

        return is_same_file_of_worktree(secrets[0].path, path, self.new_worktrees)

    def _backs_up_state(self, path: str, marks: Marks) -> bool:
        """The copy is protected only once it exists, so the command may do nothing else."""
        if not path.endswith((".tfstate.bak", ".tfstate.backup")) or os.path.lexists(path):
            return False
        from protect_files.contents import is_ignored

        is_alone = self.text.startswith("cp ") and set(self.text).isdisjoint(";&|(`\n")
        sources = [os.path.normpath(secret.path) for secret in secrets_in(marks)]
        if not is_alone or sources != [os.path.normpath(path).rpartition(".")[0]]:
            return False
        return is_ignored(path) and not self.policy.pattern("allow", path)

    def removes(self, path: str) -> None:
        path = self.known(path)
        # `rm -r link/` goes through the link; `rm -r link` does not.
        through = path.endswith(("/", "/."))
        finding = self.policy.on_write(path, follow=through)
        if finding and not self._is_scratch(finding):
            raise Refused(finding)
        if os.path.isdir(path) and (through or not os.path.islink(path)):
            for _, finding in self.walker.protected_in(path, changing=True):
                if not self._is_scratch(finding):
                    raise Refused(finding)

    def _is_scratch(self, finding: Finding) -> bool:
        """Whether it is protected by default, but is nobody's work."""
        from protect_files.contents import is_copy_of_template, is_ignored

        if finding.tier == SECRET and finding.rule.startswith(".env"):
            return is_copy_of_template(finding.path)
        is_clone = finding.rule.removesuffix("/**") in defaults.VCS_FOLDERS
        if finding.tier != READ_ONLY or not (is_clone or finding.rule in LOCK_FILES):
            return False
        if not is_clone and is_ignored(finding.path):
            return True
        for root in (*reversed(self.policy.roots()), self.policy.home):
            if (below := paths.relative(finding.path, root)) is not None:
                return not defaults.GENERATED_FOLDERS.isdisjoint(below.split("/")[:-1])
        return self.policy.is_temporary(finding.path)

    def notable(self, folder: str, changing: bool = False, follow: bool = False) -> Iterator[str]:
        return (path for path, _ in self.walker.protected_in(self.known(folder), changing, follow))

    def model_of(self, family: str) -> Callable[[Call, Guard], Stream] | None:
        return programs.model_of(family) or super().model_of(family)

    def unknown(self, call: Call) -> Stream:
        from protect_files.programs.unknown import unknown

        return unknown(call, self)

    def code(self, language: str, source: Stream, call: Call) -> Marks:
        from protect_files.programs.interpreters import run_code

        return run_code(language, source, call, self)

    def source(self, path: str, call: Call) -> Stream:
        return Stream(marks=self.contents(path))

    def wrapper(self, call: Call) -> Marks:
        from protect_files.programs.env_files import loaded_by

        return loaded_by(call, self)

    def sets(self, key: str, marks: Marks) -> bool:
        from protect_files.programs.env_files import defines_secret

        return any(defines_secret(finding.path, key) for finding in secrets_in(marks))


def secrets_in(marks: Marks) -> list[Finding]:
    return sorted((mark for mark in marks if isinstance(mark, Finding)), key=lambda f: f.path)


def check_shell(text: str, policy: Policy) -> Finding | None:
    text = well_formed(text)
    try:
        Guard(policy, text).check(text)
    except Refused as refusal:
        return refusal.finding
    return None


def _may_pass_names_on(text: str) -> bool:
    """Whether a list of names that one program prints could reach one that opens them."""
    if "(" in text or "`" in text or "--files" in text:
        return True
    piped = text.replace("||", ";").split("|")[1:]
    return any(part.strip().partition(" ")[0] not in _LINE_FILTERS for part in piped)
