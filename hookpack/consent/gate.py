"""The usual start of `hookpack claude`, without the cost of click or, mostly, of an audit."""

import os
import sys

from hookpack.consent import client, memory
from hookpack.runtime import paths
from hookpack.runtime._consent import is_users_own
from hookpack.runtime.files import read_start

_MAX_SETTINGS = 2 << 20


def start_unless_review_is_due(words: list[str]) -> int | None:
    """None leaves the matter to the full command."""
    try:
        here = os.getcwd()
        program = client.find_client(here)
        if not all(map(_passes, client.loaded_folders(here, words))):
            return None
        if notice := unloaded_guards(here):
            print(notice, file=sys.stderr, flush=True)
        return client.start(program, words)
    except Exception:
        return None  # The full command meets the same error, and reports it.


def _passes(folder: str) -> bool:
    if memory.still_passes(folder):
        return True
    from hookpack.consent.status import check_and_remember

    return check_and_remember(folder).may_start


def unloaded_guards(folder: str) -> str:
    """What to say if guards that the user counts on will not run in a session started here."""
    return _switched_off(folder) or _settings_above(folder)


def _switched_off(folder: str) -> str:
    """Consent to the folder's settings is given once, and this would be silent ever after."""
    for name in (paths.LOCAL_SETTINGS, paths.SETTINGS):
        settings = read_start(os.path.join(folder, ".claude", name), _MAX_SETTINGS)
        _, is_set, value = b"".join(settings.split()).rpartition(b'"disableAllHooks":')
        if is_set:
            notice = f".claude/{name} sets disableAllHooks, so your own hooks and guards are off."
            return notice if value.startswith(b"true") else ""
    return ""


def _settings_above(folder: str) -> str:
    """The client does not look for the project's settings above `folder`."""
    for above in paths.ancestors(folder, paths.checkout_top(folder))[1:]:
        settings = read_start(os.path.join(above, ".claude", "settings.json"), _MAX_SETTINGS)
        if (b'"hooks"' in settings or b'"deny"' in settings) and not is_users_own(above):
            from hookpack.runtime.text import printable

            return printable(
                "The project's hooks and guards will not load in this subfolder. To have them, "
                f"start in {above}."
            )
    return ""
