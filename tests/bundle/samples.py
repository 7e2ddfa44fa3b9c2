"""Small packs, keys and damage for the tests of bundles and indexes."""

import json

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from hookpack.bundle.metadata import HOOKS_FILE, LAUNCHER_COMMAND, PLUGIN_FILE

KEY = Ed25519PrivateKey.from_private_bytes(bytes(range(32)))
OTHER_KEY = Ed25519PrivateKey.from_private_bytes(bytes(range(1, 33)))

PACK_TOML = """\
format = 1
guard = true
capabilities = ["blocks-tools"]
oldest_client = "2.1.295"
keywords = ["demo"]

[[suits]]
any = ["*.py"]
none = [".hg"]
why = "it has Python files"

[options.greeting]
type = "string"
default = "héllo"
help = "What to say"
runs = true

[commands]
greet = "Say it"
""".encode()

COMMANDS = b"""\
def greet(pack, args):
    from hookpack.runtime.text import printable
    print( printable(pack.options['greeting']) )
    return 0
COMMANDS={'greet':greet}
"""


def as_json(value):
    return (json.dumps(value, indent=2) + "\n").encode()


def hooks_table(command):
    return {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}


def plugin():
    """Someone else's plugin: no pack.toml, no launcher."""
    return {
        PLUGIN_FILE: as_json({"name": "demo", "version": "1.0.0", "description": "A demo"}),
        HOOKS_FILE: as_json({"hooks": hooks_table('"${CLAUDE_PLUGIN_ROOT}"/bin/stop.sh')}),
        "bin/stop.sh": b"#!/bin/sh\nexit 0\n",
        "read me.md": b"one\ntwo\n",
    }


def launcher_pack(name="demo-pack"):
    package = name.replace("-", "_")
    return {
        PLUGIN_FILE: as_json({"name": name, "description": "A demo"}),
        HOOKS_FILE: as_json({"hooks": hooks_table(LAUNCHER_COMMAND)}),
        "pack.toml": PACK_TOML,
        f"{package}/hooks.py": b"import sys, os\nHOOKS={ }\n",
        f"{package}/commands.py": COMMANDS,
    }


def lay_out(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def save_key(path, key=KEY):
    path.write_bytes(key.private_bytes(Encoding.PEM, PrivateFormat.OpenSSH, NoEncryption()))
    path.chmod(0o600)
    return path


def damaged(data, rng):
    """`data` with one byte changed, or a few inserted or dropped, or its end cut off."""
    at = rng.randrange(len(data))
    flipped = bytes([data[at] ^ rng.randrange(1, 256)])
    return rng.choice(
        [
            data[:at] + flipped + data[at + 1 :],
            data[:at] + flipped + data[at + 1 :],
            data[:at] + rng.randbytes(rng.randint(1, 4)) + data[at:],
            data[:at] + data[at + rng.randint(1, 4) :],
            data[:at],
        ]
    )
