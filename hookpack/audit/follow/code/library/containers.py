"""Calls that get from, or add to, a list, a dictionary or an object."""

from hookpack.audit.follow.code.library import members
from hookpack.audit.follow.code.library.model import Call, Model
from hookpack.audit.follow.code.values import MAX_ITEMS, Value, either, listing, value
from hookpack.runtime.shell.model import UNKNOWN


def _get(call: Call) -> Value | None:
    owner = members.named(call.machine, "os.environ") if call.api == "os.getenv" else call.owner
    if owner is None or not call.args:
        return None
    found = members.field(call.machine, owner, call.args[0])
    return found if found.strip(UNKNOWN) else either([*call.args[1:2], found])


def _set_attribute(call: Call) -> Value:
    members.store(call.machine, call.arg(0), call.arg(1), call.arg(2))
    return value()


def _add(call: Call) -> Value | None:
    owner = call.owner
    if owner is None:
        return None
    if call.name == "update" and owner.fields is not None and (added := call.arg(0).fields):
        owner.fields |= added
        return owner.take_in([value(found=call.arg(0).marks), *call.keywords.values()])
    if owner.items is None or len(owner.items) > MAX_ITEMS:
        return owner.take_in(call.given)
    owner.items += (call.arg(0).items or call.args) if call.name == "extend" else call.args
    return owner


def _entries(call: Call) -> Value | None:
    table = call.arg(0) if call.module == "Object" else call.owner
    if table is None or not table.fields or table.api or table.marks:
        return None
    if call.name == "values":
        return listing([*table.fields.values()])
    return listing([listing([value(key), each]) for key, each in table.fields.items()])


MODELS = [
    Model(_get, apis="os.getenv", names="get pop setdefault"),
    Model(lambda call: members.field(call.machine, call.arg(0), call.arg(1)), apis="getattr"),
    Model(_set_attribute, apis="setattr"),
    Model(lambda call: call.arg(0).take_in(call.args[1:]), apis="Object.assign"),
    Model(_add, names="append push extend add update insert set"),
    Model(_add, names="add_header set_content attach add_attachment"),  # To an email.
    Model(_entries, apis="Object.entries", names="items values"),
]
