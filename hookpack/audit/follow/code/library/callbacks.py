"""Calls that are handed a function, and what is assumed of a call that nothing models."""

from hookpack.audit.follow.code.library.model import Call, Model
from hookpack.audit.follow.code.values import (
    Value,
    call_value,
    callable_value,
    mixed,
    rounds,
    value,
)

_LONGEST_API = 80


def _is_function(given: Value) -> bool:
    return bool(given.invoke or given.api)


def _partial(call: Call) -> Value | None:
    function, first = call.arg(0), call.args[1:]
    if not _is_function(function):
        return None
    return callable_value(
        lambda args, keywords, _: call.machine.call(
            function, first + args, call.keywords | keywords
        )
    )


def _submit(call: Call) -> Value | None:
    if not _is_function(call.arg(0)):
        return None
    return mixed([call.machine.call(call.arg(0), call.args[1:], call.keywords)])


def _thread(call: Call) -> Value | None:
    target, args, keywords = call.named("target"), call.named("args"), call.named("kwargs")
    if not _is_function(target):
        return None
    return mixed([call.machine.call(target, args.items or [], keywords.fields or {})])


def _promise(call: Call) -> Value:
    result = value()
    call.call_back(callable_value(lambda args, *_: result.take_in(args)))
    return result


def _then(call: Call) -> Value | None:
    function = next((each for each in call.args if _is_function(each)), None)
    if function is None or call.owner is None:
        return None
    return call.machine.call(function, [call.owner], {})


def not_modelled(call: Call) -> Value:
    """The result may hold all that went in, and a callback may be given any of it."""
    owner = value() if call.owner is None else call.owner
    result = mixed([owner, *call.given])
    result.api = f"{call.api}()" if 0 < len(call.api) < _LONGEST_API else ""
    result.sink = owner.sink
    for function in call.given:
        if function.invoke:
            for args in _arguments_of_callback(call, owner, result):
                result.take_in([call_value(function, args)])
    return result


def _arguments_of_callback(call: Call, owner: Value, result: Value) -> list[list[Value]]:
    """For each time that it is called."""
    if "args" in call.keywords and (listed := call.keywords["args"].items):
        return [listed]
    if call.arg(0).invoke and call.args[1:]:  # As in `map(function, items)`.
        return [call.args[1:], *([item] for item in rounds(owner) if owner.items)]
    return [[item] for item in rounds(owner)] if owner.items else [[result]]


MODELS = [
    Model(_partial, names="partial"),
    Model(_submit, apis="atexit.register", names="submit to_thread"),
    Model(_thread, names="Thread Process"),
    Model(_promise, names="Promise"),
    Model(_then, names="then"),
]
