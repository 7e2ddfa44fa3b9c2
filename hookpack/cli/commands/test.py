"""`hookpack test`."""

from pathlib import Path

import click
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from hookpack.authoring.building import build_bundle
from hookpack.authoring.hook_checks import entry_faults
from hookpack.authoring.keys import signer_of
from hookpack.authoring.replay.cases import default_cases, read_cases
from hookpack.authoring.replay.running import run_cases
from hookpack.authoring.wiring import computed_key_faults
from hookpack.bundle.metadata import Metadata
from hookpack.cli.common import format_option
from hookpack.cli.ui import output


@click.command("test", short_help="Check a pack's hooks.json, and replay events against it.")
@click.argument("source", metavar="DIR", type=click.Path(path_type=Path))
@format_option
def command(source: Path, style: str) -> int:
    """Send the cases in DIR/tests/*.toml to the pack, each in a scratch project and home.

    With no cases, each command hook is sent one recorded event. This runs the pack's code.

    \b
    Examples:
      hookpack test team-rules
    """
    bundle = build_bundle(source, signer_of(Ed25519PrivateKey.generate()))
    cases = read_cases(source, bundle.metadata) or default_cases(bundle.metadata)
    results: list[tuple[str, list[str]]] = []

    def record(name: str, problems: list[str]) -> None:
        results.append((name, problems))
        if style == "text":
            _show(name, problems)

    dead_keys = [fault.message for fault in computed_key_faults(source, bundle.metadata)]
    record("hooks.json", _check_entries(bundle.metadata) + dead_keys)
    for case, problems in run_cases(bundle, cases):
        record(case.name, problems)
    failed = sum(1 for _, problems in results if problems)
    if style == "json":
        rows = [{"name": name, "problems": problems} for name, problems in results]
        output.report({"pack": bundle.metadata.name, "ok": not failed, "results": rows})
    else:
        output.line(f"{len(results) - failed} passed, {failed} failed")
    return 1 if failed else 0


def _check_entries(metadata: Metadata) -> list[str]:
    problems = []
    for fault in entry_faults(metadata):
        text = f"{fault.event}: {fault.message}"
        if fault.is_error:
            problems.append(text)
        else:
            output.warn(text)
    if kinds := sorted({entry.handler["type"] for entry in metadata.entries} - {"command"}):
        output.note(f"Handlers of type {', '.join(kinds)} are checked, but not run.")
    return problems


def _show(name: str, problems: list[str]) -> None:
    output.line(f"{'FAIL' if problems else 'ok  '}  {name}", color="red" if problems else None)
    for problem in problems:
        output.say(problem, lead="      ")
