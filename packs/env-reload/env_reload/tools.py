"""Ask direnv, mise and version control about a directory. Their error text may hold values."""

from __future__ import annotations

import os

from env_reload.replay import quoted, replay
from env_reload.sources import ENVRC, VENV_MARKER
from hookpack.runtime import _git, paths
from hookpack.runtime._facts.mercurial import PLAIN_HG
from hookpack.runtime._facts.variables import MOVE_TOOL_APPROVALS
from hookpack.runtime.fastjson import loads
from hookpack.runtime.files import read_start
from hookpack.runtime.process import Result, query

TYPE_CHECKING = False
if TYPE_CHECKING:
    Changes = dict[str, str | None]  # None unsets a variable.

TIMEOUT_S = 60
_MAX_SETTINGS = 4 << 20
_MAX_VALUES = 512 << 10  # Much more, and no program could be started.
_NO_DOWNLOADS = {"MISE_AUTO_INSTALL": "false", "MISE_OFFLINE": "1"}
_GIT_REDIRECTS = (*_git.LOCATION, "GIT_LITERAL_PATHSPECS")


class Loader:
    def __init__(self, cwd: str, project: str, script_path: str) -> None:
        self.cwd = cwd
        self.script_path = script_path
        self.changes: Changes = {}
        self.script: list[str] = []  # The lines that make a shell get the same changes.
        self.whole_script: list[str] = []  # The same, with the secrets that a tool worked out.
        self.watched: list[str] = []
        self.notes: list[str] = []
        tops = {project, paths.work_root(project, project), paths.work_root(cwd, project)}
        home = os.path.realpath(paths.home())
        self.checkouts = [top for top in tops if paths.relative(home, top) is None]
        self.hidden = [
            name for name in MOVE_TOOL_APPROVALS if self._in_checkout(os.getenv(name, os.sep))
        ]
        for top in self.checkouts:
            self.hidden += _set_by_settings(top)
        folders = os.getenv("PATH", "").split(os.pathsep)
        self.search = [folder for folder in folders if not self._in_checkout(folder)]

    def load(self, found: list[str]) -> None:
        envrcs = [path for path in found if path.endswith(ENVRC)]
        venvs = [os.path.dirname(path) for path in found if path.endswith(VENV_MARKER)]
        configs = [path for path in found if not path.endswith((ENVRC, VENV_MARKER))]
        if envrcs:
            self._direnv(envrcs[0])
        if configs:
            self._mise(configs)
        if not self.changes.get("VIRTUAL_ENV"):
            self._virtualenv(venvs)

    def _direnv(self, envrc: str) -> None:
        # After a refusal it still prints what to unload and what to watch.
        changes = self._apply(self._ask("direnv", "export", "json"), envrc, "direnv allow")
        packed = self.changes.get("DIRENV_WATCHES") or self._variable("DIRENV_WATCHES")
        if packed and (answer := self._ask("direnv", "show_dump", packed)) and answer.ok:
            for entry in loads(answer.stdout):
                self.watched.append(entry.get("path") or entry["Path"])  # It varies by version.
        self._repeat(changes, {}, [envrc], self._asking("direnv", "export", "bash"))

    def _mise(self, configs: list[str]) -> None:
        config, earlier = configs[0], dict(self.changes)
        answer = self._ask("mise", "env", "--json", **_NO_DOWNLOADS)
        changes = self._apply(answer, config, "mise trust")
        state = self._variable("XDG_STATE_HOME") or f"{paths.home()}/.local/state"
        if answer:
            folder = self._variable("MISE_STATE_DIR") or f"{state}/mise"
            self.watched += [f"{folder}/trusted-configs", f"{os.path.dirname(config)}/.env"]
        asking = self._asking("mise", "env", "--shell", "bash", **_NO_DOWNLOADS)
        self._repeat(changes, earlier, configs, asking)

    def _repeat(self, changes: Changes, earlier: Changes, files: list[str], asking: str) -> None:
        if not changes:
            return
        lines = whole = asking
        if os.name != "nt":  # Windows has paths that only the tool can spell for Bash.
            files = list(dict.fromkeys([*files, *self.watched]))
            before = {**os.environ, **earlier}
            lines, whole = replay(changes, before, files, self.script_path, asking)
        self.script.append(lines)
        self.whole_script.append(whole)

    def _apply(self, answer: Result | None, source: str, remedy: str) -> Changes:
        """What the tool would change, if it answered in time."""
        if answer is None:
            return {}
        problem, changes = "", {}
        if answer.timed_out:
            problem = f"it took over {TIMEOUT_S} s. Load it once in a terminal"
        elif len(answer.stdout) > _MAX_VALUES:
            problem = f"it sets over {_MAX_VALUES >> 10} KB. Set less"
        else:
            self.changes.update(changes := loads(answer.stdout.strip() or b"{}"))
            if not answer.ok:
                problem = f"it is not approved, or it failed. Review it, then run `{remedy}` there"
        if problem:
            self.notes.append(f"env-reload did not load {source}: {problem}.")
        return changes

    def _asking(self, name: str, *args: str, **settings: str) -> str:
        """The line that has a shell ask the tool as it was asked here."""
        if "PATH" in self.hidden:
            settings["PATH"] = os.pathsep.join(self.search)
        words = ["/usr/bin/env"]
        words += [word for key in (*self.hidden, *_GIT_REDIRECTS) if key for word in ("-u", key)]
        words += [f"{key}={value}" for key, value in settings.items()]
        words += [_for_bash(self._program(name) or name), *args]
        command = f"cd {quoted(_for_bash(self.cwd))} && {' '.join(map(quoted, words))}"
        return f'eval "$({{ {command}; }} </dev/null 2>/dev/null)" 2>/dev/null || :\n'

    def _virtualenv(self, venvs: list[str]) -> None:
        for venv in venvs:
            programs = os.path.join(venv, "Scripts" if os.name == "nt" else "bin")
            if os.pathsep in programs:
                continue  # PATH cannot name it.
            if any(map(self._may_be_committed, {venv, os.path.realpath(venv)})):
                self.notes.append(
                    f"env-reload did not use {venv}: it is committed, or version control could "
                    "not say. Make a virtualenv of your own."
                )
                continue
            self.script.append(
                f'export VIRTUAL_ENV={quoted(venv)} PATH={quoted(_for_bash(programs))}:"$PATH"\n'
                "unset PYTHONHOME\n"
            )
            self.whole_script.append(self.script[-1])
            return

    def _may_be_committed(self, venv: str) -> bool:
        for marker in paths.VCS_MARKERS:
            if not (top := paths.checkout_top(os.path.dirname(venv), (marker,))):
                continue
            if marker == ".git":
                name = f":(literal,icase){paths.relative(venv, top)}"
                answer = self._ask(*_git.argv(top, ("ls-files", "--error-unmatch", "--", name)))
            elif marker == ".hg":
                name = f"path:{paths.relative(venv, top)}"
                answer = self._ask("hg", "--cwd", top, "files", name, **PLAIN_HG)
            else:
                answer = self._ask("svn", "info", "--", venv + "@")
            if answer is None or answer.returncode != 1:  # Each says "no such file" with 1.
                return True
        return False

    def _ask(self, name: str, *args: str, **settings: str) -> Result | None:
        """None if the program is not installed outside the checkout."""
        if (program := self._program(name)) is None:
            return None
        extra = {"PATH": os.pathsep.join(self.search)} if "PATH" in self.hidden else {}
        extra.update({key: value for key, value in self.changes.items() if value is not None})
        unset = [key for key, value in self.changes.items() if value is None]
        pack_folder = os.getcwd()
        os.chdir(self.cwd)
        try:
            return query(
                [program, *args],
                timeout=TIMEOUT_S,
                without=[*self.hidden, *unset, *_GIT_REDIRECTS],
                extra={**extra, **settings, "PWD": self.cwd},
            )
        finally:
            os.chdir(pack_folder)

    def _program(self, name: str) -> str | None:
        suffix = ".exe" if os.name == "nt" else ""
        candidates = (os.path.join(folder, name + suffix) for folder in self.search)
        return next((p for p in candidates if os.path.isfile(p) and os.access(p, os.X_OK)), None)

    def _variable(self, name: str) -> str | None:
        return None if name in self.hidden or name in self.changes else os.getenv(name)

    def _in_checkout(self, path: str) -> bool:
        if not os.path.isabs(path) or path.startswith("/proc/"):
            return True  # It depends on the current folder.
        real = os.path.realpath(path)
        return any(paths.relative(real, top) is not None for top in self.checkouts)


def _for_bash(folder: str) -> str:
    drive, rest = os.path.splitdrive(folder)
    return f"/{drive[0].lower()}{rest.replace(os.sep, '/')}" if drive.endswith(":") else folder


def _set_by_settings(folder: str) -> list[str]:
    """The variables that a project sets. All are suspect: even `CI` makes mise trust anything."""
    names: list[str] = []
    for file in paths.SETTINGS_NAMES:
        data = read_start(f"{folder}/.claude/{file}", _MAX_SETTINGS)
        try:
            names += [name.partition("=")[0] for name in loads(data or b"{}").get("env") or {}]
        except (ValueError, TypeError, AttributeError, RecursionError) as error:
            from hookpack.runtime.errors import PackError

            raise PackError(f"{folder}/.claude/{file} is not valid settings. Fix it.") from error
    return [name for name in names if name != "HOME"]  # The client ignores that one.
