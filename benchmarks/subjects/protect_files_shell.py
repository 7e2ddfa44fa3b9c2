"""The guard lets shell commands through: ordinary ones, huge ones, and ones over 100,000 files."""

from collections.abc import Iterator

from benchmarks.cases import Case, NewBox, bare_interpreter, installed_hook

ROUNDS = 60
ORDINARY = (
    "npm test",
    "git status --short && git diff src/app.py | head -50",
    "cd src && python3 -m pytest -q 2>&1 | tail -20",
    "grep -rn greet src",
)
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
    for top in ("node_modules", "packages"):
        for number in range(100_000):
            box.write(f"{top}/{number // 1000}/{number // 20}/{number}.js", "")

    def case(label: str, command: str, target: float) -> Case:
        payload = box.payload("PreToolUse", tool_name="Bash", tool_input={"command": command})
        return installed_hook(label, box, payload, at_most=target)

    for command in ORDINARY:
        yield case(f"`{command}`", command, 1.6)
    for label, command in LARGE.items():
        yield case(label, command, 15)
    for command in ("rm -rf node_modules", "rm -rf packages", "grep -r x ."):
        yield case(f"`{command}`, 100,000 files", command, 15)
