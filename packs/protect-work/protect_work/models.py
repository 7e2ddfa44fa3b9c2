"""Which model follows a program. Each module loads only when a command needs it."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Optional

    from hookpack.runtime.shell.model import Call, Stream
    from protect_work.watcher import Watcher

    Model = Callable[[Call, Watcher], Optional[Stream]]

_DELETERS = ("rm", "unlink", "rimraf", "del-cli", "srm")
_MOVERS = "cp mv ln install mkdir rmdir tar zip chmod mktemp".split()
_LISTERS = "ls realpath readlink grep egrep rg awk cut sed tr sort uniq head tail tac".split()


def model_for(program: str, watcher: Watcher) -> Model:
    if watcher.is_remote:
        from protect_work.programs.services import service

        return service
    if program in _DELETERS or program in _MOVERS:
        from protect_work.programs import files

        return files.MODELS.get(program, files.delete)
    if program == "rsync":
        from protect_work.programs.mirroring import rsync

        return rsync
    if program in ("find", "fd", "fdfind"):
        from protect_work.programs import finders

        return finders.find if program == "find" else finders.fd
    if program in _LISTERS and watcher.reads_listings:
        from protect_work.programs.names import list_names

        return list_names
    if program == "git":
        from protect_work.vcs.git.command import git

        return git
    if program in ("hg", "chg"):
        from protect_work.vcs.mercurial import hg

        return hg
    if program == "svn":
        from protect_work.vcs.subversion import svn

        return svn
    if program == "p4":
        return _perforce
    from protect_work.programs.described import by_roles

    return by_roles


def _perforce(call: Call, watcher: Watcher) -> None:
    """Some of its commands destroy what the server holds, and others the workspace's files."""
    from protect_work.programs.services import service
    from protect_work.vcs.perforce import p4

    service(call, watcher)
    p4(call, watcher)
