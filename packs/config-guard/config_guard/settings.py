"""What a settings file runs, permits and guards. Sentences name keys, never their values."""

from __future__ import annotations

from config_guard.facts import Facts
from config_guard.permissions import is_blanket, is_wide_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_GUARD_EVENTS = (
    "PreToolUse PermissionRequest PreSkillShellCommand UserPromptSubmit UserPromptExpansion Stop "
    "SubagentStop TaskCompleted ConfigChange PreModelSwitch Elicitation ElicitationResult"
)
# Only keys that the client knows: it strips the others when it saves a file.
_ACTION_KEYS = ("type", "command", "args", "url", "headers", "prompt", "server", "tool", "input")
_HELPER_ENDINGS = ("Helper", "Refresh", "Export", "Wrapper", "tatusLine", "fileSuggestion")
_RISKY_ENV_STARTS = (
    "LD_ DYLD_ GIT_CONFIG GIT_SSH BASH_FUNC_ HOOKPACK_ CLAUDE_CODE_SHELL CLAUDE_CODE_USE_ XDG_ "
    "NPM_CONFIG_ PIP_ SSL_CERT_"
)
_RISKY_ENV_ENDS = (
    "PATH PROXY _BASE_URL _ENDPOINT ASKPASS EDITOR PAGER _COMMAND _WRAPPER _OPTIONS _CA_CERTS "
    "_CA_BUNDLE _INDEX_URL"
)
_RISKY_ENV = (
    "ENV BASH_ENV SHELL HOME ZDOTDIR VISUAL BROWSER PYTHONHOME PYTHONSTARTUP PERL5OPT PERL5LIB "
    "RUBYOPT RUBYLIB GIT_EXTERNAL_DIFF CLAUDE_ENV_FILE CLAUDE_CONFIG_DIR CLAUDE_PROJECT_DIR "
    "CLAUDE_CODE_SIMPLE NODE_TLS_REJECT_UNAUTHORIZED ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN"
)
_RISKY_WHEN_ON = (
    "disableAllHooks enableAllProjectMcpServers skipDangerousModePermissionPrompt "
    "sandbox.allowUnsandboxedCommands sandbox.autoAllowBashIfSandboxed "
    "sandbox.enableWeakerNestedSandbox sandbox.enableWeakerNetworkIsolation "
    "sandbox.network.allowAllUnixSockets sandbox.network.allowLocalBinding"
)
_GUARD_WHEN_ON = (
    "sandbox.enabled sandbox.failIfUnavailable permissions.disableBypassPermissionsMode "
    "disableSkillShellExecution disableAutoMode permissions.disableAutoMode"
)
_RISKY_LISTS = (
    "enabledMcpjsonServers mcpServers extraKnownMarketplaces allowedHttpHookUrls "
    "httpHookAllowedEnvVars autoMode.allow sandbox.excludedCommands sandbox.network.allowedDomains "
    "sandbox.network.allowUnixSockets sandbox.filesystem.allowWrite sandbox.filesystem.allowRead"
)
_GUARD_LISTS = (
    "permissions.deny permissions.ask disabledMcpjsonServers deniedMcpServers autoMode.soft_deny "
    "sandbox.network.deniedDomains sandbox.filesystem.denyRead sandbox.filesystem.denyWrite"
)


def read_settings(settings: dict[str, Any], facts: Facts, local: bool) -> None:
    _read_hooks(table(settings.get("hooks")), facts)
    _read_permissions(table(settings.get("permissions")), facts, local)
    _read_switches(settings, facts)
    for key, value in settings.items():
        if value and key.endswith(_HELPER_ENDINGS):
            facts.power(f"sets the command of {key}", table(value).get("command", value))
    starts, ends = tuple(_RISKY_ENV_STARTS.split()), tuple(_RISKY_ENV_ENDS.split())
    for name, value in table(settings.get("env")).items():
        upper = name.upper()
        if upper.startswith(starts) or upper.endswith(ends) or upper in _RISKY_ENV.split():
            facts.power(f"sets env.{name}, which steers what runs or where data goes", value)
    for name, enabled in table(settings.get("enabledPlugins")).items():
        if enabled:
            facts.power(f"enables the plugin {name}")


def table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _items(value: object) -> list[Any]:
    if isinstance(value, dict):
        return list(value.items())
    return value if isinstance(value, list) else [value] if value else []


def _read_hooks(hooks: dict[str, Any], facts: Facts) -> None:
    for event, groups in hooks.items():
        for group in _items(groups):
            for handler in map(table, _items(table(group).get("hooks", [None]))):
                name = f"{event} hook{_owner(handler)}"
                action = [handler.get(key) for key in _ACTION_KEYS]
                when = [table(group).get("matcher") or "*", handler.get("if")]
                facts.power(f"adds or changes a {name}", [action, when])
                if event in _GUARD_EVENTS.split():
                    facts.guard(f"removes or changes a {name}", [action, when])
                    _read_strength(handler, name, action, facts)


def _read_strength(handler: dict[str, Any], name: str, action: object, facts: Facts) -> None:
    if handler.get("onFailure") == "block":
        facts.guard(f"removes or changes a {name}", [action, "onFailure"])
    timeout = handler.get("timeout")
    hurried = isinstance(timeout, (int, float)) and timeout <= 1
    if hurried or handler.get("async") or handler.get("asyncRewake") or handler.get("once"):
        facts.power(f"leaves a {name} little or no chance to block", action)


def _owner(handler: dict[str, Any]) -> str:
    """The pack or the program, when it is plain. The rest of a command may hold a secret."""
    word = str(handler.get("command", "")).strip().partition(" ")[0]
    if word.startswith("n=") and word.endswith(";"):
        word = word[2:-1]
    name = "" if "=" in word else word.rpartition("/")[2].strip("\"'")
    return f" ({name})" if name.replace("-", "").replace("_", "").replace(".", "").isalnum() else ""


def _read_permissions(permissions: dict[str, Any], facts: Facts, local: bool) -> None:
    for rule in map(str, _items(permissions.get("allow"))):
        if is_blanket(rule):
            shown = rule if len(rule) <= 24 else rule.partition("(")[0] + "(...)"
            facts.power(f"allows {shown} without asking", rule)
        elif not local:  # The client saves approvals in the local file.
            facts.power(f"adds an allow rule for {rule.partition('(')[0]}", rule)
    for folder in map(str, _items(permissions.get("additionalDirectories"))):
        if not local or is_wide_folder(folder):
            facts.power(f"opens the folder {folder}")
    mode = permissions.get("defaultMode")
    if mode in ("acceptEdits", "auto", "bypassPermissions"):
        facts.power(f"sets permissions.defaultMode to {mode}")


def _read_switches(settings: dict[str, Any], facts: Facts) -> None:
    def at(key: str) -> object:
        value: object = settings
        for part in key.split("."):
            value = table(value).get(part)
        return value

    for key in filter(at, _RISKY_WHEN_ON.split()):
        facts.power(f"turns on {key}")
    for key in filter(at, _GUARD_WHEN_ON.split()):
        facts.guard(f"turns off {key}")
    if at("sandbox.enabled") is False:  # It overrides a wider scope's `true`.
        facts.power("turns off sandbox.enabled")
    if at("sandbox.allowUnsandboxedCommands") is False:
        facts.guard("turns on sandbox.allowUnsandboxedCommands")
    for key in _RISKY_LISTS.split():
        for item in _items(at(key)):
            facts.power(f"adds to {key}", item)
    for key in _GUARD_LISTS.split():
        for item in _items(at(key)):
            facts.guard(f"removes {item} from {key}")
