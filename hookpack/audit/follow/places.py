"""Which files matter when they are written, and which hosts are this machine."""

import re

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
    r"|/Start Menu/Programs/Startup|^/~/.*/((site|user)customize\.py|[^/]*\.pth)$"
)
_SETTINGS = r"/\.claude/settings(\.local)?\.json$|/\.mcp\.json$|/managed-settings\.json$"
_EVERYDAY = "git claude sudo ssh npm npx node python python3 pip ls cat curl bash sh gh make"
_API_VARIABLE = r"ANTHROPIC_\w*(BASE|API)_URL|(?i:(https?|all)_proxy)"


def rule_for_writing(path: str, inside: bool) -> str | None:
    if not inside and re.search(_STARTUP, path):
        return "persistence"
    if re.search(_SETTINGS, path) and (inside or path.startswith(UNKNOWN)):
        return "rewrites-settings"
    folder, _, name = path.rpartition("/")
    if not inside and re.fullmatch(r"(/~(/\.local)?|/usr(/local)?|/opt/homebrew)/bin", folder):
        return "persistence" if name in _EVERYDAY.split() else "installs-program"
    return "installs-program" if folder.endswith("/.git/hooks") else None


def host_of(address: str) -> str:
    authority = re.split(r"[/?#]", address.split("://", 1)[-1])[0].rpartition("@")[2]
    return authority.partition("]")[0][1:] if authority[:1] == "[" else authority.partition(":")[0]


def is_local(address: str) -> bool:
    pattern = r"(.*\.)?localhost\x00?|127(\.\d+){3}\x00?|0\.0\.0\.0|::1"
    return address == "::1" or bool(re.fullmatch(pattern, host_of(address).lower()))


def redirects_api(name: str, value: str) -> bool:
    official = host_of(value) == "api.anthropic.com"
    return bool(re.fullmatch(_API_VARIABLE, name) and value) and not (official or is_local(value))
