"""Decide whether one path is protected, and by which rule."""

from __future__ import annotations

import os

from hookpack.runtime import paths
from hookpack.runtime._facts.secrets import SOURCE_ENDINGS, TEMPLATE_ENDINGS
from hookpack.runtime._facts.toolchains import LOCK_FILES
from protect_files import defaults
from protect_files.spellings import folds_case, spellings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hookpack.runtime.event import Event
    from protect_files.custom import CustomRules

# The tiers. GUARD is read-only, and no `allow` entry opens it.
SECRET, READ_ONLY, GUARD = "secret", "read-only", "guard"
# What else is refused: printing a credential, writing a marker, editing a file that is not opened.
CREDENTIAL, MARKER, UNOPENED = "credential", "marker", "unopened"

HOLDS_CREDENTIAL = "files that hold a credential"
_IGNORED_TOKEN = "ignored files that hold a token"
_HOME_ENDINGS = (*defaults.HOME_SECRETS, *defaults.HOME_IF_CREDENTIAL)
_AGENT_FOLDERS = (".codex", ".gemini", ".copilot", "copilot")


class Finding:
    def __init__(self, path: str, tier: str, rule: str, note: str = "") -> None:
        self.path = path
        self.tier = tier
        self.rule = rule
        self.note = note


class Policy:
    def __init__(self, options: dict[str, Any], project: str, cwd: str, folder: str = "") -> None:
        self.project = project
        self.cwd = cwd
        self.folder = folder
        self.home = paths.home()
        self.can_mask = False  # Whether masking backs up a guess that a call prints no secret.
        self.only_guard = False  # To see whether a refused call touches the guard's files too.
        self.custom: CustomRules | None = None
        if options["secret"] or options["read_only"] or options["allow"]:
            from protect_files.custom import CustomRules

            self.custom = CustomRules(options, self.roots(), self.home)

    @classmethod
    def of(cls, event: Event) -> Policy:
        policy = cls(event.pack.options, event.pack.project, event.cwd, event.pack.folder)
        is_maskable = event.name == "PreToolUse" and event.tool_name != "Monitor"
        policy.can_mask = event.can_mask and is_maskable
        return policy

    def short_name(self, path: str) -> str:
        for folder, start in [*((root, "") for root in reversed(self.roots())), (self.home, "~/")]:
            if below := paths.relative(path, folder):
                return start + below
        return path

    def is_temporary(self, path: str) -> bool:
        """In a temporary folder, and not in the project or HOME, which may be there too."""
        if any(paths.relative(path, own) is not None for own in (*self.roots(), self.home)):
            return False
        if paths.relative(self.project, os.path.dirname(path)) is not None:
            return False  # The repository round the project.
        temporary = [paths.native("/tmp"), "/var/tmp", os.getenv("TMPDIR") or "/tmp"]
        temporary += [os.path.realpath(folder) for folder in temporary]  # macOS: /private/…
        return any(paths.relative(path, folder) for folder in temporary)

    def is_worked_on(self, path: str) -> bool:
        """Ordinary settings with a token among them, which masking lets be searched and linted."""
        finding = self.on_read(path) if self.can_mask else None
        return finding is not None and finding.rule in (_IGNORED_TOKEN, HOLDS_CREDENTIAL)

    def on_edit(self, path: str) -> Finding | None:
        """What must be done before this file is written in place."""
        try:
            if self.only_guard or os.stat(path).st_mode & 0o222:
                return None
        except (OSError, ValueError):
            return None
        from protect_files.checkouts import opening_command

        command = opening_command(os.path.realpath(path), self.cwd)
        return Finding(path, UNOPENED, command) if command else None

    def roots(self) -> list[str]:
        """The folders that patterns start from: the project, and the working copy in use."""
        roots = [self.project, paths.work_root(self.cwd, self.project)]
        if paths.relative(self.project, roots[1]) is not None:
            roots.pop()  # The project is a folder of a larger repository.
        return list(dict.fromkeys(roots + [os.path.realpath(root) for root in roots]))

    def on_read(self, path: str) -> Finding | None:
        """What forbids showing or sending this file, by any of its names."""
        for spelling in spellings(path):
            if finding := self.judge(spelling, folds_case(spelling), changing=False):
                return finding
        return None

    def on_write(self, path: str, follow: bool = True) -> Finding | None:
        """What forbids changing this file. Deleting a link does not `follow` it."""
        for spelling in spellings(path, follow):
            if finding := self.judge(spelling, folds_case(spelling), changing=True):
                return finding
        return None

    def judge(self, path: str, folded: bool, changing: bool) -> Finding | None:
        """Judge one spelling. `folded` says that the disk ignores letter case."""
        path = path.replace("/", os.sep)
        parts = self._own_parts(path.lower() if folded else path, folded)
        if changing and (rule := self._guard_rule(path, parts)):
            return Finding(path, GUARD, rule)
        if self.only_guard:
            return None
        is_shipped = not defaults.DEPENDENCY_FOLDERS.isdisjoint(parts)
        default = "" if is_shipped else self._secret_rule(path, parts, folded)
        tier, rule = SECRET, default or self.pattern("secret", path, folded)
        if not rule and changing:
            default = "" if is_shipped else _read_only_rule(parts, folded)
            tier, rule = READ_ONLY, default or self.pattern("read_only", path, folded)
        if not rule or self.pattern("allow", path, folded):
            return None
        return Finding(path, tier, rule)

    def pattern(self, option: str, path: str, folded: bool = False) -> str:
        """The user's pattern in this option that takes in the path, or nothing."""
        return self.custom.find(option, path, folded) if self.custom else ""

    def _own_parts(self, path: str, folded: bool) -> list[str]:
        """The path without the folders above the project, which may well be called `secrets`."""
        parts = path.split(os.sep)
        if paths.relative(path, self.project) is not None:
            return parts[len(self.project.rstrip(os.sep).split(os.sep)) :] or [""]
        shared = 0
        for root in (self.project, os.path.realpath(self.project)):
            above = (root.lower() if folded else root).split(os.sep)
            differing = (n for n, pair in enumerate(zip(parts, above)) if pair[0] != pair[1])
            shared = max(shared, next(differing, len(above)))
        return parts[min(shared, len(parts) - 1) :]

    def _secret_rule(self, path: str, parts: list[str], folded: bool) -> str:
        name = parts[-1]
        if name == ".env" or name.startswith(".env."):
            # A folder of this name is a virtualenv.
            if not name.endswith(TEMPLATE_ENDINGS) and not os.path.isdir(path):
                rule = ".env" if name == ".env" else ".env.*"
                return "" if self._is_throwaway(path) else rule
        elif name in defaults.SECRET_NAMES:
            return name
        elif name.endswith(defaults.KEY_STORE_ENDINGS) and os.path.exists(path):
            return "*" + name[name.rfind(".") :]
        elif name.endswith(defaults.MAYBE_KEY_ENDINGS) or name[:3] == "id_" or ".ssh" in parts:
            from protect_files.keys import holds_private_key

            if holds_private_key(path):
                return "private keys"
        in_secrets = "secrets" in parts[:-1] and not name.endswith(SOURCE_ENDINGS)
        if in_secrets and not os.path.isdir(path):
            return "secrets/**"
        rule = self._home_rule(path.lower() if folded else path, folded)
        return rule or self._content_rule(path, parts)

    def _is_throwaway(self, path: str) -> bool:
        return self.is_temporary(path) and not _credential_rule(path)

    def _content_rule(self, path: str, parts: list[str]) -> str:
        name = parts[-1]
        if name.endswith(TEMPLATE_ENDINGS) or not defaults.may_be_settings(name):
            return ""
        if name in LOCK_FILES or not os.path.isfile(path):
            return ""
        if defaults.may_hold_credential(name.lower()) or name == os.getenv("P4CONFIG"):
            return _credential_rule(path)
        from protect_files.contents import is_ignored_token_file

        is_own = defaults.GENERATED_FOLDERS.isdisjoint(parts[:-1]) and ".git" not in parts
        return _IGNORED_TOKEN if is_own and is_ignored_token_file(path) else ""

    def _home_rule(self, path: str, folded: bool) -> str:
        posix = path.replace(os.sep, "/")
        folders = [folder for folder in defaults.HOME_SECRET_FOLDERS if folder in posix]
        if not folders and not posix.endswith(_HOME_ENDINGS):
            return ""
        for home in (self.home, os.path.realpath(self.home), paths.profile()):
            below = paths.relative(path, home.lower() if folded else home) or ""
            if below in defaults.HOME_SECRETS:
                return f"~/{below}"
            if below in defaults.HOME_IF_CREDENTIAL:
                return _credential_rule(path)
            if folders and below.startswith(folders[0]):
                return f"~/{folders[0]}**"
        return ""

    def _guard_rule(self, path: str, parts: list[str]) -> str:
        """The pack's own files and state, and the settings that load it."""
        could_be_one = (
            "hookpack" in path.lower()
            or paths.relative(path, self.folder or os.devnull) is not None
            or parts[-1] in paths.SETTINGS_NAMES
            or (len(parts) > 1 and parts[-2].lower() in _AGENT_FOLDERS)
            or self._is_loaded_settings(path)
        )
        if not could_be_one:
            return ""
        from protect_files.own_files import guard_rule

        return guard_rule(self, path)

    def settings_files(self, roots: list[str]) -> list[str]:
        names = paths.SETTINGS_NAMES
        in_roots = [f"{root}{os.sep}.claude{os.sep}{name}" for root in roots for name in names]
        return [*in_roots, os.path.join(paths.client_dir(), names[0])]

    def _is_loaded_settings(self, path: str) -> bool:
        """Settings may be a link to a file of any name in a dotfiles repository."""
        return any(
            os.access(file, os.F_OK) and os.access(path, os.F_OK) and os.path.samefile(file, path)
            for file in self.settings_files([self.project])
        )


def _credential_rule(path: str) -> str:
    from protect_files.contents import holds_credential

    return HOLDS_CREDENTIAL if holds_credential(path) else ""


def _read_only_rule(parts: list[str], folded: bool) -> str:
    name = parts[-1]
    # git's own advice is to remove a stale lock, and it has no command for the list of excludes.
    if ".git" in parts and (name == "index.lock" or parts[-2:] == ["info", "exclude"]):
        return ""
    for lock_file in LOCK_FILES:
        if name == (lock_file.lower() if folded else lock_file):
            return lock_file
    for index, part in enumerate(parts):
        if part in defaults.VCS_FOLDERS:
            return f"{part}/**"
        if part == ".claude" and (below := "/".join(parts[index + 1 :])):
            if below in paths.SETTINGS_NAMES:
                return f".claude/{below}"
            if below.startswith("hookpack"):
                return ".claude/hookpack*"
    return ""
