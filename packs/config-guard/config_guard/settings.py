"""What a settings file runs, permits and guards. Sentences name keys, never their values."""

from __future__ import annotations

from config_guard.facts import Facts
from hookpack.runtime._facts import permissions as risky
from hookpack.runtime._facts.events import EVENTS
from hookpack.runtime._facts.variables import risk_of
from hookpack.runtime.paths import home

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Only keys that the client knows: it strips the others when it saves a file.
_ACTION_KEYS = ("type", "command", "args", "url", "headers", "prompt", "server", "tool", "input")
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
        if value and key.endswith(risky.COMMAND_KEY_ENDINGS):
            facts.power(f"sets the command of {key}", table(value).get("command", value))
    for name, value in table(settings.get("env")).items():
        if risk_of(name):
            facts.power(f"sets env.{name}, which steers what runs or where data goes", value)
    for name, enabled in table(settings.get("enabledPlugins")).items():
        if enabled:
            facts.power(f"enables the plugin {name}")
    if starts_this_pack(settings):
        facts.guard("removes config-guard")


def starts_this_pack(settings: dict[str, Any]) -> bool:
    """Whether the file has what lets config-guard hear of a change, and then tell of it."""
    hooks = table(settings.get("hooks"))
    plugins = table(settings.get("enabledPlugins"))
    return any(plugins[name] for name in plugins if name.startswith("config-guard@")) or all(
        "/hookpack" in str(hooks.get(event)) for event in ("ConfigChange", "UserPromptSubmit")
    )


def stops_this_pack(settings: dict[str, Any]) -> bool:
    disabled = str(table(settings.get("env")).get("HOOKPACK_DISABLE"))
    return bool(settings.get("disableAllHooks")) or "config-guard" in disabled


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
                if event in EVENTS and EVENTS[event].can_block and not EVENTS[event].wants_path:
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
    """The program, when it is plain. The rest of a command may hold a secret."""
    command = str(handler.get("command", "")).strip()
    if "/hookpack" in command and "run.sh" in command:
        return " (hookpack)"
    word = command.partition(" ")[0]
    name = "" if "=" in word else word.rpartition("/")[2].strip("\"'")
    return f" ({name})" if name.replace("-", "").replace("_", "").replace(".", "").isalnum() else ""


def _read_permissions(permissions: dict[str, Any], facts: Facts, local: bool) -> None:
    for rule in map(str, _items(permissions.get("allow"))):
        if risky.reach_of(rule, home()):
            shown = rule if len(rule) <= 24 else rule.partition("(")[0] + "(...)"
            facts.power(f"allows {shown} without asking", rule)
        elif not local:  # The client saves approvals in the local file.
            facts.power(f"adds an allow rule for {rule.partition('(')[0]}", rule)
    for folder in map(str, _items(permissions.get("additionalDirectories"))):
        if not local or risky.is_wide_folder(folder, home()):
            facts.power(f"opens the folder {folder}")
    mode = permissions.get("defaultMode")
    if mode in (risky.MODE_WITHOUT_PROMPTS, *risky.MODES_WITH_FEWER_PROMPTS):
        facts.power(f"sets permissions.defaultMode to {mode}")


def _read_switches(settings: dict[str, Any], facts: Facts) -> None:
    def at(key: str) -> object:
        value: object = settings
        for part in key.split("."):
            value = table(value).get(part)
        return value

    for key, risky_value, _ in risky.RISKY_SETTINGS:
        if at(key) is not None and bool(at(key)) is risky_value:
            facts.power(f"turns {'on' if risky_value else 'off'} {key}")
    for key in filter(at, _GUARD_WHEN_ON.split()):
        facts.guard(f"turns off {key}")
    if at("sandbox.allowUnsandboxedCommands") is False:
        facts.guard("turns on sandbox.allowUnsandboxedCommands")
    for key in _RISKY_LISTS.split():
        for item in _items(at(key)):
            facts.power(f"adds to {key}", item)
    for key in _GUARD_LISTS.split():
        for item in _items(at(key)):
            facts.guard(f"removes {item} from {key}")
