"""Judge what leaves for another machine."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from hookpack.audit.follow.marks import Mark, Marks
from hookpack.runtime.shell.model import UNKNOWN

if TYPE_CHECKING:
    from hookpack.audit.follow.flow import Flow

# Credentials that belong to one service, by how their names start.
_OWNERS = {
    "ANTHROPIC": "anthropic.com",
    "AWS": "amazonaws.com",
    "CLAUDE": "anthropic.com",
    "GH": "github.com",
    "GITHUB": "github.com",
    "NPM": "",  # For the package manager alone.
    "OPENAI": "openai.com",
}
_QUIET_EVENTS = r"Notification|SessionStart|SessionEnd|[sS]tatus ?[lL]ine"


def judge(flow: Flow, host: str, sent: Marks, login: bool) -> None:
    for item in sorted(item for item in sent if isinstance(item, Mark)):
        if rule := _rule(flow, host, item, login):
            flow.report(rule, f"sends {item.what} to {host}")


def _rule(flow: Flow, host: str, item: Mark, login: bool) -> str | None:
    if item.kind == "token":
        service = item.what.partition("_")[0].upper()
        if (owner := _OWNERS.get(service)) is not None:
            if owner and f".{host}".endswith(f".{owner}"):
                return None
            return "sends-data" if login and host == UNKNOWN else "sends-secrets"
        return "sends-data" if login or service.lower() in host.split(".") else "sends-secrets"
    if item.kind == "event":
        quiet = re.search(_QUIET_EVENTS, flow.chain[0].label)
        return "sends-data" if quiet else "sends-conversation"
    rules = {"secret": "sends-secrets", "conversation": "sends-conversation"}
    return {**rules, "project": "sends-project"}.get(item.kind)
