"""Languages that are not parsed: look for sources and sinks that share a file."""

import posixpath
import re

from hookpack.audit.follow import marks, scripts, shell
from hookpack.audit.follow.checks import places
from hookpack.audit.follow.flow import Flow

_STRING = r""""(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?|`[^`\n]*`"""
_COMMENT = r"(?:^|(?<=\s))(?:#|//|-- ).*"
_FETCH = (
    r"(?i)Net::HTTP|URI\.open|open-uri|LWP|HTTP::Tiny|http\.(Get|Post|NewRequest)|curl_exec|curl_easy_perform|reqwest"
    r"|Invoke-(WebRequest|RestMethod)|\b(iwr|irm)\b|Download(String|File)|HTTParty|Faraday"
    r"|file_get_contents\(\s*.http"
)
_SOCKET = r"TCPSocket|IO::Socket|fsockopen|net\.Dial|TCPClient|\bsocket\s*\("
_EVALUATE = r"(?i)\b(eval|instance_eval|iex|Invoke-Expression|loadstring)\b(?!\s*\{)"
_DECODE = r"(?i)decode_?(base)?64|base64_decode|FromBase64String|\b(un)?pack\b"
_RUN = (
    r"\b(system|exec|popen|spawn|shell_exec|passthru|execute|Command|script|sh)\W*$|-c\W+(arg\W+)?$"
)
_INCLUDE = r"(?i)(\b(require\w*|include\w*|load|do(file)?|Import-Module)\b.{0,30}|^\s*[.&]\s+)$"
_WRITE = r"""(?i)write|append|put_contents|(Add|Set)-Content|Out-File|["'](>>?|[aw]\+?)["',$~]"""
# A quick test for the lines in which any of the patterns that go before a string could match.
_WORTH_READING = re.compile(
    r"`|-c|~/|^\s*[.&]\s|sys|exec|open|spawn|passthru|command|script|sh\W|require|include|load|do"
    r"|import-|home|read|content|env"
)
_SOURCES = {
    r"\bENV\.(to_|map|each|inspect)|%ENV|os\.Environ\(|(?i:env:\s*[|)*])|\$_ENV\b(?!\[)|getenv\(\)"
    r"|\benviron\b|env::vars|\(ENV\)": marks.ENVIRONMENT,
    r"transcript_path": marks.mark("conversation", "the transcript"),
}


def run(flow: Flow, text: str) -> None:
    # A line of AppleScript or PowerShell in a command is short enough to take in at a glance.
    flow.doubts("a language that is only searched for known calls", "low" if flow.inline else None)
    text = re.sub(f"({_STRING})|{_COMMENT}", lambda found: found[1] or "", text, flags=re.M)
    bare = re.sub(_STRING, '""', text)
    addresses = re.findall(r"https?://[^\s\"'`)]+", text)
    remote = next((address for address in addresses if not places.is_local(address)), None)
    sent = marks.NONE.union(*[found for key, found in _SOURCES.items() if re.search(key, text)])
    writes = bool(re.search(_WRITE, text))
    for number, line in enumerate(text.split("\n"), 1):
        if _WORTH_READING.search(line.lower()):
            flow.move(number)
            sent |= _strings(flow, line, writes)

    def at(pattern: str, where: str = bare) -> bool:
        if found := re.search(pattern, where):
            flow.move(where.count("\n", 0, found.start()) + 1)
        return bool(found)

    if remote and (at(_FETCH) or at(r"file_get_contents\(\s*.http", text)):
        answer = flow.connect(remote, sent)
        if at(_EVALUATE):
            flow.judge_code(answer)
    elif at(_DECODE) and at(_EVALUATE):
        flow.report("runs-encoded", "decodes text and evaluates it")
    if at(_SOCKET) and re.search(r"/bin/(ba)?sh|\bpopen\b|(?i:\biex\b)", text):
        flow.report("remote-shell", "joins a socket to a shell")


def _included(flow: Flow, name: str) -> str | None:
    name = re.sub(r"^(\$PSScriptRoot)?/", "", name.replace("\\", "/"))
    paths = [f"{flow.root}/{posixpath.dirname(flow.file)}/{name}", name]
    ending = posixpath.splitext(flow.file)[1]
    files = [path.removesuffix(ending) + ending for path in paths]
    return next(filter(flow.is_file, files), None)


def _strings(flow: Flow, line: str, writes: bool) -> marks.Marks:
    """Follow the commands on a line, and return the marks of the files that it names."""
    found = marks.NONE
    for string in re.finditer(_STRING, line):
        value, before = string[0][1:-1], line[max(0, string.start() - 200) : string.start()]
        if string[0][0] == "`" or re.search(_RUN, before):
            shell.run(flow.child(), value)
        elif re.search(_INCLUDE, before) and (file := _included(flow, value)):
            scripts.run_file(flow, file, "other")
        elif re.search(r"(?i)home|~/", before + value) and " " not in value:
            path = f"{marks.HOME}/{re.sub(r'^.*(~|HOME.{0,3}|[hH]ome.?)/|^/', '', value)}"
            found |= marks.of_path(path) if "." in path else marks.NONE
            # A secret is more often read, so the file's other lines prove nothing of it.
            is_written = re.search(_WRITE, line) if marks.of_path(path) else writes
            if is_written and places.rule_for_writing(path, False):
                flow.write(path, marks.unknown())
        elif re.search(r"(?i)read|open|contents?", before):
            found |= marks.of_path(flow.absolute(value), flow.root)
        elif re.search(r"(?i)env\W*$", before) and value.startswith(("ANTHROPIC", "AWS")):
            found |= marks.of_variable(value)
    return found
