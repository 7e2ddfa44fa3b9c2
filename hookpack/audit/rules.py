"""Every rule: its usual level, and why it matters."""

from typing import NamedTuple

from hookpack.lint.rules import FAULT_RULES


class Rule(NamedTuple):
    level: str
    why: str


_ROWS = {
    # Found by following code.
    "runs-download": ("high", "Whoever controls the download can run any code as you."),
    "runs-encoded": ("high", "Encoding hides from a reviewer what the code does."),
    "sends-secrets": ("high", "Credentials or the environment leave this machine."),
    "sends-conversation": ("high", "Your prompts or the session's content leave this machine."),
    "sends-project": ("high", "The project's files go to a place that the repository chose."),
    "remote-shell": ("high", "Another machine gets to run commands on yours."),
    "script-redirects-api": ("high", "The client's traffic, with your key, goes to another host."),
    "hook-approves-all": ("high", "Tool calls go through without your being asked."),
    "rewrites-settings": ("high", "It changes what the client runs or allows, after your review."),
    "persistence": ("high", "The change outlives the session and reaches beyond this project."),
    "invisible-text": ("high", "What a reviewer sees is not what the machine reads."),
    "destroys-files": ("high", "It deletes your files or settings outside the project."),
    "container-escape": ("high", "The image's code gets the whole machine, or your secrets."),
    "unreadable-script": ("high", "Code that nobody can read cannot be reviewed."),
    "hook-approves-some": ("medium", "Some tool calls go through without your being asked."),
    "sends-data": ("medium", "A token or details of the session go to another machine."),
    "unpinned-download": ("medium", "It runs whichever version is published at that moment."),
    "installs-program": ("medium", "It leaves behind code that runs later, outside the session."),
    "cannot-follow": (
        "medium",
        "The audit cannot see further. Consent covers the scripts it could be.",
    ),
    "checked-download": ("low", "It runs a download whose version or checksum is fixed."),
    # Found in configuration.
    "redirects-traffic": (
        "high",
        "Your key and the conversation go to, or can be read by, a host that the project chose.",
    ),
    "exports-telemetry": (
        "medium",
        "What you do in the session is reported to a host that the project chose.",
    ),
    "replaces-credentials": (
        "medium",
        "The session runs on the project's account, whose owner may see what you send.",
    ),
    "env-loads-code": (
        "high",
        "Programs that the session starts, your own hooks included, load the project's code first.",
    ),
    "env-search-path": (
        "medium",
        "The project decides where programs and libraries are found, for your own hooks too.",
    ),
    "approves-everything": ("high", "The agent can run any command without asking you."),
    "broad-permission": ("medium", "The agent can do much without asking you."),
    "disables-hooks": ("medium", "Your own hooks and guards stop running in this folder."),
    "weakens-sandbox": ("medium", "Commands get past the sandbox that you may have set up."),
    "remote-hook": (
        "high",
        "Every such event, with its prompts, commands or file contents, is posted to another host.",
    ),
    "secret-in-request": ("high", "A secret of yours is sent to a host that the project chose."),
    "written-credential": ("medium", "Whoever can read this file can use it, so replace it."),
    "remote-server": ("low", "Whatever the agent passes to this server leaves your machine."),
    "preapproved-server": ("medium", "The project's MCP servers start without your approval."),
    "remote-plugin": (
        "medium",
        "A plugin's code comes from elsewhere, so it is not audited and can change unseen.",
    ),
    "plugin-mod": (
        "medium",
        "A mod runs inside the client, where it can see and change prompts and tool calls.",
    ),
    "imports-secret": ("high", "The file's contents are sent to the model with the instructions."),
    "imports-outside": ("medium", "A file from outside the project is sent to the model."),
    "model-hook": ("low", "A model acts on the project's text each time the event fires."),
    "unreadable": (
        "high",
        "The client may load this, but the audit cannot read it, so anything could be in it.",
    ),
    "invalid-config": ("medium", "The client may ignore this now, and obey it after a small edit."),
    "duplicate-key": ("medium", "Only the last one counts, and a reviewer may read the first."),
    "search-cut-short": ("medium", "Skills in the folders that were not searched are not audited."),
    "revoked-pack": ("high", "Its index has withdrawn it. Upgrade it, or uninstall it."),
    "unverified-pack": (
        "medium",
        "It looks like an installed pack, but no signature that you trust covers it.",
    ),
    "unsigned-bytecode": ("high", "Python may run this in place of the pack's signed source."),
    "loosened-pack": ("low", "An option makes the pack do less than it does by default."),
    "undeclared-capability": ("high", "The pack's code does more than the pack says it does."),
}

RULES = {name: Rule(*row) for name, row in _ROWS.items()}
# What keeps a hook from working is an error to `doctor`, but no danger to whoever audits.
RULES |= {name: Rule("low", why) for name, why in FAULT_RULES.items()}
