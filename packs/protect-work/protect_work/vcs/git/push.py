"""`git push`: what it saves on a remote, and what it takes from one."""

from __future__ import annotations

from hookpack.runtime import _wildcards
from hookpack.runtime._shell.programs.arguments import Arguments
from hookpack.runtime.shell.model import UNKNOWN, Call
from protect_work.places import SCRATCH
from protect_work.vcs.git.refs import HEADS
from protect_work.vcs.git.settings import may_change_pushes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from protect_work.vcs.git.command import Command

PUSH_VALUED = "-o --push-option --repo --receive-pack --exec"
_ADVICE = "Push to a branch of your own, or add a commit that reverts."


def push(git: Command) -> None:
    arguments = git.arguments(PUSH_VALUED)
    if arguments.has("-n --dry-run"):
        return
    names: list[str] = [*arguments.operands]
    remote, *specs = names or [""]
    if arguments.has("--mirror") or "true" in _configured(git, remote, "mirror"):
        git.watcher.stop("overwrites or deletes every branch on the remote", _ADVICE)
        return
    forced = arguments.has("-f --force --force-with-lease")
    if arguments.has("-d --delete"):
        specs = [f":{spec}" for spec in specs]
    elif arguments.has("--all --branches"):
        specs = [f"{HEADS}*"]
    elif not specs and not arguments.has("--tags"):
        specs = _configured(git, remote, "push") or [""]
    else:  # A stored refspec also says where, and how, a bare name goes.
        stored = {_source_of(spec): spec for spec in _configured(git, remote, "push")}
        force = "+" if stored.get("*", "").startswith("+") else ""
        specs = [stored.get(spec, spec if ":" in spec else force + spec) for spec in specs]

    def send() -> None:
        for spec in specs:
            _push_one(git, remote, spec.lstrip("+"), forced or spec.startswith("+"))

    git.disk.later(send)
    if forced or any(spec.startswith(("+", ":")) for spec in specs):
        git.disk.catch_up()


def _source_of(spec: str) -> str:
    return spec.lstrip("+").partition(":")[0].removeprefix(HEADS)


def _configured(git: Command, remote: str, key: str) -> list[str]:
    """The values of one of the remote's settings."""
    settings: list[str] = [*git.settings, *git.repository.new_settings]
    if may_change_pushes(git.cwd):
        stored = git.repository.query("config", "--get-regexp", rf"^remote\..*\.{key}$") or ""
        settings += [line.replace(" ", "=", 1) for line in stored.splitlines()]
    if settings and not remote:
        refs = git.repository.refs
        usual = refs.pushes_to.get(refs.current, "")
        remote = usual.split("/")[2] if usual.count("/") > 2 else "origin"
    pairs = [setting.partition("=") for setting in settings]
    return [value for name, _, value in pairs if name == f"remote.{remote}.{key}"]


def config(git: Command) -> None:
    words = [word for word in git.arguments("-f --file").operands if word != "set"]
    if len(words) == 2:
        git.repository.new_settings.append("=".join(words))


def _push_one(git: Command, remote: str, spec: str, forced: bool) -> None:
    refs = git.repository.refs
    git.watcher.note_unknown(spec)
    source, _, target = spec.replace(UNKNOWN, "…").partition(":")
    if "*" in spec or spec == ":":
        pattern = HEADS + (source.removeprefix(HEADS) or "*")
        for name in [name for name in refs.tips if _wildcards.matches(pattern, name)]:
            _push_one(git, remote, name, forced)
        return
    deletes = spec.startswith(":")
    if not spec and (usual := refs.pushes_to.get(refs.current, "")).count("/") > 2:
        _, _, usual_remote, target = usual.split("/", 3)
        remote = remote or usual_remote
    target = target or (refs.current if source in ("", "HEAD", "@") else source)
    branch = target.removeprefix(HEADS)
    if (forced or deletes) and refs.is_protected(branch, git.watcher.options["protected"]):
        verb = "deletes" if deletes else "force-pushes to"
        # A script may well deploy by a forced push to another remote.
        git.watcher.stop(f"{verb} the protected branch {branch}", _ADVICE, remote in ("", "origin"))
    elif forced and branch == "…" and git.watcher.reads_listings:
        git.watcher.stop("force-pushes to a branch that it does not name", "Name the branch.")
    tracking = f"refs/remotes/{remote or 'origin'}/{branch}"
    if deletes and git.disk.places.area(git.repository.top) != SCRATCH:
        refs.point(tracking, "")
    elif not deletes and (tip := refs.tip_of(source)):
        refs.tips.pop(tracking, None)  # What a push replaces on one's own branch is meant to go.
        refs.point(tracking, tip)


def check_api_call(call: Call) -> None:
    """`gh api` can delete a branch, or move it by force, without git."""
    arguments = Arguments(call.argv[1:], "-X --method -f -F -H")
    branch = "".join(arguments.operands[1:2]).partition(f"/git/{HEADS}")[2]
    deletes = (arguments.last("-X --method") or "").upper() == "DELETE"
    if branch and (deletes or "force=true" in call.argv):
        spec = f":{branch}" if deletes else f"+HEAD:{branch}"
        call.shell.run(["git", "push", "origin", spec], call)


MODELS = {"config": config, "push": push}
