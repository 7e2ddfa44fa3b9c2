"""The option of every command that signs. Its value goes to `authoring.keys.load_signer`."""

import click

key_option = click.option(
    "--key",
    "key_file",
    metavar="FILE",
    help="An OpenSSH Ed25519 key, the .pub of one in ssh-agent, or env:NAME. "
    "Default: the key in $HOOKPACK_SIGNING_KEY.",
)
