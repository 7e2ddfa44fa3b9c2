"""Run a command in a Linux network namespace that has nothing but loopback."""

import functools
import os
import subprocess


def without_network(argv):
    unshare = ["unshare", "-n"] if os.geteuid() == 0 else ["unshare", "-r", "-n"]
    loopback = 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"'
    return [*unshare, "sh", "-c", loopback, "sh", *argv]


@functools.cache
def why_no_namespace():
    """What keeps `without_network` from working on this machine, or None."""
    try:
        probe = subprocess.run(without_network(["true"]), capture_output=True, text=True)
    except OSError as error:
        return str(error)
    return probe.stderr.strip() if probe.returncode else None
