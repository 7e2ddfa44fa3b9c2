"""Library calls that touch files, the network or other programs, or that run code."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import TYPE_CHECKING

from hookpack.audit.follow import marks, scripts, shell
from hookpack.audit.follow.checks import replies
from hookpack.audit.follow.checks.sending import LOGIN_HEADER
from hookpack.audit.follow.code import modules
from hookpack.audit.follow.code.values import Value, all_marks, joined, mixed, value, written_out
from hookpack.audit.follow.tools import storage
from hookpack.runtime._shell.library import file_uses
from hookpack.runtime.shell.model import UNKNOWN, Word

if TYPE_CHECKING:
    from hookpack.audit.follow.code.library import Call
    from hookpack.audit.follow.flow import Flow

_HTTP = re.compile(
    r"(requests|httpx|aiohttp|urllib3|axios|got|ky|superagent|undici|needle|https?)\b.*"
    r"\.(get|post|put|patch|delete|head|request|stream|fetch)"
    r"|(node-)?fetch|axios|got|urllib\.request\.(urlopen|urlretrieve|build_opener\(\)\.open)"
    r"|http\.client\.HTTPS?Connection|smtplib\.SMTP\w*|ftplib\.FTP\w*|WebSocket|ws"
    r"|webbrowser\.open\w*"
    r"|socket\.(gethostbyname\w*|getaddrinfo)|dns\.(resolver\.)?(lookup|resolve\w*|query)"
)
_SOCKET = re.compile(r"socket\.(socket|create_connection)|(net|tls|dgram)\.(Socket|c\w+)")
_PROCESS = re.compile(
    r"subprocess\.(run|call|check_call|check_output|Popen|get\w*output)|pty\.spawn"
    r"|os\.(system|popen|(exec|spawn)[lv]p?e?)|asyncio\.create_subprocess_\w+|Bun\.(spawn\w*|\$)"
    r"|(child_process|shelljs)\.(exec|spawn)\w*|execa(\.\w+)?|(zx\.|bun\.)?\$"
)
_EVALUATING = re.compile(r"eval|exec|Function|vm\.(run\w+|Script)|(pickle|marshal)\.loads?")
_LOADS_COMPILED = re.compile(
    r"ctypes\.(CDLL|PyDLL|WinDLL|cdll\.LoadLibrary)|(process|Deno|bun:ffi)\.dlopen"
    r"|WebAssembly\.(instantiate|compile|Module)\w*|[\w.]*(Sourceless|Extension)FileLoader"
    r"|zipimport\.zipimporter"
)
_NOT_EXECUTABLE = r"384|420|0o6\d\d"  # File modes such as 600 and 644.
_SENDING = "write writelines send sendall sendto end request sendmail send_message storbinary"


def show(flow: Flow, data: Value) -> None:
    flow.output.append(replies.says(flow, written_out(data)))


def call(call: Call) -> Value | None:  # noqa: C901 (one case per form)
    flow, api, owner = call.machine.flow, call.api, call.owner
    if _HTTP.fullmatch(api):
        return _request(call)
    if _PROCESS.fullmatch(api):
        return _process(call)
    if _SOCKET.fullmatch(api):
        return _socket(call)
    if _EVALUATING.fullmatch(api):
        call.machine.effects += 1
        code = call.args[-1] if api == "Function" and call.args else call.arg(0)
        sources = ("download", "checked", "socket", "decoded", "file")
        if api == "marshal.loads" and code.strip(UNKNOWN) and not code.path:
            flow.report("unreadable-script", "loads bytecode that is written into the script")
        elif "load" not in api or marks.find(code.marks, *sources):
            scripts.run_code(flow, code, "python" if call.machine.python else "javascript")
        return mixed(call.args)
    if api in ("require", "import", "__import__", "importlib.import_module"):
        return modules.load(call.machine, call.arg(0))
    if _LOADS_COMPILED.fullmatch(api):
        if api.startswith("WebAssembly"):
            flow.judge_code(mixed(call.args))
        for path in marks.named(all_marks(call.args), "file") or call.args:
            if flow.is_file(path):
                scripts.run_file(flow, path, None)
        return mixed(call.args)
    if call.name == "createRequire":
        return value(api="require")
    if call.name in ("run_path", "fork", "Worker", "spec_from_file_location") and call.args:
        return modules.load_file(call.machine, call.args[-1 if "spec" in call.name else 0])
    if api in ("sys.exit", "exit", "process.exit"):
        replies.leaves(flow, quietly=call.args in ([], ["0"]))
    elif api == "os.dup2" and marks.find(call.arg(0).marks, "socket"):
        flow.judge_code(call.arg(0))
    elif api in ("os.chdir", "process.chdir"):
        flow.cwd = flow.absolute(call.arg(0))
    elif api in ("print", "console.log") and "file" not in call.keywords:
        show(flow, joined([written_out(each) for each in call.args], " "))
    elif api in ("print", "json.dump", "shutil.copyfileobj") or call.name in ("pipe", "pipeline"):
        data, target = (owner, call.arg(0)) if call.name == "pipe" else (call.arg(0), call.arg(1))
        target = call.keywords.get("file", target)
        if target.sink and data is not None:
            target.sink(written_out(data))
        return target
    elif owner is not None and owner.sink and call.name in [*_SENDING.split(), "communicate"]:
        owner.sink(joined([written_out(each) for each in call.given]))
        return owner
    elif owner is not None and owner.invoke and call.method in ("connect", "bind", "listen"):
        return owner.invoke(call.args, {}, None)
    else:
        return _files(call)
    return value()


def _call_back(call: Call, *args: Value) -> None:
    for function in call.args:
        if function.invoke:
            function.invoke(list(args), {}, None)


def _request(call: Call) -> Value:
    call.machine.effects += 1
    flow = call.machine.flow
    given = {str(at): each for at, each in enumerate(call.args)} | call.keywords
    for key, each in list(given.items()):
        if each.fields and each.fields.keys() & {"headers", "hostname", "host", "url", "body"}:
            given |= {key: value(found=each.marks), **each.fields}
    first = "1" if call.arg(0) in ("GET", "POST", "PUT") else "0"
    address = next(
        (given[key] for key in ("url", "hostname", "host", first) if key in given), value()
    )
    sent, login = marks.NONE, all_marks([given.pop("auth", value())])
    headers = given.pop("headers", value())
    for name, header in (headers.fields or {}).items():
        if re.match(LOGIN_HEADER, name):
            login |= header.marks
        else:
            sent |= header.marks
    sent |= headers.marks | all_marks(given.values())
    flow.connect(address, login, login=True)
    answer = value(flow.connect(address, sent))
    answer.sink = lambda data: call.machine.flow.connect(address, data.marks)
    if call.name == "urlretrieve":
        target = call.args[1] if call.args[1:] else value(f"/tmp/tmp.{flow.line}")
        flow.write(target, answer)
        answer.items = [target]
    _call_back(call, answer)
    return answer


def _socket(call: Call) -> Value:
    made = value()

    def connect(args: list[Value], *_: object) -> Value:
        parts = [part for arg in args for part in arg.items or (arg.fields or {}).values() or [arg]]
        address = next((part for part in parts if not part.isdigit() and not part.invoke), UNKNOWN)
        address = (
            "localhost"
            if address.startswith("/") or (parts and address == UNKNOWN and len(parts) == 1)
            else address
        )
        made.marks |= call.machine.flow.connect(address, marks.NONE, "socket").marks
        made.sink = lambda data: call.machine.flow.connect(address, data.marks)
        for function in args:
            if function.invoke:  # It refers to the socket, which has no name yet.
                call.machine.uncalled[id(function)] = function
        return made

    made.invoke = connect
    made.sink = lambda data: call.machine.flow.connect(UNKNOWN, data.marks)
    return connect(call.args) if "onnect" in call.name else made


def _process(call: Call) -> Value:
    call.machine.effects += 1
    options = dict(call.keywords)
    for each in call.args[1:]:
        options |= each.fields or {}
    first = call.arg(0, "args")
    first = (first.fields or {}).get("argv") or (first.fields or {}).get("cmd") or first
    words = first.items or [first, *(call.arg(1).items or [])]
    if re.search(r"os\.exec|subprocess_exec", call.api):
        words = call.arg(1).items or call.args[call.api.startswith("os.") :]
    if words and words[0].api in ("sys.executable", "process.execPath"):
        words = [value("python" if call.machine.python else "node"), *words[1:]]
    by_shell = re.search(r"system|popen|get\w*output|_shell|\.exec(Sync)?$|\$|Command", call.api)

    def start(stdin: Word) -> Word:
        child = call.machine.flow.child()
        child.stdin = stdin
        if "cwd" in options and UNKNOWN not in options["cwd"]:
            child.cwd = child.absolute(options["cwd"])
        child.env |= options.get("env", value()).fields or {}
        if by_shell or (options.get("shell", "False") not in ("False",) and not first.items):
            scripts.run_code(child, joined(words, " "), "shell")
        else:
            shell.spawn(child, [value(word, all_marks([word])) for word in words])
        return child.printed()

    piped = [options[key] for key in ("input", "stdin", "stdio") if key in options]
    result = value(start(value(piped[0] if piped else UNKNOWN, all_marks(piped))), api="process()")
    result.sink = start
    if (target := options.get("stdout")) and target.sink:
        target.sink(result)
    _call_back(call, value(), result)
    return result


def _open(call: Call, path: Value, mode: str) -> Value:
    machine = call.machine
    machine.effects += 1
    if path == "0":
        return value(machine.flow.stdin)
    if not re.search(r"[wax+]", mode):
        data = value(machine.flow.contents(path))
        data.path = machine.flow.absolute(path)
        return data
    machine.flow.write(path, value(""), "a" in mode)
    made = value()
    made.fields = {"name": path}
    made.sink = lambda data: machine.flow.write(path, data, append=True)
    return made


def _files(call: Call) -> Value | None:
    flow, name = call.machine.flow, call.name.removesuffix("Sync")
    own = [] if call.owner is None or call.api else [call.owner]  # A method of a path.
    path, *rest = own + call.args + [value(), value()]
    if call.api.startswith(("tarfile.", "zipfile.")) and name in ("open", "ZipFile"):
        return _archive(call, path)
    if name in ("open", "fdopen"):
        return _open(call, path, call.keywords.get("mode", rest[0]))
    if name in ("NamedTemporaryFile", "createWriteStream"):
        return _open(call, path if name[0] == "c" else value(f"/tmp/tmp.{flow.line}"), "w")
    module = call.api.rpartition(".")[0]
    uses = file_uses(module, name)
    if uses == ["read"] or name == "dotenv_values":
        data = _open(call, value(".env") if name == "dotenv_values" else path, "r")
        _call_back(call, value(), data)
        return data
    if uses == ["write"]:
        call.machine.effects += 1
        flow.write(path, written_out(rest[0]), name == "appendFile")
    elif uses[1:] == ["write"] and module in ("shutil", "fs", "os"):
        storage.copy(flow, "cp", [path, rest[0]])
    elif name == "symlink_to":
        storage.copy(flow, "ln", [rest[0], path])
    elif name == "chmod" and not re.fullmatch(_NOT_EXECUTABLE, rest[0]):
        storage.chmod(flow, name, [Word("+x"), path])
    elif uses == ["delete"]:
        storage.remove(flow, name, [path])
    elif name == "make_archive":
        flow.write(path, data := value(storage.in_bulk(flow, call.arg(2, "root_dir"))))
        return value(path, data.marks)
    elif call.api == "urllib.request.Request":
        made = value(call.arg(0, "url"))
        made.fields = {
            "url": call.arg(0, "url"),
            "body": call.arg(1, "data"),
            "headers": call.arg(2, "headers"),
        }
        made.fields["add_header"] = add = value()
        add.invoke = lambda args, *_: _add_header(made, args)
        return made
    else:
        return None
    return value()


def _add_header(request: Value, args: list[Value]) -> Value:
    headers = (request.fields or {})["headers"]
    headers.fields = (headers.fields or {}) | dict(pairwise(args[:2]))
    return value()


def _archive(call: Call, path: Value) -> Value:
    flow = call.machine.flow
    target = call.keywords.get("fileobj", path)
    made = value(found=target.marks | flow.read(path).marks)

    def add(args: list[Value], *_: object) -> Value:
        target.marks |= (found := storage.in_bulk(flow, [*args, value()][0]).marks)
        flow.write(path, value(found=found))
        return value()

    def extract(args: list[Value], *_: object) -> Value:
        flow.fill([*args, "."][0], made.marks)
        return value()

    made.fields = {"add": value(), "write": value(), "extractall": value()}
    for name, method in made.fields.items():
        method.invoke = extract if name == "extractall" else add
    return made
