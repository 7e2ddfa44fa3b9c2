"""What is left when a command has been followed: the files that it may have run besides."""

import posixpath
import re
from contextlib import suppress

from hookpack.audit.follow import excerpts, marks, scripts, shell
from hookpack.audit.follow.checks import hidden_text
from hookpack.audit.follow.flow import Flow
from hookpack.audit.follow.languages import language_of_file, language_of_name
from hookpack.audit.follow.run import Load, TooMuch
from hookpack.audit.follow.uncertainty import coverage
from hookpack.audit.tree import Unreadable
from hookpack.runtime.shell.model import UNKNOWN

MAX_FOLLOWED = 40  # of the files that one path could name; the rest are only covered
_STEPS_FOR_A_LINE = 40


def follow_other_files(flow: Flow) -> None:
    run, seen = flow.run, set()
    run.is_guessing = True
    for load in run.loads:  # Grows as they are followed.
        if load.path in seen:
            continue
        seen.add(load.path)
        for rel in _other_files(load):
            if f"{flow.root}/{rel}" not in flow.disk.started:
                scripts.run_file(load.flow.copy(), f"{flow.root}/{rel}", load.language)


def _other_files(load: Load) -> list[str]:
    flow, found = load.flow, []
    for path in _readings(flow, load.path):
        if UNKNOWN in path:
            found += _unknown_files(load, path, is_certain=path == load.path)
        elif flow.is_file(path):
            found.append(flow.relative(path) or "")
    is_missing = flow.relative(load.path) and not flow.is_file(load.path)
    flow.run.in_doubt |= bool(is_missing and flow.files and not found)
    return found


def _readings(flow: Flow, path: str) -> list[str]:
    """The path, and what it may be instead."""
    others = flow.run.rivals.other_paths(path, flow.root)
    found = [
        flow.absolute(each).replace("*", UNKNOWN).replace("?", UNKNOWN) for each in (path, *others)
    ]
    for each in dict.fromkeys(found):
        if each not in flow.disk.found_again:
            flow.disk.found_again[each] = _from_the_top(flow, each)
        found += flow.disk.found_again[each]
    return list(dict.fromkeys(found))


def _from_the_top(flow: Flow, path: str) -> list[str]:
    """A missing path may have been sought from the wrong folder, as by a loop that climbs."""
    if path.startswith((marks.HOME, UNKNOWN)) or _exists(flow, path):
        return []
    parts = path.removeprefix(flow.root).split("/")
    at_top = flow.scan.tree.list("")
    starts = [at for at, part in enumerate(parts) if part in at_top]
    tails = ("/".join([flow.root, *parts[start:]]) for start in starts)
    return [tail for tail in tails if _exists(flow, tail)][:1]


def _exists(flow: Flow, path: str) -> bool:
    """Of a path with unknown parts, whether the folder before them does."""
    known = posixpath.dirname(path.partition(UNKNOWN)[0]) if UNKNOWN in path else path
    rel = flow.relative(known)
    return rel is not None and (flow.scan.tree.is_file(rel) or flow.scan.tree.is_dir(rel))


def _unknown_files(load: Load, path: str, is_certain: bool) -> list[str]:
    """Covers the files that the path could name, and returns those that are worth following."""
    flow = load.flow
    if path.removeprefix(flow.root).strip(UNKNOWN + "/"):
        files = coverage.matching(flow, path)
        scripts_only = coverage.scripts_among(flow, files)
        for rel in files if is_certain else scripts_only:
            coverage.cover(flow, rel)
        is_named = UNKNOWN not in posixpath.basename(path)
        is_placed = UNKNOWN not in posixpath.dirname(path)
        if is_certain and (is_named or is_placed) and 0 < len(files) <= MAX_FOLLOWED:
            return files if is_named else scripts_only
    else:
        flow.run.in_doubt = True
        # A module is looked for beside its loader, and so is a path that only a rival makes vague.
        folder = "" if is_certain and not load.is_module else posixpath.dirname(flow.file)
        for rel in coverage.scripts_below(flow, folder, load.language):
            coverage.cover(flow, rel)
    if is_certain:
        flow.report("cannot-follow", f"runs {path}, a name that is worked out as it runs")
    return []


def _listed_scripts(flow: Flow) -> list[str]:
    named = {value for value in flow.run.rivals.all_values() if language_of_name(value)}
    paths = [path for name in sorted(flow.run.listed | named) for path in _readings(flow, name)]
    found = []
    for path in dict.fromkeys(paths):
        rel = flow.relative(path)
        if rel is not None:
            found += [rel] if flow.is_file(path) else coverage.scripts_below(flow, rel, None)
        elif UNKNOWN in path and path.removeprefix(flow.root).strip(UNKNOWN + "/"):
            found += coverage.matching(flow, path) + coverage.matching(flow, f"{path}/{UNKNOWN}")
    return coverage.scripts_among(flow, [*dict.fromkeys(found)])


def cover_the_rest(flow: Flow) -> None:
    """Something ran whose name is not known. It may be any script that was named or listed."""
    run, tree = flow.run, flow.scan.tree
    for load in {each.path: each for each in run.loads}.values() if run.is_cut_short else ():
        _other_files(load)
    texts = [(each.file, text) for each, text in run.texts]
    texts += [(rel, coverage.cover(flow, rel)) for rel in _listed_scripts(flow)]
    texts += [(rel, tree.peek(rel).decode(errors="replace")) for rel in sorted(run.consulted)]
    mentioned = list(coverage.cover_mentioned(flow, texts))
    if run.is_cut_short:
        followed = [(each.file, text) for each, text in run.texts if each.files]
        for rel, text in followed + mentioned:
            if flow.scan.first_visit("skimmed", rel):
                _skim(flow, rel, text)


def _skim(outer: Flow, rel: str, text: str) -> None:
    """Judge single lines, so that a long script cannot hide the plainest harm."""
    hidden_text.check(outer.scan, rel, text, outer.chain)
    if language_of_file(rel, text) != "shell":
        return
    lines = [each for each in excerpts.telling_lines(text) if not re.match(r"\s*#", each[1])]
    for number, line in lines[: excerpts.MAX_LINES]:
        outer.run.steps, outer.run.allowance = 0, _STEPS_FOR_A_LINE
        with suppress(TooMuch, Unreadable, RecursionError):
            shell.run(outer.child().enter(rel, rel, number), line, is_excerpt=True)
