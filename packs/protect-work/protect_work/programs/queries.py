"""Statements that empty or drop something, in what a database client is given."""

from __future__ import annotations

import os
import re

from hookpack.runtime._shell.programs.arguments import Arguments
from hookpack.runtime._shell.programs.effects import path_of
from hookpack.runtime.shell.model import UNKNOWN
from protect_work.programs.services import ADVICE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookpack.runtime.shell.model import Call
    from protect_work.watcher import Watcher

_HOLDING_CODE = "-c --command -e --execute --eval -q -Q --query -cmd --sql"
_INERT = re.compile(r"""'[^']*'?|"[^"\n]*"|--[^\n]*|/\*.*?(?:\*/|\Z)""", re.S)
_DESTROYS = re.compile(
    r"""\s*(drop\s+(?:table|database|schema|keyspace|owned)\b
    |drop\b(?=.*\bcascade\b)
    |truncate\b(?!\s*\()
    |(?:delete\s+from|update(?=\s.*\sset\s))\b
     (?!.*\b(?:where(?!\s+(?:true|1\s*=\s*1)\s*$)|limit)\b)
    |flush(?:all|db)\b
    |alter\s+table\b(?=.*\bdrop\s+column\b))""",
    re.I | re.S | re.X,
)
_EXECUTED = re.compile(r"""\.(?:execute|executescript|query)\(\s*(['"`])(.{1,2000}?)\1""")
# A block of PL/pgSQL, or a query whose rows psql runs, holds its statements in strings.
_GENERATED = re.compile(
    r"(?i)(?:\bexecute\s+(?:format\s*\(\s*)?'|\bselect\s+'|\bbegin\s+(?=drop|trunc))([^';]*)"
)
_LIBRARY_CALLS = re.compile(
    r"\.(drop_all|drop_database|dropDatabase|flushall|flushdb)\(|\.objects\.all\(\)\.(delete)\("
    r"|::(truncate)\("
)
_METHODS = re.compile(
    r"\.(dropDatabase|drop)\(\s*\)|\.(deleteMany|remove)\(\s*(?:\{\s*\})?\s*\)"
    r"|\b[A-Z]\w*\.(delete_all|destroy_all)\b"
)


def check_queries(call: Call, watcher: Watcher) -> None:
    arguments = Arguments(call.argv[1:], _HOLDING_CODE)
    texts: list[str] = [*arguments.values(_HOLDING_CODE)]
    texts += [word for word in arguments.operands if " " in word or "(" in word or "." in word]
    is_file = call.program in ("sqlite3", "duckdb") and not watcher.is_remote
    if is_file and arguments.operands and _is_backup(call, watcher):
        watcher.save(path_of(arguments.operands[0], call.cwd))
    texts += [watcher.text_of(path_of(word, call.cwd)) for word in call.argv[1:] if ".sql" in word]
    statement = destructive_statement([*texts, call.stdin.text if call.stdin else ""])
    if not statement:
        return
    if not is_file:
        watcher.stop(f"destroys data (`{statement}` through {call.program})", ADVICE)
    elif arguments.operands and "-readonly" not in call.argv:
        _empty_file(arguments.operands[0], call, watcher)


def _is_backup(call: Call, watcher: Watcher) -> bool:
    is_dump = ".dump" in call.argv and watcher.is_captured(call)
    return is_dump or any(text.startswith(".backup ") for text in call.argv)


def check_program(source: str, call: Call, watcher: Watcher) -> None:
    """The statements that a one-liner hands to a database driver."""
    statement = destructive_statement([found[2] for found in _EXECUTED.finditer(source)])
    if called := _LIBRARY_CALLS.search(source):
        statement = called[called.lastindex or 0]
    if statement and "sqlite" not in source:
        watcher.stop(f"destroys data (`{statement}` through {call.program})", ADVICE)
    elif statement and (file := re.search(r"""connect\(\s*['"]([^'"]+)""", source)):
        _empty_file(file[1], call, watcher)


def _empty_file(name: str, call: Call, watcher: Watcher) -> None:
    """A database in a file is worth what that file is."""
    path = path_of(name, call.cwd)
    if UNKNOWN not in path and os.path.isfile(path):
        watcher.delete(path)


def destructive_statement(texts: list[str]) -> str:
    """The first words of the first such statement, or nothing."""
    for text in texts:
        code = _INERT.sub(" ", text)
        if method := _METHODS.search(code) or _LIBRARY_CALLS.search(code):
            return method[method.lastindex or 0]
        statements = re.sub(r"(?m)^\s*[\\.].*$", "", code).split(";")
        if re.search(r"(?i)\bdo\s+\$|\\gexec", text):
            statements += _GENERATED.findall(text)
        if any(statement.strip().lower() == "rollback" for statement in statements):
            continue
        temporary = re.findall(r"(?i)create\s+temp(?:orary)?\s+table\s+(\w+)", code)
        for statement in statements:
            if (found := _DESTROYS.match(statement)) and statement.split()[-1] not in temporary:
                return " ".join(found[1].upper().split())
    return ""
