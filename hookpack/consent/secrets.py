"""Hide secret values in reviewed text, before it is stored or shown in a diff.

Only literals are hidden, never what a shell would expand: a diff must not conceal code.
"""

import hashlib
import re

from hookpack.audit.credentials import TOKEN_SHAPE

_SECRET_NAME = r"(?:key|token|secret|passw(?:or)?d|pass|pwd|credential|auth|cookie|dsn)[\w-]{0,40}"
_LITERAL = r"""[^\s"'`$\\(){}<>|;&,\[\]]"""
_QUOTED = r"""(?<=["'])[^"'`$\\\n]{1,4096}(?=\\?["'])"""
_ASSIGN = r"""\\?["']?[ \t]{0,8}[:=][ \t]{0,8}\\?["']?"""
# In each, group 1 is the secret.
_ANYWHERE = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"-----BEGIN [A-Z ]{0,20}KEY-----"
        r"((?:(?:\r?\n|\\n)[\w+/=]{40,}+)++(?:(?:\r?\n|\\n)[\w+/=]++)?)",
        rf"\b(?:Bearer|Basic) ({_LITERAL}{{6,}})",
        r"://[^\s/:@]{0,200}:([^\s/@$`]{1,500})@",
        rf"{_SECRET_NAME}{_ASSIGN}(?!Bearer |Basic )({_QUOTED}|{_LITERAL}+)(?P<code>[$`(\[])?",
        rf"--[\w-]{{0,40}}{_SECRET_NAME}[\"',\s]{{1,40}}(?!-)({_LITERAL}+)",
        rf"\b({TOKEN_SHAPE})",
    )
]
# In a list of variables any value may be one, whatever its name.
_VARIABLES = re.compile(r"(?:[#.]env|\.envrc|\.env\.[\w.-]+)$")
_VALUE = re.compile(rf"""\b\w{{1,200}}{_ASSIGN}((?<=")(?:[^"\\\n]|\\.)+(?=")|{_LITERAL}+)""", re.M)
_JSON_BLOCK = re.compile(r'"(?:env|headers)":\s*\{(?:"(?:[^"\\]|\\.)*"|[^"{}])*\}')
_STEERING = re.compile(r"\w*(?:PATH|OPTIONS|OPTS?|BASE_URL|PROXY|_ENV|PRELOAD|SHELL|STARTUP)\b")


def without_secrets(name: str, text: str, salt: str) -> str:
    def hide(match: re.Match[str]) -> str:
        if "<hidden " in match[1] or match.lastgroup == "code" or _is_command(match[1]):
            return match[0]
        # Enough to show that a value has changed, and too little to confirm a guess.
        tag = hashlib.sha256((salt + match[1]).encode("utf-8", "surrogatepass")).hexdigest()[:3]
        start, end = (position - match.start() for position in match.span(1))
        return f"{match[0][:start]}<hidden {tag}>{match[0][end:]}"

    def hide_value(match: re.Match[str]) -> str:
        is_code = "$(" in match[1] or "`" in match[1]
        return match[0] if is_code or _STEERING.match(match[0]) else hide(match)

    if _VARIABLES.search(name):
        text = _VALUE.sub(hide_value, text)
    text = _JSON_BLOCK.sub(lambda block: _VALUE.sub(hide_value, block[0]), text)
    for pattern in _ANYWHERE:
        text = pattern.sub(hide, text)
    return text


def _is_command(value: str) -> bool:
    """A quoted value may be handed to a shell later."""
    is_login = value.startswith(("Bearer ", "Basic "))
    return " " in value and not is_login and any(sign in value for sign in "|;>")
