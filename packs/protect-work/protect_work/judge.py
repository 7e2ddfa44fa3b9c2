"""Work out what a command would lose."""

from __future__ import annotations

import os
import time

from hookpack.runtime._shell.evaluate import evaluate
from hookpack.runtime._shell.limits import LimitError
from hookpack.runtime.shell.model import ShellError
from hookpack.runtime.text import well_formed
from protect_work.content import Undecided
from protect_work.disk import Disk
from protect_work.places import Places
from protect_work.variables import starting_variables
from protect_work.watcher import Watcher

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

TIME_LIMIT_S = 6  # Well inside a guard's deadline, so that there is time to ask.


def follow(
    command: str, cwd: str, project: str, options: dict[str, Any], is_powershell: bool = False
) -> Watcher:
    """The state after the command. Raises Undecided."""
    places, deadline = Places(project), time.monotonic() + TIME_LIMIT_S
    command = well_formed(command)
    if is_powershell:
        from hookpack.runtime.text import shell_word

        command = f"pwsh -Command {shell_word(command)}"
    variables = starting_variables(command, places.home, project)

    def run(watcher: Watcher) -> Watcher:
        try:
            evaluate(command, cwd.replace(os.sep, "/"), watcher, variables)
        except (LimitError, OSError) as error:
            if not watcher.scripts:
                is_long = isinstance(error, LimitError)
                raise Undecided(f"the command is {error}" if is_long else str(error)) from None
            # A script that cannot be followed is passed over, as any other program is.
            watcher = Watcher(Disk(places, deadline), options, watcher.reads_listings)
            watcher.follows_scripts = False
            return run(watcher)
        except ShellError:
            pass  # The shell, too, runs what comes before a syntax error and no more.
        return watcher

    watcher = run(Watcher(Disk(places, deadline), options, reads_listings=False))
    if watcher.met_unknown:  # What one program prints for another costs more to work out.
        watcher = run(Watcher(Disk(places, deadline), options, reads_listings=True))
    if watcher.met_missing_folder:  # A typo in `cd infra && terraform destroy` is no excuse.
        hopeful = Watcher(Disk(places, deadline), options, watcher.reads_listings)
        hopeful.has_run_others = True
        watcher.stops.update(run(hopeful).stops)
    return watcher
