"""Which project is meant, and where each scope keeps its settings and packs."""

import os
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from hookpack.errors import HookpackError
from hookpack.index.company import managed_base
from hookpack.runtime._facts.agents import HOOK_FILES
from hookpack.runtime._facts.managed import SYSTEM_FOLDER
from hookpack.runtime.files import read_start
from hookpack.runtime.paths import LOCAL_SETTINGS, SETTINGS, ancestors, checkout_top
from hookpack.runtime.text import shell_word

MANAGED = "managed"
LOCK_NAME = "lock.toml"
SCHEMA_NAME = "options.schema.json"


class ScopeKind(NamedTuple):
    settings_name: str
    folder_name: str
    in_project: bool
    private: bool  # Never committed, so the folder ignores itself.


KINDS = {
    "project": ScopeKind(SETTINGS, "hookpack", in_project=True, private=False),
    "local": ScopeKind(LOCAL_SETTINGS, "hookpack.local", in_project=True, private=True),
    "user": ScopeKind(SETTINGS, "hookpack", in_project=False, private=False),
    MANAGED: ScopeKind(
        "managed-settings.d/hookpack.json", "hookpack", in_project=False, private=False
    ),
}
_NARROWEST_FIRST = ("local", "project", "user", MANAGED)


class Scope(NamedTuple):
    name: str
    kind: ScopeKind
    project: Path
    base: Path  # The client's folder: PROJECT/.claude, the user's, or that of managed settings.
    target: str = ""  # Where a managed base will be, if this command stages it for other machines.
    agent: str = ""  # Another agent, whose file then stands in for the settings.

    @property
    def is_managed(self) -> bool:
        return self.name == MANAGED

    @property
    def target_file(self) -> Path:
        return self.folder / "target"

    @property
    def deployed_folder(self) -> str:
        """The managed folder, as its entries name it."""
        base = self.base.as_posix()
        if self.target or base == SYSTEM_FOLDER:
            base = self.target or base
        elif recorded := os.fsdecode(read_start(str(self.target_file), 4096)).strip():
            base = recorded
        return f"{base}/{self.kind.folder_name}"

    @property
    def settings_file(self) -> Path:
        if self.agent:
            return self.project / HOOK_FILES[self.agent]
        return self.base / self.kind.settings_name

    @property
    def folder(self) -> Path:
        return self.base / self.kind.folder_name

    @property
    def lock_file(self) -> Path:
        return self.folder / LOCK_NAME

    @property
    def launcher_file(self) -> Path:
        return self.folder / "run.sh"

    @property
    def runtime_file(self) -> Path:
        return self.folder / "_runtime.zip"

    @property
    def options_file(self) -> Path:
        return self.folder / "options.json"

    @property
    def schema_file(self) -> Path:
        return self.folder / SCHEMA_NAME

    @property
    def breadth(self) -> int:
        """The narrowest scope has the lowest: its copy of a pack acts, and its settings win."""
        return _NARROWEST_FIRST.index(self.name)

    @property
    def repair_advice(self) -> str:
        return f"Run `{self.command('install')}` to repair it."

    def archive(self, pack: str) -> Path:
        return self.folder / f"{pack}.zip"

    def label(self, path: Path) -> str:
        """The short name of one of this scope's files, for messages."""
        if self.kind.in_project:
            return path.relative_to(self.project).as_posix()
        if path.is_relative_to(Path.home()):
            return f"~/{path.relative_to(Path.home()).as_posix()}"
        return str(path)

    def command(self, words: str) -> str:
        """A hookpack command that acts on this scope, for messages."""
        flag = "" if self.name == "project" else f" --scope {self.name}"
        if self.is_managed and self.base != Path(SYSTEM_FOLDER):
            flag += f" --managed-settings {shell_word(str(self.base))}"
        return f"hookpack {words}{flag}"


def user_base() -> Path:
    return Path(os.path.abspath(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude"))


def all_scopes(project: Path) -> list[Scope]:
    """The scopes that apply in a project. In HOME, the project's files would be the user's."""
    bases = {"user": user_base(), MANAGED: managed_base()}
    scopes = [
        Scope(name, kind, project, bases.get(name, project / ".claude"))
        for name, kind in KINDS.items()
    ]
    return [scope for scope in scopes if scope.name != "project" or not _is_home(project)]


def find_scope(project: Path, name: str) -> Scope | None:
    return next((scope for scope in all_scopes(project) if scope.name == name), None)


def open_scope(project: Path, name: str) -> Scope:
    """The scope of that name, checked to be a safe place to write."""
    scope = find_scope(project, name)
    if scope is None:
        raise HookpackError(
            f"{project} is your home folder, where project settings are your user settings. "
            "Go to a project, name one with `-C DIR`, or add `--scope user`."
        )
    # A clone decides where its links point, and uninstalling deletes what is in this folder.
    if scope.kind.in_project and scope.folder.is_symlink():
        raise HookpackError(
            f"{scope.label(scope.folder)} is a symbolic link. Replace it with a real folder."
        )
    return scope


def find_project(start: Path) -> Path:
    """The project meant by someone in `start` who named none."""
    if named := os.environ.get("CLAUDE_PROJECT_DIR"):
        return Path(named).resolve()
    return next(filter(_has_install, folders_up_to_root(start)), start)


def folders_up_to_root(start: Path) -> list[Path]:
    """`start` and the folders above it, as far as the version-control root, and short of HOME."""
    folders = map(Path, ancestors(str(start), checkout_top(str(start))))
    return list(takewhile(lambda folder: not _is_home(folder), folders))


def _has_install(folder: Path) -> bool:
    return any(
        os.path.exists(folder / ".claude" / kind.folder_name / LOCK_NAME)
        for kind in KINDS.values()
        if kind.in_project
    )


def _is_home(folder: Path) -> bool:
    return (
        folder.resolve() == Path.home().resolve()
        or (folder / ".claude").resolve() == user_base().resolve()
    )
