"""`hookpack run protect-files ...`"""

from __future__ import annotations

import os
import sys

from hookpack.runtime._masking.formats import named_values, read_text, secrets_in
from hookpack.runtime._masking.masker import Masker
from hookpack.runtime._masking.values import random_runs
from hookpack.runtime._pack import Pack
from hookpack.runtime.text import printable
from protect_files.policy import Policy
from protect_files.refusal import refuse_call
from protect_files.shell_guard import check_shell


def explain(pack: Pack, words: list[str]) -> int:
    if not words:
        print("usage: hookpack run protect-files explain 'COMMAND'", file=sys.stderr)
        return 2
    command = " ".join(words)
    policy = Policy(pack.options, pack.project, pack.cwd, pack.folder)
    policy.can_mask = True
    is_path = os.path.isfile(path := os.path.join(pack.cwd, command))
    if finding := policy.on_write(path) if is_path else check_shell(command, policy):
        reply = refuse_call(finding, policy, pack)
        print(f"Blocked.\nThe agent is told: {reply.block}")
        if reply.message:
            print(f"You are told: {reply.message}")
    else:
        print("Allowed: no rule applies, as far as can be seen without running it.")
    return 0


def keys(pack: Pack, words: list[str]) -> int:
    if len(words) != 1:
        print("usage: hookpack run protect-files keys FILE", file=sys.stderr)
        return 2
    if not os.path.isfile(path := os.path.join(pack.cwd, os.path.expanduser(words[0]))):
        print(printable(f"{words[0]} is not a file."), file=sys.stderr)
        return 1
    text = read_text(path)
    masker = Masker(secrets_in(text, path))
    live = b"\n".join(line for line in text.split(b"\n") if not line.lstrip().startswith(b"#"))
    names = {name: value for name, value in named_values(live) if name and not random_runs(name)}
    for name, value in names.items():
        print(printable(masker.mask(name.decode(errors="replace"))) + ("" if value else " (empty)"))
    if not names:
        print(printable(f"{words[0]} has no names with values."), file=sys.stderr)
    return 0


COMMANDS = {"explain": explain, "keys": keys}
