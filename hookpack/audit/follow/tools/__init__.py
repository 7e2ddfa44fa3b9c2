"""What particular programs do. Each model returns the output, or None for what was printed."""

from collections.abc import Callable

from hookpack.audit.follow.flow import Flow
from hookpack.runtime.shell.model import Word

Model = Callable[["Flow", str, list["Word"]], "Word | None"]

_FILTERS = """cat sha256sum cosign which command base64 xxd tr jq yq grep rg ag sed awk mktemp
    realpath wc ls stat""".split()
COMPILERS = "cc c++ gcc g++ clang clang++ tcc rustc swiftc".split()
_SYSTEM = "claude hookpack security xclip crontab tmux docker direnv".split()
_NETWORK = "dig mail swaks openssl nc ssh sftp scp rsync aws gh ngrok".split()


def model_of(family: str) -> Model | None:  # noqa: C901 (one case per module)
    """By the first name in the program's row, or its own. A module loads only when it is used."""
    if family in _FILTERS:
        from hookpack.audit.follow.tools.filters import MODELS
    elif family in ("tar", "zip", "unzip", "7z", "chmod", "cp", "mv", "ln", "dd", "tee"):
        from hookpack.audit.follow.tools.storage import MODELS
    elif family in ("find", "run-parts", "fd", "locate"):
        from hookpack.audit.follow.tools.finding import MODELS
    elif family in _NETWORK:
        from hookpack.audit.follow.tools.network import MODELS
    elif family in COMPILERS:
        from hookpack.audit.follow.tools.compilers import MODELS
    elif family == "git":
        from hookpack.audit.follow.tools.git import MODELS
    elif family in _SYSTEM:
        from hookpack.audit.follow.tools.system import MODELS
    elif family in ("pip", "jbang"):
        from hookpack.audit.follow.tools.installs import MODELS
    elif family in ("npm", "bun", "npm-run-all"):
        from hookpack.audit.follow.tools.packages import MODELS
    elif family == "make":
        from hookpack.audit.follow.tools.make import MODELS
    elif family in ("task", "mise", "lefthook", "composer"):
        from hookpack.audit.follow.tools.tasks import MODELS
    elif family == "just":
        from hookpack.audit.follow.tools.just import MODELS
    else:
        return None
    return MODELS[family]
