"""Files that are secret for what they hold rather than for their name."""

from __future__ import annotations

import os

from hookpack.runtime import paths
from hookpack.runtime._facts.secrets import TEMPLATE_ENDINGS
from hookpack.runtime.files import read_start

# A file of any name is read only up to this size. Larger ones are data, not settings.
_MAX_SETTINGS = 64 << 10
_MAX_BARE = 4096
_SIGNS = (b"key", b"token", b"secret", b"pass", b"auth", b"_pwd", b"://", b"_pat", b"gh", b"sk_")


def holds_credential(path: str) -> bool:
    from hookpack.runtime._masking.formats import MAX_BYTES, assigned_secrets, read_text

    return any(not secret.is_guess for secret in assigned_secrets(read_text(path, MAX_BYTES)))


def is_copy_of_template(path: str) -> bool:
    data = read_start(path, _MAX_SETTINGS)
    templates = (os.path.join(os.path.dirname(path), ".env" + end) for end in TEMPLATE_ENDINGS)
    is_whole = 0 < len(data) < _MAX_SETTINGS
    return is_whole and any(read_start(each, _MAX_SETTINGS) == data for each in templates)


def is_ignored_token_file(path: str) -> bool:
    """Whether it is made of assignments, one of them a token, and kept out of version control."""
    data = read_start(path, _MAX_SETTINGS).replace(b"\0", b"").lower()
    if len(data) < _MAX_BARE and len(data.split()) == 1 and _is_bare_password(path):
        return is_ignored(path)
    if len(data) == _MAX_SETTINGS or not any(map(data.count, _SIGNS)):
        return False
    from hookpack.runtime._masking.formats import assigned_secrets, assignments, read_text

    text = read_text(path)
    lines = [line.strip() for line in text.split(b"\n")]
    # Comments, headings and the lines that only give YAML its shape say nothing either way.
    lines = [line for line in lines if line[:1] not in b"#;[]{}-" and not line.endswith(b":")]
    if not text.lstrip().startswith((b"{", b"<")) and len(assignments(text)) * 2 < len(lines):
        return False
    sure = (each.value for each in assigned_secrets(text) if not (each.is_guess or each.is_word))
    return any(not value.translate(None, b"-_").isalpha() for value in sure) and is_ignored(path)


def _is_bare_password(path: str) -> bool:
    """Such as Ansible's `.vault_pass`."""
    if not any(word in os.path.basename(path).lower() for word in ("pass", "token", "secret")):
        return False
    from hookpack.runtime._masking.formats import read_text, secrets_in

    return any(not secret.is_word for secret in secrets_in(read_text(path), path))


def is_ignored(path: str) -> bool:
    if not (marker := paths.find_upward(os.path.dirname(path), paths.VCS_MARKERS)):
        return False
    top, kind = os.path.split(marker)
    if kind == ".git":
        from hookpack.runtime._ignores import Ignores

        return Ignores().covers(path, top)
    from protect_files.checkouts import ask

    if kind == ".hg":
        return bool(ask("hg", "--cwd", top, "status", "-i", f"path:{paths.relative(path, top)}"))
    return ask("svn", "status", "--no-ignore", "--", path + "@").startswith("I")
