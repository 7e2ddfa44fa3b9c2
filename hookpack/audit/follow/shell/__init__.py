"""Shell text, through an evaluator that takes every branch and never looks at the real disk."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import TYPE_CHECKING

from hookpack.audit.follow import languages, marks, programs, scripts
from hookpack.audit.follow.checks import checksums, hidden_text, replies
from hookpack.audit.follow.shell import flags
from hookpack.runtime._shell.channels import Capture, Channel, marks_of
from hookpack.runtime._shell.escapes import unescape
from hookpack.runtime._shell.evaluate import Shell
from hookpack.runtime._shell.limits import LimitError
from hookpack.runtime._shell.parser import Parser
from hookpack.runtime._shell.simple import Jump, dispatch
from hookpack.runtime._shell.syntax import (
    Chain,
    Node,
    Simple,
    plain_text,
)
from hookpack.runtime._shell.syntax_compound import (
    Case,
    Condition,
    Function,
    If,
)
from hookpack.runtime._shell.variables import Variables
from hookpack.runtime.shell.model import UNKNOWN, Call, Observer, ShellError, Stream, Word, marked

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from hookpack.audit.follow.flow import Flow
    from hookpack.runtime._shell.evaluate import Status

MAX_SYNTAX_ERRORS = 50
MAX_SPELLED = 100
_CHARACTERS_PER_STEP = 100


def run(
    flow: Flow, text: str, args: Sequence[Word] | None = None, is_excerpt: bool = False
) -> None:
    def walk(shell: _EveryBranch) -> None:
        shell.variables.arguments = None if args is None else list(args)
        shell.observer.flags.are_absent = args is None and not (flow.inline or flow.run.is_guessing)
        shell.variables.taint = getattr(text, "marks", marks.NONE) if flow.inline else marks.NONE
        if is_excerpt:
            with suppress(ShellError):
                shell.nodes(Parser(text, shell.budget).script())
        else:
            shell.script(text)
            shell.call_the_rest()

    before = flow.run.allowance
    saw_rivals = _evaluate(flow, walk, keeps_first=False)
    if saw_rivals and flow.run.allowance > 4 * (before - flow.run.allowance):
        _evaluate(flow, walk, keeps_first=True)


def spawn(flow: Flow, argv: list[Word]) -> None:
    _evaluate(flow, lambda shell: dispatch(shell, argv), keeps_first=False)


def _evaluate(flow: Flow, walk: Callable[[_EveryBranch], object], keeps_first: bool) -> bool:
    """Returns whether branches gave a variable different values."""
    shell = _EveryBranch(flow)
    shell.budget.keeps_first = keeps_first
    try:
        walk(shell)
    except Jump:
        pass
    except ShellError as error:
        flow.run.is_cut_short = True
        flow.doubts(f"shell text {error}")
    return shell.budget.saw_rivals


def _word(stream: Stream) -> Word:
    return marked(stream.text, stream.marks)


def _stream(word: Word) -> Stream:
    return Stream(str(word), word.marks)


class _Watcher(Observer):
    def __init__(self, flow: Flow) -> None:
        self.flow = flow  # Changes while a sourced file, or a function from one, is evaluated.
        self.flags = flags.Flags()

    def process(self, call: Call) -> Flow:
        child = self.flow.child()
        child.cwd = call.cwd
        child.env |= call.env
        child.stdin = _word(call.stdin or Stream())
        return child

    def call(self, call: Call) -> Stream:
        return _stream(programs.run(self.process(call), call.argv))

    def wrapper(self, call: Call) -> frozenset[object]:
        programs.wrapper(self.process(call), call.argv)
        channel = call.shell.channels.get("0")
        if (
            call.program in languages.SHELLS
            and channel
            and channel.stream
            and "-c" not in call.argv
        ):
            self.flow.judge_code(marks.unknown(channel.stream.marks & _sockets(channel.stream)))
        return marks.NONE

    def read(self, path: str, line: int) -> Stream:
        return _stream(self.flow.contents(path))

    def write(self, path: str, stream: Stream, append: bool, line: int) -> None:
        self.flow.write(path, _word(stream), append)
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


def _sockets(stream: Stream) -> marks.Marks:
    return stream.marks - marks.without(stream.marks, "socket")


class _Inherited(Variables):
    """A variable that the script did not set comes from the user's environment."""

    observer: _Watcher

    def unknown(self, name: str) -> Word:
        return marks.unknown(marks.ENVIRONMENT if UNKNOWN in name else marks.of_variable(name))

    def get(self, name: str) -> Word:
        word = super().get(name)
        self.observer.flow.run.saw_input |= word.marks >= marks.INPUT
        if self.observer.flow.run.comparing:
            checksums.compared(self.observer.flow, word.marks)
        return word

    def assign(self, name: str, word: Word, index: str = "0") -> None:
        flow, old = self.observer.flow, self.values.get(name, {}).get(index, "")
        flow.run.rivals.note_change((flow.file, name), old, word, flow.root)
        self.observer.flags.note(name, word, flow.run.is_aside)
        super().assign(name, replies.says(self.observer.flow, word), index)


class _Output(Channel):
    def __init__(self, flow: Flow) -> None:
        super().__init__()
        self.flow = flow

    def send(self, stream: Stream, line: int) -> None:
        self.flow.output.append(_word(stream))


class _EveryBranch(Shell):
    sees_disk = False
    observer: _Watcher

    def __init__(self, flow: Flow) -> None:
        super().__init__(flow.cwd, _Watcher(flow), {})
        values = {name: {"0": word} for name, word in flow.env.items()} | self.variables.values
        own = Word("sh" if flow.inline else f"{flow.root}/{flow.file}")
        values |= {"0": {"0": own}, "BASH_SOURCE": {"0": own}}
        self.variables = _Inherited(self.observer, values)
        self.variables.exported |= flow.env.keys()
        self.variables.loaded |= marks.ENVIRONMENT
        self.channels |= {"0": Channel(_stream(flow.stdin)), "1": _Output(flow)}
        # By the identity of a node, which each entry keeps alive:
        self.defined: dict[int, tuple[Node, Flow]] = {}
        self.guarded: dict[int, Node] = {}
        self.turned_off: dict[int, Node] = {}
        self.called: set[int] = set()

    def glob(self, pattern: str) -> list[str] | None:
        flow = self.observer.flow
        found = flow.glob(self.absolute(pattern))
        # A rival of its folder may hold files of other names.
        flow.run.rivals.note(pattern, [flow.absolute(self.absolute(pattern)), *found[:1]])
        return found or None

    def move_to(self, folder: str) -> None:
        flow = self.observer.flow
        if folder != self.cwd and not isinstance(self.channels["1"], Capture):
            flow.run.rivals.note((flow.file, "PWD"), [self.cwd])
            flow.run.rivals.note_change((flow.file, "PWD"), self.cwd, folder, flow.root)
        super().move_to(folder)

    def substitute(self, nodes: list[Node]) -> Stream:
        """In `$(a || b)` or `$(if ...)`, one branch prints. The others' words are its rivals."""
        if not nodes or (isinstance(nodes[-1], Simple) and nodes[-1].name not in self.functions):
            return super().substitute(nodes)
        flow, child = self.observer.flow, self.fork()
        child.channels["1"] = output = Capture()
        child.contained(child.nodes, nodes)
        words = [word for each in output.sent if (word := each.text.rstrip("\n"))]
        if len(words) < 2 or any(re.search(r"\s", word.replace(flow.root, "")) for word in words):
            return output.collected()
        flow.run.rivals.note(id(nodes), words)
        return Stream(words[0], marks_of(output.sent))

    def emit(self, stream: Stream, descriptor: str = "1") -> None:
        flow = self.observer.flow
        if flow.run.comparing:
            checksums.compared(flow, stream.marks)
        super().emit(_stream(replies.says(flow, _word(stream))), descriptor)

    def trace(self, argv: list[Word]) -> None:
        """Marks the words whose letters are, or were, written as escapes."""
        prints = argv and argv[0].rpartition("/")[2] in ("printf", "echo")
        spelled = self.observer.flow.run.spelled
        for word in argv if prints or spelled else ():
            if (prints and hidden_text.hides_letters(word)) or any(
                each in word for each in spelled
            ):
                word.marks |= marks.SPELLED
        super().trace(argv)

    def script(self, text: str) -> Status:
        """After a syntax error, go on with the next line: another shell may accept it."""
        quoted = filter(hidden_text.hides_letters, re.findall(r"\$'([^']*)'", text))
        self.observer.flow.run.spelled.update(map(unescape, [*quoted][:MAX_SPELLED]))
        at, line = 0, 1
        self.observer.flow.run.spend(len(text) // _CHARACTERS_PER_STEP)
        for _ in range(MAX_SYNTAX_ERRORS):
            parser = Parser(text[at:], self.budget, line)
            done = 0
            try:
                for node in parser.script():
                    done = parser.at
                    self.node(node)
                break
            except LimitError:
                raise
            except ShellError as error:
                if not at:
                    self.observer.flow.doubts(f"shell syntax: {error}")
                at = text.find("\n", at + done) + 1
                line = text.count("\n", 0, at) + 1
                if not at:
                    break
        return None

    def code(self, code: Stream, call: Call | None) -> Status:
        if call:
            scripts.check_code(self.observer.process(call), _word(code), "shell")
        if call and code.text == UNKNOWN and call.program in languages.SHELLS:
            self.emit(Stream(UNKNOWN, marks.mark("shell", "")))
        return super().code(code, None)

    def node(self, node: Node) -> Status:
        """No status is known, so no branch is dead, and nothing ends the script early."""
        watcher, outer = self.observer, self.observer.flow
        outer.run.spend(1)
        if isinstance(node, Simple) and node.name == "shift":  # A loop is gone through once.
            outer.run.rivals.note(id(node), self.variables.arguments or ())
        if id(node) in self.defined:
            self.called.add(id(node))
            watcher.flow = self.defined[id(node)][1].copy()
        if not self.inner:
            watcher.flow.move(node.line)
        if isinstance(node, Function):
            self.defined[id(node.body)] = node.body, outer
        self.guarded.update((id(branch), branch) for branch in _guarded(node))
        guarded = id(node) in self.guarded
        was_aside = outer.run.is_aside
        outer.run.is_aside |= id(node) in self.turned_off
        off = {id(each): each for each in watcher.flags.turned_off(self, node)}
        self.turned_off |= off
        hands_over = not watcher.flags.are_absent_in(self, node) and watcher.flags.are_absent
        watcher.flags.are_absent &= not hands_over
        tests = isinstance(node, Condition) or (
            isinstance(node, Simple) and node.name in ("[", "test")
        )
        outer.run.conditions += guarded
        outer.run.comparing += tests
        try:
            super().node(node)
        except Jump as jump:
            if jump.args[0] in ("exit", "return"):
                replies.leaves(outer, quietly=_succeeds(node))
        finally:
            outer.run.conditions -= guarded
            outer.run.comparing -= tests
            outer.run.is_aside = was_aside
            watcher.flags.are_absent |= hands_over
            for key in off:
                self.turned_off.pop(key, None)
            watcher.flow = outer
        return None

    def call_the_rest(self) -> None:
        """A function that nothing seems to call may be called by a name that is worked out."""
        self.observer.flags.are_absent = False
        for body, _ in list(self.defined.values()):
            if id(body) not in self.called:
                child = self.fork()
                child.variables.arguments = None
                child.channels["1"] = Channel()
                child.node(body)


def _guarded(node: Node) -> list[Node]:
    """The commands directly below that run only if a test holds. A last resort is not one."""
    if isinstance(node, If):
        return [command for _, body in node.branches for command in body]
    if isinstance(node, Case):
        chosen = [body for patterns, body in node.branches if "*" not in map(plain_text, patterns)]
        return [command for body in chosen for command in body]
    return [command for _, command in node.rest] if isinstance(node, Chain) else []


def _succeeds(leaving: Node) -> bool:
    """Whether an `exit` or a `return` gives no status, or 0."""
    return isinstance(leaving, Simple) and [*map(plain_text, leaving.words[1:])] in ([], ["0"])


def joined(words: Sequence[Word]) -> Word:
    return marked(" ".join(words), marks_of(words))
