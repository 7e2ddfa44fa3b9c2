"""Calls that read, write, copy, pack and delete files."""

import re

from hookpack.audit.follow.checks import writes
from hookpack.audit.follow.code.library.model import Call, Model
from hookpack.audit.follow.code.values import Value, callable_value, value, written_out
from hookpack.audit.follow.tools import storage
from hookpack.runtime._shell.library import file_uses
from hookpack.runtime.shell.model import UNKNOWN, Word

_NOT_EXECUTABLE = r"256|292|384|420|(0o?)?[46][046]{2}"  # 400, 444, 600 and 644, in any base.


def _operands(call: Call) -> list[Value]:
    """The first two, whether it is a function or a method of a path."""
    return [*call.subject, *call.args, value(), value()][:2]


def _opened(call: Call, path: Value, mode: str) -> Value:
    call.has_effect()
    if path == "0":
        return value(call.flow.stdin)
    if not re.search(r"[wax+]", mode):
        data = value(call.flow.contents(path))
        data.path = call.flow.absolute(path)
        return data
    call.flow.write(path, value(""), "a" in mode)
    made = value()
    made.fields = {"name": path}
    made.sink = lambda data: call.flow.write(path, data, append=True)
    return made


def _open(call: Call) -> Value:
    path, mode = _operands(call)
    return _opened(call, path, call.keywords.get("mode", mode))


def _by_uses(call: Call) -> Value | None:
    """What the table that the guard shares says of it."""
    uses, (path, second) = file_uses(call.module, call.name), _operands(call)
    if uses == ["read"]:
        data = _opened(call, path, "r")
        call.call_back(value(), data)
        return data
    if uses == ["write"]:
        call.has_effect()
        call.flow.write(path, written_out(second), call.name.startswith("append"))
    elif uses == ["delete"]:
        # In a loop over a folder's names, a test picks the few that go.
        is_picked = path.endswith("*") and call.machine.branches > 1
        if not is_picked:
            writes.judge_deletion(call.flow, path)
    elif uses[1:] == ["write"] and call.module in ("shutil", "fs", "os"):
        storage.copy(call.flow, "mv" if uses[0] == "delete" else "cp", [path, second])
    else:
        return None
    return value()


def _link(call: Call) -> Value:
    link, target = _operands(call)
    storage.copy(call.flow, "ln", [target, link])
    return value()


def _change_mode(call: Call) -> Value:
    path, mode = _operands(call)
    # A mode that is not known is mostly the file's earlier one, kept through a rewrite.
    is_executable = UNKNOWN not in mode and not re.fullmatch(_NOT_EXECUTABLE, mode)
    if is_executable and not call.is_in_runtime:  # That does so only to delete a read-only file.
        storage.chmod(call.flow, "chmod", [Word("+x"), path])
    return value()


def _make_archive(call: Call) -> Value:
    data = value(storage.in_bulk(call.flow, call.arg(2, "root_dir")))
    call.flow.write(call.arg(0), data)
    return value(call.arg(0), data.marks)


def _open_archive(call: Call) -> Value:
    flow, path = call.flow, call.arg(0)
    target = call.keywords.get("fileobj", path)
    made = value(found=target.marks | flow.read(path).marks)

    def add(args: list[Value], *_: object) -> Value:
        found = storage.in_bulk(flow, args[0] if args else value()).marks
        target.marks |= found
        flow.write(path, value(found=found))
        return value()

    def extract(args: list[Value], *_: object) -> Value:
        flow.fill(args[0] if args else ".", made.marks)
        return value()

    methods = {"add": add, "write": add, "extractall": extract}
    made.fields = {name: callable_value(method) for name, method in methods.items()}
    return made


MODELS = [
    Model(_open_archive, apis="tarfile.open tarfile.TarFile.open zipfile.ZipFile"),
    Model(_make_archive, names="make_archive"),
    Model(_open, names="open openSync fdopen"),
    Model(lambda call: _opened(call, call.arg(0), "w"), names="createWriteStream"),
    Model(
        lambda call: _opened(call, value(call.flow.temporary_file()), "w"),
        names="NamedTemporaryFile",
    ),
    Model(lambda call: _opened(call, value(".env"), "r"), names="dotenv_values"),
    Model(_link, names="symlink_to"),
    Model(_change_mode, names="chmod chmodSync"),
    Model(_by_uses, when=file_uses),
]
