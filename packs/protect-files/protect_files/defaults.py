"""The files that are protected with no configuration."""

from __future__ import annotations

from hookpack.runtime._facts.build_output import BUILD_FOLDERS
from hookpack.runtime._facts.secrets import (
    BLOCKED,
    BLOCKED_IF_CREDENTIAL,
    BLOCKED_IF_KEY,
    SECRET_PATHS,
    SOURCE_ENDINGS,
    TEMPLATE_ENDINGS,
)


def _rows(tier: str) -> list[str]:
    return [row for row, each in SECRET_PATHS.items() if each == tier]


# The table's rows by their form. `.env.*`, `secrets/` and `.ssh/` have tests of their own.
_BLOCKED, _IF_CREDENTIAL = _rows(BLOCKED), _rows(BLOCKED_IF_CREDENTIAL)
SECRET_NAMES = frozenset(row for row in _BLOCKED if "/" not in row and "*" not in row)
KEY_STORE_ENDINGS = tuple(row[1:] for row in _BLOCKED if row[0] == "*")
MAYBE_KEY_ENDINGS = tuple(row[1:] for row in _rows(BLOCKED_IF_KEY) if row[0] == "*")
_CREDENTIAL_ENDINGS = tuple(
    row.lstrip("*") for row in _IF_CREDENTIAL if row[-1] != "*" and row[0] != "~"
)
_CREDENTIAL_STARTS = tuple(row[:-1] for row in _IF_CREDENTIAL if row[-1] == "*")
TELLING_ENDINGS = (*KEY_STORE_ENDINGS, *MAYBE_KEY_ENDINGS, *_CREDENTIAL_ENDINGS)
TELLING_STARTS = ("id_", ".env", *_CREDENTIAL_STARTS)
# A file of any other name may be one of assignments.
NO_SETTINGS_ENDINGS = SOURCE_ENDINGS + tuple(
    """.md .mdx .rst .html .css .scss .svg .png .jpg .gif .ico .pdf .woff2 .log .map .lock .snap
    .sql .csv .jsonl .o .a .so .d .class .jar .zip .gz""".split()
)
_SCRIPT_ENDINGS = (".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".php")
_SETTINGS_WORDS = ("settings", "config", "secret", "credential", "local", "keys")
HOME_IF_CREDENTIAL = frozenset(row[2:] for row in _IF_CREDENTIAL if row[0] == "~")
HOME_SECRETS = frozenset(row[2:] for row in _BLOCKED if row[0] == "~" and row[-1] != "/")
HOME_SECRET_FOLDERS = tuple(row[2:] for row in _BLOCKED if row[0] == "~" and row[-1] == "/")
SECRET_FOLDERS = {"secrets", ".ssh", *(row.split("/")[-3] for row in HOME_SECRET_FOLDERS)}
# What installed packages ship is not the user's secret, nor the user's lock file.
DEPENDENCY_FOLDERS = frozenset(("node_modules", "site-packages", "dist-packages", ".venv", ".tox"))
GENERATED_FOLDERS = BUILD_FOLDERS | {"out", "tmp", ".build", ".cache", ".next", ".terraform"}

MEMORY_NAMES = ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md")
VCS_FOLDERS = {".git": "git", ".svn": "svn", ".hg": "hg"}


def may_be_settings(name: str) -> bool:
    """Source counts only with a name such as local_settings.py."""
    if name.endswith(_SCRIPT_ENDINGS):
        return any(word in name for word in _SETTINGS_WORDS)
    return not name.endswith(NO_SETTINGS_ENDINGS)


def may_hold_credential(name: str) -> bool:
    return name.endswith(_CREDENTIAL_ENDINGS) or name.startswith(_CREDENTIAL_STARTS)


def may_be_secret(name: str) -> bool:
    """A quick test of a lower-case name, to spare most files the full one."""
    if name.endswith(TELLING_ENDINGS) or name.startswith(TELLING_STARTS):
        return not name.endswith(TEMPLATE_ENDINGS)
    return name in SECRET_NAMES
