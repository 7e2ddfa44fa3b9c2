"""Where an address leads, and whether a secret belongs there."""

import re
from collections.abc import Iterable

from hookpack.audit.surfaces.context import Context

# Credentials that many people have in their environment, and the domains that they are for.
_OWNERS = {
    "ANTHROPIC|CLAUDE": "anthropic.com claude.ai claude.com",
    "AWS": "amazonaws.com api.aws",
    "GITHUB|GH": "github.com githubcopilot.com ghe.com",
    "GITLAB": "gitlab.com",
    "GOOGLE|GCP|GEMINI": "googleapis.com google.com",
    "AZURE": "azure.com microsoft.com",
    "OPENAI": "openai.com",
    "HF|HUGGING_?FACE": "huggingface.co hf.co",
    "STRIPE": "stripe.com",
    "SLACK": "slack.com",
    "CLOUDFLARE": "cloudflare.com",
    # No hook or MCP server has a use for these, whatever its host.
    "SSH|DATABASE|DB|NPM|NODE_AUTH|PYPI|TWINE": "",
}


def host_of(url: str) -> str:
    """As a browser reads it: a backslash ends the host, and what precedes an @ is not one."""
    rest = re.sub(r"^(?:https?:[/\\]*|[a-z0-9+]+://)", "", re.sub(r"\s", "", url.lower()))
    authority = re.split(r"[/\\?#]", rest, maxsplit=1)[0].rpartition("@")[2]
    return re.sub(r":(\d*|\$\{?\w+\}?)$", "", authority)


def is_loopback(host: str) -> bool:
    pattern = r"(.+\.)?localhost\.?|127(\.\d+){1,3}|0\.0\.0\.0|\[::1\]|host\.docker\.internal"
    return re.fullmatch(pattern, host) is not None


def is_secret_name(name: str) -> bool:
    pattern = r"(KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?|HEADERS|_PAT)(_ID)?$|DATABASE_URL"
    return re.search(pattern, name.upper()) is not None


def check_secrets_sent(context: Context, host: str, texts: Iterable[str]) -> None:
    """A server's own token is how one logs in to it. Another service's token is a leak."""
    for text in texts:
        for name in re.findall(r"\$\{?(\w+)", text):
            if not is_secret_name(name):
                continue
            domains = _domains_of(name)
            if domains is None:
                context.report("secret-in-request", f"${name} goes to {host}", "low")
            elif not any(f".{host}".endswith(f".{domain}") for domain in domains):
                context.report("secret-in-request", f"${name} goes to {host}")


def _domains_of(name: str) -> list[str] | None:
    for prefixes, domains in _OWNERS.items():
        if re.match(f"({prefixes})_", name.upper()):
            return domains.split()
    return None
