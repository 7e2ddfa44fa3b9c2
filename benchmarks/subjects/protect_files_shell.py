"""The guard lets shell commands through: ordinary ones, huge ones, and ones over 100,000 files."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from benchmarks.cases import Case, NewBox, bare_interpreter, installed_hook
from benchmarks.projects import bring_crowd

ORDINARY = (
    "npm test",
    "git status --short && git diff src/app.py | head -50",
    "cd src && python3 -m pytest -q 2>&1 | tail -20",
    "grep -rn greet src",
)
SWEEPING = {
    "rm -rf node_modules": "node_modules",
    "rm -rf packages": "packages",
    "grep -r x .": "packages",
}
LINE = "const total = price * 2; // see .env\n"
LARGE = {
    "a 1 MB here-document": f"cat > big.js <<'EOF'\n{LINE * 28_000}EOF",
    "the same, expanding 28,000 variables": f"cat > big.js <<EOF\n{('$' + LINE) * 28_000}EOF",
}


def cases(new_box: NewBox) -> Iterator[Case]:
    yield bare_interpreter(new_box())
    box = new_box()
    box.write("src/app.py", "def greet(): ...\n")
    box.git_init()
    box.install("protect-files")

    def case(label: str, command: str, target: float, **details: Any) -> Case:
        payload = box.payload("PreToolUse", tool_name="Bash", tool_input={"command": command})
        return installed_hook(label, box, payload, at_most=target, **details)

    for command in ORDINARY:
        yield case(f"`{command}`", command, 1.6)
    for label, command in LARGE.items():
        yield case(label, command, 15, under_mb=None)
    for command, top in SWEEPING.items():
        crowd = partial(bring_crowd, box, top)
        yield case(f"`{command}`, 100,000 files", command, 15, under_mb=None, prepare=crowd)
