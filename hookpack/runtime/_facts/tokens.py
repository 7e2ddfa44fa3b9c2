"""Which variables hold credentials, and to whom each may be sent."""

from __future__ import annotations

_SECRET_PARTS = """TOKEN SECRET PASSWORD PASSWD CREDENTIAL API_KEY APIKEY ACCESS_KEY ACCESSKEY
    PRIVATE_KEY PRIVATEKEY DATABASE_URL""".split()
_SECRET_ENDINGS = ("_KEY", "_PAT", "_PASS", "_HEADERS")
# Consent is a digest of text in which these are masked, so a change here asks users again.
_MASKED_ENDINGS = tuple(
    "KEY TOKEN SECRET PASSWORD PASSWD CREDENTIAL CREDENTIALS HEADERS _PAT".split()
)

# Credentials that many people have in their environment, by how their names start, and the
# domains that they are for. With none, no hook or server has a use for them.
_OWNERS = {
    "ANTHROPIC CLAUDE": "anthropic.com claude.ai claude.com",
    "AWS": "amazonaws.com api.aws",
    "AZURE": "azure.com microsoft.com",
    "CLOUDFLARE": "cloudflare.com",
    "GITHUB GH": "github.com githubcopilot.com ghe.com",
    "GITLAB": "gitlab.com",
    "GOOGLE GCP GEMINI": "googleapis.com google.com",
    "HF HUGGINGFACE HUGGING_FACE": "huggingface.co hf.co",
    "OPENAI": "openai.com",
    "SLACK": "slack.com",
    "STRIPE": "stripe.com",
    "NPM NODE_AUTH": "npmjs.org npmjs.com",
    "PYPI TWINE": "pypi.org",
    "SSH DATABASE DB": "",
}


def is_secret_name(name: str) -> bool:
    name = name.upper().replace("TOKENS", "").replace("TOKENIZ", "")
    return name.endswith(_SECRET_ENDINGS) or any(part in name for part in _SECRET_PARTS)


def is_masked_name(name: str) -> bool:
    return (
        name.upper().removesuffix("_ID").endswith(_MASKED_ENDINGS) or "DATABASE_URL" in name.upper()
    )


def belongs_to(name: str, host: str) -> bool | None:
    """Whether this credential is for that host. None if nothing says whose it is."""
    name = name.upper()
    for services, domains in _OWNERS.items():
        if any(name.startswith(f"{service}_") for service in services.split()):
            if any(f".{host}".endswith(f".{domain}") for domain in domains.split()):
                return True
            is_self_hosted = services == "GITLAB" and host.startswith("gitlab.")
            return None if is_self_hosted else False
    return None
