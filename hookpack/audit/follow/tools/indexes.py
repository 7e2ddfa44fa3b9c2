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
# The usual indexes, those of large vendors, and public mirrors.
_WELL_KNOWN = (
    r"(.*\.)?((pypi|python|pythonhosted|npmjs|pytorch|pyg|piwheels)\.org|edu\.cn|jsr\.io"
    r"|(npmjs|yarnpkg|npmmirror|nvidia|pkg\.github|mirrors\.(aliyun|(cloud\.)?tencent))\.com)"
)


def check(flow: Flow, installer: str, words: Sequence[str]) -> None:
    if installer in ("go", "cargo", "gem"):
        return
    is_python = installer.startswith(("pip", "uv"))
    variable = _PYTHON_VARIABLE if is_python else _NODE_VARIABLE
    addresses = re.findall(_OPTION, " ".join(words))
    addresses += [value for name, value in flow.env.items() if re.fullmatch(variable, name)]
    if not is_python:
        written = flow.stored(flow.absolute(".npmrc")) or ""
        addresses += re.findall(r"(?m)^\s*registry\s*=\s*(\S+)", written)
    for address in addresses:
        host = host_of(address)
        is_named = "://" in address and UNKNOWN not in host
        if is_named and not (places.is_local(address) or re.fullmatch(_WELL_KNOWN, host)):
            flow.report("runs-download", f"installs packages from the index at {host}")
