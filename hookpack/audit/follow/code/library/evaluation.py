"""Calls that run text, a module or compiled code inside this process."""

from hookpack.audit.follow import marks, scripts
from hookpack.audit.follow.checks import opaque
from hookpack.audit.follow.code import modules
from hookpack.audit.follow.code.library.model import Call, Model
from hookpack.audit.follow.code.values import Value, all_marks, mixed, value
from hookpack.runtime.shell.model import UNKNOWN

_SERIALIZERS = r"(_?pickle|cloudpickle|dill|marshal|joblib)"
_LOADS_COMPILED = (
    r"ctypes\.(CDLL|PyDLL|WinDLL|cdll\.LoadLibrary)|(process|Deno|bun:ffi)\.dlopen"
    r"|WebAssembly\.(instantiate|compile|Module)\w*|[\w.]*(Sourceless|Extension)FileLoader"
    r"|zipimport\.zipimporter"
)


def _evaluate(call: Call) -> Value:
    call.has_effect()
    code = call.args[-1] if call.api == "Function" and call.args else call.arg(0)
    scripts.run_code(call.flow, code, call.machine.language)
    return mixed(call.args)


def _deserialize(call: Call) -> Value:
    """These formats can hold code, which loading runs."""
    if call.is_in_runtime and not marks.find(all_marks(call.args), "download", "socket", "file"):
        return mixed(call.args)  # Its own caches.
    call.has_effect()
    flow, given = call.flow, call.arg(0)
    is_path = call.name in ("load", "read_pickle") and not given.path and not given.marks
    data = value(flow.contents(given)) if is_path and given.strip(UNKNOWN) else given
    if flow.judge_code(data):
        return mixed(call.args)
    if data.strip(UNKNOWN) and not (is_path or given.path):
        flow.report("unreadable-script", f"loads {call.module} data written into the script")
    for path in marks.named(data.marks, "file"):
        rel = flow.relative(path) or ""
        if flow.scan.came_with_folder(rel):
            opaque.report(flow, rel, f"{call.module} data, and can run code as it loads")
    for path in marks.named(data.marks, "sought"):
        if not flow.inside(path):
            flow.report("cannot-follow", f"loads {path} with {call.module}, which can run code")
    return mixed(call.args)


def _load_compiled(call: Call) -> Value:
    if call.api.startswith("WebAssembly"):
        call.flow.judge_code(mixed(call.args))
    for path in marks.named(all_marks(call.args), "file") or call.args:
        if call.flow.is_file(path):
            scripts.run_file(call.flow, path, None)
    return mixed(call.args)


def _load_module(call: Call) -> Value:
    return modules.load(call.machine, call.arg(0))


def _load_file(call: Call) -> Value | None:
    position = -1 if call.name == "spec_from_file_location" else 0
    return modules.load_file(call.machine, call.args[position]) if call.args else None


def _add_to_search_path(call: Call) -> Value:
    for place in call.args[-1:]:
        call.machine.search_path.append(place)
        if call.flow.is_file(place):  # An archive of modules.
            modules.load_file(call.machine, place)
    return value()


MODELS = [
    Model(_evaluate, apis="eval exec Function", pattern=r"vm\.(run\w+|Script)"),
    Model(_deserialize, apis="pandas.read_pickle", pattern=rf"{_SERIALIZERS}\.(loads?|Unpickler)"),
    Model(lambda call: mixed(call.args), pattern=rf"{_SERIALIZERS}\.dumps"),
    Model(_load_compiled, pattern=_LOADS_COMPILED),
    Model(_load_module, apis="require import __import__ importlib.import_module"),
    Model(lambda _: value(api="require"), names="createRequire"),
    Model(_load_file, names="run_path fork Worker spec_from_file_location"),
    Model(_add_to_search_path, apis="sys.path.insert sys.path.append site.addsitedir"),
]
