"""What the shell evaluator reports, turned into effects on the flow."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hookpack.audit.follow import languages, marks, programs, scripts
from hookpack.audit.follow.checks import checksums, replies
from hookpack.audit.follow.shell.flags import Flags
from hookpack.runtime._shell.variables import Variables
from hookpack.runtime.shell.model import UNKNOWN, Call, Observer, Stream, Word, marked

if TYPE_CHECKING:
    from hookpack.audit.follow.flow import Flow


def as_word(stream: Stream) -> Word:
    return marked(stream.text, stream.marks)


def as_stream(word: Word) -> Stream:
    return Stream(str(word), word.marks)


class Watcher(Observer):
    def __init__(self, flow: Flow) -> None:
        self.flow = flow  # Changes while a sourced file, or a function from one, is evaluated.
        self.flags = Flags()

    def process(self, call: Call) -> Flow:
        child = self.flow.child()
        child.cwd = call.cwd
        child.env |= call.env
        child.stdin = as_word(call.stdin or Stream())
        return child

    def call(self, call: Call) -> Stream:
        return as_stream(programs.run(self.process(call), call.argv))

    def wrapper(self, call: Call) -> frozenset[object]:
        programs.wrapper(self.process(call), call.argv)
        channel = call.shell.channels.get("0")
        reads_commands = call.program in languages.SHELLS and "-c" not in call.argv
        if reads_commands and channel and channel.stream:
            self.flow.judge_code(marks.unknown(marks.only(channel.stream.marks, "socket")))
        return marks.NONE

    def read(self, path: str, line: int) -> Stream:
        return as_stream(self.flow.contents(path))

    def write(self, path: str, stream: Stream, append: bool, line: int) -> None:
        self.flow.write(path, as_word(stream), append)
        if path.startswith("/dev/tcp/") and marks.find(stream.marks, "shell"):
            self.flow.judge_code(self.flow.read(path))

    def source(self, path: str, call: Call) -> Stream:
        flow = self.flow
        secret = marks.of_path(flow.absolute(path), flow.root)
        for inner, text in scripts.load(flow, path, "shell"):
            shell, variables = call.shell, call.shell.variables
            former = shell.inner, variables.get("BASH_SOURCE"), variables.arguments
            self.flow, shell.inner = inner, False
            variables.assign_text("BASH_SOURCE", path)
            variables.arguments = call.argv[2:] or variables.arguments
            before = dict(variables.values)
            try:
                with shell.budget:
                    shell.script(text)
            finally:
                self.flow, shell.inner, variables.arguments = flow, former[0], former[2]
                variables.assign("BASH_SOURCE", former[1])
            for name in [*variables.values] if secret else ():
                if marks.of_variable(name) and variables.values[name] is not before.get(name):
                    del variables.values[name]
        return Stream("")

    def sets(self, key: str, marks: frozenset[object]) -> bool:
        return False


class Inherited(Variables):
    """A variable that the script did not set comes from the user's environment."""

    observer: Watcher

    def unknown(self, name: str) -> Word:
        return marks.unknown(marks.ENVIRONMENT if UNKNOWN in name else marks.of_variable(name))

    def get(self, name: str) -> Word:
        word = super().get(name)
        self.observer.flow.run.answer.saw_input |= word.marks >= marks.INPUT
        if self.observer.flow.run.comparing:
            checksums.compared(self.observer.flow, word.marks)
        return word

    def assign(self, name: str, word: Word, index: str = "0") -> None:
        flow, old = self.observer.flow, self.values.get(name, {}).get(index, "")
        flow.run.rivals.note_change((flow.file, name), old, word, flow.root)
        self.observer.flags.note(name, word, flow.run.is_aside)
        super().assign(name, replies.says(self.observer.flow, word), index)
