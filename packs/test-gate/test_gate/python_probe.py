"""Make a Python test run import one checkout's code in place of another's, and prove that it did.

An editable install names the checkout where it was made. A `sitecustomize` module, which Python
imports at its start, points those paths at the right one and lists what still came from the other.
"""

from __future__ import annotations

import os

from hookpack.runtime.files import delete_folder, read_start, write_atomically

_SOURCE = """\
def _probe(others, here, folder):
    import atexit, os, sys

    def within(path, top):
        return (path + os.sep).startswith(top + os.sep)

    def stray(path):
        path = os.path.realpath(path)
        installed = "site-packages" in path.split(os.sep) or within(path, sys.base_prefix + "/lib")
        if not (installed or within(path, here)):
            for other in others:
                if within(path, other):
                    return os.path.relpath(path, other)

    def moved(path):
        inside = os.path.isabs(path) and stray(path)
        return os.path.normpath(os.path.join(here, inside)) if inside else path

    def report():
        files = [vars(m).get("__file__") for m in list(sys.modules.values()) if type(m) is type(os)]
        found = [stray(file) for file in files if isinstance(file, str)]
        if os.path.isdir(folder):
            with open(os.path.join(folder, "loaded"), "ab") as out:
                out.write(os.fsencode("\\n".join(filter(None, found)) + "\\n"))

    sys.path[:] = [moved(path) for path in sys.path if path != folder]
    for name, module in list(sys.modules.items()):
        if name.startswith("__editable__") and hasattr(module, "MAPPING"):
            module.MAPPING.update({key: moved(path) for key, path in module.MAPPING.items()})
    atexit.register(report)
    this = sys.modules.pop("sitecustomize")
    try:
        import sitecustomize  # The one that this module hides, if any.
    except ImportError:
        sys.modules["sitecustomize"] = this


"""


class Probe:
    """`others` are the checkouts whose code must not run, innermost first."""

    def __init__(self, session_folder: str, others: list[str], here: str) -> None:
        self.folder = os.path.join(session_folder, f"probe-{os.urandom(4).hex()}")
        os.mkdir(self.folder)
        source = f"{_SOURCE}_probe({others!a}, {here!a}, {self.folder!a})\n"
        write_atomically(f"{self.folder}/sitecustomize.py", source.encode(), durable=False)

    def join(self, env: dict[str, str]) -> None:
        env["PYTHONPATH"] = os.pathsep.join(filter(None, [self.folder, env.get("PYTHONPATH")]))

    def finish(self) -> set[str] | None:
        """The files loaded from the other checkouts, or None if no Python reported."""
        report = os.fsdecode(read_start(f"{self.folder}/loaded", 8 << 20))
        delete_folder(self.folder)
        return set(report.replace(os.sep, "/").split("\n")) - {""} if report else None
