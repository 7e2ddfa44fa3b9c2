"""Find the code in an interpreter's arguments or input, and apply what it does to files."""

from __future__ import annotations

from hookpack.runtime._shell.programs.arguments import after
from hookpack.runtime._shell.programs.effects import NOTHING
from hookpack.runtime._shell.programs.interpreters import inline_code, parse_interpreter, uses_in
from hookpack.runtime.shell.model import Call, Stream
from protect_files.shell_guard import Guard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookpack.runtime._shell.programs.effects import Marks

_ENVIRONMENT = ("environ", "getenv", "process.env", "Deno.env", "Bun.env", "ENV")
_PRINTING = ("print", "console.", "puts", "echo", "stdout", "say ", "p ENV", "var_dump")


def run_code(language: str, source: Stream, call: Call, guard: Guard) -> Marks:
    from protect_files.uses import apply_uses

    uses = uses_in(language, source.text)
    printed: list[Marks] = []
    marks = apply_uses(
        uses, call.cwd, guard, lambda text: printed.append(call.shell.run_text(text, call).marks)
    )
    # Code can send or store what it reads, so where its output goes makes no difference.
    guard.sends(marks)
    if any(word in source.text for word in _ENVIRONMENT):
        printed.append(_printed_environment(language, source.text, call, guard))
    return NOTHING.union(*printed)


def _printed_environment(language: str, code: str, call: Call, guard: Guard) -> Marks:
    from protect_files.programs.env_files import loaded_by

    if not any(word in code for word in _PRINTING):
        return NOTHING
    loaded = loaded_by(call, guard).union(call.shell.loaded, *(w.marks for w in call.env.values()))
    if loaded and guard.policy.can_mask and language in ("python", "javascript"):
        from hookpack.runtime._shell.inline_code import shows_environment

        if not shows_environment(language, code):
            return NOTHING
    words = "".join(c if c.isalnum() or c == "_" else " " for c in code[:20_000]).split()
    keys = [word for word in words if word.isupper() and word not in ("ENV", "JSON", "_ENV")]
    only_tests = any(test in code for test in ("bool(", " in os.environ", "!!", "Boolean(", "len("))
    shows = not only_tests and (not keys or any(guard.sets(key, loaded) for key in keys[:20]))
    return loaded if loaded and shows else NOTHING


def interpreter(call: Call, guard: Guard) -> Stream:
    words = call.argv[1:]
    usage = parse_interpreter(call.program, words)
    if usage.family == "python" and "-m" in words[:3] and (module := after(words, "-m")):
        return call.shell.run(module, call)
    if not (found := inline_code(call)):
        return guard.unknown(call)
    language, source = found
    given = None if source is call.stdin else call.stdin
    rest = [call.argv[0], *usage.operands]
    guard.unknown(Call(rest, call.cwd, call.env, given, call.line, call.shell))
    pasted = source.marks if any(word in source.text for word in _PRINTING) else NOTHING
    return Stream(marks=pasted | run_code(language, source, call, guard))
