"""`hookpack shell-init`."""

import shlex
import sys
from pathlib import Path

import click

import hookpack

# An alias would win over the function. `function NAME` is the form that no alias expands in.
_POSIX = """\
unalias claude 2>/dev/null || true
function claude {{
    {hookpack} claude "$@"
}}"""
_FISH = """\
function claude --description 'Claude Code, through hookpack'
    {hookpack} claude $argv
end"""


@click.command("shell-init", short_help="Print a function that sends `claude` through hookpack.")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def command(shell: str) -> int:
    """Print a shell function that makes plain `claude` run `hookpack claude`.

    \b
    Examples:
      eval "$(hookpack shell-init bash)"    in ~/.bashrc
      eval "$(hookpack shell-init zsh)"     in ~/.zshrc
      hookpack shell-init fish | source     in ~/.config/fish/config.fish
    """
    template, quote = (_FISH, _fish_quote) if shell == "fish" else (_POSIX, shlex.quote)
    click.echo(template.format(hookpack=" ".join(map(quote, _this_hookpack()))))
    return 0


def _this_hookpack() -> list[str]:
    """By its full path, as a project's virtualenv or node_modules/.bin may later lead PATH."""
    launcher = Path(hookpack.__file__).resolve().parents[1] / "bin" / "hookpack"
    if launcher.is_file() and launcher.parent.with_name("registry.json").is_file():
        return [launcher.as_posix()]
    # -E and -P: neither PYTHON* variables nor the current folder may supply modules.
    return [Path(sys.executable).as_posix(), "-E", "-P", "-m", "hookpack"]


def _fish_quote(word: str) -> str:
    return "'" + word.replace("\\", "\\\\").replace("'", "\\'") + "'"
