"""Make: the targets asked for, their prerequisites, and what reading a makefile runs."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hookpack.audit.follow import scripts, shell
from hookpack.audit.follow.flow import Flow
from hookpack.audit.follow.run import TooMuch
from hookpack.audit.follow.tools import Model
from hookpack.runtime import _wildcards
from hookpack.runtime._shell.channels import marks_of
from hookpack.runtime._shell.programs.rows import parse
from hookpack.runtime.shell.model import UNKNOWN, Word, marked

MAX_EXPANSIONS = 50_000
_ASSIGNMENT = r"(?:(?:export|override)\s+)*([\w.-]+)\s*([:?+!]*)=\s*(.*)"


class _Rule(NamedTuple):
    flow: Flow
    targets: list[str]
    needs: list[str]
    recipe: list[tuple[int, str]]


def make(flow: Flow, name: str, words: list[Word]) -> None:
    options = parse(name, words)
    flow.cwd = flow.absolute(options.last("-C --directory") or ".")
    usual = [file for file in ("GNUmakefile", "makefile", "Makefile") if flow.is_file(file)]
    given = dict(word.split("=", 1) for word in options.operands if "=" in word)
    goals = [word for word in options.operands if "=" not in word and not word.isdigit()]
    key = ("make", flow.cwd, *words)
    if key in flow.run.entered:
        return
    flow.run.entered.add(key)
    makefile = _Makefile(flow.cwd, given)
    for file in options.values("-f --file --makefile") or usual[:1] or ["Makefile"]:
        makefile.read(flow, file)
    for goal in [*makefile.included, *(goals or makefile.default_goals(flow))]:
        makefile.build(goal)
    flow.run.entered.discard(key)


def logical_lines(text: str) -> Iterator[tuple[int, str]]:
    start, parts = 1, []
    for number, line in enumerate(text.split("\n"), 1):
        parts.append(line.removesuffix("\\"))
        if not line.endswith("\\"):
            yield start, " ".join(parts)
            start, parts = number + 1, []


class _Makefile:
    def __init__(self, cwd: str, given: dict[str, str]) -> None:
        self.variables: dict[str, str] = {"MAKE": "make", "CURDIR": cwd, "RM": "rm -f"}
        self.given = given
        self.rules: list[_Rule] = []
        self.included: list[str] = []
        self.built: set[str] = set()
        self.expanding: set[str] = set()
        self.expansions = 0

    def read(self, outer: Flow, name: str) -> None:
        if name in self.included:
            return
        self.included.append(name)
        for flow, text in scripts.load(outer, name):
            self._parse(flow, text)

    def _parse(self, flow: Flow, text: str) -> None:
        """Both sides of a conditional are read."""
        rule, defining = None, ""
        for number, line in logical_lines(text):
            flow.move(number)
            bare = re.sub(r"(?<!\\)#.*", "", line).strip()
            if defining:
                self.variables[defining] += "" if bare == "endef" else line + "\n"
                defining = "" if bare == "endef" else defining
            elif line.startswith("\t") and rule:
                rule.recipe.append((number, line))
            elif found := re.match(r"define\s+([\w.-]+)", bare):
                self.variables[defining := found[1]] = ""
            elif found := re.fullmatch(_ASSIGNMENT, bare):
                self._assign(flow, *found.groups())
            elif found := re.match(r"(-|s)?include\s+(.*)", bare):
                for pattern in self.expand(flow, found[2]).split():
                    for file in flow.glob(pattern) if "*" in pattern else [pattern]:
                        self.read(flow, file)
            elif bare:
                head, _, command = bare.partition(";") if "$(shell" not in bare else (bare, "", "")
                targets, colon, needs = self.expand(flow, head).partition(":")
                if colon and not bare.startswith(("ifeq", "ifneq")):
                    rule = _Rule(flow, targets.split(), needs.split(), [(number, command)])
                    self.rules.append(rule)

    def _assign(self, flow: Flow, name: str, operator: str, value: str) -> None:
        if operator == "!":
            value = f"$(shell {value})"
        if operator == "+":
            value = f"{self.variables.get(name, '')} {value}"
        if operator.startswith((":", "!")):
            value = self.expand(flow, value)
        if operator != "?" or name not in self.variables:
            self.variables[name] = value
        if name in ("SHELL", ".SHELLFLAGS"):
            line = self.expand(flow, "$(SHELL) $(.SHELLFLAGS)").replace(UNKNOWN, "").strip()
            if line:
                shell.run(flow.child(), f"{line} -c :")

    def default_goals(self, flow: Flow) -> list[str]:
        if ".DEFAULT_GOAL" in self.variables:
            return self.expand(flow, "$(.DEFAULT_GOAL)").split()
        targets = [target for rule in self.rules for target in rule.targets]
        return [target for target in targets if target[0] != "." and "%" not in target][:1]

    def build(self, target: str) -> None:
        if target in self.built or len(target) > 200:
            return
        self.built.add(target)
        named = [rule for rule in self.rules if target in rule.targets or UNKNOWN in target]
        patterns = [
            rule
            for rule in self.rules
            for pattern in rule.targets
            if "%" in pattern and _wildcards.matches(pattern.replace("%", "*"), target)
        ]
        for rule in named or patterns:
            for need in rule.needs:
                if "%" not in need:
                    self.build(need)
            automatic = {"@": target, "<": "".join(rule.needs[:1]), "^": " ".join(rule.needs)}
            self.variables |= automatic
            for number, line in rule.recipe:
                if line.strip():
                    flow = rule.flow.part(f"make {target}", number)
                    command = self.expand(flow, line)
                    shell.run(flow, marked(re.sub(r"(?m)^[\s@+-]+", "", command), command.marks))

    def expand(self, flow: Flow, text: str) -> Word:
        parts: list[Word] = []
        at = 0
        while (start := text.find("$", at)) >= 0:
            self.expansions += 1 + len(text) // 1000
            if self.expansions > MAX_EXPANSIONS:
                raise TooMuch
            parts.append(Word(text[at:start]))
            opener = text[start + 1 : start + 2]
            at = _closing(text, start + 1) if opener in ("(", "{") else start + 2
            inner = text[start + 2 : at - 1] if opener in ("(", "{") else opener
            parts.append(Word("$") if opener == "$" else self._reference(flow, inner))
        whole = "".join([*parts, text[at:]])
        self.expansions += len(whole) // 1000
        return marked(whole, marks_of(parts) | getattr(text, "marks", frozenset()))

    def _reference(self, flow: Flow, inner: str) -> Word:
        function, _, rest = inner.partition(" ")
        if function == "call":
            inner, *arguments = rest.split(",")
            self.variables |= {str(n): self.expand(flow, a) for n, a in enumerate(arguments, 1)}
        elif rest:
            argument = self.expand(flow, rest)
            if function == "shell":
                child = flow.child()
                shell.run(child, argument)
                return marked(child.printed().strip(), child.printed().marks)
            if function == "wildcard":
                return Word(" ".join(file for each in argument.split() for file in flow.glob(each)))
            if function in ("info", "warning", "error"):
                return Word()
            return argument if function in ("strip", "abspath") else marked(UNKNOWN, argument.marks)
        name = self.expand(flow, inner.strip())
        value = self.given.get(name, self.variables.get(name))
        if value is None or name in self.expanding:
            return flow.variable(name)
        self.expanding.add(name)
        expanded = self.expand(flow, value)
        self.expanding.discard(name)
        return expanded


def _closing(text: str, start: int) -> int:
    pair, depth = "()" if text[start] == "(" else "{}", 0
    for at in range(start, len(text)):
        depth += (text[at] == pair[0]) - (text[at] == pair[1])
        if not depth:
            return at + 1
    return len(text) + 1


MODELS: dict[str, Model] = {"make": make}
