"""Files beside the packs that keep version control and formatters from changing or losing them."""

from pathlib import Path

from hookpack.project.scopes import Scope

# `-filter` also undoes a project's rule that ZIPs go to Git LFS. An encoding is reset with `!`,
# since libgit2, and so Cargo, fails on `-`.
_ATTRIBUTES = b"* -text -filter -ident !working-tree-encoding\n"
# `!*` undoes the project's rules, such as `*.zip`, so litter must be named again.
_ALL_BUT_LITTER = b"!*\n*~\n*.swp\n.DS_Store\nThumbs.db\n"
_EVERYTHING = b"*\n"
# shfmt passes over the launcher, and finds it in order if it is given the file by name.
EDITORCONFIG = b"""root = true

[run.sh]
ignore = true
indent_style = space
indent_size = 2
switch_case_indent = true
"""


def support_files(scope: Scope) -> dict[Path, bytes]:
    return {
        scope.folder / ".gitattributes": _ATTRIBUTES,
        scope.folder / ".gitignore": _EVERYTHING if scope.kind.private else _ALL_BUT_LITTER,
    }


def editorconfig_file(scope: Scope) -> Path:
    return scope.folder / ".editorconfig"


def keep_folder(scope: Scope) -> Path:
    return scope.folder / ".keep"


def outlive_checkouts(scope: Scope) -> None:
    """Leave a file that git ignores, so that no checkout of an old branch removes `.claude/`.

    The client stops watching a folder that is deleted, and its hooks would not come back.
    """
    folder = keep_folder(scope)
    if scope.kind.in_project and not scope.kind.private and not folder.is_symlink():
        folder.mkdir(exist_ok=True)
        if not (folder / ".gitignore").is_symlink():
            (folder / ".gitignore").write_bytes(_EVERYTHING)
