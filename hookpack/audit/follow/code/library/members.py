"""Names that the project does not define, and the members of a value."""

from __future__ import annotations

import posixpath
import re
from typing import TYPE_CHECKING

from hookpack.audit.follow import marks
from hookpack.audit.follow.code import modules
from hookpack.audit.follow.code.library.paths import parent_of
from hookpack.audit.follow.code.library.streams import show
from hookpack.audit.follow.code.values import Value, either, listing, record, value
from hookpack.runtime.shell.model import UNKNOWN

if TYPE_CHECKING:
    from hookpack.audit.follow.code.machine import Machine

# Parts of a name that change nothing.
_PADDING = re.compile(r"^(builtins|__builtins__|globalThis|global)\.|\.(promises|default)\b")
_ENVIRONMENTS = ("os.environ", "os.environb", "process.env", "Bun.env", "Deno.env")
_INPUTS = ("sys.stdin", "sys.stdin.buffer", "process.stdin", "Bun.stdin", "Deno.stdin")
_OUTPUTS = ("sys.stdout", "sys.stdout.buffer", "process.stdout")
_EXECUTE_BITS = ("stat.S_IX", "stat.S_IEXEC", "stat.S_IRWX", "fs.constants.S_IX")
_HOLD_NO_DATA = ("length", "returncode", "status", "status_code", "ok")


def named(machine: Machine, api: str) -> Value:
    api = _PADDING.sub("", api) if "." in api else api
    if api in _ENVIRONMENTS:
        return value(found=marks.ENVIRONMENT, api="os.environ")
    if api in _INPUTS:
        return value(found=machine.flow.stdin.marks, api="sys.stdin")
    if api == "sys.argv":
        return listing([value(), *machine.args])
    if api == "process.argv":
        return listing([value(), value(), *machine.args])
    if api.startswith("import.meta."):
        return machine.lookup("__dirname" if ".dir" in api else "__filename")
    if api.startswith(_EXECUTE_BITS):
        return value("0o111")
    made = value(api=api)
    if api in _OUTPUTS:
        made.sink = lambda data: show(machine.flow, data)
    return made


def field(machine: Machine, owner: Value, key: Value) -> Value:
    if owner.fields and key in owner.fields:
        return owner.fields[key]
    if owner.items and key.isdecimal() and len(key) < 9 and int(key) < len(owner.items):
        return owner.items[int(key)]
    if owner.api.startswith(modules.OWN) and owner.api.endswith("/__init__.py"):
        return modules.in_package(machine, owner, key)
    if owner.marks >= marks.ENVIRONMENT and (key.isupper() or (key.marks and UNKNOWN not in key)):
        return value(machine.flow.variable(key))
    if owner.api == "os.environ" and key == UNKNOWN and not key.marks >= marks.ENVIRONMENT:
        return value(found=marks.mark("token", "a variable that is chosen as it runs"))
    if (known := _well_known(owner, key)) is not None:
        return known
    if UNKNOWN in key and (owner.items or owner.fields):
        members = owner.items or (owner.fields or {}).values()
        return machine.one_of(id(owner), [value(found=owner.marks), *members])
    if owner.api and not owner.marks and not owner.sink:
        return named(machine, f"{owner.api}.{key}")
    if key in ("stdout", "buffer", "stdin") and (owner.sink or owner.api):
        return owner
    made = value(marks.of_field(owner.marks, key)) if owner.marks else value()
    made.sink = owner.sink
    return made


def _well_known(owner: Value, key: Value) -> Value | None:
    if key in _HOLD_NO_DATA:
        return value(found=owner.marks & marks.INPUT)
    if key == "prototype" and owner.role:
        owner.fields = (owner.fields or {}) | {"prototype": record({})}
        return owner.fields[key]
    if key == "searchParams":
        return owner
    if key == "parent":
        return parent_of(owner)
    if key == "parents":
        return listing([value(posixpath.normpath(owner + "/.." * up)) for up in range(1, 6)])
    return None


def store(machine: Machine, owner: Value, key: Value, given: Value) -> None:
    if owner.api == "os.environ":
        machine.flow.env[str(key)] = given
    elif UNKNOWN in key:
        owner.take_in([given, key])
    else:
        owner.fields = owner.fields if owner.fields is not None else {}
        before = owner.fields.get(key) if machine.branches else None
        owner.fields[str(key)] = given if before is None else either([before, given])
