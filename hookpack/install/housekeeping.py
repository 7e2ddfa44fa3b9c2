"""Files beside the packs that tell a project's own tools to leave them alone.

Each of these tools prefers the configuration nearest to a file. Those that read only the
project's own are in `advice_tools`.
"""

_WHY = "# Written by hookpack: the packs here are signed, so no tool may change their bytes.\n"

_FOR_EVERY_SCOPE = {
    ".gitattributes": "* -text\n* -filter -ident -working-tree-encoding -whitespace\n",
    # No rule of the project's reaches past `root`; `ignore` is for shfmt.
    ".editorconfig": "root = true\n\n[*]\nignore = true\n",
    # Prettier's JSON parser pays no heed to requirePragma, so every file gets one that does.
    ".prettierrc": "requirePragma: true\nparser: yaml\n",
    ".shellcheckrc": "shell=sh\ndisable=all\n",
    # The top-level `exclude` does not hold for files that are named on the command line, and
    # ruff would otherwise leave a cache beside this file.
    "ruff.toml": (
        'exclude = ["*"]\nlint.exclude = ["*"]\nformat.exclude = ["*"]\n'
        'cache-dir = "../../.ruff_cache"\n'
    ),
}

# `!*` undoes the project's rules, such as `lib/` or `*.sig`, so litter must be named again.
_SHARED_IGNORES = "!*\n*~\n__pycache__/\n*.swp\n.DS_Store\nThumbs.db\n"


def support_files(private: bool) -> dict[str, bytes]:
    """Names and contents for the top of hookpack's folder. A private one hides itself from git."""
    texts = {**_FOR_EVERY_SCOPE, ".gitignore": "*\n" if private else _SHARED_IGNORES}
    return {name: (_WHY + text).encode() for name, text in sorted(texts.items())}
