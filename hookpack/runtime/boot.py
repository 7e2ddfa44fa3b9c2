# Compiled at every run, so it only finds the bytecode that hookpack/runtime/loader.py made.
import _imp
import marshal
import sys

system = sys.modules.get("posix") or sys.modules["nt"]
key = system.getcwdb() + sys.version.encode()
home = system.environ.get(b"HOME") or system.environ.get("HOME", "").encode()
cache = home + b"/.local/state/hookpack/bytecode/" + _imp.source_hash(0, key).hex().encode()
try:
    with open("SHA256SUMS", "rb", 0) as file:
        key += file.read()
    with open(cache, "rb", 0) as file:
        checksum, stored = file.read(8), file.read()
    if checksum != _imp.source_hash(0, key + stored):
        raise ValueError
    modules = marshal.loads(stored)
    loader = marshal.loads(modules["hookpack.runtime.loader"])
except (OSError, ValueError):
    with open("hookpack/runtime/loader.py", "rb", 0) as file:
        modules, loader = None, file.read()
exec(loader)
globals()["start"](modules, key, cache)
