"""The package index that an install is told to use in place of the usual one."""

import re
from collections.abc import Sequence

from hookpack.audit.follow.checks import places
from hookpack.audit.follow.flow import Flow
from hookpack.runtime._facts.hosts import host_of
from hookpack.runtime.shell.model import UNKNOWN

_OPTION = (
    r"(?:^|\s)(?:-[if]|--(?:(?:extra-)?index-url|(?:default-)?index|find-links|registry))"
    r"[= ]*(https?://\S+)"
)
_NODE_VARIABLE = r"(?i)(npm_config|yarn(_npm)?|bun_config)_registry(_server)?"
_PYTHON_VARIABLE = r"(PIP|UV)_((EXTRA_)?INDEX_URL|(DEFAULT_)?INDEX|FIND_LINKS)"
# The usual indexes, those of large vendors, and public mirrors and filters.
_WELL_KNOWN = (
    r"(.*\.)?((pypi|python|pythonhosted|npmjs|pytorch|pyg|piwheels)\.org|edu\.cn|jsr\.io|flatt\.tech"
    r"|(npmjs|yarnpkg|npmmirror|nvidia|pkg\.github|mirrors\.(aliyun|(cloud\.)?tencent))\.com)"
)
# Companies rent their private indexes from these. So can anyone.
_HOSTED = (
    r"(.*\.)?(pkgs\.dev\.azure\.com|pkgs\.visualstudio\.com|jfrog\.io|pkg\.dev|cloudsmith\.io"
    r"|codeartifact\.[\w-]+\.amazonaws\.com|fury\.io)"
)
# A project's own settings. The group is the address; a line that starts with @ is for one scope.
_NODE_SETTING = (
    r"""(?m)^[ \t"']*(?:@[\w.-]+:)?(?:registry|npmRegistryServer)["']?\s*[=: ]\s*["']?([^\s"']+)"""
)
_UV_SETTING = r"""(?m)^[ \t]*(?:(?:extra-)?index-)?url\s*=\s*\[?["']([^"']+)"""
_SETTINGS = {  # Of the installers that read more than, or other than, .npmrc.
    "yarn": ".npmrc .yarnrc .yarnrc.yml",
    "bun": ".npmrc bunfig.toml",
    "bunx": ".npmrc bunfig.toml",
    "uv": "uv.toml",
}


def check(flow: Flow, installer: str, words: Sequence[str]) -> None:
    if installer in ("go", "cargo", "gem"):
        return
    is_python = installer.startswith(("pip", "uv"))
    variable = _PYTHON_VARIABLE if is_python else _NODE_VARIABLE
    addresses = re.findall(_OPTION, " ".join(words))
    addresses += [value for name, value in flow.env.items() if re.fullmatch(variable, name)]
    for address in addresses:
        _judge(flow, address)
    for name in _SETTINGS.get(installer, "" if is_python else ".npmrc").split():
        _check_settings(flow, name, _UV_SETTING if is_python else _NODE_SETTING)


def _check_settings(flow: Flow, name: str, setting: str) -> None:
    """Consent covers only the addresses, since the other lines may hold a token."""
    rel, text = flow.project_file(name)
    committed = text.replace("\r", "\n")  # As npm reads it.
    if hosts := [host_of(address) for address in re.findall(setting, committed)]:
        flow.scan.review(f"{rel}#registry", "\n".join(hosts))
    for line in re.finditer(setting, f"{committed}\n{flow.stored(flow.absolute(name)) or ''}"):
        # A company's index for its own scope is usual, and cannot replace a public package.
        is_scoped = line[0].lstrip(" \t\"'").startswith("@")
        is_usual = is_scoped or re.fullmatch(_HOSTED, host_of(line[1]))
        _judge(flow, line[1], "medium" if is_usual else None)


def _judge(flow: Flow, address: str, level: str | None = None) -> None:
    host = host_of(address)
    is_named = "://" in address and UNKNOWN not in host and "$" not in host
    if is_named and not (places.is_local(address) or re.fullmatch(_WELL_KNOWN, host)):
        flow.report("runs-download", f"installs packages from the index at {host}", level)
