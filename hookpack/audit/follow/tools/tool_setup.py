"""The code that a test runner or a formatter loads first.

Consent stops at such a tool, so these files are read in a scan of their own, of which only the
high findings are kept. Only imports of files beside them are followed: the rest lead into the
whole project.
"""

from contextlib import suppress

from hookpack.audit.follow import excerpts, languages, scripts
from hookpack.audit.follow.flow import Flow
from hookpack.audit.follow.manifests import member
from hookpack.audit.follow.run import Run, TooMuch
from hookpack.audit.scan_state import Scan
from hookpack.audit.tree import Unreadable

_MAX_FILES = 8  # of one pattern
_PRE_COMMIT = ".pre-commit-config.yaml"
_SETUP_FILES = {
    "pytest": "conftest.py test/conftest.py tests/conftest.py",
    "rake": "Rakefile rakefile Rakefile.rb rakelib/*.rake",
    "nox": "noxfile.py",
    "eslint": "eslint.config.* .eslintrc.*js",
    "prettier": "prettier.config.* .prettierrc.*js",
    "stylelint": "stylelint.config.* .stylelintrc.*js",
    "jest": "jest.config.* jest.setup.*",
    "vitest": "vite.config.* vitest.config.* vitest.setup.*",
    "playwright": "playwright.config.*",
    "pre-commit": _PRE_COMMIT,
}


def check(outer: Flow, tool: str) -> None:
    for pattern in _SETUP_FILES.get(tool, "").split():
        for path in outer.glob(pattern)[:_MAX_FILES]:
            if (key := (path, outer.run.is_aside)) not in outer.disk.setup_files:
                outer.disk.setup_files.add(key)
                _check_file(outer, tool, path)


def _check_file(outer: Flow, tool: str, path: str) -> None:
    scan, run = Scan(outer.scan.tree), Run(outer.run.trigger, outer.run.run_text)
    run.follows_imports, run.is_aside = False, outer.run.is_aside
    start = outer.enter(tool, outer.file, outer.line)
    flow = Flow(scan, start.chain, dict(outer.env), outer.cwd, run)
    flow.disk.setup_files = outer.disk.setup_files
    with suppress(TooMuch, Unreadable, RecursionError):
        if path.endswith(_PRE_COMMIT):
            _run_entries(flow, *flow.project_file(path))
        elif tool == "rake":
            scripts.run_file(flow, path, "other")
        elif languages.language_of_name(path):
            scripts.run_file(flow, path, None)
    for each in scan.result().findings:
        if each.level == "high":
            outer.scan.report(each.rule, each.place, each.chain, each.problem)


def _run_entries(flow: Flow, rel: str, text: str) -> None:
    from hookpack.runtime._tools.yaml import read_yaml

    for repository in member(read_yaml(text), "repos", list):
        for hook in member(repository, "hooks", list):
            entry = member(hook, "entry", str)
            # The entry of these two is a pattern and a message.
            if entry and member(hook, "language", str) not in ("pygrep", "fail"):
                inner = flow.child().enter(rel, rel, excerpts.line_of(text, entry))
                flow.run.run_text(inner, entry, "shell", ())
