"""A Makefile's recipes as shell text. Plain variables are filled in, and the rest is unknown."""

from __future__ import annotations

import os

from protect_work.scripts.finding import read_whole_text

_UNKNOWN = "`make-function`"  # To the shell, what a program that it does not know prints.
_MAX_EXPANSIONS = 2000
_CONDITIONS = ("ifeq", "ifneq", "ifdef", "ifndef")


def recipes(file: str, operands: list[str], cwd: str) -> str:
    """Each line in a shell of its own, as make runs it."""
    names = [file] if file else ["GNUmakefile", "makefile", "Makefile"]
    text = next(filter(None, (read_whole_text(os.path.join(cwd, name)) for name in names)), "")
    makefile = _Makefile(text, cwd)
    for name, _, value in (word.partition("=") for word in operands if "=" in word):
        makefile.variables[name] = value
    goals = [word for word in operands if "=" not in word] or makefile.default_goal()
    lines = [line for goal in goals for line in makefile.lines_for(goal)]
    return "".join(f"({line}\n)\n" for line in lines if line and line[0] != "#")


class _Makefile:
    def __init__(self, text: str, cwd: str) -> None:
        self.cwd = cwd
        self.variables = {"MAKE": "make", "RM": "rm -f", "CURDIR": cwd}
        self.needs: dict[str, str] = {}
        self.recipes: dict[str, list[str]] = {}
        self.has_includes = False
        self._done: set[str] = set()
        self._expansions = 0
        self._parse(text)

    def _parse(self, text: str) -> None:
        """What is under a condition is left out of recipes, and makes a variable unknown."""
        targets: list[str] = []
        depth = 0
        for line in text.replace("\\\n", " ").split("\n"):
            if line.startswith("\t"):
                for target in () if depth else targets:
                    self.recipes.setdefault(target, []).append(line)
                continue
            line = line.partition("#")[0].strip()
            keyword = line.partition(" ")[0].partition("(")[0]
            head, colon, needs = line.partition(":")
            if keyword in (*_CONDITIONS, "define"):
                depth += 1
            elif keyword in ("endif", "endef"):
                depth = max(depth - 1, 0)
            elif keyword.endswith("include"):
                self.has_includes = True
            elif "=" in head or needs.startswith(("=", ":=")):
                self._assign(line, is_known=not depth)
            elif colon and "=" not in needs.partition(";")[0]:
                targets = head.split()
                needs, _, recipe = needs.lstrip(":").partition(";")
                for target in targets:
                    self.needs[target] = f"{self.needs.get(target, '')} {needs}"
                    self.recipes.setdefault(target, []).append(recipe)

    def _assign(self, line: str, is_known: bool) -> None:
        left, _, value = line.partition("=")
        name = left.rstrip(":?+! \t").rpartition(" ")[2]
        value = value.strip() if is_known and not left.endswith("!") else _UNKNOWN
        if left.endswith("+"):
            value = f"{self.variables.get(name, '')} {value}"
        if not left.endswith("?") or name not in self.variables:
            self.variables[name] = os.getenv(name, value) if left.endswith("?") else value

    def default_goal(self) -> list[str]:
        first = [target for target in self.needs if target[0] != "." and "%" not in target][:1]
        return self.variables.get(".DEFAULT_GOAL", "").split() or first

    def lines_for(self, goal: str) -> list[str]:
        """A file that exists is taken to be up to date."""
        if goal in self._done or goal not in self.needs or len(self._done) > 200:
            return []
        self._done.add(goal)
        is_phony = goal in self.needs.get(".PHONY", "").split()
        if not is_phony and os.path.lexists(os.path.join(self.cwd, goal)):
            return []
        needs = self._expand(self.needs[goal], goal).split()
        lines = [line for need in needs for line in self.lines_for(need)]
        return lines + [self._expand(line, goal).lstrip("\t @-+") for line in self.recipes[goal]]

    def _expand(self, text: str, goal: str, depth: int = 0) -> str:
        pieces = []
        while "$" in text:
            before, _, text = text.partition("$")
            name, text = _reference(text)
            pieces += [before, self._value(name, goal, depth)]
        return "".join([*pieces, text])

    def _value(self, name: str, goal: str, depth: int) -> str:
        self._expansions += 1
        if name in ("$", "@"):
            return goal if name == "@" else "$"
        if not name.isidentifier() or depth > 8 or self._expansions > _MAX_EXPANSIONS:
            return _UNKNOWN
        if name in self.variables:
            return self._expand(self.variables[name], goal, depth + 1)
        return _UNKNOWN if self.has_includes else f"${{{name}}}"


def _reference(text: str) -> tuple[str, str]:
    """Of what follows a `$`: the name or the function call, and the rest."""
    closing = {"(": ")", "{": "}"}.get(text[:1])
    if not closing:
        return text[:1], text[1:]
    end = text.find(closing)
    while end > 0 and text.count(text[0], 0, end) > text.count(closing, 0, end + 1):
        end = text.find(closing, end + 1)
    return (text[1:end], text[end + 1 :]) if end > 0 else ("", "")
