"""A rule's `run`: in the project's folder, under its own time limit, with the event as input."""

from __future__ import annotations

import os
import re
import time

from hookpack.runtime import paths, process, state
from hookpack.runtime._consent import may_run_in
from hookpack.runtime._cpython import blake2
from hookpack.runtime._rules.keys import DEFAULT_TIMEOUT
from hookpack.runtime._rules.places import root_for
from hookpack.runtime._rules.signs import shell_command
from hookpack.runtime.fastjson import dumps
from hookpack.runtime.files import read_start
from hookpack.runtime.text import shorten

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookpack.runtime._rules.matching import Hit
    from hookpack.runtime._rules.reading import Rule
    from hookpack.runtime.event import Event

_FORMAT = 1
_KEPT_BYTES = 4000  # Of each end of the output.
_MAX_OUTPUTS = 5
_LEAST_SECONDS = 0.01
_MAX_WATCHED_FILE = 256 << 20
_FILES = re.compile(r"""(?<!\$)(["']?)\{files?\}\1""")
_COLORS = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


def shell_text(run: str) -> str:
    """File names reach the shell as arguments, and never as part of its text."""
    return _FILES.sub('"$@"', run)


class Run:
    def __init__(self, event: Event, rule: Rule, hit: Hit) -> None:
        self.event = event
        self.rule = rule
        self.call = hit.call
        self.root = root_for(hit.folder, event.pack)
        self.files = [path for path in hit.files if rule["on"] == "before" or os.path.isfile(path)]

    def untrusted_folder(self) -> str:
        """The project's settings give a run its environment, so it too must be trusted."""
        pack = self.event.pack
        return next((each for each in (self.root, pack.project) if not may_run_in(pack, each)), "")

    def is_needless(self) -> bool:
        if not self.files and _FILES.search(self.rule["run"]):
            return True  # All were deleted.
        if "if_changed" not in self.rule:
            return False
        return state.read_record(self._record(), _FORMAT).get("digest") == self._digest()

    def changed_first(self) -> str:
        """A file that the same shell command changes before the call, unseen by a run now."""
        if self.call is None or self.rule["on"] != "before":
            return ""
        from hookpack.runtime._ignores import Ignores
        from hookpack.runtime._rules.writes import writes_of

        event, ignores = self.event, Ignores()
        writes = writes_of(event.tool_name, shell_command(event), event.cwd, event.pack.project)
        for path in writes.before(self.call.words):
            name = paths.relative(path, self.root)
            is_ignored = ignores.covers(path, self.root) or ignores.names(path, True)
            if name and not name.startswith(".git/") and not is_ignored:
                return name
        return ""

    def start(self, seconds_left: float) -> tuple[str, str]:
        """A sentence on how it failed, if it did, and its output."""
        seconds = max(min(self.rule.get("timeout", DEFAULT_TIMEOUT), seconds_left), _LEAST_SECONDS)
        shown = "`" + shorten(self.rule["run"].partition("\n")[0], 120) + "`"
        try:
            results = self._execute_all(seconds)
        except OSError as error:
            return f"{shown} could not start: {error.strerror}.", ""
        failed = [result for result in results if result.timed_out or result.returncode]
        printed = b"".join(result.stdout for result in (failed or results)[:_MAX_OUTPUTS])
        output = _COLORS.sub("", printed.decode("utf-8", "replace")).strip()
        if results[-1].timed_out:
            return f"{shown} timed out after {seconds:.3g} s (the rule's `timeout`).", output
        if failed:
            return f"{shown} failed with status {failed[0].returncode}.", output
        if "if_changed" in self.rule:
            try:
                state.state_dir("rules")
                state.write_record(self._record(), _FORMAT, {"digest": self._digest()})
            except OSError:
                pass  # Then it runs each time.
        return "", output

    def _execute_all(self, seconds: float) -> list[process.Result]:
        """`{file}` is one file at a time: `bash -n a b` would check only the first."""
        is_for_each = "{file}" in self.rule["run"] and _FILES.search(self.rule["run"])
        deadline = time.monotonic() + seconds
        results = []
        for files in [[file] for file in self.files] if is_for_each else [self.files]:
            results.append(self._execute(files, max(deadline - time.monotonic(), _LEAST_SECONDS)))
            if results[-1].timed_out:
                break
        return results

    def _execute(self, files: list[str], seconds: float) -> process.Result:
        import shutil
        import tempfile

        from hookpack.runtime._turns.environment import shell_environment

        env = shell_environment(self.event)
        env.update(
            CLAUDE_PROJECT_DIR=self.event.pack.project, CLAUDE_PLUGIN_ROOT=self.event.pack.root
        )
        shell = "bash" if shutil.which("bash") else "sh"
        argv = [shell, "-c", shell_text(self.rule["run"]), self.rule["name"], *files]
        with tempfile.TemporaryFile() as payload:
            payload.write(dumps(self.event.data).encode() + b"\n")
            payload.seek(0)
            return process.run_merged(
                argv, cwd=self.root, timeout=seconds, env=env, keep=_KEPT_BYTES, stdin=payload
            )

    def _record(self) -> str:
        return state.state_path(
            "rules", "ran-" + state.file_name(f"{self.root} {self.rule['run']}")
        )

    def _digest(self) -> str:
        """With the folder's own identity: a new clone in the same place has installed nothing."""
        import glob

        root = glob.escape(self.root)
        patterns = (f"{root}/{pattern.lstrip('/')}" for pattern in self.rule["if_changed"])
        found = sorted(path for each in patterns for path in glob.glob(each, recursive=True))
        digests = [(path, blake2(read_start(path, _MAX_WATCHED_FILE))) for path in found]
        return blake2(dumps([os.stat(self.root).st_ino, digests]).encode())
