"""Programs that copy, move and pack files."""

import posixpath
import re

from hookpack.audit.follow import marks
from hookpack.audit.follow.checks import writes
from hookpack.audit.follow.flow import Flow
from hookpack.audit.follow.tools import Model
from hookpack.diagnostics import Place
from hookpack.runtime._shell.channels import marks_of
from hookpack.runtime._shell.programs.rows import parse, row_of, tar_with_dashes
from hookpack.runtime.shell.model import UNKNOWN, Word, marked


def tee(flow: Flow, name: str, words: list[Word]) -> Word:
    options = parse(name, words)
    for file in options.operands:
        flow.write(file, flow.stdin, options.has("-a --append"))
    return flow.stdin


def dd(flow: Flow, name: str, words: list[Word]) -> Word:
    usage = parse(name, words)
    data = flow.read(["-", *usage.having("in")][-1])
    for file in usage.having("out"):
        flow.write(file, data)
    return data


def copy(flow: Flow, name: str, words: list[Word]) -> None:
    options = parse(name, words)
    operands = options.operands + options.values("-t --target-directory")
    if len(operands) < 2 or (name == "install" and options.has("-d")):
        return
    *sources, target = operands
    path = flow.absolute(target)
    folder = target.endswith(("/", "/.", "/bin", "/.claude")) or path in (marks.HOME, flow.cwd)
    for source in sources:
        data = flow.contents(source)
        data = marked(data, data.marks | marks.only(source.marks, "secret"))
        inner = f"{path}/{posixpath.basename(source)}"
        written = inner if folder or sources[1:] else path
        flow.write(written, data)
        if not folder:  # The target may be a folder all the same.
            flow.disk.written[inner] = data
        if unpacked := flow.stored(f"{flow.absolute(source)}/{UNKNOWN}"):  # So may the source.
            flow.disk.written[f"{written}/"] = unpacked
        if name == "install":
            flow.judge_code(data)
        elif name == "mv":
            writes.judge_deletion(flow, source)


def chmod(flow: Flow, name: str, words: list[Word]) -> None:
    operands = parse(name, words).operands
    if operands and re.search(r"[+=]\w*x|^0?[1357]\d\d$", operands[0]):
        for file in operands[1:]:
            path = flow.absolute(file)
            if not (stored := flow.stored(path)) or flow.is_file(file):
                continue
            if path in flow.disk.written and marks.find(stored.marks, "download"):
                flow.disk.started.setdefault(path, (Place(flow.file, flow.line), flow.chain))
                flow.run.awaiting_check.add(path)
            else:
                flow.judge_code(stored)


def archive(flow: Flow, name: str, words: list[Word]) -> Word:
    name = row_of(name).family
    options = parse(name, tar_with_dashes(words) if name == "tar" else words)
    operands = options.operands
    file = (options.last("-f --file") or "-") if name == "tar" or not operands else operands.pop(0)
    folder = flow.absolute(options.last("-C --directory -d") or ".")
    if name == "unzip" or (name == "tar" and options.has("-x --extract")):
        data = flow.read(file)
        if flow.is_file(file):  # What a committed archive holds, a reviewer does not see.
            data = marks.unknown(data.marks | marks.mark("decoded", name))
        if marks.find(data.marks, "download", "checked", "decoded"):
            flow.fill(folder, data.marks)
        return marks.unknown(data.marks)
    flow.cwd, cwd = folder, flow.cwd
    data = marks.unknown(marks_of([in_bulk(flow, operand) for operand in operands]))
    flow.cwd = cwd
    if options.has("-T -@"):
        data.marks |= flow.stdin.marks
    if file != "-":
        flow.write(file, data)
    return data


def in_bulk(flow: Flow, name: Word) -> Word:
    whole = flow.absolute(name) in (flow.root, f"{flow.root}/.git")
    found = marks.mark("project", "the project's files") if whole else marks.NONE
    return marks.unknown(found | name.marks | flow.read(name).marks)


MODELS: dict[str, Model] = {
    **dict.fromkeys(("tar", "zip", "unzip", "7z"), archive),
    "chmod": chmod,
    **dict.fromkeys(("cp", "mv", "ln"), copy),
    "dd": dd,
    "tee": tee,
}
