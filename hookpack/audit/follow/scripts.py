"""Run a file, or a string of code, in whichever language it is."""

import posixpath
import re
from collections.abc import Sequence

from hookpack.audit.follow import excerpts, marks
from hookpack.audit.follow.checks import hidden_text, opaque
from hookpack.audit.follow.flow import Flow
from hookpack.audit.follow.languages import language_of_file
from hookpack.audit.follow.run import Load
from hookpack.audit.follow.uncertainty import coverage
from hookpack.diagnostics import Place
from hookpack.runtime.shell.model import UNKNOWN, Word

_INSTALLED = r"(^|/)(node_modules|\.?venv)/"
_LONGEST_SOURCE = 100_000  # characters of a compiled program that are searched in full
ABSENT = "(absent)"


def load(
    flow: Flow, name: str, language: str | None = None, is_module: bool = False
) -> list[tuple[Flow, str]]:
    """The texts that running this file may run: what the project has, and what was put there."""
    if re.match(r"(?i)(https?|ftp)://", name) and not re.search(r"#[0-9a-f]{40}$", name):
        if not flow.judge_code(flow.connect(name, marks.of_text(name))):
            flow.report("cannot-follow", f"runs what {name} serves")
        return []
    path = flow.absolute(name)
    rel, stored = flow.relative(path), flow.stored(path)
    # Local settings hold secrets and differ from one person to the next, so they are not kept.
    private = path.endswith(("/.env", "/.env.local"))
    if private and not flow.is_file(path) and stored is None:
        return []
    if UNKNOWN not in path:
        flow.disk.started.setdefault(path, (Place(flow.file, flow.line), flow.chain))
    if not (private or is_module):
        _judge_update(flow, path)
    found = [] if stored is None else _from_earlier_command(flow, path, stored)
    this = Load(flow.copy(), path, language, is_module)
    if rel is None:
        if stored is None:
            _from_elsewhere(this, name)
        return found
    flow.run.loads.append(this)
    if flow.files.count(rel) > 1 or flow.scan.tree.is_dir(rel):
        return found
    return found + _from_project(flow, rel, private, expected=stored is not None)


def _judge_update(flow: Flow, path: str) -> None:
    """After a pull, the file that runs is not the one that was reviewed."""
    for folder, (source, level) in flow.run.pulled.items():
        is_pulled = path.startswith(f"{folder}/") and not re.search(_INSTALLED, path)
        if is_pulled and not flow.run.is_guessing:
            detail = f"runs {path} after git has updated it from {source}"
            flow.report("runs-download", detail, level)
            del flow.run.pulled[folder]  # One finding says it.
            return


def _from_earlier_command(flow: Flow, path: str, stored: Word) -> list[tuple[Flow, str]]:
    was_unpacked_beside = path not in flow.disk.written and flow.is_file(path)
    if was_unpacked_beside or flow.judge_code(stored):
        return []
    for source in marks.named(stored.marks, "source"):
        if flow.scan.first_visit("compiled", source, str(flow.run.is_aside)):
            _run_compiled(flow.child(), source)
    if origin := marks.find(stored.marks, "file"):
        is_copy = origin.what != path and origin.what not in flow.disk.written
        return load(flow, origin.what) if is_copy else []
    return [(flow.enter(path, flow.file, flow.line), stored)] if stored.strip(UNKNOWN) else []


def _run_compiled(flow: Flow, source: str) -> None:
    for inner, text in load(flow, source):
        searched = excerpts.skimmed(text) if len(text) > _LONGEST_SOURCE else text
        flow.run.run_text(inner, searched, "other", ())


def _from_elsewhere(load: Load, name: str) -> None:
    flow, found = load.flow, marks.of_text(name)
    if flow.judge_code(marks.unknown(found)) or flow.file in flow.scan.vouched:
        return
    # The file that the agent has just edited is as much the project's source as a test is.
    is_edited_file = load.path == UNKNOWN and found >= marks.INPUT
    flow.run.loads.append(load._replace(is_module=True) if is_edited_file else load)
    if UNKNOWN not in load.path:
        flow.report("cannot-follow", f"runs {load.path}, which is outside the project", "low")


def _from_project(flow: Flow, rel: str, private: bool, expected: bool) -> list[tuple[Flow, str]]:
    text = flow.text_of(rel)
    if text is None and re.search(_INSTALLED, rel):
        flow.scan.boundary(posixpath.basename(rel))
    elif text is None and not flow.scan.tree.is_file(rel):
        flow.scan.review(rel, ABSENT)
        if not expected:
            flow.report("cannot-follow", f"runs {rel}, which is not there", "low")
    elif text is not None and (form := opaque.form_of(rel, text)):
        if re.search(_INSTALLED, rel) and not flow.scan.is_tracked(rel):
            flow.scan.boundary(posixpath.basename(rel))
        else:
            opaque.report(flow, rel, form)
    elif text is not None:
        inner = flow.enter(rel, rel)
        inner.files = (*flow.files, rel)
        if not private:
            flow.scan.review(rel, text)
        hidden_text.check(flow.scan, rel, text, inner.chain)
        flow.run.texts.append((inner, text))
        flow.scan.visited.add(("followed", rel))
        return [(inner, text)]
    return []


def run_file(flow: Flow, name: str, language: str | None, args: Sequence[Word] = ()) -> None:
    for inner, text in load(flow, name, language):
        given = [(word, word.marks) for word in (flow.stdin, *args, *flow.env.values())]
        setting = (flow.cwd, flow.run.answer.conditions > 0, flow.run.is_aside)
        key = (inner.file, text, language, *setting, *given)
        if key not in flow.run.outputs:
            before = len(flow.output)
            if "# /// script" in text:
                from hookpack.audit.follow.tools.installs import inline_dependencies

                inline_dependencies(inner, text)
            flow.run.run_text(inner, text, language or language_of_file(name, text), args)
            flow.run.outputs[key] = flow.output[before:]
        else:
            flow.output += flow.run.outputs[key]


def check_code(flow: Flow, code: Word, language: str, level: str | None = None) -> None:
    """Judge where a string of code came from. Data inside known code is left to the evaluator."""
    has_unknown_statement = re.search(r"(^|[\n;])\s*\x00", code)
    decoded = UNKNOWN not in code and marks.find(code.marks, "decoded")
    if not (has_unknown_statement or decoded or code.marks >= marks.SPELLED):
        return
    if flow.judge_code(code):
        return
    files = marks.named(code.marks, "file")
    for path in files:
        if marks.of_path(path, flow.root):
            continue
        run_file(flow, path, language)
        if path.endswith(".json"):
            excerpts.run_values(flow, path, marks.named(code.marks, "key"), language)
    for path in marks.named(code.marks, "excerpt"):
        rel = flow.relative(path) or ""
        if not marks.of_path(path, flow.root) and opaque.is_binary(flow, rel):
            opaque.report(flow, rel, "packed or encrypted")
        else:
            text = coverage.cover(flow, rel)
            if language == "shell":
                excerpts.run_lines(flow, rel, text)
    sought = marks.named(code.marks, "sought")
    flow.run.loads += [Load(flow.copy(), path, language, is_module=False) for path in sought]
    if not files:
        flow.doubts("runs code that is put together as it runs", level)


def run_code(flow: Flow, code: Word, language: str, args: Sequence[Word] = ()) -> None:
    check_code(flow, code, language)
    if code.strip(UNKNOWN + "\n "):
        inner = flow.enter(f"{language} text", flow.file, flow.line)
        flow.run.run_text(inner, code, language, args)
