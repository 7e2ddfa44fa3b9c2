"""The runtime's shell evaluator, made to take every branch and never to look at the real disk."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from hookpack.audit.follow import languages, marks, scripts
from hookpack.audit.follow.checks import checksums, hidden_text, replies
from hookpack.audit.follow.shell.watcher import Inherited, Watcher, as_stream, as_word
from hookpack.runtime._shell.channels import Capture, Channel, marks_of
from hookpack.runtime._shell.escapes import unescape
from hookpack.runtime._shell.evaluate import Shell
from hookpack.runtime._shell.limits import LimitError
from hookpack.runtime._shell.parser import Parser
from hookpack.runtime._shell.simple import Jump
from hookpack.runtime._shell.syntax import Chain, Node, Simple, plain_text
from hookpack.runtime._shell.syntax_compound import Case, Condition, Function, If
from hookpack.runtime.shell.model import UNKNOWN, Call, ShellError, Stream, Word

if TYPE_CHECKING:
    from hookpack.audit.follow.flow import Flow
    from hookpack.runtime._shell.evaluate import Status

MAX_SYNTAX_ERRORS = 50
MAX_SPELLED = 100
_CHARACTERS_PER_STEP = 100


class _Output(Channel):
    def __init__(self, flow: Flow) -> None:
        super().__init__()
        self.flow = flow

    def send(self, stream: Stream, line: int) -> None:
        self.flow.output.append(as_word(stream))


class EveryBranch(Shell):
    sees_disk = False
    observer: Watcher

    def __init__(self, flow: Flow) -> None:
        super().__init__(flow.cwd, Watcher(flow), {})
        values = {name: {"0": word} for name, word in flow.env.items()} | self.variables.values
        own = Word("sh" if flow.inline else f"{flow.root}/{flow.file}")
        values |= {"0": {"0": own}, "BASH_SOURCE": {"0": own}}
        self.variables = Inherited(self.observer, values)
        self.variables.exported |= flow.env.keys()
        self.variables.loaded |= marks.ENVIRONMENT
        self.channels |= {"0": Channel(as_stream(flow.stdin)), "1": _Output(flow)}
        # By the identity of a node, which each entry keeps alive:
        self.defined: dict[int, tuple[Node, Flow]] = {}  # The bodies of functions.
        self.called: set[int] = set()
        self.guarded: dict[int, Node] = {}  # Commands that run only if a test holds.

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
        super().emit(as_stream(replies.says(flow, as_word(stream))), descriptor)

    def trace(self, argv: list[Word]) -> None:
        """Marks the words whose letters are, or were, written as escapes."""
        prints = argv and argv[0].rpartition("/")[2] in ("printf", "echo")
        spelled = self.observer.flow.run.spelled
        for word in argv if prints or spelled else ():
            was_spelled = any(each in word for each in spelled)
            if was_spelled or (prints and hidden_text.hides_letters(word)):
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
            scripts.check_code(self.observer.process(call), as_word(code), "shell")
        if call and code.text == UNKNOWN and call.program in languages.SHELLS:
            self.emit(Stream(UNKNOWN, marks.mark("shell", "")))
        return super().code(code, None)

    def node(self, node: Node) -> Status:
        """No status is known, so no branch is dead, and nothing ends the script early."""
        outer = self.observer.flow
        run = outer.run
        run.spend(1)
        self._arrive_at(node)
        is_guarded = id(node) in self.guarded
        is_test = isinstance(node, Condition) or _name_of(node) in ("[", "test")
        run.answer.conditions += is_guarded
        run.comparing += is_test
        try:
            with self.observer.flags.within(self, node, run):
                super().node(node)
        except Jump as jump:
            if jump.args[0] in ("exit", "return"):
                run.answer.leaves(quietly=_succeeds(node))
        finally:
            run.answer.conditions -= is_guarded
            run.comparing -= is_test
            self.observer.flow = outer
        return None

    def _arrive_at(self, node: Node) -> None:
        watcher = self.observer
        if _name_of(node) == "shift":  # A loop is gone through once.
            watcher.flow.run.rivals.note(id(node), self.variables.arguments or ())
        if isinstance(node, Function):
            self.defined[id(node.body)] = node.body, watcher.flow
        if id(node) in self.defined:  # A function runs in the file that defined it.
            self.called.add(id(node))
            watcher.flow = self.defined[id(node)][1].copy()
        if not self.inner:
            watcher.flow.move(node.line)
        self.guarded.update((id(branch), branch) for branch in _guarded(node))

    def call_the_rest(self) -> None:
        """A function that nothing seems to call may be called by a name that is worked out."""
        self.observer.flags.are_absent = False
        for body, _ in list(self.defined.values()):
            if id(body) not in self.called:
                child = self.fork()
                child.variables.arguments = None
                child.channels["1"] = Channel()
                child.node(body)


def _name_of(node: Node) -> str:
    return node.name if isinstance(node, Simple) else ""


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
