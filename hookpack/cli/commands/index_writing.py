"""`hookpack index init`, `revoke`, `renew` and `keys`: what the owner of an index does."""

import re
from collections.abc import Callable
from shlex import quote

import click

from hookpack.authoring.keys import load_signer
from hookpack.bundle.metadata import NAME_PATTERN
from hookpack.cli.common import format_option, key_option
from hookpack.cli.ui import output
from hookpack.index.writing import edits
from hookpack.index.writing.destination import open_destination
from hookpack.index.writing.edits import DEFAULT_DAYS, MAX_DAYS, Read, Update
from hookpack.index.writing.keys import fingerprint_from, key_rows

_MAX_REASON = 500
_DAYS = click.IntRange(1, MAX_DAYS)
_DAYS_HELP = "How long the index stays valid after each change."
_in_option = click.option(
    "--in",
    "location",
    required=True,
    metavar="INDEX",
    help="A folder, a git remote or an added index.",
)


def _reason(_context: object, _option: object, text: str | None) -> str | None:
    if text is not None and not 0 < len(text.strip()) <= _MAX_REASON:
        raise click.BadParameter(f"say why, in up to {_MAX_REASON} characters.")
    return text and text.strip()


def _apply(location: str, edit: Callable[[Read], Update]) -> Update:
    with open_destination(location) as destination:
        return destination.apply(edit)


@click.command("init")
@click.argument("location", metavar="DIR")
@click.option("--name", required=True, help="The index's own name, which it signs.")
@key_option
@click.option("--days", type=_DAYS, default=DEFAULT_DAYS, show_default=True, help=_DAYS_HELP)
def init(location: str, name: str, key_file: str | None, days: int) -> None:
    """Make an index in a folder or a git remote.

    The key becomes its root, which users pin.

    \b
    Example:
      hookpack index init ./index --name acme --key ~/.ssh/acme-root
    """
    edits.check_index_name(name)
    root = load_signer(key_file)
    with open_destination(location) as destination:
        update = destination.apply(lambda read: edits.create(read, name, root, days))
    output.say(f"Created the index {name}, valid until {update.registry.expires}. Users run:")
    place = quote(destination.shown)
    output.line(f"  hookpack index add {name} {place} --fingerprint {root.fingerprint}")


@click.command("revoke")
@click.argument("request", metavar="PACK==VERSION")
@_in_option
@key_option
@click.option("--reason", required=True, callback=_reason, help="Shown to those who have it.")
def revoke(request: str, location: str, key_file: str | None, reason: str) -> None:
    """Withdraw a version, for good.

    \b
    Example:
      hookpack index revoke rules==0.2.0 --in ./index --key KEY --reason Broken
    """
    pack, _, version = (part.strip() for part in request.partition("=="))
    if not (pack and version):
        raise click.UsageError("Name one version, as in house-rules==1.2.0.")
    signer = load_signer(key_file)
    update = _apply(location, lambda read: edits.revoke(read, pack, version, reason, signer))
    if update.files:
        output.say(
            f"Revoked {pack} {version} in {update.registry.name}. It can no longer be installed, "
            "and stops running on each machine that fetches the index."
        )
    else:
        output.say(f"{pack} {version} is already revoked. {update.no_news}")


@click.command("renew")
@_in_option
@key_option
@click.option("--days", type=_DAYS, help=f"{_DAYS_HELP} Default: as before.")
def renew(location: str, key_file: str | None, days: int | None) -> None:
    """Sign an index again, to move its expiry.

    \b
    Example:
      hookpack index renew --in ./index --key ~/.ssh/acme-root
    """
    signer = load_signer(key_file)
    registry = _apply(location, lambda read: edits.renew(read, signer, days)).registry
    output.say(f"Renewed the index {registry.name}, valid until {registry.expires}.")


@click.command("keys")
@click.argument(
    "action", type=click.Choice(["list", "add", "retire", "revoke", "rotate"]), default="list"
)
@click.argument("subject", metavar="[KEY]", required=False)
@_in_option
@key_option
@click.option("--reason", callback=_reason, help="Why the key is revoked.")
@click.option(
    "--pack", "packs", multiple=True, metavar="PACK", help="Add the key for this pack only."
)
@format_option
def keys(
    action: str,
    subject: str | None,
    location: str,
    key_file: str | None,
    reason: str | None,
    packs: tuple[str, ...],
    style: str,
) -> None:
    """List an index's keys, or change them with the root key.

    \b
      list          every key, its role and its state
      add KEY       let it publish, revoke versions and renew
      retire KEY    it signs nothing new; what it signed stays valid
      revoke KEY    nothing that it signed is valid
      rotate FILE   make this private key the root, and retire the old one

    \b
    Example:
      hookpack index keys add ci.pub --in ./index --key ~/.ssh/acme-root

    KEY is a .pub file or a fingerprint.
    """
    if (action == "list") != (subject is None):
        raise click.UsageError(f"`{action}` takes {'no' if subject else 'a'} key.")
    if packs and (action != "add" or not all(re.fullmatch(NAME_PATTERN, each) for each in packs)):
        raise click.UsageError("--pack goes with `add`, and takes one pack's name each time.")
    if subject is None:
        _list_keys(location, style)
        return
    root = load_signer(key_file)
    if action == "rotate":
        successor = load_signer(subject)
        _apply(location, lambda read: edits.rotate(read, root, successor))
        output.line(f"The root is now {successor.fingerprint}")
        output.say("The old one is retired. Pins, locks and CI jobs that name it keep working.")
        return
    key, why = fingerprint_from(subject), reason or ""
    if action == "revoke":
        why = why or "no reason was given"
    update = _apply(location, lambda read: edits.change_key(read, action, key, root, why, packs))
    done = {"add": "added", "retire": "retired", "revoke": "revoked"}[action]
    output.line(f"{done.capitalize()} {key}" if update.files else f"{key} is already {done}.")


def _list_keys(location: str, style: str) -> None:
    with open_destination(location) as destination:
        index = edits.open_index(destination.read)
    rows = key_rows(index)
    if style == "json":
        output.report({"index": index.registry.name, "keys": [row._asdict() for row in rows]})
        return
    for row in rows:
        limit = f", for {', '.join(row.packs)}" if row.packs else ""
        reason = f": {row.reason}" if row.reason else ""
        output.line(f"{row.fingerprint}  {row.role:<9}  {row.state}{limit}{reason}")
