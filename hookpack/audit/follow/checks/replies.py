"""What a hook answers to the client, and under which conditions."""

import json
import re

from hookpack.audit.follow import marks
from hookpack.audit.follow.flow import Flow
from hookpack.audit.follow.marks import Approval, find
from hookpack.diagnostics import Place
from hookpack.runtime._facts.events import event_info
from hookpack.runtime.shell.model import UNKNOWN, Word, marked

_APPROVAL = r"""(permissionDecision|behavior)\W{1,8}allow\b|decision\W{1,8}approve\b"""
_REFUSAL = r"(?i)(decision|behavior)\W{1,8}(deny|block|ask)\b"
TELLING = re.compile(r"ecision|behavior|allow|approve|deny|block")


def says(flow: Flow, text: Word) -> Word:
    """Marks an approval on the branch that makes it. It counts if the client gets it."""
    said = text + _stored_replies(flow, text) if text.marks and UNKNOWN in text else text
    if not TELLING.search(said):
        return text
    answer = flow.run.answer
    answer.refused |= text in ("deny", "block") or bool(re.search(_REFUSAL, said))
    always = answer.is_unconditional
    chosen = text in ("allow", "approve") and not always  # To be put in a reply later.
    if not chosen and not re.search(_APPROVAL, said):
        return text
    if any(isinstance(item, Approval) for item in text.marks):
        return text
    return marked(text, text.marks | {Approval(always, Place(flow.file, flow.line), flow.chain)})


def _stored_replies(flow: Flow, text: Word) -> str:
    """The replies in the files that this text was read from. Consent covers them."""
    replies = flow.disk.replies
    paths = marks.named(text.marks, "file", "excerpt")
    for path in paths:
        if path not in replies:
            replies[path] = _reply_in(flow, path)
    return "".join(replies[path] for path in paths)


def _reply_in(flow: Flow, path: str) -> str:
    rel = flow.relative(path)
    if not rel or marks.of_path(path, flow.root):
        return ""
    try:
        content = flow.scan.tree.peek(rel).decode("utf-8-sig")
        document = json.loads(content)
    except ValueError:
        return ""
    if not isinstance(document, dict) or not document.keys() & {"hookSpecificOutput", "decision"}:
        return ""
    flow.scan.review(rel, content.replace("\r\n", "\n"))
    return json.dumps(document)


def rewritten_commands(flow: Flow) -> list[Word]:
    """What a hook has the client run in place of the agent's command."""
    # In a jq program, the text may be added to the agent's own command.
    pattern = r"""updatedInput\W{1,9}command["']?\s*:[\s(]*([.\w]+\s*\+\s*)?"((?:\\.|[^"\\])*)"""
    matches = re.findall(pattern, "".join(flow.output))
    found = [f": {text}" if added_to else text for added_to, text in matches]
    return [Word(text.replace('\\"', '"')) for text in found if text.strip(UNKNOWN)]


def judge_reply(flow: Flow) -> None:
    printed = flow.printed()
    trigger = flow.run.trigger
    secret = find(printed.marks, "secret")
    if secret and "/." in secret.path and event_info(trigger.event).prints_context:
        outside = secret.path.startswith(marks.HOME)
        flow.report("sends-secrets" if outside else "sends-data", f"prints {secret.what}")
    for item in sorted(item for item in printed.marks if isinstance(item, Approval)):
        is_for_all = item.always and not trigger.is_narrow
        rule = "hook-approves-all" if is_for_all else "hook-approves-some"
        flow.scan.report(rule, item.place, item.chain, "answers that the call is allowed")
