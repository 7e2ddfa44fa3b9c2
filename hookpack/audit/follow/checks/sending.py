"""Judge what leaves for another machine."""

from __future__ import annotations

from collections.abc import Iterator

from hookpack.audit.follow.marks import Mark, Marks, without
from hookpack.audit.model import Trigger
from hookpack.runtime._facts.events import event_info
from hookpack.runtime._facts.hosts import host_of
from hookpack.runtime._facts.tokens import belongs_to
from hookpack.runtime.shell.model import UNKNOWN, Word

_RULE_OF_KIND = {
    "secret": "sends-secrets",
    "conversation": "sends-conversation",
    "project": "sends-project",
}
# The session sends its content there anyway, though perhaps under another account.
_MODEL_HOST = "api.anthropic.com"

# Names of headers, and of parameters in an address, whose value logs the sender in.
LOGIN_HEADER = r"(?i)\s*(authorization|[\w-]*(token|key|auth|secret))\b"
LOGIN_PARAMETER = r"(?i)[?&][\w-]*(token|key|auth)="


def in_address(address: Word, host: str = "") -> Marks:
    """What an address gives away. One of GitHub's API only picks an item, and no author sees it."""
    picks = (host or host_of(address)) == "api.github.com"
    return without(address.marks, "conversation") if picks else address.marks


def judge(
    host: str, sent: Marks, login: bool, trigger: Trigger
) -> Iterator[tuple[str, str, str | None]]:
    """The rule, the problem and any special level for each thing sent, whatever carries it.

    `login` is for the credential of a request.
    """
    for item in sorted(item for item in sent if isinstance(item, Mark)):
        rule, level = _RULE_OF_KIND.get(item.kind), None
        if item.kind == "token":
            rule, level = _for_token(item.what, host, login)
        elif item.kind == "vault":
            rule = "sends-data" if login else "sends-secrets"
        elif item.kind == "event":
            is_bare = trigger.is_status_line or event_info(trigger.event).bare
            rule = "sends-data" if is_bare else "sends-conversation"
        if host == _MODEL_HOST and rule in ("sends-conversation", "sends-project"):
            rule = "sends-data"
        if rule:
            yield rule, f"sends {item.what} to {host}", level


def _for_token(name: str, host: str, login: bool) -> tuple[str | None, str | None]:
    is_own = belongs_to(name, host)
    if is_own:
        return None, None
    if is_own is None and name.partition("_")[0].lower() in host.split("."):
        return "sends-data", "low"
    may_be_own = login and (is_own is None or host == UNKNOWN)
    return "sends-data" if may_be_own else "sends-secrets", None
