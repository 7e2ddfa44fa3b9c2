"""In a table of functions, the program's first argument may name the only one that runs."""

from hookpack.audit.follow.code.values import Value


class Subcommands:
    def __init__(self, first_argument: str) -> None:
        self._asked = first_argument
        self.chosen: list[Value] = []
        self.others: list[Value] = []

    def note(self, table: dict[str, Value]) -> None:
        chosen = _functions_in(table[self._asked]) if self._asked in table else []
        keys = {function.key for function in chosen}
        for entry in table.values() if chosen else ():
            self.others += [each for each in _functions_in(entry) if each.key not in keys]
        self.chosen += chosen


def _functions_in(entry: Value) -> list[Value]:
    return [each for each in entry.items or [entry] if each.role in ("function", "arrow")]
