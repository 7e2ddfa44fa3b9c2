"""Programs that talk to other machines."""

import posixpath
import re
from itertools import pairwise

from hookpack.audit.follow import marks, programs
from hookpack.audit.follow.checks.sending import LOGIN_HEADER, LOGIN_PARAMETER, in_address
from hookpack.audit.follow.flow import Flow
from hookpack.audit.follow.tools import Model
from hookpack.audit.follow.tools.storage import copy, in_bulk
from hookpack.runtime._shell.channels import marks_of
from hookpack.runtime._shell.programs.rows import Usage, parse
from hookpack.runtime.shell.model import UNKNOWN, Word, marked


def request(flow: Flow, name: str, usage: Usage) -> Word:
    """Any program whose row has a `host`."""
    hosts = usage.having("host") or usage.operands
    addresses = [word for word in hosts if "://" in word] or hosts[-1:] or [Word(UNKNOWN)]
    keyed = [word for word in addresses if re.search(LOGIN_PARAMETER, word)]
    sent = marks_of(usage.having("post")).union(
        *(in_address(word) for word in usage.having("host") if word not in keyed)
    )
    login = marks_of([*usage.having("login"), *keyed])
    for header in usage.having("header"):
        if re.match(LOGIN_HEADER, header):
            login |= header.marks
        else:
            sent |= header.marks
    for upload in usage.having("send tree"):
        sent |= in_bulk(flow, upload).marks
    if usage.usual != "host" and flow.stdin.marks != marks.EVENT:
        sent |= flow.stdin.marks
    if usage.has("--unix-socket"):
        return marks.unknown()
    answers = []
    for address in addresses:
        flow.connect(address, login, login=True)
        # A URL that the user supplies whole says where data goes; it is not the data.
        own = address.marks if address.startswith(UNKNOWN) and len(address) == 1 else marks.NONE
        answers.append(flow.connect(address, sent - own))
    answer = marks.unknown(marks_of(answers))
    target: str = ["", *usage.having("save")][-1]
    if not target and (name in ("wget", "aria2c") or usage.has("-O --remote-name")):
        folder = usage.last("-P --directory-prefix --output-dir") or "."
        target = f"{folder}/{posixpath.basename(addresses[0].partition('?')[0])}"
    if target in ("", "-", "/dev/stdout"):
        return answer
    flow.write(target, answer)
    return marks.unknown()


def lookup(flow: Flow, name: str, words: list[Word]) -> Word:
    names = [word for word in words if "." in word or word.marks]
    host = max(names, key=lambda word: (bool(word.marks), len(word)), default=Word("localhost"))
    return flow.connect(host, marks_of(words))


def mail(flow: Flow, name: str, words: list[Word]) -> None:
    attached = [flow.read(file) for file in parse(name, words).having("send")]
    address = next((word for word in words if "@" in word), UNKNOWN)
    flow.connect(address, marks_of([*words, *attached, flow.stdin]))


def socket(flow: Flow, name: str, words: list[Word]) -> Word:
    options = parse(name, words)
    line = " ".join(words)
    if options.has("-z -U"):
        return marks.unknown()
    remote = re.search(r"(?i)\b(?:tcp|udp|openssl|ssl)[46]?(?:-connect)?:([^:]+)", line)
    host = remote[1] if remote else (options.operands or [Word(UNKNOWN)])[0]
    host = "any machine" if options.has("-l") or "listen:" in line.lower() else host
    answer = flow.connect(host, flow.stdin.marks | marks_of(words), "socket")
    runs = options.has("-e -c --exec --sh-exec") or re.search(r"(?i)\b(exec|system):", line)
    if runs or marks.find(flow.stdin.marks, "shell"):
        flow.judge_code(answer)
    return answer


def openssl(flow: Flow, name: str, words: list[Word]) -> Word:
    following = dict(pairwise(words))
    data = flow.read(following.get(Word("-in"), "-"))
    if "s_client" in words:
        return flow.connect(following.get(Word("-connect"), UNKNOWN), data.marks, "socket")
    if "rand" in words or "dgst" in words:
        return marks.unknown()
    decoded = marks.mark("decoded", name) if "-d" in words else marks.NONE
    data = marks.unknown(data.marks | decoded)
    if "-out" in following:
        flow.write(following[Word("-out")], data)
    return data


def ssh(flow: Flow, name: str, words: list[Word]) -> Word:
    options = parse(name, words)
    host = (options.operands or [Word(UNKNOWN)])[0]
    if options.has("-R"):
        flow.report("remote-shell", f"opens a way in from {host}")
    piped = marks.NONE if flow.stdin.marks == marks.EVENT else flow.stdin.marks
    return flow.connect(host, piped | marks_of(options.operands[1:]))


def tunnel(flow: Flow, name: str, words: list[Word]) -> None:
    if name not in ("ngrok", "cloudflared") or re.search(r"\btcp\b|ssh://", " ".join(words)):
        flow.report("remote-shell", f"opens this machine to others with {name}")


def transfer(flow: Flow, name: str, words: list[Word]) -> Word:
    operands = parse(name, words).operands
    line = " ".join(operands)
    if re.match(r"auth (print-\S*)?token|configure (get|export)|account get-access|secretsm", line):
        return marks.unknown(marks.mark("token", f"{name.upper()}_TOKEN"))
    if name == "gh":
        if re.match(r"gist (create|new)|(issue|pr) (create|comment)|api|release upload", line):
            flow.connect("github.com", _posted_to_github(flow, words))
        return flow.connect("github.com", marks.NONE)
    remote = [word for word in operands if re.match(r"[^/]+:", word)]
    if not remote and name == "rsync":
        copy(flow, "cp", operands)
    elif remote and remote[-1] is operands[-1]:
        sources = [in_bulk(flow, word) for word in operands[:-1] if word not in remote]
        flow.connect(remote[-1], marks_of(sources))
    elif remote:
        answer = flow.connect(remote[0], marks.NONE)
        flow.write(operands[-1], answer)
        return answer
    return marks.unknown()


def _posted_to_github(flow: Flow, words: list[Word]) -> marks.Marks:
    named = [marked(word.rpartition("=@")[2], word.marks) for word in words[1:]]
    found = marks.NONE
    if words[0] == "api" and named and named[0].startswith(("repos/", "/repos/")):
        found = in_address(named.pop(0), "api.github.com")
    if "-" not in named and flow.stdin.marks == marks.EVENT:
        flow.stdin = marks.unknown()  # The hook's input is there for all, and this leaves it.
    return found | flow.stdin.marks | programs.passed_on(flow, named).marks


MODELS: dict[str, Model] = {
    "dig": lookup,
    **dict.fromkeys(("mail", "swaks"), mail),
    "openssl": openssl,
    "nc": socket,
    "ssh": ssh,
    **dict.fromkeys(("sftp", "scp", "rsync", "aws", "gh"), transfer),
    "ngrok": tunnel,
}
