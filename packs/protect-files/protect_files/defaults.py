"""The files that are protected with no configuration."""

from __future__ import annotations

TEMPLATE_ENDINGS = (".example", ".sample", ".template", ".dist")
SSH_KEY_NAMES = frozenset("""id_rsa id_dsa id_ecdsa id_ecdsa_sk id_ed25519 id_ed25519_sk""".split())
SECRET_NAMES = SSH_KEY_NAMES | {"credentials.json", ".p4tickets", "p4tickets.txt"}
KEY_STORE_ENDINGS = (".p12", ".pfx")
MAYBE_KEY_ENDINGS = (".pem", ".key")
HOME_SECRETS = frozenset(
    """.aws/credentials .netrc _netrc .npmrc .pypirc .kube/config .docker/config.json
    .config/gh/hosts.yml .git-credentials .claude/.credentials.json""".split()
)
HOME_SECRET_FOLDER = ".subversion/auth/"
# Under a `secrets` folder these are code about secrets. Shell scripts often hold the values.
SOURCE_ENDINGS = tuple(
    """.py .pyi .pyc .go .ts .tsx .mts .cts .js .jsx .mjs .cjs .rs .java .kt .scala .rb
    .php .cs .fs .c .h .cc .cpp .hpp .m .swift .dart .ex .exs .erl .hs .clj .lua .zig
    .vue .svelte .proto .gitkeep .gitignore""".split()
)
# What installed packages ship is not the user's secret, nor the user's lock file.
DEPENDENCY_FOLDERS = frozenset(("node_modules", "site-packages", "dist-packages", ".venv", ".tox"))
BUILD_FOLDERS = frozenset("build dist out target tmp vendor .build .cache .next .terraform".split())

LOCK_FILES = {
    "package-lock.json": "npm install",
    "npm-shrinkwrap.json": "npm install",
    "yarn.lock": "yarn install",
    "pnpm-lock.yaml": "pnpm install",
    "bun.lock": "bun install",
    "uv.lock": "uv lock",
    "poetry.lock": "poetry lock",
    "Pipfile.lock": "pipenv lock",
    "Cargo.lock": "cargo update",
    "go.sum": "go mod tidy",
    "Gemfile.lock": "bundle install",
    "composer.lock": "composer update",
    "deno.lock": "deno install",
    "pdm.lock": "pdm lock",
    "mix.lock": "mix deps.get",
    "pubspec.lock": "dart pub get",
    "Podfile.lock": "pod install",
    "Package.resolved": "swift package resolve",
    "packages.lock.json": "dotnet restore",
    "gradle.lockfile": "gradle dependencies --write-locks",
    "flake.lock": "nix flake lock",
}
VCS_FOLDERS = {".git": "git", ".svn": "svn", ".hg": "hg"}
SETTINGS_NAMES = ("settings.json", "settings.local.json")
