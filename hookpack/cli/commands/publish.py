"""`hookpack publish`: audit a pack, and add it to an index."""

from pathlib import Path

import click

from hookpack.audit.scan import audit_bundle
from hookpack.authoring.building import bundle_to_publish
from hookpack.authoring.hook_checks import entry_faults
from hookpack.authoring.keys import load_signer
from hookpack.authoring.replay.cases import read_cases
from hookpack.authoring.replay.running import run_cases
from hookpack.bundle.bundle import Bundle
from hookpack.cli.common import accept_option, key_option
from hookpack.cli.ui import output
from hookpack.cli.ui.findings import show_findings
from hookpack.index.writing import edits
from hookpack.index.writing.destination import open_destination
from hookpack.index.writing.errors import FailingTests, UnacceptedFindings


@click.command("publish")
@click.argument("source", metavar="DIR|ZIP", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--to",
    "location",
    required=True,
    metavar="INDEX",
    help="A folder, a git remote or an added index.",
)
@key_option
@accept_option
@click.option("--skip-tests", is_flag=True, help="Do not run the cases in DIR/tests/.")
def command(
    source: Path, location: str, key_file: str | None, accepted: tuple[str, ...], skip_tests: bool
) -> None:
    """Audit a pack, run its tests, and add it to an index.

    A folder is built and signed with the key. A zip keeps its author's signature, and the index
    vouches for it. A published version never changes.

    \b
    Examples:
      hookpack publish house-rules --to ../index --key ~/.ssh/hookpack
    """
    signer = load_signer(key_file)
    bundle = bundle_to_publish(source, signer)
    for fault in entry_faults(bundle.metadata):
        output.warn(f"{fault.event}: {fault.message}")
    _audit(bundle, accepted)
    if source.is_dir() and not skip_tests:
        _test(source, bundle)
    with open_destination(location) as destination:
        update = destination.apply(lambda read: edits.publish(read, bundle, signer))
    name, index = bundle.metadata.name, update.registry.name
    if not update.files:
        output.say(f"{name} {bundle.metadata.version} is already in {index}. {update.no_news}")
        return
    output.say(f"Published {name} {bundle.metadata.version} to {index}.")
    output.line(f"  digest {bundle.digest}")
    output.line(f"  signer {bundle.signer}")
    output.say(f"Install it with `hookpack install {index}/{name}`.")


def _test(source: Path, bundle: Bundle) -> None:
    """Only the pack's own cases, so that a plugin without any is never run."""
    cases = read_cases(source, bundle.metadata)
    faults = [
        f"{case.name}: {fault}" for case, found in run_cases(bundle, cases) for fault in found
    ]
    if faults:
        raise FailingTests("\n".join(["Nothing was published: the pack's tests fail.", *faults]))
    if cases:
        output.say(f"Passed {output.count(len(cases), 'test')}.")


def _audit(bundle: Bundle, accepted: tuple[str, ...]) -> None:
    findings = audit_bundle(bundle).findings
    show_findings(findings)
    if high := {each.rule for each in findings if each.level == "high"} - set(accepted):
        flags = " ".join(f"--accept {rule}" for rule in sorted(high))
        raise UnacceptedFindings(
            "Nothing was published: the audit has high findings. Fix them or, if they are "
            f"intended, run it again with `{flags}`."
        )
