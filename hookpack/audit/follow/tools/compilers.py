"""Compilers. What one writes is marked with its sources, which are followed if it is then run."""

import posixpath

from hookpack.audit.follow import marks
from hookpack.audit.follow.flow import Flow
from hookpack.audit.follow.tools import COMPILERS, Model
from hookpack.runtime._shell.programs.arguments import Arguments
from hookpack.runtime.shell.model import Word

_SOURCES = (".c", ".cc", ".cpp", ".cxx", ".m", ".rs", ".swift")


def compile_program(flow: Flow, name: str, words: list[Word]) -> Word:
    options = Arguments(words, "-o -x")
    found = marks.NONE
    for operand in options.operands:
        path = flow.absolute(operand)
        if operand == "-":
            flow.write(path := flow.temporary_file(), flow.stdin)
        if operand == "-" or operand.endswith(_SOURCES):
            found |= marks.mark("source", path)
        elif stored := flow.stored(path):  # An object file from an earlier step.
            found |= stored.marks
    for target in options.values("-o") or _usual_targets(options):
        flow.write(target, marks.unknown(found))
    return marks.unknown()


def _usual_targets(options: Arguments) -> list[str]:
    stems = [posixpath.splitext(posixpath.basename(each))[0] for each in options.operands]
    return [f"{stem}.o" for stem in stems] if options.has("-c") else ["a.out", *stems[:1]]


MODELS: dict[str, Model] = dict.fromkeys(COMPILERS, compile_program)
