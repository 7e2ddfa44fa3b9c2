"""Match a call against the table of commands that destroy what a service holds."""

from __future__ import annotations

from hookpack.runtime import _wildcards
from hookpack.runtime._shell.programs.arguments import Arguments, after
from hookpack.runtime._shell.programs.effects import path_of
from hookpack.runtime.shell.model import UNKNOWN, Call, Stream, Word
from hookpack.runtime.text import shorten
from protect_work.programs import table
from protect_work.reading import read_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from protect_work.watcher import Watcher

ADVICE = "Tell the user what it would destroy, and take a backup or make a dry run first."
CLIENTS = """psql pgcli mysql mariadb mycli sqlite3 duckdb mongosh mongo sqlcmd clickhouse-client
    clickhouse cockroach cqlsh snowsql usql turso wrangler prisma bq rails redis-cli
    manage.py django-admin artisan""".split()
_GATEWAYS = "ssh docker podman docker-compose kubectl oc heroku fly flyctl railway".split()
_KEY_HOLDERS = ("aws-vault", "chamber", "doppler", "infisical", "op")
_STORAGE_KINDS = ("Namespace", "PersistentVolume", "StatefulSet", "CustomResourceDefinition")
# What runs a framework's script, or a tool of the project's.
_LAUNCHERS = ("python", "php", "ruby", "node", "pnpm", "yarn", "bun", "sail")


def service(call: Call, watcher: Watcher) -> Stream | None:
    program, words = call.program, call.argv[1:]
    if program.startswith(_LAUNCHERS) and not _has_row(program, watcher):
        words = words[1:] if words[:1] == ["-m"] else words
        program, words = "".join(words[:1]).rpartition("/")[2] or program, words[1:]
    argv = [program, *words]
    if any(matches(row, argv) for row in watcher.options["allow"]):
        return None
    rows = [*watcher.options["destructive"], *table.INFRASTRUCTURE.splitlines()]
    if not is_for_tests(call):
        rows += table.DATABASES.splitlines()
        if program in CLIENTS:
            from protect_work.programs.queries import check_queries

            check_queries(call, watcher)
    rows += _rows_in_context(argv, call, watcher)
    if not _is_rehearsal(words) and any(matches(row, argv) for row in rows):
        shown = shorten(" ".join([program, *_plain(words)][:4]), 80)
        watcher.stop(f"destroys data or resources (`{shown}`)", ADVICE)
    elif matches("pre-commit|lefthook|husky uninstall", argv):
        watcher.stop_skipping()
    elif program in _KEY_HOLDERS and "--" in words:
        call.shell.run(after(words, "--"), call)
    elif program == "rm" and watcher.is_remote:
        from protect_work.programs.remote import check_delete

        check_delete(call, watcher)
    elif program in _GATEWAYS:
        from protect_work.programs.remote import run_elsewhere

        run_elsewhere(call, watcher)
    return None


def _rows_in_context(argv: list[str], call: Call, watcher: Watcher) -> list[str]:
    """Commands that destroy only because of a plan or a manifest that they are given."""
    if argv[0] in ("terraform", "tofu"):
        watcher.plans_to_destroy |= matches("* plan -destroy -out", argv)
        return ["* apply"] if watcher.plans_to_destroy or "-destroy" in call.env.values() else []
    return ["* delete"] if matches("kubectl|oc delete", argv) and _names_storage(call) else []


def _names_storage(call: Call) -> bool:
    """Whether the manifests given to kubectl hold a volume or a namespace, or cannot be read."""
    arguments = Arguments(call.argv[1:], "-f --filename -k --kustomize")
    for name in arguments.values("-f --filename -k --kustomize"):
        if name == "-":
            text = call.stdin.text if call.stdin else UNKNOWN
        else:
            text = read_text(path_of(name, call.cwd).replace(UNKNOWN, "…")) or UNKNOWN
        if UNKNOWN in text or any(kind in text for kind in _STORAGE_KINDS):
            return True
    return False


def _has_row(program: str, watcher: Watcher) -> bool:
    rows = (*watcher.options["destructive"], *watcher.options["allow"])
    return any(_fits(row.split()[0], program) for row in rows if row.strip())


def _plain(words: list[Word]) -> list[str]:
    """Without options, their values and addresses, any of which may hold a password."""
    pairs = zip(["", *words], words)
    return [w for before, w in pairs if "-" not in (before[:1], w[:1]) and not {*"@=\0"} & {*w}]


def is_for_tests(call: Call) -> bool:
    settings = [f"{name}={value}" for name, value in call.env.items()] + [*call.argv[1:]]
    return any(
        word.lower().endswith(("env=test", "env=testing", "_test", "settings.test"))
        for word in settings
        if " " not in word
    )


def _is_rehearsal(words: list[Word]) -> bool:
    return any(
        word.partition("=")[0] in table.REHEARSALS and not word.endswith(("=none", "=false"))
        for word in words
    )


def matches(row: str, argv: list[str]) -> bool:
    program, *terms = row.split() or [""]
    if not _fits(program, argv[0]):
        return False
    words = argv[1:]
    given = [spelling for word in words for spelling in _spellings(word)]
    for term in terms:
        is_given = any(_fits(term.lstrip("!"), word) for word in given)
        if (term[0] == "!" and is_given) or (term[0] == "-" and not is_given):
            return False
    return _follow([term for term in terms if term[0] not in "!-"], words)


def _spellings(word: str) -> list[str]:
    is_cluster = word[:1] == "-" and word[1:].isalpha() and len(word) <= 4
    return [word, word.partition("=")[0], *(f"-{letter}" for letter in word[1:] if is_cluster)]


def _follow(terms: list[str], words: list[str]) -> bool:
    """A word may be passed over only if it is an option, or could be the value of one."""
    if not terms:
        return True
    is_free = terms[0] == "..."
    term, *rest = terms[1:] if is_free and terms[1:] else terms
    before = ""
    for at, word in enumerate(words[:200]):
        if word[:1] != "-":
            if _fits(term, word) and _follow(rest, words[at + 1 :]):
                return True
            if not is_free and (before[:1] != "-" or "=" in before):
                return False
        before = word
    return False


def _fits(term: str, word: str) -> bool:
    if term[:1] != "-":
        term, word = term.lower(), word.lower().replace(UNKNOWN, "…")
    if "*" not in term:
        return word in term.split("|")
    return any(_wildcards.matches(choice, word) for choice in term.split("|"))
