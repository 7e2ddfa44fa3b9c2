"""From a program's arguments to their roles, by the table. Nothing here looks at the disk."""

from __future__ import annotations

from hookpack.runtime._shell.programs.arguments import Arguments
from hookpack.runtime._shell.programs.table import TABLE
from hookpack.runtime.shell.model import Word, marked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    Roles = list[tuple[str, Word]]

_UNDESCRIBED = ": any*"
_rows: dict[str, Row] = {}


class Row:
    def __init__(self, line: str) -> None:
        names, _, description = line.partition(":")
        operands, _, options = description.partition("|")
        self.family = names.partition(" ")[0]
        *self.leading, last = operands.split()
        self.usual = last.rstrip("*.")
        self.stop_after = len(self.leading) + 1 if last.endswith("...") else 0
        self.valued: dict[str, str] = {}
        self.paired: dict[str, str] = {}
        self.flags: dict[str, str] = {}
        self.attached: list[str] = []
        for option in options.split():
            if option.endswith("+"):
                self.attached.append(option[:-1])
            elif ">" in option:
                name, _, self.flags[name] = option.partition(">")
            elif "==" in option:
                name, _, self.paired[name] = option.partition("==")
            else:
                name, _, self.valued[name] = option.partition("=")


class Usage(Arguments):
    """One call's arguments, each with its role.

    usual   the role of the last operands, which also says what becomes of the standard input
    rest    those operands
    """

    def __init__(self, row: Row, words: Sequence[Word]) -> None:
        super().__init__(
            words,
            " ".join(row.valued),
            attached=" ".join(row.attached),
            paired=" ".join(row.paired),
            flags=" ".join(row.flags),
            stop_after=row.stop_after,
        )
        self.family = row.family
        given = {name for name, _ in self.options}
        changed = next((role for flag, role in reversed(row.flags.items()) if flag in given), "")
        self.usual = changed or row.usual
        self.roles: Roles = []
        leading = row.leading
        for name, value in self.options:
            role = row.valued.get(name) or row.paired.get(name) or "name"
            if role.endswith("!"):
                role, leading = role[:-1], []
            follows_flag = role == "in" or (role == "out" and name == "-f")
            self.roles.append(_settled(changed if changed and follows_flag else role, value))
        # BSD sed spells "no backup" as an empty word after -i.
        is_bsd = self.usual == "edit" and any(a == "-i" and not b for a, b in zip(words, words[1:]))
        operands = [word for word in self.operands if word or not is_bsd]
        self.roles += zip(leading, operands)
        self.rest = operands[len(leading) :]
        for word in self.rest:
            key, equals, text = word.partition("=")
            if equals and key in row.valued and not key.startswith("-"):
                self.roles.append((row.valued[key], marked(text, word.marks)))
            else:
                self.roles.append(_settled(self.usual, word))

    def having(self, roles: str) -> list[Word]:
        wanted = roles.split()
        return [word for role, word in self.roles if role in wanted]


def _settled(role: str, word: Word) -> tuple[str, Word]:
    """The role of an item or a field depends on how it is written."""
    if role == "item":
        key = word.partition("=")[0].partition("@")[0]
        if "://" in key or key.startswith(":"):
            return "host", word
        if ":" in key and not word.startswith(key.rstrip(":") + ":="):
            return "header", word
    elif role != "field":
        return role, word
    # `@file`, `name=@file;type=x`, `name=<file` and `name@file` send a file.
    key, at, name = word.replace("=<", "=@", 1).partition("@")
    if at and (key.endswith("=") or "=" not in key) and " " not in key:
        return "send", marked(name.partition(";")[0].strip('"'), word.marks)
    return "post", word


def _line_of(name: str) -> str:
    """Searching the text for a few names costs far less than indexing it at each start."""
    at = TABLE.find(name) if name else -1
    while at >= 0:
        start = TABLE.rfind("\n", 0, at) + 1
        is_word = TABLE[at - 1] in " \n" and TABLE[at + len(name)] in " :"
        if is_word and TABLE[start] != " " and ":" not in TABLE[start:at]:
            end = TABLE.index("\n", at) + 1
            while TABLE.startswith(" ", end):
                end = TABLE.index("\n", end) + 1
            return TABLE[start:end]
        at = TABLE.find(name, at + 1)
    return ""


def row_of(name: str) -> Row:
    """A program that the table lacks has an empty family, and operands of `any` role."""
    if name not in _rows:
        is_versioned = name.startswith(("py", "perl", "ruby", "php", "node", "lua"))
        is_name = " " not in name and ":" not in name and "\n" not in name
        line = is_name and _line_of(name.rstrip("0123456789.") if is_versioned else name)
        _rows[name] = Row(line or _UNDESCRIBED)
    return _rows[name]


def parse(name: str, words: Sequence[Word]) -> Usage:
    """By the row of that name, whatever subcommand the words hold."""
    return Usage(row_of(name), words)


def most_specific(program: str, words: list[Word]) -> tuple[Row, list[Word]]:
    """The row of the subcommand, if it has one, and the arguments that this row describes."""
    best = row_of(program), words
    name = program
    while f"{name}/" in TABLE:
        before = row_of(f"{name}/")
        rest = Arguments(words, " ".join(before.valued), stop_after=1).operands
        if not rest:
            break
        name = f"{name}/{rest[0]}"
        # In `uv --directory x run`, one row describes the options on both sides of `run`.
        families = row_of(name).family, row_of(f"{name}/").family
        earlier = words[: -len(rest)] if before.family and before.family in families else []
        words = earlier + rest[1:]
        if row_of(name).family:
            best = row_of(name), words
    return best


def describe(program: str, words: list[Word]) -> Usage:
    return Usage(*most_specific(program, words))


def tar_with_dashes(words: list[Word]) -> list[Word]:
    """`tar czf a b` as `tar -c -z -f a b`."""
    if not words or words[0].startswith("-"):
        return words
    spelled, rest = [], words[1:]
    for letter in words[0][:16]:
        spelled.append(Word("-" + letter))
        if spelled[-1] in row_of("tar").valued:
            spelled, rest = spelled + rest[:1], rest[1:]
    return spelled + rest
