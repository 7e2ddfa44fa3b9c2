"""Writing to the standard output, or to whatever has a `sink`: a file, a connection, a process."""

from hookpack.audit.follow.checks import replies
from hookpack.audit.follow.code.library.model import Call, Model
from hookpack.audit.follow.code.values import Value, joined, value, written_out
from hookpack.audit.follow.flow import Flow

_WRITING = "write writelines send sendall sendto end request sendmail send_message storbinary"


def show(flow: Flow, data: Value) -> None:
    flow.output.append(replies.says(flow, written_out(data)))


def _print(call: Call) -> Value:
    line = joined([written_out(each) for each in call.args], " ")
    if "file" in call.keywords:
        return _pour(line, call.keywords["file"])
    show(call.flow, line)
    return value()


def _pour(data: Value | None, target: Value) -> Value:
    if target.sink and data is not None:
        target.sink(written_out(data))
    return target


def _write(call: Call) -> Value | None:
    if call.owner is None or not call.owner.sink:
        return None
    return _pour(joined([written_out(each) for each in call.given]), call.owner)


MODELS = [
    Model(_print, apis="print console.log"),
    Model(
        lambda call: _pour(call.arg(0), call.arg(1)),
        apis="json.dump shutil.copyfileobj",
        names="pipeline",
    ),
    Model(lambda call: _pour(call.owner, call.arg(0)), names="pipe"),
    Model(_write, names=f"{_WRITING} communicate"),
]
