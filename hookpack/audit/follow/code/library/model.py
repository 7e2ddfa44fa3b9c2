"""A call of something that the project does not define, and a model of what it does."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from hookpack.audit.follow.code.values import Keywords, Value, value

if TYPE_CHECKING:
    from hookpack.audit.follow.code.machine import Machine
    from hookpack.audit.follow.flow import Flow


class Call(NamedTuple):
    machine: Machine
    api: str  # "os.path.join". Empty for a method of a plain value, whose type is not known.
    name: str  # "join"
    owner: Value | None  # What stands before the dot.
    args: list[Value]
    keywords: Keywords

    @property
    def flow(self) -> Flow:
        return self.machine.flow

    @property
    def module(self) -> str:
        return self.api.rpartition(".")[0]

    @property
    def given(self) -> list[Value]:
        return [*self.args, *self.keywords.values()]

    @property
    def subject(self) -> list[Value]:
        """The plain value whose method this is, if it is one."""
        return [] if self.owner is None or self.api else [self.owner]

    @property
    def is_in_runtime(self) -> bool:
        """Whether it is made by hookpack's own runtime, which a pack brings byte for byte."""
        return self.flow.file in self.flow.scan.vouched

    def arg(self, at: int, keyword: str = "") -> Value:
        return self.args[at] if at < len(self.args) else self.named(keyword)

    def named(self, keyword: str) -> Value:
        return self.keywords.get(keyword, value())

    def has_effect(self) -> None:
        """Say that it starts, sends, writes or evaluates something, so its callers matter."""
        self.machine.effects += 1

    def call_back(self, *args: Value) -> None:
        for function in self.args:
            if function.invoke:
                function.invoke(list(args), {}, None)


class Model:
    """A function that gives a call's result, or None if it has nothing to say of this call.

    It is asked about the whole names in `apis`, those that match `pattern`, those whose last part
    is in `names`, and those for whose module and last part `when` is true.
    """

    def __init__(
        self,
        function: Callable[[Call], Value | None],
        *,
        apis: str = "",
        names: str = "",
        pattern: str = "",
        when: Callable[[str, str], object] | None = None,
    ) -> None:
        self.function = function
        self._apis = frozenset(apis.split())
        self._names = frozenset(names.split())
        self._pattern = re.compile(pattern) if pattern else None
        self._when = when

    def applies_to(self, api: str, name: str) -> bool:
        return bool(
            api in self._apis
            or name in self._names
            or (self._pattern and self._pattern.fullmatch(api))
            or (self._when and self._when(api.rpartition(".")[0], name))
        )
