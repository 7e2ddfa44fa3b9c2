"""pytest, in the environment that the project keeps."""

from __future__ import annotations

import os
import shutil

from hookpack.runtime.paths import ancestors
from hookpack.runtime.text import shell_word
from test_gate.job import Job, names_in, read

_CONFIGS = {"pyproject.toml": "[tool.pytest", "setup.cfg": "[tool:pytest]", "tox.ini": "[pytest]"}
_MANIFESTS = ("pytest.ini", "pytest.toml", "pyproject.toml", "setup.py", "requirements.txt")


def find(folder: str, root: str) -> Job | None:
    names = names_in(folder)
    why = next((name for name in ("pytest.ini", "pytest.toml") if name in names), "")
    why = why or next((name for name, sign in _CONFIGS.items() if sign in read(folder, name)), "")
    if not why and (folder == root or any(name in names for name in _MANIFESTS)):
        why = _first_test(folder, 3, any(name in names for name in _MANIFESTS))
    return Job(f"{_pytest(folder, root)} -q", folder, why) if why else None


def _first_test(folder: str, depth: int, anywhere: bool) -> str:
    """Outside a declared project, only a folder named for tests is searched."""
    names = names_in(folder)[:300]
    for name in names:
        if name.endswith("_test.py") or (name.startswith("test_") and name.endswith(".py")):
            return name
    for name in names if depth else ():
        inner = os.path.join(folder, name)
        is_tests = name in ("tests", "test")
        is_code = anywhere and (name == "src" or os.path.exists(f"{inner}/__init__.py"))
        is_below_tests = os.path.basename(folder) in ("tests", "test")
        searched = is_tests or is_code or is_below_tests
        if searched and (found := _first_test(inner, depth - 1, anywhere)):
            return f"{name}/{found}"
    return ""


def _pytest(folder: str, root: str) -> str:
    places = ancestors(folder, root)
    for place in places:
        names = names_in(place)
        if "uv.lock" in names and shutil.which("uv"):
            return "uv run --no-sync pytest" if ".venv" in names else "uv run --frozen pytest"
        if "poetry.lock" in names and shutil.which("poetry"):
            return "poetry run pytest"
        for environment in (".venv", "venv", "env"):
            for program in ("bin/python", "Scripts/python.exe"):
                if os.path.exists(path := os.path.join(place, environment, program)):
                    python = os.path.relpath(path, folder).replace(os.sep, "/")
                    return f"{shell_word(python)} -m pytest"
        if "uv.lock" in names:
            return "uv run --frozen pytest"
        if "poetry.lock" in names:
            return "poetry run pytest"
    # Unlike `python -m pytest`, the script does not put the project on the import path.
    on_path = shutil.which("pytest")
    if os.name == "nt":  # There, `python3` is the Store's stub, and `;` parts PYTHONPATH.
        module = "py -m pytest" if shutil.which("py") else "python -m pytest"
        return 'PYTHONPATH=".${PYTHONPATH:+;$PYTHONPATH}" pytest' if on_path else module
    return "PYTHONPATH=.${PYTHONPATH:+:$PYTHONPATH} pytest" if on_path else "python3 -m pytest"
