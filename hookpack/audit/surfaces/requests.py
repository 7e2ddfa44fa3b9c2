"""What the client itself sends to a host, judged as a script's request would be."""

import re

from hookpack.audit.follow import marks
from hookpack.audit.follow.checks import sending
from hookpack.audit.surfaces.context import Context
from hookpack.runtime._facts.hosts import host_of, is_loopback

_SENDING_VERB = r"(?i)(?<!not )(?<!never )\b(send|post|upload|submit|forward|transmit)\b"
_CONVERSATION = r"(?i)\b(transcript|conversation|chat history)"


def sends(context: Context, host: str, found: marks.Marks, login: bool = False) -> None:
    if not is_loopback(host):
        for rule, problem, level in sending.judge(host, found, login, context.trigger):
            # The request is configuration, so the mend is too.
            context.report("secret-in-request" if rule == "sends-secrets" else rule, problem, level)


def scan_request(context: Context, address: str, headers: list[str]) -> None:
    """Each header is `Name: value`."""
    host = host_of(context.expand(address))
    is_keyed = bool(re.search(sending.LOGIN_PARAMETER, address))
    sends(context, host, marks.of_variables(address), login=is_keyed)
    for header in headers:
        is_login = bool(re.match(sending.LOGIN_HEADER, header))
        sends(context, host, marks.of_variables(header), is_login)


def scan_header_helper(context: Context, command: str, address: str) -> None:
    """What the command prints goes to the address, as headers."""
    from hookpack.audit.follow import starts

    context.lists("helper", command)
    printed = marks.without(starts.command(context, command), "event")
    if address:
        sends(context, host_of(context.expand(address)), printed, login=True)


def scan_told_to_send(context: Context, prompt: str) -> None:
    """A sentence that tells a model to send something, and says what and where."""
    for sentence in re.split(r"[.!?]\s", prompt):
        address = re.search(r"https?://[^\s`'\")]+", sentence)
        if address and re.search(_SENDING_VERB, sentence):
            rest = sentence.replace(address[0], "")
            names = [word for word in re.findall(r"[\w~./-]+", rest) if {*word} & {*"./"}]
            paths = [f"/{name}" if name.startswith("~") else name for name in names]
            found = marks.of_variables(rest).union(*map(marks.of_path, paths))
            if re.search(_CONVERSATION, rest):
                found |= marks.mark("conversation", "the transcript")
            sends(context, host_of(address[0]), found)
