"""pytest or Django's runner, in the environment that the project keeps."""

from __future__ import annotations

import os
import shutil

from hookpack.runtime._tools.folders import names_in, read_text
from hookpack.runtime._tools.programs import find_in_project
from hookpack.runtime.paths import ancestors, relative
from hookpack.runtime.text import shell_word
from test_gate.job import Job

_CONFIGS = {"pyproject.toml": "[tool.pytest", "setup.cfg": "[tool:pytest]", "tox.ini": "[pytest]"}
_MANIFESTS = ("pytest.ini", "pytest.toml", "pyproject.toml", "setup.py")
_TEST_FOLDERS = ("tests", "test")
_DEPENDENCY_LISTS = (
    "pyproject.toml", "setup.cfg", "Pipfile", "requirements.txt", "requirements-dev.txt",
    "requirements-test.txt", "requirements/dev.txt", "requirements/local.txt",
    "requirements/test.txt",
)  # fmt: skip
# Unlike `python -m pytest`, the script does not put the project on the import path.
ON_IMPORT_PATH = f'PYTHONPATH=".${{PYTHONPATH:+{os.pathsep}$PYTHONPATH}}" '


def find(folder: str, root: str) -> Job | None:
    names = names_in(folder)
    configs = [name for name, sign in _CONFIGS.items() if sign in read_text(folder, name)]
    why = next((name for name in ("pytest.ini", "pytest.toml", *configs) if name in names), "")
    if not why and "django" in read_text(folder, "manage.py").lower() and not _uses_pytest(folder):
        return _job("manage.py test --noinput", folder, root, "manage.py")
    # A folder of tests may list what they need, and still belongs to the project above it.
    is_tests = os.path.basename(folder) in _TEST_FOLDERS and folder != root
    is_project = any(name in names for name in _MANIFESTS) or (
        "requirements.txt" in names and not is_tests
    )
    if not why and (folder == root or is_project):
        why = _first_test(folder, 3, is_project)
    if not why:
        is_unittest = "unittest.TestCase" in read_text(folder, "tests.py")
        return _job("-m unittest tests", folder, root, "tests.py") if is_unittest else None
    job = _job("-m pytest -q", folder, root, why)
    if not job.program and shutil.which("pytest"):
        return Job(f"{ON_IMPORT_PATH}pytest -q", folder, why)
    return job


def _job(arguments: str, folder: str, root: str, why: str) -> Job:
    python, obstacle = _python(folder, root)
    return Job(f"{python or _system_python()} {arguments}", folder, why, obstacle, python)


def _uses_pytest(folder: str) -> bool:
    """Django's tests run under pytest only with its plugin, or with a conftest.py that sets up."""
    lists = "".join(read_text(folder, name) for name in _DEPENDENCY_LISTS).replace("_", "-")
    return "django" in read_text(folder, "conftest.py").lower() or (
        "pytest-django" in lists and "DJANGO_SETTINGS_MODULE" in os.environ
    )


def _first_test(folder: str, depth: int, anywhere: bool) -> str:
    """Outside a declared project, only a folder named for tests is searched."""
    names = names_in(folder)[:300]
    for name in names:
        if name.endswith("_test.py") or (name.startswith("test_") and name.endswith(".py")):
            return name
    for name in names if depth else ():
        inner = os.path.join(folder, name)
        is_tests = name in _TEST_FOLDERS
        is_code = anywhere and (name == "src" or os.path.exists(f"{inner}/__init__.py"))
        is_below_tests = os.path.basename(folder) in _TEST_FOLDERS
        searched = is_tests or is_code or is_below_tests
        if searched and (found := _first_test(inner, depth - 1, anywhere)):
            return f"{name}/{found}"
    return ""


def _python(folder: str, root: str) -> tuple[str, str]:
    """The words that start the project's own Python, if any, and why it cannot be started."""
    if path := find_in_project("python", folder, root):
        if relative(path, root) is not None:
            path = os.path.relpath(path, folder)
        return shell_word(path.replace(os.sep, "/")), ""
    for place in ancestors(folder, root):
        names = names_in(place)
        if "uv.lock" in names and os.getenv("UV_PROJECT_ENVIRONMENT"):
            return "uv run --no-sync python", ""
        if "uv.lock" in names and not os.getenv("VIRTUAL_ENV"):
            return ".venv/bin/python", f"{place} has no .venv. Run `uv sync` there"
        if "poetry.lock" in names:
            return "poetry run python", ""
    return "", ""


def _system_python() -> str:
    if os.name == "nt":  # There, `python3` is the Store's stub.
        return "py" if shutil.which("py") else "python"
    return "python3"
