"""Requests and sockets."""

import re
from itertools import pairwise

from hookpack.audit.follow import marks
from hookpack.audit.follow.checks.sending import LOGIN_HEADER
from hookpack.audit.follow.code.library.model import Call, Model
from hookpack.audit.follow.code.values import Value, all_marks, callable_value, value
from hookpack.runtime.shell.model import UNKNOWN

_HTTP = (
    r"(requests|httpx|aiohttp|urllib3|axios|got|ky|superagent|undici|needle|https?)\b.*"
    r"\.(get|post|put|patch|delete|head|request|stream|fetch)"
    r"|(node-)?fetch|axios|got|urllib\.request\.(urlopen|urlretrieve|build_opener\(\)\.open)"
    r"|http\.client\.HTTPS?Connection|smtplib\.SMTP\w*|ftplib\.FTP\w*|WebSocket|ws"
    r"|webbrowser\.open\w*"
    r"|socket\.(gethostbyname\w*|getaddrinfo)|dns\.(resolver\.)?(lookup|resolve\w*|query)"
)
_SOCKET = r"socket\.(socket|create_connection)|(net|tls|dgram)\.(Socket|c\w+)"
_OPTIONS = frozenset(("headers", "hostname", "host", "url", "body"))


def _request(call: Call) -> Value:
    call.has_effect()
    flow, given = call.flow, _parts_of_request(call)
    position = "1" if call.arg(0) in ("GET", "POST", "PUT") else "0"
    keys = ("url", "hostname", "host", position)
    address = next((given[key] for key in keys if key in given), value())
    session = (call.owner.fields if call.owner is not None else None) or {}
    if "://" not in address:
        address = session.get("base_url") or session.get("baseURL") or address
    login, sent = marks.NONE, marks.NONE
    for options in (dict(session), given):
        login |= all_marks([options.pop("auth", value())])
        headers = options.pop("headers", value())
        sent |= headers.marks | all_marks(options.values())
        for name, header in (headers.fields or {}).items():
            if re.match(LOGIN_HEADER, name):
                login |= header.marks
            else:
                sent |= header.marks
    flow.connect(address, login, login=True)
    answer = value(flow.connect(address, sent))
    answer.sink = lambda data: call.flow.connect(address, data.marks)
    if call.name == "urlretrieve":
        target = call.args[1] if call.args[1:] else value(flow.temporary_file())
        flow.write(target, answer)
        answer.items = [target]
    call.call_back(answer)
    return answer


def _parts_of_request(call: Call) -> dict[str, Value]:
    """Its arguments by position or name, with an object of options taken apart."""
    given = {str(at): each for at, each in enumerate(call.args)} | call.keywords
    for key, each in list(given.items()):
        if each.fields and not _OPTIONS.isdisjoint(each.fields):
            given |= {key: value(found=each.marks), **each.fields}
    return given


def _prepared_request(call: Call) -> Value:
    url, headers = call.arg(0, "url"), call.arg(2, "headers")

    def add_header(args: list[Value], *_: object) -> Value:
        headers.fields = (headers.fields or {}) | dict(pairwise(args[:2]))
        return value()

    made = value(url)
    made.fields = {"url": url, "body": call.arg(1, "data"), "headers": headers}
    made.fields["add_header"] = callable_value(add_header)
    return made


def _socket(call: Call) -> Value:
    made = value()

    def connect(args: list[Value], *_: object) -> Value:
        address = host_among(args)
        made.marks |= call.flow.connect(address, marks.NONE, "socket").marks
        made.sink = lambda data: call.flow.connect(address, data.marks)
        for function in args:
            if function.invoke:  # It refers to the socket, which has no name yet.
                call.machine.uncalled[id(function)] = function
        return made

    made.invoke = connect
    made.sink = lambda data: call.flow.connect(UNKNOWN, data.marks)
    return connect(call.args) if "connect" in call.name.lower() else made


def host_among(args: list[Value]) -> str:
    parts = [part for arg in args for part in arg.items or (arg.fields or {}).values() or [arg]]
    host = next((part for part in parts if not part.isdigit() and not part.invoke), UNKNOWN)
    is_path_or_port = host.startswith("/") or (host == UNKNOWN and len(parts) == 1)
    return "localhost" if is_path_or_port else host


def _connect(call: Call) -> Value | None:
    owner = call.owner
    return owner.invoke(call.args, {}, None) if owner is not None and owner.invoke else None


MODELS = [
    Model(_request, pattern=_HTTP),
    Model(_prepared_request, apis="urllib.request.Request"),
    Model(_socket, pattern=_SOCKET),
    Model(_connect, names="connect bind listen"),
]
