"""Which files hold secrets, and what is done about each."""

from __future__ import annotations

# The audit reports every row when it is sent away or imported, and compact-restore leaves it out.
BLOCKED = "blocked"  # protect-files keeps it from the agent too.
BLOCKED_IF_KEY = "blocked if a key"  # It does so if the file holds a private key.
BLOCKED_IF_CREDENTIAL = "blocked if a credential"  # Or if it assigns a password or a token.
REPORTED = "reported"  # Too often needed, or harmless, to be blocked by default.

# In lower case: NAME, *ENDING, START* or FOLDER/. The guard blocks a row that begins with ~/ only
# in the home folder, and the others anywhere. The audit reports all of them anywhere.
SECRET_PATHS = {
    ".env": BLOCKED,
    ".env.*": BLOCKED,
    "secrets/": BLOCKED,
    "credentials.json": BLOCKED,
    ".p4tickets": BLOCKED,
    "p4tickets.txt": BLOCKED,
    "id_rsa": BLOCKED,
    "id_dsa": BLOCKED,
    "id_ecdsa": BLOCKED,
    "id_ecdsa_sk": BLOCKED,
    "id_ed25519": BLOCKED,
    "id_ed25519_sk": BLOCKED,
    "*.p12": BLOCKED,
    "*.pfx": BLOCKED,
    "~/.aws/credentials": BLOCKED,
    "~/.cache/huggingface/token": BLOCKED,
    "~/.cargo/credentials": BLOCKED,
    "~/.cargo/credentials.toml": BLOCKED,
    "~/.claude/.credentials.json": BLOCKED,
    "~/.config/gcloud/application_default_credentials.json": BLOCKED,
    "~/.config/gh/hosts.yml": BLOCKED,
    "~/.docker/config.json": BLOCKED,
    "~/.gem/credentials": BLOCKED,
    "~/.git-credentials": BLOCKED,
    "~/.kube/config": BLOCKED,
    "~/.netrc": BLOCKED,
    "~/_netrc": BLOCKED,
    "~/.npmrc": BLOCKED,
    "~/.pgpass": BLOCKED,
    "~/.pypirc": BLOCKED,
    "~/.subversion/auth/": BLOCKED,
    "~/.terraform.d/credentials.tfrc.json": BLOCKED,
    "~/.vault-token": BLOCKED,
    "~/appdata/roaming/github cli/hosts.yml": BLOCKED,
    "~/appdata/roaming/subversion/auth/": BLOCKED,
    "*.pem": BLOCKED_IF_KEY,
    "*.key": BLOCKED_IF_KEY,
    ".ssh/": BLOCKED_IF_KEY,
    **dict.fromkeys(
        """*.env .envrc .dev.vars .dev.vars.* *.tfvars *.tfvars.json *.tfstate *.tfstate.backup
        *.tfstate.bak *service-account.json *service_account.json *serviceaccountkey.json
        .npmrc .yarnrc.yml .pypirc .p4config
        .p4enviro""".split(),
        BLOCKED_IF_CREDENTIAL,
    ),
    **dict.fromkeys(
        """~/.aws/config ~/.bundle/config ~/.composer/auth.json
        ~/.config/composer/auth.json ~/.config/glab-cli/config.yml ~/.config/pypoetry/auth.toml
        ~/.config/rclone/rclone.conf ~/.databrickscfg ~/.gradle/gradle.properties
        ~/.m2/settings.xml ~/.my.cnf ~/.s3cfg ~/.terraformrc""".split(),
        BLOCKED_IF_CREDENTIAL,
    ),
    **dict.fromkeys(
        """secret.* secrets.* .secret.* .secrets.*
        credentials credentials.* .credentials .credentials.* id_rsa* id_dsa* id_ecdsa* id_ed25519*
        *_history .aws/ .azure/ .gnupg/ .kube/ .config/gh/ .config/gcloud/ .config/op/ .claude.json
        .claude/projects/ keychains/ cookies logins.json environ etc/shadow""".split(),
        REPORTED,
    ),
    "login data": REPORTED,
}
TEMPLATE_ENDINGS = (".example", ".sample", ".template", ".dist")
_PUBLIC_ENDINGS = (*TEMPLATE_ENDINGS, ".defaults", ".schema", ".pub", "/known_hosts")
# Under a `secrets` folder these are code about secrets. Shell scripts often hold the values.
SOURCE_ENDINGS = tuple(
    """.py .pyi .pyc .go .ts .tsx .mts .cts .js .jsx .mjs .cjs .rs .java .kt .scala .rb
    .php .cs .fs .c .h .cc .cpp .hpp .m .swift .dart .ex .exs .erl .hs .clj .lua .zig
    .vue .svelte .proto .gitkeep .gitignore""".split()
)


def is_secret_path(path: str) -> bool:
    """Going by the name alone. Leave out the folders above the project, which prove nothing."""
    path = "/" + path.lower().rstrip("/")
    if path.endswith(_PUBLIC_ENDINGS) or "/.env.example." in path:
        return False
    return any(_matches(row.removeprefix("~/"), path) for row in SECRET_PATHS)


def holds_home_secrets(folder: str) -> bool:
    """Whether a folder such as `~` or `~/.docker` has a secret somewhere below it."""
    start = folder.lower().rstrip("/") + "/"
    return start.startswith("~") and any(row.startswith(start) for row in SECRET_PATHS)


def _matches(row: str, path: str) -> bool:
    if row == "secrets/" and path.endswith(SOURCE_ENDINGS):
        return False
    if row[-1] == "/":
        return f"/{row}" in f"{path}/"
    if row[-1] == "*":
        return path.rpartition("/")[2].startswith(row[:-1])
    return path.endswith(row[1:] if row[0] == "*" else f"/{row}")
