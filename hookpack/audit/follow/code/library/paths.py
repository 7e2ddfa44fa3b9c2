"""Calls that build a path, or list a folder."""

import posixpath

from hookpack.audit.follow.code.library.model import Call, Model
from hookpack.audit.follow.code.library.text import path_of
from hookpack.audit.follow.code.values import Value, joined, listing, value
from hookpack.runtime._shell.library import PLACES
from hookpack.runtime.shell.model import UNKNOWN

_PACKAGES = "~/.local/lib/python3/site-packages"
_PLACES = PLACES | {"tmpdir": "/tmp", "gettempdir": "/tmp", "getusersitepackages": _PACKAGES}


def parent_of(path: Value) -> Value:
    return value(posixpath.dirname(path) or UNKNOWN, path.marks)


def _relative_url(call: Call) -> Value | None:
    """`new URL(name, base)`."""
    if len(call.args) < 2:
        return None
    return path_of([value(posixpath.dirname(call.args[1])), call.args[0]])


def _with_name(call: Call) -> Value:
    return path_of([value(posixpath.dirname(call.owner or "")), *call.args])


def _list_folder(call: Call) -> Value:
    flow = call.flow
    any_name = [] if "glob" in call.name else [value("*")]
    pattern = path_of([*call.subject, *call.args[:1], *any_name])
    flow.lists(pattern.partition("*")[0])
    files = flow.glob(pattern) or [flow.absolute(pattern)]
    if call.name in ("listdir", "readdirSync"):
        files = [posixpath.basename(file) for file in files]
    return listing([value(file) for file in files])


def _place(call: Call) -> Value | None:
    return value(call.flow.absolute(_PLACES[call.name])) if call.api else None


def _temporary(call: Call) -> Value:
    path = call.flow.temporary_file()
    return listing([value(path), value(path)]) if call.name == "mkstemp" else value(path)


MODELS = [
    Model(
        lambda call: path_of(call.args or [value(".")]),
        apis="os.path.join path.resolve",
        names="Path PurePath",
    ),
    Model(lambda call: joined(call.args, "/"), apis="path.join"),
    Model(lambda call: path_of([call.owner or value(), *call.args]), names="joinpath"),
    Model(lambda call: parent_of(call.arg(0)), names="dirname"),
    Model(_with_name, names="with_name"),
    Model(_relative_url, names="URL"),
    Model(lambda call: listing([listing([call.arg(0), value(), value()])]), apis="os.walk"),
    Model(_list_folder, names="glob rglob iterdir listdir readdirSync"),
    Model(lambda call: listing([value(call.flow.absolute(_PACKAGES))]), names="getsitepackages"),
    Model(_place, names=" ".join(_PLACES)),
    Model(_temporary, names="mkstemp mkdtemp mktemp mkdtempSync TemporaryDirectory"),
]
