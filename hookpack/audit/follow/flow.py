"""One running process as the audit pictures it, and the effects that all languages share."""

from __future__ import annotations

import posixpath
from functools import lru_cache

from hookpack.audit.follow import marks
from hookpack.audit.follow.checks import places, sending, writes
from hookpack.audit.follow.marks import find, shown
from hookpack.audit.follow.run import Run, TooMuch, disk_of
from hookpack.audit.rules import RULES
from hookpack.audit.scan_state import Scan
from hookpack.audit.tree import Unreadable
from hookpack.diagnostics import Place, Step
from hookpack.runtime import _wildcards
from hookpack.runtime._facts.hosts import host_of
from hookpack.runtime._shell.channels import marks_of
from hookpack.runtime.shell.model import UNKNOWN, Word, marked

MAX_CHAIN = 24  # steps from an event
MAX_STEPS = 2_000  # files and targets entered from one command
MAX_MATCHES = 200  # of one glob
MAX_WRITTEN = 100_000  # characters kept of one file


class Flow:
    def __init__(
        self, scan: Scan, chain: tuple[Step, ...], env: dict[str, Word], cwd: str, run: Run
    ) -> None:
        self.scan = scan
        self.root = scan.tree.root.replace("\\", "/")
        self.disk = disk_of(scan)
        self.run = run
        self.chain = chain
        self.files: tuple[str, ...] = ()  # Those that are being run, outermost first.
        self.file, self.line = chain[-1].place
        self.inline = True  # The code is a string, whose lines are not those of `file`.
        self.env = env
        self.cwd = self.root
        self.cwd = self.absolute(cwd)
        self.stdin = marks.unknown(marks.EVENT)
        self.output: list[Word] = []

    def copy(self) -> Flow:
        other = object.__new__(Flow)
        vars(other).update(vars(self))
        return other

    def child(self) -> Flow:
        """A process whose code is a string on the current line."""
        other = self.copy()
        other.inline, other.output, other.env = True, [], dict(self.env)
        return other

    def enter(self, label: str, rel: str, line: int = 0) -> Flow:
        """The same process in another file. With `line`, in a string on that line of it."""
        self.run.steps += 1
        if len(self.chain) > MAX_CHAIN or self.run.steps > MAX_STEPS:
            raise TooMuch
        other = self.copy()
        other.chain = (*self.chain, Step(shown(label), Place(self.file, self.line)))
        other.file, other.line, other.inline = rel, line or 1, bool(line)
        return other

    def part(self, label: str, line: int) -> Flow:
        """A command on a line of this file, reached under a name of its own."""
        other = self.enter(label, self.file, line)
        other.chain = (*self.chain[:-1], Step(shown(label), self.chain[-1].place))
        return other

    def move(self, line: int) -> None:
        if not self.inline:
            self.line = line

    def report(self, rule: str, detail: str, level: str | None = None, guess: str = "") -> None:
        """Only what was traced is high. `guess` says what had to be assumed, if anything."""
        detail = shown(detail.replace(self.root + "/", ""))
        if self.run.is_aside:
            guess = "behind a subcommand or flag that is not asked for"
        if guess and (level or RULES[rule].level) == "high":
            detail, level = f"{detail}, {guess}", "medium"
        self.scan.report(rule, Place(self.file, self.line), self.chain, detail, level)

    def doubts(self, detail: str, level: str | None = None) -> None:
        """Following cannot see what runs here, so consent will cover what it could be."""
        self.run.in_doubt |= self.file not in self.scan.vouched
        self.report("cannot-follow", detail, level)

    def lists(self, folder: str) -> None:
        self.run.listed.add(self.absolute(folder))

    def behaves(self, capability: str) -> None:
        self.scan.behaves(capability, Place(self.file, self.line))

    def variable(self, name: str) -> Word:
        known = self.env.get(name)
        return marks.unknown(marks.of_variable(name)) if known is None else known

    def absolute(self, name: str) -> str:
        return _absolute(str(name), self.cwd)

    def temporary_file(self) -> str:
        return f"/tmp/tmp.{self.line}"

    def inside(self, path: str) -> bool:
        return (path + "/").startswith(self.root + "/")

    def relative(self, name: str) -> str | None:
        """The name within the project, going by its text alone. The tree checks the links."""
        path = self.absolute(name)
        if self.scan.tree.is_home and path.startswith(f"{marks.HOME}/"):
            path = self.root + path.removeprefix(marks.HOME)
        return path[len(self.root) + 1 :] if self.inside(path) and UNKNOWN not in path else None

    def is_file(self, name: str) -> bool:
        rel = self.relative(name)
        return bool(rel and self.scan.tree.is_file(rel))

    def is_committed(self, name: str) -> bool:
        """For what is usually installed, and so not the project's to answer for."""
        return self.is_file(name) and self.scan.is_tracked(self.relative(name) or "")

    def text_of(self, rel: str) -> str | None:
        """A file that decides what runs. One that cannot be read is reported."""
        try:
            data = self.scan.tree.read(rel)
        except Unreadable as error:
            digest = self.scan.tree.digest(rel)
            self.scan.report("unreadable-script", Place(rel, 1), self.chain, error.reason)
            self.scan.review(rel, f"(unreadable: {digest})")
            return None
        if data is None:
            return None
        return data.decode("utf-8-sig", "backslashreplace").replace("\r\n", "\n")

    def project_file(self, name: str) -> tuple[str, str]:
        """Its name within the project and its text. Both are empty if the project lacks it."""
        rel = self.relative(name)
        return (rel, self.text_of(rel) or "") if rel and self.scan.tree.is_file(rel) else ("", "")

    def with_sources(self, data: Word) -> str:
        """Its text, and that of the project's files that it was read from. Consent covers those."""
        texts = [str(data)]
        for path in marks.named(data.marks, "file", "excerpt"):
            if not marks.of_path(path, self.root):
                rel, text = self.project_file(path)
                if text and UNKNOWN not in text:
                    self.scan.review(rel, text)
                    texts.append(text)
        return "\n".join(texts)

    def glob(self, pattern: str) -> list[str]:
        rel = self.relative(pattern)
        found = [""] if rel else []
        for part in (rel or "").split("/"):
            found = [
                posixpath.join(folder, name)
                for folder in found
                if self.scan.tree.is_dir(folder)
                for name in sorted(self.scan.tree.list(folder))
                if _wildcards.matches(part, name) and (name[0] != "." or part[0] == ".")
            ]
        if len(found) > MAX_MATCHES:
            found[MAX_MATCHES:] = [UNKNOWN]
        return [f"{self.root}/{name}" for name in found]

    def stored(self, path: str) -> Word | None:
        """What a command put in this file, or in a folder above it."""
        written = self.disk.written
        if path in written:
            return written[path]
        while (parent := posixpath.dirname(path)) != path:
            path = parent
            if path + "/" in written:
                return written[path + "/"]
        return None

    def read(self, name: str) -> Word:
        if name in ("-", "/dev/stdin"):
            return self.stdin
        path = self.absolute(name)
        if path.startswith(("/dev/tcp/", "/dev/udp/")):
            return self.connect(path.split("/")[3], marks.NONE, "socket")
        handed = UNKNOWN in path and marks.of_text(name) >= marks.NAMES_TRANSCRIPT
        found = marks.of_path(marks.TRANSCRIPT if handed else path, self.root)
        if find(found, "conversation"):
            self.behaves("reads-transcript")
        if not found and (rel := self.relative(path)):
            self.run.consulted.add(rel)
        below = [data for other, data in self.disk.written.items() if other.startswith(path + "/")]
        found |= marks_of(below)
        stored = self.stored(path)
        return marks.unknown(found) if stored is None else marked(stored, found | stored.marks)

    def contents(self, name: str) -> Word:
        """As `read`, and the result remembers a file of the project in case it is run."""
        data = self.read(name)
        if data != UNKNOWN or name in ("-", "/dev/stdin"):
            return data
        kind = "file" if self.is_file(name) else "sought"
        return marks.unknown(data.marks | marks.mark(kind, self.absolute(name)))

    def excerpt(self, name: str) -> Word:
        """As `read`, for a program that prints a file of the project in part."""
        data = self.read(name)
        if data == UNKNOWN and self.is_file(name):
            return marks.unknown(data.marks | marks.mark("excerpt", self.absolute(name)))
        return data

    def write(self, name: str, data: Word, append: bool = False) -> None:
        path = self.absolute(name)
        if path.startswith(("/dev/tcp/", "/dev/udp/")):
            self.connect(path.split("/")[3], data.marks)
        if path.startswith("/dev/") and not path.startswith("/dev/shm/"):
            return
        if path == marks.ENV_FILE:
            writes.judge_session_variables(self, data)
            return
        writes.judge(self, path, data, append)
        if path == UNKNOWN:
            data = marks.unknown(data.marks & marks.of_text(name))
        before = self.disk.written.get(path, Word())
        text = (before + data if append else data)[:MAX_WRITTEN]
        self.disk.written[path] = marked(text, before.marks | data.marks)

    def fill(self, folder: str, found: marks.Marks) -> None:
        """Files whose names are not known arrive in a folder."""
        self.write(folder, marks.unknown())
        path = self.absolute(folder)
        self.disk.written.pop(path, None)
        self.disk.written[path + "/"] = marks.unknown(found)

    def connect(
        self, address: str, sent: marks.Marks, kind: str = "download", login: bool = False
    ) -> Word:
        """Data goes to a host; returns the answer. `login` is for the credential of a request."""
        self.behaves("network")
        if places.is_local(address):
            return marks.unknown()
        host = host_of(address) or UNKNOWN
        # No host should get a file of credentials. The rest is grave where the project sends it.
        is_assumed = host == UNKNOWN and not (find(sent, "secret") or self._may_choose(address))
        guess = "an address that the hook's files do not give" if is_assumed else ""
        for rule, detail, level in sending.judge(host, sent, login, self.run.trigger):
            self.report(rule, detail, level, guess)
        return marks.unknown(marks.mark(kind, host))

    def _may_choose(self, address: str) -> bool:
        """Whether an address that is not known could be the project's, and not the user's."""
        sources = ("file", "excerpt", "option", "decoded", "download", "socket")
        return bool(
            find(marks.of_text(address), *sources)
            or self.scan.is_tracked(".env")
            or any(places.names_other_host(text) for _, text in self.run.texts)
        )

    def judge_code(self, code: Word) -> bool:
        """Text is about to be run. Returns whether its origin was reported."""
        if source := find(code.marks, "download"):
            self.report("runs-download", f"runs code fetched from {source.what}")
        elif source := find(code.marks, "decoded"):
            self.report("runs-encoded", f"runs text decoded with {source.what}")
        elif source := find(code.marks, "socket"):
            self.report("remote-shell", f"runs what {source.what} sends")
        elif source := find(code.marks, "checked"):
            self.report("checked-download", f"runs code fetched from {source.what}")
        return source is not None

    def printed(self) -> Word:
        return marked("".join(self.output), marks_of(self.output))


@lru_cache(maxsize=4096)
def _absolute(name: str, cwd: str) -> str:
    if name == "~" or name.startswith("~/"):
        name = "/" + name
    rooted = name.startswith(("/", UNKNOWN)) or name[1:3] in (":/", ":\\")
    return posixpath.normpath(name if rooted else f"{cwd}/{name}")
