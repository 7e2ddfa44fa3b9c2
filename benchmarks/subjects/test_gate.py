"""A Stop with nothing changed, in a small project that was already dirty."""

from collections.abc import Iterator

from benchmarks.cases import Case, NewBox, bare_interpreter, installed_hook
from tests.support.sandbox import Sandbox


def cases(new_box: NewBox) -> Iterator[Case]:
    box = new_box()
    yield bare_interpreter(box)
    yield unchanged_stop(box, files=50, at_most=3)


def unchanged_stop(box: Sandbox, files: int, at_most: float) -> Case:
    for number in range(files):
        box.write(f"src/{number // 100}/{number}.py", f"value = {number}\n")
    # Were it to run, its block would fail the check for silence.
    box.install("test-gate", options={"test-gate.command": "false"})
    box.git("init", "--quiet")
    box.git("config", "gc.auto", "0")
    box.git_init()
    box.write("src/0/0.py", "value = 'dirty'\n")
    box.fire("UserPromptSubmit")
    return installed_hook("test-gate", box, box.payload("Stop"), at_most=at_most)
