"""Programs that select, count or decode data."""

import re

from hookpack.audit.follow import marks, programs, scripts, shell
from hookpack.audit.follow.checks import checksums, replies
from hookpack.audit.follow.flow import Flow
from hookpack.audit.follow.tools import Model
from hookpack.runtime._shell.channels import marks_of
from hookpack.runtime._shell.expand import ProcessFile
from hookpack.runtime._shell.programs.arguments import Arguments
from hookpack.runtime._shell.programs.rows import parse, row_of
from hookpack.runtime.shell.model import UNKNOWN, Word, marked

# In a jq program: a lone dot, a deletion or an assignment.
_KEEPS_ALL_FIELDS = r"(^|[\s:(])\.($|[\s,})+])|del\(|=[^=]"


def cat(flow: Flow, name: str, words: list[Word]) -> Word:
    parts = [flow.contents(word) for word in parse(name, words).operands]
    # The marks of a name count too: `<(command)` and the results of `find` carry them.
    return marked("".join(parts), marks_of([*parts, *words]))


def summary(flow: Flow, name: str, words: list[Word]) -> Word:
    for word in parse(name, words).operands or [Word(".")] if name == "ls" else ():
        flow.lists(word)
    return marks.unknown()


def checksum(flow: Flow, name: str, words: list[Word]) -> Word:
    options = parse(name, words)
    if not options.has("-c --check"):
        paths = map(flow.absolute, options.operands)
        return marks.unknown(frozenset(marks.Mark("digest", path) for path in paths))
    for file in options.operands or [Word("-")]:
        piped = file.stream if isinstance(file, ProcessFile) else None
        sums = marked(piped.text, piped.marks) if piped else flow.contents(file)
        checksums.check_list(flow, sums)
    return marks.unknown()


def signature(flow: Flow, name: str, words: list[Word]) -> Word:
    if any(word.startswith(("verify", "-V")) for word in words):
        for word in words:
            checksums.vouch(flow, word)
    return marks.unknown()


def locate(flow: Flow, name: str, words: list[Word]) -> Word:
    """`which` and `command -v`."""
    names = Arguments(words).operands
    if len(names) != 1 or UNKNOWN in names[0]:
        return marks.unknown()
    return Word(names[0] if "/" in names[0] else f"/usr/bin/{names[0]}")


def temporary(flow: Flow, name: str, words: list[Word]) -> Word:
    flow.run.steps += 1
    return Word(f"/tmp/tmp.{flow.line}.{flow.run.steps}")


def resolve(flow: Flow, name: str, words: list[Word]) -> Word:
    operands = parse(name, words).operands
    return marked(flow.absolute(operands[-1]), operands[-1].marks) if operands else marks.unknown()


def decode(flow: Flow, name: str, words: list[Word]) -> Word:
    options = parse(name, words)
    if name == "tr":
        data = flow.stdin
        decodes = bool(re.search(r"(?i)n-za-m|[b-y]-za-[a-y]", " ".join(words)))
    else:
        files = options.operands + [file for file in options.values("-i") if file]
        data = programs.passed_on(flow, files) if files else flow.stdin
        decodes = name in ("rev", "uudecode") or options.has("-d -D --decode -r")
    if not decodes:
        return marks.unknown(data.marks)
    return marked(decoded(data, name), data.marks | marks.mark("decoded", name))


def decoded(text: str, encoding: str) -> str:
    import binascii

    if UNKNOWN in text or "64" not in encoding:
        return UNKNOWN
    try:
        return binascii.a2b_base64(text).decode()
    except ValueError:
        return UNKNOWN


def jq(flow: Flow, name: str, words: list[Word]) -> Word:
    options = parse(name, words)
    variables = [pair for pair in options.options if pair[0] in row_of(name).paired]
    values: dict[str, Word] = {
        label: flow.read(value) if option.endswith("file") else value
        for label, (option, value) in zip(options.labels, variables, strict=True)
    }
    given = marks_of(values.values())
    program, files = (options.having("script") or [Word(".")])[0], options.rest
    data = marks_of([flow.contents(file) for file in files]) if files else flow.stdin.marks
    if options.has("-n --null-input") and "input" not in program:
        data = marks.NONE
    if re.search(r"\$ENV(?!\.)|(?<![\w.$\"])env\b(?![.\":])", program):
        given |= marks.ENVIRONMENT
    for variable in re.findall(r"(?:\$ENV|\benv)\.(\w+)", program):
        given |= marks.of_variable(variable)
    fields = [marks.of_field(data, field) for field in re.findall(r"\.(\w+)\b(?!\.\w)", program)]
    whole = not fields or re.search(_KEEPS_ALL_FIELDS, program.replace("==", ""))
    found = given | program.marks | marks_of(fields) | (data if whole else marks.NONE)
    if "{" in program:
        for key in re.findall(r"[{,]\s*(\w+)\s*(?=[,}])", program):
            found |= marks.of_field(data, key).marks
        text = re.sub(r"\$(\w+)", lambda variable: values.get(variable[1], UNKNOWN), program)
        with flow.run.answer.under_condition(bool(re.search(r"\bif\b|select", program))):
            return replies.says(flow, marked(text + UNKNOWN, found))
    if re.search(r"\blength\s*$", program):
        return marks.unknown()
    return marked(fields[0] if len(fields) == 1 else UNKNOWN, found)


def search(flow: Flow, name: str, words: list[Word]) -> Word:
    """The pattern or the program is not a file, whatever it mentions."""
    options = parse(name, words)
    files, program = options.rest, " ".join(options.having("script"))
    for file in options.having("edit"):
        flow.write(file, marks.unknown(), append=True)
    if "grep" in name and not files:
        checksums.compared(flow, flow.stdin.marks | marks_of(words))
    if "awk" in name:
        for file in options.values("-f --file"):
            scripts.run_file(flow, file, "other")
        for command in re.findall(r'system\(\s*"((?:\\.|[^"\\])*)"', program):
            shell.run(flow.child(), command)
        if re.search(r'system\(\s*[$\w]|\|\s*"(/bin/)?(ba)?sh"', program):
            scripts.check_code(flow, programs.passed_on(flow, files), "shell")
    elif options.family != "sed" and options.has("-q -c -l --quiet --count"):
        return marks.unknown()
    found = programs.passed_on(flow, files, repeats=True)
    if field := re.search(r'"(\w+)"', program):
        return marks.of_field(found.marks, field[1])
    key = re.fullmatch(r"\^?(\w+)=?", program)
    if key and key[1].isupper() and not key[1].endswith("_") and marks.find(found.marks, "secret"):
        one = marks.of_variable(key[1])
        if one or "_" in key[1]:  # One setting, picked by its whole name.
            return marks.unknown(one)
    return found


MODELS: dict[str, Model] = {
    "cat": cat,
    "sha256sum": checksum,
    "cosign": signature,
    **dict.fromkeys(("which", "command"), locate),
    **dict.fromkeys(("base64", "xxd", "tr"), decode),
    **dict.fromkeys(("jq", "yq"), jq),
    **dict.fromkeys(("grep", "rg", "ag", "sed", "awk"), search),
    "mktemp": temporary,
    "realpath": resolve,
    **dict.fromkeys(("wc", "ls", "stat"), summary),
}
