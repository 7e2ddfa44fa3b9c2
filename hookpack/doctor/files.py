"""Faults of a settings file as a whole, and of the folder in which the client is started."""

import codecs
import difflib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from hookpack.diagnostics import WARNING, Diagnostic, error_if
from hookpack.doctor.model import Source
from hookpack.lint.permissions import permission_faults
from hookpack.project.layers import read_layer
from hookpack.project.scopes import folders_up_to_root
from hookpack.runtime._facts.events import EVENTS
from hookpack.runtime.paths import SETTINGS
from hookpack.settings.document import SettingsError
from hookpack.settings.entries import entries_of
from hookpack.settings.schema import faults_of

_MAX_FAULTS = 100
_SETTINGS = Path(".claude", SETTINGS)


def file_findings(source: Source) -> Iterator[Diagnostic]:
    layer = source.layer
    if layer.error:
        problem, line = str(layer.error), 0
        if isinstance(layer.error, SettingsError):
            problem, line = layer.error.problem, layer.error.line
        fix = "Correct the file: none of its hooks or permission rules applies."
        yield Diagnostic("settings-dropped", problem, fix).at(layer.label, line)
        return
    if layer.data.startswith(codecs.BOM_UTF8):
        problem = "The file begins with a byte-order mark, so the desktop app may skip it."
        fault = Diagnostic("byte-order-mark", problem, "Save it as UTF-8 without one.", WARNING)
        yield fault.at(layer.label, 1)
    for path, fault in islice(faults_of(layer.document), _MAX_FAULTS):
        problem = f"`{'.'.join(map(str, path))}` {fault.problem}, so the client ignores it."
        if fault.rule == "unknown-event":
            close = difflib.get_close_matches(str(path[1])[:80], EVENTS, 1, 0.5)
            fix = f"Did you mean {close[0]}?" if close else "Remove it, or upgrade hookpack."
        else:
            fix = 'Write `"EVENT": [{"hooks": [{"type": "command", "command": "..."}]}]`.'
        yield source.finding(Diagnostic(fault.rule, problem, fix), path)
    for event in EVENTS:
        if layer.document.get(event):
            problem = f"{event} is at the top level, where the client does not look for it."
            fault = Diagnostic("malformed-entry", problem, 'Move it under `"hooks"`.')
            yield source.finding(fault, (event,))
    for path, fault in permission_faults(layer.document):
        yield source.finding(fault, path)


def start_findings(start: Path) -> Iterator[Diagnostic]:
    """Hooks above `start`, which a session that begins there does not load."""
    for folder in folders_up_to_root(start)[1:]:
        layer = read_layer("project", str(folder / _SETTINGS), folder / _SETTINGS)
        if layer and entries_of(layer.document):
            problem = f"A session started in the subfolder {start} loads none of these hooks."
            # A folder with settings of its own may be meant as a project of its own.
            certain = not (start / _SETTINGS).exists()
            fix = f"Start Claude Code in {folder}."
            yield Diagnostic("subfolder-start", problem, fix, error_if(certain)).at(layer.label)
            return
