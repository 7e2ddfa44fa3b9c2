"""Answer, decline or pass on an MCP server's form, and check what the user replies."""

from __future__ import annotations

import os

from elicitation_policy.wording import asks_for_secret, names_secret, secret_fields
from hookpack.runtime import _wildcards
from hookpack.runtime.reply import Reply
from hookpack.runtime.state import file_name
from hookpack.runtime.text import printable, shorten

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hookpack.runtime.event import Event

NOTICES = "notices.txt"


def on_form(event: Event) -> Reply | None:
    schema = event.data.get("requested_schema") or {}
    fields = schema.get("properties") or {}
    for name in secret_fields(fields, asks_for_secret(event.data.get("message") or "")):
        if not _is_exempt(event, name):
            return _decline_secret(event, "a form that asks for", name)
    policy = _policy(event)
    if not isinstance(policy, dict) and policy not in ("ask", "decline"):
        wanted = '"ask", "decline" or an object of answers'
        return _say(event, f"its entry in elicitation-policy.servers must be {wanted}. Correct it.")
    if policy == "decline":
        return _say(event, "declined a request, as its options say.", action="decline")
    for name in filter(names_secret, fields):
        # A choice such as `token: ETH`. The reply will come without its schema.
        open(_choice_marker(event, name), "w").close()
    if isinstance(policy, str) or event.data.get("mode") == "url":
        return None
    content = {name: policy[name] for name in fields if name in policy}
    if not content:
        return None
    from elicitation_policy.schema import form_problem

    problem = form_problem(schema, content)
    # A hook's answer does not pass through ElicitationResult.
    if not problem and _field_with_secret(event, content) is not None:
        problem = "an answer looks like a password or key"
    if problem:
        return _say(event, f"left a form to you: {problem}. See elicitation-policy.servers.")
    return _say(event, "answered a form from its options.", action="accept", content=content)


def on_reply(event: Event) -> Reply | None:
    name = _field_with_secret(event, event.data.get("content") or {})
    return None if name is None else _decline_secret(event, "a reply that holds", name)


def after_tool(event: Event) -> Reply | None:
    """Show the notices here: the client shows none from the two elicitation events."""
    waiting = os.path.join(event.session_dir(), NOTICES)
    taken = f"{waiting}.{os.getpid()}"
    try:
        os.rename(waiting, taken)  # Of parallel calls, one gets them.
    except FileNotFoundError:
        return None
    with open(taken, encoding="utf-8") as file:
        notices = file.read().splitlines()
    os.remove(taken)
    return Reply(message="\n".join(dict.fromkeys(notices)))


def _policy(event: Event) -> str | dict[str, Any]:
    """The server's own entry, or else that of the longest wildcard that fits."""
    servers, server = event.pack.options["servers"], event.data["mcp_server_name"]
    fitting = (pattern for pattern in servers if _wildcards.matches(pattern, server))
    key = server if server in servers else max(fitting, key=len, default=None)
    policy: str | dict[str, Any] = servers.get(key, "ask")
    return policy


def _field_with_secret(event: Event, content: dict[str, Any]) -> str | None:
    from elicitation_policy.values import holds_secret
    from hookpack.runtime._masking.outgoing import masker_for

    masker = masker_for(event.pack.project, always=True)
    for name, value in content.items():
        is_known = masker and masker.mask_all(value) != value
        is_filled = value not in ("", None) and not isinstance(value, bool)
        is_choice = os.path.exists(_choice_marker(event, name))
        by_name = is_filled and names_secret(name) and not is_choice
        if (by_name or is_known or holds_secret(str(value))) and not _is_exempt(event, name):
            return name
    return None


def _choice_marker(event: Event, field: str) -> str:
    return os.path.join(event.session_dir(), file_name(f"{event.data['mcp_server_name']}/{field}"))


def _is_exempt(event: Event, field: str) -> bool:
    server = event.data["mcp_server_name"]
    return any(
        _wildcards.matches(pattern, name)
        for pattern in event.pack.options["allow_secrets"]
        for name in (server, f"{server}/{field}")
    )


def _decline_secret(event: Event, what: str, field: str) -> Reply:
    from elicitation_policy.values import holds_secret

    label = "a field" if holds_secret(field) else f'"{shorten(field, 60)}"'
    text = (
        f"declined {what} a password or key in {label}. "
        "If it should pass, add SERVER/FIELD to elicitation-policy.allow_secrets."
    )
    return _say(event, text, action="decline")


def _say(event: Event, text: str, **fields: object) -> Reply:
    message = f"elicitation-policy, for {event.data['mcp_server_name']}: {text}"
    message = printable(" ".join(message.split()))
    try:
        with open(os.path.join(event.session_dir(), NOTICES), "a", encoding="utf-8") as file:
            file.write(message + "\n")
    except OSError as error:  # The decision must stand on a full disk too.
        message += f" (Not saved: {error.strerror}.)"
    return Reply(message=message, fields=fields)


HOOKS = {
    "Elicitation": on_form,
    "ElicitationResult": on_reply,
    "PostToolUse": after_tool,
    "PostToolUseFailure": after_tool,
}
