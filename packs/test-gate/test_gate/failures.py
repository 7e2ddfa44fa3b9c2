"""Name the tests that failed, and say how, so that two runs can be compared."""

from __future__ import annotations

import re
from collections import Counter
from itertools import takewhile

from hookpack.runtime.state import file_name

UNNAMED = "(the output names no test)"
_DETAIL_LINES = 30
# Each finds a line that reports one test, file or package as failed. Group 1 is its name.
_NAMES = re.compile(
    "|".join(
        (
            r"(?:FAILED|ERROR|SUBFAILED[\[(].*?[\])]) "  # pytest
            r"([^\s(]+\.\w+(?:::.+?)?)(?= - |$)",
            r"(?:FAIL|ERROR): (\S+ \(.+)",  # unittest, Django
            r"\s*● (?!Console$)(.+)",  # Jest
            r"\s*FAIL\s+(.+?)(?:\s+\(?[\d.]+ ?m?s\)?)?$",  # Jest, Vitest; a Go package
            r"\s*\(fail\) (.+?)(?: \[[\d.]+m?s\])?$",  # Bun
            r"\s*not ok \d+ (?!.*# TODO)(?:- )?(.+)",  # TAP
            r"\s*✖ (.+) \([\d.]+ms\)$",  # node --test
            r"\s*--- FAIL: (\S+)",  # Go
            r"---- (.+?)(?: \(line \d+\))? stdout ----$",  # Cargo
            r"error: test failed, to rerun pass (.+)",
            r"(\S+#test\S*?)(?: \[.*\])?:$",  # Minitest
            r" +\d+\) (?!Failure:$|Error:$)(.+)",  # RSpec, Mocha, ExUnit
            r"An error occurred (while loading .+)",  # RSpec
            r"\[ERROR\] (.+?)(?: --)? +Time elapsed.*<<< (?:FAILURE|ERROR)!$",  # Maven
            r"(\S.* > .+) FAILED$",  # Gradle
            r"> Task (\S+) FAILED$",
            r"\s*[Ff]ailed (\S.*) [\[(][<\d][\w .]*s[\])]$",  # dotnet
            r"\s+\d+ - (.+) \((?:Failed|SEGFAULT|Timeout|Not Run|Subprocess aborted)\)",  # CTest
            r"\[  FAILED  \] ([\w/]+\.[\w/]+)",  # GoogleTest
            r"\S+:\d+:(\w+):FAIL",  # Unity
            r"\s*(?:\[(?i:fail(?:ed)?)\]|FAILED:) (.+?)(?: \(at line \d+\))?$",  # hand-written
        )
    )
)
# An exception says most. Lines of source, which come before it, often have these other words.
_CAUSES = (
    re.compile(r"^(?:E|\s*error:)?\s*'?[\w.:]*(?:Error|Exception)\b"),
    re.compile(r"(?i:\bassert|\bexpected\b|\berror:)|^\s+\S+\.go:\d+: "),
)
# A path differs in a copy of the project, where a runner may also shorten it.
_VARYING = re.compile(r"""(?<![\w.])/[^\s'"]*|\w*\d\w*|\s+""")
_NEXT_SUITE = re.compile(
    r"\s*(?:PASS |\[pass\]|ok\s|Running |Doc-tests |test result: |Test Suites: )"
)
_COMPILER_ERROR = re.compile(r"^error(?:\[\w+\]|:)|[:)] error\b|^\[ERROR\] \S+:\[\d")
# A copy of the project is built from nothing, and so prints more of these.
_PROGRESS = re.compile(
    r"(?:(?:\S*[/-])?(?:g?cc|[cg]\+\+|clang\S*|ar)|g?make\S*|\[(?: *\d+%|\d+/\d+|INFO)\]"
    r"| +(?:Compiling|Finished|CC|CXX|LD)|> Task|\d+ actionable)(?: |$)"
)
# Where no test is named, a count may be all that shows a new failure, so other numbers stay.
_TIMES_AND_PLACES = re.compile(
    r"/tmp/\S+|0x[0-9a-f]+|\d+(?:\.\d+)? ?m?s\b|\d+[.:,]\d[\d.:]*|:\d+|line \d+|\d{4,}"
)
_MOCHA_TOTAL = re.compile(r"^ +\d+ failing$", re.M)
_CARGO_TARGET = "error: test failed"
_GRADLE_TOTAL = re.compile(r"^\d+ tests? completed, \d+ failed", re.M)
_GRADLE_TEST_TASK = re.compile(r"> Task \S*:(?!compile)\w*[tT]est FAILED")
# Some runners also collect the tests of the agents' worktrees inside the project.
_OTHER_WORKTREE = ".claude/worktrees/"
_GO_PACKAGE = "FAIL\t"
_MAKE_ERROR = re.compile(r"^g?make(?:\[\d+\])?: (?:\*\*\* )?\[.*\] .*$", re.M)
_MAKE_TALK = re.compile(r"^g?make(?:\[\d+\])?: .*$", re.M)
_MAVEN_TOTAL = "Tests run: "
# The totals of pytest, Jest and Vitest when every file or fixture failed to load.
_ONLY_ERRORS = re.compile(
    r"^[= ]*(?:\d+ (?:skipped|deselected|warnings?), )*\d+ errors? in \d"
    r"|^ *Tests:? +(?:0 total|no tests)$",
    re.M,
)


def failures_in(text: str, root: str) -> dict[str, str]:
    """Each name, with a digest of its first error that times, numbers and `root` do not alter."""
    *steps, last = _MAKE_ERROR.split(text.replace(root, ""))
    found: dict[str, str] = {}
    # Each failed step of a make counts, also one that names no test beside one that does.
    for step in [step for step in steps if _MAKE_TALK.sub("", step).strip()] or [last]:
        for name, how in _failures_of_a_step(step).items():
            found[name] = f"{found.get(name, '')} {how}".strip()
    if steps and any(map(_NAMES.match, last.split("\n"))):
        found.update(_failures_of_a_step(last))
    return found


def none_started(text: str) -> bool:
    return bool(_ONLY_ERRORS.search(text))


def last_error(text: str) -> str:
    """The last line that names an error, or else the last that is not make's own."""
    lines = _MAKE_TALK.sub("", text).strip().split("\n")[::-1]
    error = next((line for sign in _CAUSES for line in lines if sign.search(line)), lines[0])
    return error.removeprefix("E ").strip() or "(no output)"


def _failures_of_a_step(text: str) -> dict[str, str]:
    lines = text.split("\n")
    if _GRADLE_TOTAL.search(text):
        lines = [line for line in lines if not _GRADLE_TEST_TASK.match(line)]
    starts = [
        (number, found)
        for number, line in enumerate(lines)
        if (found := _NAMES.match(line)) and _MAVEN_TOTAL not in line
    ]
    if not starts:
        return _unnamed(lines)
    causes: dict[str, list[str]] = {}
    ends = [number for number, _ in starts[1:]] + [len(lines)]
    names = _named_once([found for _, found in starts], is_mocha=bool(_MOCHA_TOTAL.search(text)))
    is_foreign = False
    for (number, found), end, name in zip(starts, ends, names):
        if not found[0].lstrip().startswith("●"):  # Jest names the file once, above its tests.
            is_foreign = _OTHER_WORKTREE in name
        if is_foreign or not name:
            continue
        rest = lines[number][found.end() :]
        below = lines[number + 1 : min(end, number + _DETAIL_LINES)]
        below = list(takewhile(lambda line: not _NEXT_SUITE.match(line), below))
        if found.lastindex == 1:  # pytest gives the cause on the same line, or else further up.
            below = [] if rest else _collection_error(lines, name)
        cause = rest or next((line for sign in _CAUSES for line in below if sign.search(line)), "")
        causes.setdefault(name, []).append(file_name(repr(_VARYING.sub("", cause)[:200])))
    return {name: " ".join(sorted(found)) for name, found in causes.items()}


def new_among(failures: dict[str, str], old: dict[str, str]) -> list[str]:
    """Several tests may share a name, so a name is old if none of its errors is new."""
    return [
        name
        for name, how in failures.items()
        if Counter(how.split()) - Counter(old.get(name, "").split())
    ]


def _named_once(reports: list[re.Match[str]], is_mocha: bool) -> list[str]:
    """Each report's name. Mocha's details take the name that was listed under their number, and
    the line for a Cargo target or a Go package has none if one of its tests was named."""
    names = []
    listed: dict[str, str] = {}
    previous = ""
    for report in reports:
        line, name = report[0], report[report.lastindex or 0].strip()
        number = line.partition(")")[0].strip()
        if is_mocha and number in listed:
            name = listed.pop(number)
        elif is_mocha:
            listed[number] = name
        elif _sums_up(line, previous):
            name = ""
        names.append(name)
        previous = line
    return names


def _sums_up(line: str, previous: str) -> bool:
    if line.startswith(_GO_PACKAGE):
        return "--- FAIL" in previous and not line.endswith("failed]")
    return line.startswith(_CARGO_TARGET) and previous.startswith("---- ")


def _collection_error(lines: list[str], name: str) -> list[str]:
    heading = f" ERROR collecting {name} "
    start = next((number for number, line in enumerate(lines) if heading in line), len(lines))
    return [line for line in lines[start : start + 200] if line.startswith("E  ")]


def _unnamed(lines: list[str]) -> dict[str, str]:
    """A compiler's errors, or a script's words. Only the same ones again count as the same."""
    lines = [line for line in lines if line and not _PROGRESS.match(line)]
    errors = list(filter(_COMPILER_ERROR.search, lines)) or ["\n".join(lines)]
    digests = [
        file_name(repr(sorted(_TIMES_AND_PLACES.sub("", text).split("\n")))) for text in errors
    ]
    return {UNNAMED: " ".join(sorted(digests))}
