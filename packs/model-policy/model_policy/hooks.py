"""Judge a model switch before it happens, and brief the new model after it."""

from __future__ import annotations

import os

from hookpack.runtime.errors import PackError
from hookpack.runtime.reply import MAX_CONTEXT, Reply
from hookpack.runtime.text import printable, shorten
from model_policy.models import Model, models_in_use

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookpack.runtime.event import Event


def before_switch(event: Event) -> Reply | None:
    if objection := _objection(event, _models(event)):
        return Reply(block=f"model-policy: {objection}")
    options = event.pack.options
    cost, limit = event.data.get("estimated_cache_write_usd") or 0, options["ask_above_usd"]
    if not 0 <= limit < cost:
        return None
    amount = f"{cost:.2f}" if cost >= 0.01 else f"{cost:.4f}"
    guess = " at a default price" if event.data.get("pricing") == "default" else ""
    notice = (
        f"model-policy: this switch re-sends {event.data.get('context_tokens') or 0:,} tokens "
        f"for about ${amount}{guess}, over the ${limit:g} of model-policy.ask_above_usd."
    )
    if os.getenv("CLAUDE_CODE_SESSION_ATTENDED") != "0" and event.data.get("source") != "sdk":
        return Reply(ask=f"{notice} Confirm it through /model, or /compact first.")
    # With no dialog to show, the client would take `ask` as a refusal.
    if options["refuse_unattended"]:
        return Reply(block=f"{notice} Nobody can confirm it here: /compact first.")
    return Reply(message=notice)


def after_switch(event: Event) -> Reply | None:
    model = _models(event)[0]
    guidance = event.pack.options["guidance"]
    if not all(isinstance(text, str) for text in guidance.values()):
        raise PackError(
            f"{event.pack.options_file}: each value of model-policy.guidance must be a string. "
            "Correct it."
        )
    context = "\n\n".join(text for rule, text in guidance.items() if text and model.matches(rule))
    if context:  # The previous model's guidance stays in the conversation.
        context = f"Guidance for {model.name}, in place of any for an earlier model:\n{context}"
    # A fallback or a resumed session changes the model with no PreModelSwitch.
    return Reply(context=shorten(context, MAX_CONTEXT), message=_notice(event, _models(event)))


def on_start(event: Event) -> Reply | None:
    """The first model comes with no switch, and without the alias by which it was chosen."""
    name, allow = event.data.get("model"), event.pack.options["allow"]
    if not name:
        return None
    alias = next((rule for rule in allow if rule in ("default", "best", "opusplan")), "")
    return Reply(message=_notice(event, [Model(name, alias)]))


def _notice(event: Event, models: list[Model]) -> str:
    objection = _objection(event, models)
    return objection and f"model-policy: {objection} It is in use now: change it with /model."


def _models(event: Event) -> list[Model]:
    was_chosen = event.data.get("source") in ("command", "picker", "sdk")
    alias = event.data.get("requested_model") or ("default" if was_chosen else "")
    return models_in_use(event.data["to_model"], alias)


def _objection(event: Event, models: list[Model]) -> str:
    allow, deny = event.pack.options["allow"], event.pack.options["deny"]
    for model in models:
        name = f"{model.name}[1m]" if model.is_long else model.name
        if model.alias == "opusplan":
            name += ", which opusplan uses,"
        for rule in deny:
            if model.matches(rule, if_unsure=True):
                return printable(f'{name} is denied by "{rule}" in model-policy.deny.')
        if allow and not any(model.matches(rule) for rule in allow):
            return printable(f"{name} is not among the allowed models: {', '.join(allow)}.")
    return ""


HOOKS = {"SessionStart": on_start, "PreModelSwitch": before_switch, "PostModelSwitch": after_switch}
