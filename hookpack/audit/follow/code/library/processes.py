"""Calls that start another program, or that end or move this one."""

from hookpack.audit.follow import marks, scripts, shell
from hookpack.audit.follow.code.library.model import Call, Model
from hookpack.audit.follow.code.values import Value, all_marks, joined, value
from hookpack.runtime._shell.library import process_uses
from hookpack.runtime.shell.model import UNKNOWN, Word

# Names such as `exec` and `system` start a program only on these.
_MODULES = "subprocess pty os asyncio Bun child_process shelljs execa".split()


def _starts_program(module: str, name: str) -> bool:
    return bool(process_uses(module, name)) and (module or name) in _MODULES


def _process(call: Call) -> Value:
    call.has_effect()
    options = dict(call.keywords)
    for each in call.args[1:]:
        options |= each.fields or {}
    words, is_shell_text = _command(call, options)
    if words[0].api in ("sys.executable", "process.execPath"):
        words = [value("python" if call.machine.python else "node"), *words[1:]]

    def start(stdin: Word) -> Word:
        child = call.flow.child()
        child.stdin = stdin
        if "cwd" in options and UNKNOWN not in options["cwd"]:
            child.cwd = child.absolute(options["cwd"])
        child.env |= options.get("env", value()).fields or {}
        if is_shell_text:
            scripts.run_code(child, joined(words, " "), "shell")
        else:
            shell.spawn(child, [value(word, all_marks([word])) for word in words])
        return child.printed()

    piped = [options[key] for key in ("input", "stdin", "stdio") if key in options]
    result = value(start(value(piped[0] if piped else UNKNOWN, all_marks(piped))), api="process()")
    result.sink = start
    if (target := options.get("stdout")) and target.sink:
        target.sink(result)
    call.call_back(value(), result)
    return result


def _command(call: Call, options: dict[str, Value]) -> tuple[list[Value], bool]:
    """Its words, and whether a shell reads them."""
    usual = ["text" if call.name == "$" else "list"]
    *skipped, form = process_uses(call.module, call.name) or usual
    first = call.arg(len(skipped), "args")
    if form == "words":
        return first.items or call.args[len(skipped) :] or [first], False
    fields = first.fields or {}
    first = fields.get("argv") or fields.get("cmd") or first
    if first.items:
        return first.items, form == "text"
    asks_for_shell = options.get("shell", "False").lower() != "false"
    return [first, *(call.arg(1).items or [])], form == "text" or asks_for_shell


def _exit(call: Call) -> Value:
    call.flow.run.answer.leaves(quietly=call.args in ([], ["0"]))
    return value()


def _change_folder(call: Call) -> Value:
    call.flow.cwd = call.flow.absolute(call.arg(0))
    return value()


def _redirect(call: Call) -> Value:
    """A socket that becomes the standard input drives whatever is started next."""
    if marks.find(call.arg(0).marks, "socket"):
        call.flow.judge_code(call.arg(0))
    return value()


MODELS = [
    Model(_process, when=_starts_program, pattern=r"(zx\.|[bB]un\.)?\$|execa\.[\w$]+"),
    Model(_exit, apis="sys.exit exit process.exit"),
    Model(_change_folder, apis="os.chdir process.chdir"),
    Model(_redirect, apis="os.dup2"),
]
