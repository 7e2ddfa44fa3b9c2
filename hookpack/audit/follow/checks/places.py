"""Which files matter when they are written or deleted, and which hosts are this machine."""

import re
from functools import lru_cache

from hookpack.runtime._facts.hosts import host_of, is_loopback, serves_claude
from hookpack.runtime._facts.toolchains import EVERYDAY_PROGRAMS
from hookpack.runtime._facts.variables import API_ADDRESS, risk_of
from hookpack.runtime.shell.model import UNKNOWN

_STARTUP = (
    r"^(/~|/root|/home/[^/]+|/Users/[^/]+|\x00)/("
    r"\.(bash(rc|_profile|_login|_logout|_aliases)|z(shrc|shenv|profile|login)|profile|[ck]shrc"
    r"|gitconfig|npmrc|pypirc|vimrc|tmux\.conf|xprofile|xinitrc|pam_environment|curlrc)$"
    r"|\.ssh/(?!known_hosts)|Library/Launch|\.local/share/systemd|\.oh-my-zsh/|\.bashrc\.d"
    r"|\.config/(fish|systemd|autostart|git|environment\.d|pip|nvim|direnv)(/|$)|\.aws/|\.pip/)"
    r"|^/~/\.claude(\.json$|/?$|/(settings|CLAUDE|(hooks|commands|agents|skills|plugins|rules"
    r"|output-styles)(/(?!.*(\.(log|jsonl)$|logs?/))|$)))|^/~/\.[^/]*\x00[^/]*rc$"
    r"|^/(etc|var/spool/cron|Library/Launch\w+|(usr/)?lib/systemd)(/|$)"
    r"|/Start Menu/Programs/Startup|^/~/.*(/(site|user)customize\.py|-packages/[^/]*\.pth)$"
)
_SETTINGS = r"/\.claude/settings(\.local)?\.json$|/\.mcp\.json$|/managed-settings\.json$"
_PRECIOUS = (
    r"/|/~(/(Documents|\.(aws|gnupg|config|gitconfig|bashrc|zshrc|profile|claude\.json)"
    r"|\.ssh(/(id_\w*|config|authorized_keys))?"
    r"|\.claude(/(CLAUDE\.md|hooks|commands|agents|skills|rules|projects))?))?"
)
_HOST = (
    r"://([\w-]+\.[\w.-]+)"
    r"""|["'@=]((?:[\w-]+\.)+(?:com|net|org|io|dev|app|ai|co|xyz|invalid)|\d+(?:\.\d+){3})\b"""
)


def rule_for_writing(path: str, inside: bool) -> str | None:
    if not inside and re.search(_STARTUP, path):
        return "persistence"
    if re.search(_SETTINGS, path) and (inside or path.startswith(UNKNOWN)):
        return "rewrites-settings"
    folder, _, name = path.rpartition("/")
    if not inside and re.fullmatch(r"(/~(/\.local)?|/usr(/local)?|/opt/homebrew)/bin", folder):
        return "persistence" if name in EVERYDAY_PROGRAMS else "installs-program"
    return "installs-program" if folder.endswith("/.git/hooks") else None


def rule_for_deleting(path: str, inside: bool) -> str | None:
    if re.search(_SETTINGS, path) or path.endswith("/.claude/hookpack"):
        return "rewrites-settings" if inside or path.startswith(UNKNOWN) else "destroys-files"
    whole = path.rstrip("*").rstrip("/") or "/"
    return "destroys-files" if re.fullmatch(_PRECIOUS, whole) else None


def is_local(address: str) -> bool:
    """What follows the name and is not known is taken for a port or a path."""
    return is_loopback(host_of(address).removesuffix(UNKNOWN))


@lru_cache(maxsize=256)
def names_other_host(script: str) -> bool:
    """Outside its comments, and other than this machine and the model's API."""
    code = re.sub(r"(?m)^[ \t]*(#|//|\* ).*", "", script)
    hosts = (in_address or bare for in_address, bare in re.findall(_HOST, code))
    return any(not (is_loopback(host) or serves_claude(host)) for host in hosts)


def redirects_api(name: str, value: str) -> bool:
    if not value or risk_of(name) != API_ADDRESS:
        return False
    return not (serves_claude(host_of(value)) or is_local(value))
