"""Tell of hand-written hooks that double a pack, and ask about each."""

from typing import TYPE_CHECKING

from hookpack.cli.ui import output
from hookpack.cli.ui.consent import Consent
from hookpack.install.plan import Plan
from hookpack.project.entries import present_entries
from hookpack.project.handlers import is_hookpacks

if TYPE_CHECKING:
    from hookpack.install.adoption import Double

_MAX_SHOWN = 60


def offer_adoption(plan: Plan, consent: Consent, is_one_of_many: bool) -> None:
    """`--yes` agrees to the install, and never to this."""
    scope = plan.scope
    label = str(scope.settings_file) if is_one_of_many else scope.label(scope.settings_file)
    entries = present_entries(plan.settings.after, label)
    if not (own := [entry for entry in entries if not is_hookpacks(entry)]):
        return
    from hookpack.install.adoption import find_doubles, remove_hooks  # The shell's parser is large.

    can_ask = output.can_ask() and not (consent.yes or consent.dry_run)
    unwanted = []
    for double in find_doubles(plan, own):
        more = [*(f"the job of {pack}" for pack in double.others), *double.own_work]
        _show(double, label, "overlaps with" if more else "seems to do the same job as")
        if more:
            output.say(f"It stays, since it also deals with {' and '.join(more)}. Both will run.")
        elif not can_ask:
            again = scope.command(f"install {double.packs[0]}")
            output.say(f"Both will run. To remove yours, run `{again}` at a terminal and answer.")
        elif _is_unwanted(double):
            unwanted.append(double.entry)
    if unwanted:
        copy = remove_hooks(scope, unwanted)
        output.say(f"Removed {output.count(len(unwanted), 'hook')}. The earlier file is kept as:")
        output.line(f"  {copy}")


def _is_unwanted(double: "Double") -> bool:
    for name, text in double.scripts.items():
        output.line(f"{name}:", color="bold")
        lines = text.expandtabs(4).splitlines()
        for line in lines[:_MAX_SHOWN]:
            output.code(line, lead="  ")
        if lines[_MAX_SHOWN:]:
            output.line(f"  and {output.count(len(lines) - _MAX_SHOWN, 'more line')}")
    return output.ask("If it does nothing else that you need, remove it?")


def _show(double: "Double", label: str, overlap: str) -> None:
    packs = " and ".join(double.packs)
    output.say(f"This {double.entry.event} hook in {label} {overlap} {packs}:")
    output.code(double.command, lead="  ")
