"""Running one test case: the pack is installed in a scratch project, and sent the event."""

import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hookpack.authoring.replay.answers import Answer, combined, read_answer
from hookpack.authoring.replay.cases import TEXT_EXPECTATIONS, Case
from hookpack.authoring.replay.matching import would_start
from hookpack.authoring.replay.recordings import FOLDER, recorded_payload
from hookpack.bundle.archive import write_zip
from hookpack.bundle.bundle import Bundle
from hookpack.errors import HookpackError
from hookpack.index.builtin import runtime_bundle
from hookpack.project.handlers import own_entry
from hookpack.project.lock import Lock, LockedPack, LockedRuntime, dump_lock
from hookpack.project.scopes import KINDS, Scope
from hookpack.runtime import process
from hookpack.runtime._facts.events import EVENTS
from hookpack.runtime.errors import NamingFile
from hookpack.runtime.files import read_start
from hookpack.runtime.text import shorten
from hookpack.settings.entries import Entry

_INHERITED = ("PATH", "LANG", "LC_ALL", "TMPDIR", "TEMP", "TMP", "SYSTEMROOT", "PATHEXT")
# Version managers' shims look under HOME unless told otherwise.
_TOOLCHAINS = {
    "PYENV_ROOT": ".pyenv",
    "RUSTUP_HOME": ".rustup",
    "VOLTA_HOME": ".volta",
    "ASDF_DATA_DIR": ".asdf",
}
_BYTECODE = ".local/state/hookpack/bytecode"
_WITH_ENV_FILE = ("SessionStart", "CwdChanged", "FileChanged")
_MAX_EXPECTED_FILE_BYTES = 16 * 2**20


def run_cases(bundle: Bundle, cases: list[Case]) -> Iterator[tuple[Case, list[str]]]:
    """Each case, with a sentence for each way in which the pack fell short."""
    with tempfile.TemporaryDirectory(prefix="hookpack-", ignore_cleanup_errors=True) as compiled:
        for case in cases:
            yield case, _run_case(bundle, case, Path(compiled))


def _run_case(bundle: Bundle, case: Case, compiled: Path) -> list[str]:
    """Only the launcher's bytecode passes from case to case: making it takes most of the time."""
    with tempfile.TemporaryDirectory(prefix="hookpack-", ignore_cleanup_errors=True) as scratch:
        # The space finds unquoted paths before a user does.
        home, project = (Path(scratch, name).resolve() for name in ("home", "my project"))
        scope = Scope("project", KINDS["project"], project, project / ".claude")
        payload = _payload(case, home, project)
        with NamingFile(scratch):
            _lay_out(bundle, case, home, scope)
            shutil.copytree(compiled, home / _BYTECODE)
        env = _environment(case, payload, home, project)
        if case.git:
            _commit(project, env)
        started = [
            own_entry(scope, bundle.metadata, entry)
            for entry in bundle.metadata.entries
            if entry.handler["type"] == "command"
            and (entry == case.only if case.only else would_start(entry, payload, project))
        ]
        # The client runs identical commands once.
        chosen = {entry.handler["command"]: entry for entry in started}
        answers = [_send(entry, payload, project, env) for entry in chosen.values()]
        if not any(compiled.iterdir()) and (home / _BYTECODE).is_dir():
            shutil.copytree(home / _BYTECODE, compiled, dirs_exist_ok=True)
        return list(_unmet(_placed(case.expect, project), answers, project))


def _payload(case: Case, home: Path, project: Path) -> dict[str, Any]:
    fields = _placed(case.payload, project)
    # The client makes these absolute before a hook sees them.
    for table in (fields, fields.get("tool_input")):
        for key in ("cwd", "file_path", "notebook_path"):
            if isinstance(table, dict) and isinstance(table.get(key), str):
                table[key] = os.path.normpath(project / table[key])
    return {**recorded_payload(case.event, home, project, **fields), "hook_event_name": case.event}


def _placed(value: Any, project: Path) -> Any:
    if isinstance(value, dict):
        return {key: _placed(item, project) for key, item in value.items()}
    if isinstance(value, list):
        return [_placed(item, project) for item in value]
    return value.replace("{project}", str(project)) if isinstance(value, str) else value


def _install(bundle: Bundle, scope: Scope) -> None:
    """As much of an install as the launcher reads."""
    runtime, name = runtime_bundle(), bundle.metadata.name
    lock = Lock({name: LockedPack.of(bundle, name, {})}, {}, False, LockedRuntime.of(runtime))
    scope.folder.mkdir(parents=True)
    scope.archive(name).write_bytes(write_zip(bundle.files))
    scope.runtime_file.write_bytes(write_zip(runtime.files))
    scope.launcher_file.write_bytes(runtime.files["run.sh"])
    scope.lock_file.write_bytes(dump_lock(lock))


def _lay_out(bundle: Bundle, case: Case, home: Path, scope: Scope) -> None:
    _install(bundle, scope)
    scope.options_file.write_text(json.dumps({bundle.metadata.name: case.options}))
    for name, content in case.files.items():
        (scope.project / name).parent.mkdir(parents=True, exist_ok=True)
        (scope.project / name).write_bytes(content.encode())
    transcript = Path(recorded_payload(case.event, home, scope.project)["transcript_path"])
    home.mkdir()
    if transcript.is_relative_to(home):
        transcript.parent.mkdir(parents=True)
        shutil.copyfile(FOLDER / "transcript.sample.jsonl", transcript)


def _environment(case: Case, payload: dict[str, Any], home: Path, project: Path) -> dict[str, str]:
    env = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    for name, folder in _TOOLCHAINS.items():
        if os.path.isdir(place := os.environ.get(name) or Path.home() / folder):
            env[name] = str(place)
    if case.event in _WITH_ENV_FILE:
        env["CLAUDE_ENV_FILE"] = str(home / "session-env.sh")
    return env | {
        "HOME": str(home),
        "USERPROFILE": str(home),
        "CLAUDECODE": "1",
        "CLAUDE_PROJECT_DIR": str(project),
        "CLAUDE_CODE_SESSION_ID": str(payload["session_id"]),
        **_placed(case.env, project),
    }


def _commit(project: Path, env: dict[str, str]) -> None:
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for words in ("init --initial-branch=main", "add --all", "commit --allow-empty -m Start"):
        done = process.run([*git, *words.split()], cwd=str(project), timeout=60, env=env)
        if done.returncode:
            why = done.stderr.decode(errors="replace").strip()
            raise HookpackError(f"`git {words}` failed in the scratch project: {why}")


def _send(entry: Entry, payload: dict[str, Any], project: Path, env: dict[str, str]) -> Answer:
    cwd = str(payload["cwd"])
    result = process.run(
        ["sh" if os.name == "nt" else "/bin/sh", "-c", entry.handler["command"]],
        cwd=cwd if os.path.isdir(cwd) else str(project),
        timeout=min(
            entry.handler.get("timeout") or EVENTS[entry.event].default_timeout or 600, 600
        ),
        stdin=(json.dumps(payload, ensure_ascii=False, separators=(",", ":")) + "\n").encode(),
        env=env,
    )
    answer = read_answer(entry, result)
    # The client does not wait for an async hook's verdict.
    return answer._replace(decision="none") if entry.handler.get("async") else answer


def _unmet(expect: dict[str, Any], answers: list[Answer], project: Path) -> Iterator[str]:
    if bool(answers) != expect.get("runs", True):
        yield (
            "a hook ran, though none should"
            if answers
            else "no command hook matches this event; check the matcher in hooks.json, or "
            "write expect.runs = false"
        )
        return
    answer = combined(answers)
    if answer.fault and not (answer.exit and answer.exit == expect.get("exit")):
        yield answer.fault
        return
    for key in ("decision", "exit"):
        if key in expect and getattr(answer, key) != expect[key]:
            why = f" ({shorten(answer.reason.strip(), 200)})" if answer.reason else ""
            yield f"{key} is {getattr(answer, key)}{why}, not {expect[key]}"
    texts = [(key, getattr(answer, key), expect[key]) for key in TEXT_EXPECTATIONS if key in expect]
    for name, wanted in expect.get("files", {}).items():
        data = read_start(str(project / name), _MAX_EXPECTED_FILE_BYTES)
        texts.append((name, data.decode(errors="replace"), wanted))
    for label, text, wanted in texts:
        if not wanted and text:
            yield f"{label} should be empty, but is {shorten(text, 300)!r}"
        elif wanted not in text:
            yield f"{label} should hold {wanted!r}, but is {shorten(text, 300)!r}"
