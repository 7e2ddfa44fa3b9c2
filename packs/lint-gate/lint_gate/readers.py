"""Each linter's output as findings. Errors and warnings count; notes and hints do not."""

from __future__ import annotations

from hookpack.runtime.fastjson import loads
from lint_gate.findings import Finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

_PLACE = r"(?P<file>\S.*?):(?P<line>\d+):(?P<column>\d+)"


def ruff(output: str) -> Iterator[Finding]:
    for item in _document(output):
        at, cell = item["location"], item.get("cell")
        # In a notebook, the row counts from the top of its cell.
        message = item["message"] + (f" (in cell {cell})" if cell else "")
        yield Finding(item["filename"], at["row"], at["column"], item["code"] or "syntax", message)


def flake8(output: str) -> Iterator[Finding]:
    return _matches(rf"{_PLACE}: (?P<rule>[A-Z]+\d+) (?P<message>.*)", output)


def mypy(output: str) -> Iterator[Finding]:
    place = r"(?P<file>\S.*?)(:(?P<line>\d+))?(:(?P<column>\d+))?(:\d+:\d+)?"
    return _matches(rf"{place}: error: (?P<message>.*?)  \[(?P<rule>[\w-]+)\]", output)


def pyright(output: str) -> Iterator[Finding]:
    for item in _document(output)["generalDiagnostics"]:
        if item["severity"] != "information" and "range" in item:
            at, rule = item["range"]["start"], item.get("rule", "syntax")
            yield Finding(item["file"], at["line"] + 1, at["character"], rule, item["message"])


def eslint(output: str) -> Iterator[Finding]:
    for file in _document(output):
        for item in file["messages"]:
            if "line" in item:  # The warning that a file is ignored has none.
                rule = item["ruleId"] or ("syntax" if item.get("fatal") else "directive")
                yield Finding(file["filePath"], item["line"], item["column"], rule, item["message"])


def oxlint(output: str) -> Iterator[Finding]:
    for item in _document(output)["diagnostics"]:
        at = item["labels"][0]["span"] if item["labels"] else {"line": 1, "column": 1}
        rule = item.get("code") or "syntax"
        yield Finding(item["filename"], at["line"], at["column"], rule, item["message"])


def biome(output: str) -> Iterator[Finding]:
    head = r"::(error|warning) title=(?P<rule>[^,]*),file=(?P<file>.*),line=(?P<line>\d+)"
    return _matches(rf"{head},endLine=\d+,col=(?P<column>\d+),\S*?::(?P<message>.*)", output)


def tsc(output: str) -> Iterator[Finding]:
    place = r"(?P<file>\S.*?)\((?P<line>\d+),(?P<column>\d+)\)"
    return _matches(rf"{place}: error (?P<rule>TS\d+): (?P<message>.*)", output)


def go_vet(output: str) -> Iterator[Finding]:
    import re

    # A package that does not compile is reported as text, and each other as a JSON object.
    yield from _matches(rf"(vet: )?{_PLACE}: (?P<message>.*)", output, "typecheck")
    for text in re.findall(r"(?ms)^\{$.*?^\}$", output):
        for analyzers in loads(text.encode()).values():
            for rule, items in analyzers.items():
                for item in items if isinstance(items, list) else ():
                    file, line, column = item["posn"].rsplit(":", 2)
                    yield Finding(file, int(line), int(column), rule, item["message"])


def golangci_lint(output: str) -> Iterator[Finding]:
    for item in _json_lines(output)[0]["Issues"] or ():
        at, rule, message = item["Pos"], item["FromLinter"], item["Text"]
        # It hands on the compiler's errors as one text, with a place that is not theirs.
        inner = rule == "typecheck" and list(_matches(rf"{_PLACE}: (?P<message>.*)", message, rule))
        yield from inner or [Finding(at["Filename"], at["Line"], at["Column"], rule, message)]


def clippy(output: str) -> Iterator[Finding]:
    for row in _json_lines(output):
        item = row["message"] if row["reason"] == "compiler-message" else {"spans": []}
        for at in [span for span in item["spans"] if span["is_primary"]][:1]:
            while at["expansion"]:  # from inside a macro, out to where it is used
                at = at["expansion"]["span"]
            unnamed = "syntax" if item["level"] == "error" else "rustc"
            rule, line = (item["code"] or {}).get("code", unnamed), at["line_start"]
            yield Finding(at["file_name"], line, at["column_start"], rule, item["message"])


def shellcheck(output: str) -> Iterator[Finding]:
    # Here every level counts, as it does for its exit status.
    for at in _document(output)["comments"]:
        yield Finding(at["file"], at["line"], at["column"], f"SC{at['code']}", at["message"])


def rubocop(output: str) -> Iterator[Finding]:
    for file in _document(output)["files"]:
        for item in file["offenses"]:
            at, rule = item["location"], item["cop_name"]
            if item["severity"] != "info":
                message = item["message"].removeprefix(rule + ": ")
                yield Finding(file["path"], at["line"], at["column"], rule, message)


def _document(output: str) -> Any:
    """The JSON, past whatever a configuration or a plugin printed around it."""
    body = output.partition("\0")[0]
    lines = body.split("\n")
    for at, line in enumerate(lines):
        if line.startswith(("{", "[]", "[{")) or line.rstrip() == "[":
            body = "\n".join(lines[at:])
            break
    return loads(body.encode())


def _json_lines(output: str) -> list[Any]:
    return [loads(line.encode()) for line in output.split("\n") if line.startswith('{"')]


def _matches(pattern: str, output: str, rule: str = "") -> Iterator[Finding]:
    import re

    for match in re.finditer(f"(?m)^{pattern}$", output):
        line, column = int(match["line"] or 1), int(match["column"] or 1)
        yield Finding(match["file"], line, column, rule or match["rule"], match["message"])
