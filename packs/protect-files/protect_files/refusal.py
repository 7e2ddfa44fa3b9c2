"""Word a refusal: the rule and another way for the model, and how to allow it for the user."""

from __future__ import annotations

from hookpack.runtime import _wildcards, paths
from hookpack.runtime._facts.toolchains import LOCK_FILES
from hookpack.runtime._pack import Pack
from hookpack.runtime.fastjson import dumps
from hookpack.runtime.reply import Reply
from hookpack.runtime.text import printable, shell_word
from protect_files import defaults
from protect_files.policy import CREDENTIAL, GUARD, MARKER, SECRET, UNOPENED, Finding, Policy


def refuse_call(finding: Finding, policy: Policy, pack: Pack) -> Reply:
    if finding.tier in (CREDENTIAL, MARKER, UNOPENED):
        return Reply(block=printable(_other_refusal(finding, policy)), allow_once=True)
    verdict = _verdict(finding, policy)
    return Reply(
        block=f"{verdict} {_instead(finding, policy)}",
        message=f"{verdict} {_how_to_allow(finding, policy, pack)}",
        allow_once=finding.tier != GUARD,
    )


def refuse_import(finding: Finding, importer: str, policy: Policy, pack: Pack) -> Reply:
    setting = dumps(["**/" + policy.short_name(finding.path).removeprefix("~/").lstrip("/")])
    return Reply(
        block=printable(
            f"{_verdict(finding, policy)} {policy.short_name(importer)} imports it with an @, so "
            f'it would go to the model. Remove the @, or add "claudeMdExcludes": {setting} to '
            ".claude/settings.json. Then start the client again, since it has read the file. "
            f"{_how_to_allow(finding, policy, pack)}"
        )
    )


def refuse_late_import(finding: Finding, importer: str, policy: Policy) -> Reply:
    return Reply(
        block=printable(
            f"{_verdict(finding, policy)} {policy.short_name(importer)} imports it with an @, and "
            "reading a file in that folder would load it. Remove the @ with sed, or ask the user."
        ),
        allow_once=True,
    )


def refuse_prompt(finding: Finding, policy: Policy, pack: Pack, source: str) -> Reply:
    return Reply(
        block=f"{_verdict(finding, policy)} An @ mention in {printable(source)} would send it to "
        f"the model. Name it without the @. {_how_to_allow(finding, policy, pack)}"
    )


def refuse_until_restart() -> Reply:
    return Reply(
        block="protect-files: the client still holds the secret that CLAUDE.md imported. Start it "
        "again."
    )


def _other_refusal(finding: Finding, policy: Policy) -> str:
    if finding.tier == CREDENTIAL:
        return (
            f"protect-files: `{finding.rule}` prints a credential (rule: credentials). Hand it "
            f"straight to the program that needs it, as in `TOKEN=$({finding.rule}) program`."
        )
    name = policy.short_name(finding.path)
    if finding.tier == MARKER:
        return (
            f"protect-files: this would write {finding.note} into {name} (rule: markers). That "
            "stands for a secret value, which would be lost. Edit only the text round it, or have "
            "the code read the value from the environment."
        )
    return f"protect-files: {name} is read-only until you run `{finding.rule}` (rule: unopened)."


def _verdict(finding: Finding, policy: Policy) -> str:
    kind = "secret" if finding.tier == SECRET else "read-only"
    name = policy.short_name(finding.path)
    return printable(
        f"protect-files: {name} is {kind} (rule: {finding.rule}). {finding.note}".rstrip()
    )


def _instead(finding: Finding, policy: Policy) -> str:
    if finding.tier == GUARD:
        return "Only the user may change it: tell them what you need."
    if finding.tier == SECRET:
        return _instead_of_secret(finding, policy)
    if command := LOCK_FILES.get(finding.rule):
        return f"Edit the manifest and run its package manager instead (`{command}`)."
    if program := defaults.VCS_FOLDERS.get(finding.rule.removesuffix("/**")):
        return f"Use `{program}` commands instead."
    return "Change what generates it, or ask the user."


def _instead_of_secret(finding: Finding, policy: Policy) -> str:
    advice = "Do not show, copy or change it by any other route. "
    if finding.rule.startswith(".env"):
        advice += "Read or edit a template such as .env.example, or copy one to a missing file. "
    advice += "Programs may use it without printing it, and searches can leave it out."
    if finding.rule == "private keys":
        return advice
    if (name := policy.short_name(finding.path)).startswith("~/"):
        file = "~/" + shell_word(name[2:])
    else:
        file = shell_word(paths.relative(finding.path, policy.cwd) or finding.path)
    command = f"hookpack run protect-files keys {printable(file)}"
    return f"{advice} `{command}` shows its names without values."


def _how_to_allow(finding: Finding, policy: Policy, pack: Pack) -> str:
    if finding.tier == GUARD:
        return "No option allows this: make the change yourself."
    allowed = [*pack.options["allow"], _pattern_for(finding.path, policy)]
    return printable(f"To allow it: {pack.config_command('allow', allowed)}")


def _pattern_for(path: str, policy: Policy) -> str:
    """The path as an `allow` pattern that matches it alone."""
    places = [(root, "/") for root in reversed(policy.roots())]
    for folder, prefix in [*places, (policy.home, "~/")]:
        if below := paths.relative(path, folder):
            return prefix + _wildcards.escape(below)
    return _wildcards.escape(path.replace("\\", "/"))
