"""`hookpack build`."""

import re
from pathlib import Path

import click

from hookpack.authoring.building import archive_name, build_bundle
from hookpack.authoring.hook_checks import entry_faults
from hookpack.authoring.keys import load_signer
from hookpack.bundle.archive import write_zip
from hookpack.bundle.left_out import parts_left_out
from hookpack.bundle.metadata import NO_VERSION, VERSION_PATTERN
from hookpack.cli.common import key_option
from hookpack.cli.ui import output
from hookpack.runtime.files import write_atomically


@click.command("build", short_help="Sign a pack or a hook plugin into a bundle.")
@click.argument("source", metavar="DIR", type=click.Path(path_type=Path))
@key_option
@click.option(
    "--out",
    metavar="DIR",
    default=".",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where to write NAME-VERSION.zip. Default: the current folder.",
)
@click.option("--version", metavar="V", help="Use this version, not the one in plugin.json.")
def command(source: Path, key_file: str | None, out: Path, version: str | None) -> int:
    """Assemble and sign the pack in DIR. None of its code runs.

    \b
    Examples:
      hookpack build team-rules --key ~/.ssh/hookpack
      hookpack build their-plugin --key env:RELEASE_KEY --version 1.2.0
    """
    if version is not None and not re.fullmatch(VERSION_PATTERN, version):
        raise click.BadParameter("give a version such as 1.2.0.", param_hint="--version")
    bundle = build_bundle(source, load_signer(key_file), version)
    if bundle.metadata.version == NO_VERSION:
        output.note(f"The plugin has no version, so it is {NO_VERSION}. `--version` gives it one.")
    for fault in entry_faults(bundle.metadata):
        output.warn(f"{fault.event}: {fault.message}")
    if parts := parts_left_out(bundle.files):
        output.note(f"hookpack installs hooks only, and will leave out its {', '.join(parts)}.")
    archive = out / archive_name(bundle.metadata)
    out.mkdir(parents=True, exist_ok=True)
    write_atomically(archive, write_zip(bundle.files))
    output.line(f"Built {archive}")
    output.line(f"  Digest {bundle.digest}")
    output.line(f"  Signer {bundle.signer}")
    return 0
