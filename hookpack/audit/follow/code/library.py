"""What the standard libraries, and some common packages, do with plain values."""

from __future__ import annotations

import posixpath
import re
from typing import TYPE_CHECKING, NamedTuple

from hookpack.audit.follow import marks
from hookpack.audit.follow.code import effects, modules
from hookpack.audit.follow.code.values import (
    MAX_ITEMS,
    Value,
    all_marks,
    either,
    joined,
    listing,
    mixed,
    value,
    written_out,
)
from hookpack.audit.follow.tools.filters import decoded
from hookpack.runtime.shell.model import UNKNOWN

if TYPE_CHECKING:
    from hookpack.audit.follow.code.machine import Machine

_ENVIRONMENTS = ("os.environ", "os.environb", "process.env", "Bun.env", "Deno.env")
_SAME = (
    "strip rstrip lstrip trim resolve absolute expanduser toString decode encode as_posix copy "
    "read text json lower toLowerCase abspath realpath normpath normalize expandvars fspath str "
    "String fileURLToPath pathToFileURL promisify dedent quote URL bytes list tuple sorted freeze"
)
_NO_DATA = (
    "len bool int float exists is_file is_dir isfile isdir existsSync getsize stat statSync "
    "startswith endswith startsWith endsWith includes test isinstance count hexdigest digest"
)
_DECODERS = r"\w*b(16|32|64|85)decode|a85decode|decodebytes|a2b_\w+|unhexlify|fromhex|atob"


class Call(NamedTuple):
    machine: Machine
    api: str
    owner: Value | None
    method: str
    args: list[Value]
    keywords: dict[str, Value]

    @property
    def name(self) -> str:
        return self.api.rpartition(".")[2] or self.method

    @property
    def given(self) -> list[Value]:
        return [*self.args, *self.keywords.values()]

    def arg(self, at: int, keyword: str = "") -> Value:
        return self.args[at] if at < len(self.args) else self.keywords.get(keyword, value())


def named(machine: Machine, api: str) -> Value:
    api = re.sub(r"^(builtins|__builtins__|globalThis|global)\.|\.(promises|default)\b", "", api)
    if api in _ENVIRONMENTS:
        return value(found=marks.ENVIRONMENT, api="os.environ")
    if api in ("sys.stdin", "sys.stdin.buffer", "process.stdin", "Bun.stdin", "Deno.stdin"):
        return value(found=machine.flow.stdin.marks, api="sys.stdin")
    if api in ("sys.argv", "process.argv"):
        return listing([value()] * (1 if machine.python else 2) + machine.args)
    if api.startswith("import.meta."):
        return machine.evaluate(("name", "__dirname" if ".dir" in api else "__filename"))
    made = value(api=api)
    if api in ("sys.stdout", "sys.stdout.buffer", "process.stdout"):
        made.sink = lambda data: effects.show(machine.flow, data)
    return made


def field(machine: Machine, owner: Value, key: Value) -> Value:
    if owner.fields and key in owner.fields:
        return owner.fields[key]
    if owner.items and key.isdecimal() and len(key) < 9 and int(key) < len(owner.items):
        return owner.items[int(key)]
    if owner.api.startswith("file:") and owner.api.endswith("/__init__.py"):
        inner = modules.inner_module(machine, posixpath.dirname(owner.api[5:]), key)
        return value() if inner is None else inner
    if owner.marks >= marks.ENVIRONMENT and (key.isupper() or (key.marks and UNKNOWN not in key)):
        return value(machine.flow.variable(key))
    if key in ("length", "returncode", "status", "status_code", "ok"):
        return value(found=owner.marks & marks.INPUT)
    if key == "parent":
        return value(posixpath.dirname(owner) or UNKNOWN, owner.marks)
    if key == "parents":
        return listing([value(posixpath.normpath(owner + "/.." * up)) for up in range(1, 6)])
    if UNKNOWN in key and (owner.items or owner.fields):
        return either([value(found=owner.marks), *(owner.items or (owner.fields or {}).values())])
    if owner.api and not owner.marks and not owner.sink:
        return named(machine, f"{owner.api}.{key}")
    if key in ("stdout", "buffer", "stdin") and (owner.sink or owner.api):
        return owner
    made = value(marks.of_field(owner.marks, key))
    made.sink = owner.sink
    return made


def store(machine: Machine, owner: Value, key: Value, given: Value) -> None:
    if owner.api == "os.environ":
        machine.flow.env[str(key)] = given
    elif UNKNOWN in key:
        owner.marks |= all_marks([given, key])
    else:
        owner.fields = owner.fields if owner.fields is not None else {}
        owner.fields[str(key)] = given


def path_of(parts: list[Value]) -> Value:
    return value(posixpath.join("", *parts), all_marks(parts))


def formatted(template: Value, args: list[Value], named: dict[str, Value], slot: str) -> Value:
    rest = iter(args)
    text = re.sub(slot, lambda found: named.get(found[1]) or next(rest, UNKNOWN), template)
    return value(text, all_marks([template, *args, *named.values()]))


def call(call: Call) -> Value:
    for model in (effects.call, _decoding, _paths, _containers):
        if (result := model(call)) is not None:
            return result
    owner, name = call.owner, call.name
    plain = owner is not None and not call.api
    if name in _NO_DATA.split():
        return value(found=all_marks([*call.given, owner or value()]) & marks.INPUT)
    if name in ("dumps", "stringify"):
        return written_out(call.arg(0))
    if name in ("loads", "parse") and call.arg(0).fields:
        return call.arg(0)
    if name in _SAME.split() or call.api == "Buffer.from":
        return owner if plain and owner is not None else call.arg(0)
    return _unknown(call)


def _unknown(call: Call) -> Value:
    """The result may hold all that went in, and a callback may be given any of it."""
    machine, owner = call.machine, value() if call.owner is None else call.owner
    result = mixed([owner, *call.given])
    result.api = f"{call.api}()" if call.api and len(call.api) < 80 else ""
    result.sink = owner.sink
    passed = call.keywords.get("args") or listing(call.args[1:] if call.arg(0).invoke else [])
    for function in call.given:
        if call.name == "then" and function.api:
            return effects.call(Call(machine, function.api, None, "", [owner], {})) or result
        if not function.invoke:
            continue
        if call.name == "Promise":
            settle = value()
            settle.invoke = lambda args, *_: _add(result, args)
            machine.call(function, [settle], {})
        elif call.name == "then":
            return machine.call(function, [owner], {})
        else:
            for item in machine.each(owner) if owner.items else [result]:
                _add(result, [machine.call(function, passed.items or [item], {})])
    return result


def _add(container: Value, items: list[Value]) -> Value:
    container.marks |= all_marks(items)
    return container


def _decoding(call: Call) -> Value | None:
    name, data = call.name, call.arg(0)
    encoding = call.arg(1, "encoding").lower()
    if call.api in ("Buffer.from", "Buffer", "codecs.decode"):
        if not re.match(r"base64|hex|rot", encoding):
            return None
        name = encoding
    elif name in ("chr", "fromCharCode") and all(each.isdecimal() for each in call.args):
        text = "".join(chr(int(each[:5])) for each in call.args)
        return value(text, marks.mark("decoded", name))
    elif name in ("reversed", "reverse"):
        data = call.owner if call.owner is not None and not call.args else data
        if data.items or not data.strip(UNKNOWN):
            return data
        return value(data[::-1], data.marks | marks.mark("decoded", "reversal"))
    elif not re.fullmatch(f"{_DECODERS}|chr|fromCharCode|decompress|(inflate|gunzip)Sync", name):
        return None
    return value(decoded(data, name), all_marks(call.args) | marks.mark("decoded", name))


def _paths(call: Call) -> Value | None:
    name, flow, owner = call.name, call.machine.flow, call.owner
    if call.api in ("os.path.join", "path.resolve") or name in ("Path", "PurePath"):
        return path_of(call.args or [value(".")])
    if call.api == "path.join":
        return joined(call.args, "/")
    if name == "URL" and call.args[1:]:
        return path_of([value(posixpath.dirname(call.args[1])), call.args[0]])
    if name in ("joinpath", "with_name") and owner is not None:
        return path_of(
            [owner if name == "joinpath" else value(posixpath.dirname(owner)), *call.args]
        )
    if call.api == "os.walk":
        return listing([listing([call.arg(0), value(), value()])])
    if name == "dirname":
        return value(posixpath.dirname(call.arg(0)) or UNKNOWN, call.arg(0).marks)
    if name in ("glob", "rglob", "iterdir", "listdir", "readdirSync"):
        folder = [owner] if owner is not None and not call.api else []
        pattern = path_of([*folder, *call.args[:1], *[value("*")] * ("glob" not in name)])
        files = flow.glob(pattern) or [flow.absolute(pattern)]
        return listing(
            [
                value(posixpath.basename(f) if name[0] in "lr" and "dir" in name else f)
                for f in files
            ]
        )
    if call.api in ("sys.path.insert", "sys.path.append", "site.addsitedir") and call.args:
        call.machine.search_path.append(call.args[-1])
    temporary = f"/tmp/tmp.{flow.line}"
    known = {"home": marks.HOME, "homedir": marks.HOME, "cwd": flow.cwd, "getcwd": flow.cwd}
    known |= {"tmpdir": "/tmp", "gettempdir": "/tmp"}
    known |= dict.fromkeys(("mkdtemp", "mktemp", "mkdtempSync", "TemporaryDirectory"), temporary)
    if name == "mkstemp":
        return listing([value(temporary), value(temporary)])
    return value(known[name]) if name in known and call.api else None


def _containers(call: Call) -> Value | None:
    machine, name, owner = call.machine, call.name, call.owner
    if call.api == "os.getenv":
        return _method(call, named(machine, "os.environ"), "get")
    if call.api == "getattr":
        return field(machine, call.arg(0), call.arg(1))
    if call.api == "shlex.split":
        return listing([value("sh"), value("-c"), call.arg(0)])
    if call.api == "Object.assign":
        return _add(call.arg(0), call.args[1:])
    return None if owner is None else _method(call, owner, name)


def _method(call: Call, owner: Value, name: str) -> Value | None:
    machine = call.machine
    if name in ("get", "pop", "setdefault") and call.args:
        found = field(machine, owner, call.args[0])
        return found if found.strip(UNKNOWN) else either([*call.args[1:2], found])
    if name in ("append", "push", "extend", "add", "update", "insert", "set", "add_header"):
        if owner.items is None or len(owner.items) > MAX_ITEMS:
            return _add(owner, call.given)
        owner.items += call.arg(0).items or call.args if name == "extend" else call.args
        return owner
    if name in ("set_content", "attach", "add_attachment"):
        return _add(owner, call.given)
    if name == "format":
        return formatted(owner, call.args, call.keywords, r"\{(\w*)\}")
    if name == "join":
        items, separator = (call.arg(0), owner) if machine.python else (owner, call.arg(0))
        return joined(items.items, separator) if items.items else value(items, separator.marks)
    if name == "split" and UNKNOWN not in owner:
        parts = owner.split(call.args[0] if call.args else None) if call.arg(0) else []
        return listing([value(part, owner.marks) for part in parts]) if parts else owner
    if name in ("replace", "replaceAll") and call.args[1:] and not call.args[1].invoke:
        old, new = call.args[:2]
        text = owner.replace(old, new, 20) if old.strip(UNKNOWN) else owner
        return value(text, all_marks([owner, new]))
    return None
