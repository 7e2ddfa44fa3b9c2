"""Programs that the shared table describes, and those that nothing does."""

from __future__ import annotations

import os

from hookpack.runtime._shell.programs.arguments import after
from hookpack.runtime._shell.programs.effects import STANDARD_FILES, path_of
from hookpack.runtime._shell.programs.rows import describe
from hookpack.runtime.shell.model import UNKNOWN, Call, Stream, Word
from protect_work.programs.services import service
from protect_work.programs.table import ALL_KEYS
from protect_work.reading import read_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookpack.runtime._shell.programs.rows import Usage
    from protect_work.watcher import Watcher

# What these put out can give their input back.
_FAITHFUL = ("cat", "tee", "dd", "base64", "gzip", "xz", "zstd", "bzip2")
_KEEPING = ("trash", "trash-put", "gzip", "xz", "zstd", "bzip2")
_MAY_RUN_CODE = ("py", "node", "deno", "bun", "tsx", "ts-node", "perl", "ruby", "php", "pwsh")


def by_roles(call: Call, watcher: Watcher) -> Stream:
    service(call, watcher)
    if call.program.lower().startswith((*_MAY_RUN_CODE, "powershell", "cmd")):
        from protect_work.programs.code import interpreter

        interpreter(call, watcher)
    usage = describe(call.program, call.argv[1:])
    if usage.usual not in ("in", "use", "name") or usage.having("out save"):
        watcher.has_run_others = True
    if call.program in _KEEPING and not usage.has("-c -d -l -t --stdout --decompress"):
        for word in usage.operands:
            watcher.save(path_of(word, call.cwd))
    if call.program in ("kubectl", "oc") and "get" in call.argv and "name" in call.argv:
        kinds = "".join(after(call.argv, "get")[:1]).split(",")
        return Stream("".join(f"{kind}/{UNKNOWN}\n" for kind in kinds))
    if call.program in ("redis-cli", "valkey-cli") and _lists_every_key(call):
        return Stream(f"{ALL_KEYS}\n")
    if call.program == "patch" and usage.has("-R --reverse") and not usage.has("--dry-run"):
        watcher.reverse_patch(call.stdin)
    if call.program == "gh" and "api" in call.argv:
        from protect_work.vcs.git.push import check_api_call

        check_api_call(call)
    data = _output(call, usage, watcher)
    _write_files(call, usage, data, watcher)
    return data


def _write_files(call: Call, usage: Usage, data: Stream, watcher: Watcher) -> None:
    def paths(words: list[Word]) -> list[str]:
        return [path_of(word, call.cwd) for word in words if word and word not in STANDARD_FILES]

    appends = usage.has("-a --append") or call.program in ("unzip", "fallocate") or _grows(usage)
    for path in paths(usage.having("out save")):
        # As `sort -o a a` and sponge do, it has read the file before it writes.
        if watcher.disk.places.resolve(path.replace(UNKNOWN, "")) in data.marks:
            watcher.rewrite([path], data, call.line)
        else:
            watcher.write(path, data, appends, call.line)
    edited = paths(_edited_in_place(call, usage))
    if edited and (suffix := usage.last("-i --in-place")) and suffix[0] in ".~_-":
        for path in edited:  # The backup that `sed -i.bak` leaves is the agent's.
            watcher.write(path + suffix, Stream(), True, call.line)
    if not _empties(call, usage):
        watcher.rewrite(edited, data, call.line)
        return
    for path in edited:
        watcher.write(path, data, False, call.line)


def _edited_in_place(call: Call, usage: Usage) -> list[Word]:
    if usage.family in ("perl", "ruby") and usage.has("-i"):
        return usage.rest
    if "awk" in call.program and "inplace" in call.argv:
        return [word for word in usage.operands if os.path.isfile(path_of(word, call.cwd))]
    return usage.having("edit")


def _is_kinds(text: str) -> bool:
    """Whether it lists things of a known kind and an unknown name, such as `namespace/…`."""
    return text.endswith(f"/{UNKNOWN}\n") and text.partition("/")[0].isalpha()


def _lists_every_key(call: Call) -> bool:
    words = [word.lower() for word in call.argv]
    return words[-2:] == ["keys", "*"] or (
        "--scan" in words and after(call.argv, "--pattern")[:1] in ([], ["*"])
    )


def _empties(call: Call, usage: Usage) -> bool:
    """Whether it is a sed that lets no line through."""
    if call.program not in ("sed", "gsed") or usage.has("-f --file") or usage.last("-i --in-place"):
        return False
    script = "".join(usage.having("script")).replace(" ", "")
    return script in ("d", "1,$d") or (not script and usage.has("-n --quiet --silent"))


def _grows(usage: Usage) -> bool:
    return (usage.last("-s --size") or "").startswith(("+", ">"))


def _output(call: Call, usage: Usage, watcher: Watcher) -> Stream:
    given = call.stdin or Stream()
    sources = [word for word in usage.having("in with any") if word not in STANDARD_FILES]
    if not sources and call.program == "tee":
        return given
    marks = given.marks
    if not sources and call.program in ("grep", "head", "tail", "sort") and _is_kinds(given.text):
        return given
    for word in sources[:100]:
        if UNKNOWN not in word and os.path.lexists(path_of(word, call.cwd)):
            marks |= watcher.copy_of(path_of(word, call.cwd))
    if call.program not in _FAITHFUL:
        marks = frozenset(mark for mark in marks if isinstance(mark, str))
    if call.program != "cat" or len(sources) != 1:
        return Stream(marks=marks)
    path = path_of(sources[0], call.cwd)
    if watcher.is_read(call) and not (UNKNOWN in path or watcher.has_run_others or watcher.written):
        watcher.note_listing()
        return Stream(read_text(path), marks)
    return Stream(watcher.text_of(path), marks)
