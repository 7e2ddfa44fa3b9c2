"""Where a piece of configuration was met, and how its commands are followed from there."""

import os
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from hookpack.audit.credentials import holds_credential
from hookpack.audit.model import Runnable, Trigger
from hookpack.audit.scan_state import Origin
from hookpack.diagnostics import Place, Step
from hookpack.runtime.text import shell_word

if TYPE_CHECKING:
    from hookpack.audit.surfaces.nodes import Node


class Context(Origin):
    """Following is slow to load and many folders need none, so it is imported on use."""

    def via(self, label: str, place: Place) -> "Context":
        return self._replace(chain=(*self.chain, Step(label, place)))

    def started_by(self, trigger: Trigger) -> "Context":
        return self._replace(trigger=trigger)

    def with_env(self, variables: dict[str, str]) -> "Context":
        return self._replace(env={**self.env, **variables})

    def with_settings_env(self, documents: Iterable["Node"]) -> "Context":
        """Settings cannot replace what the client itself sets."""
        given = {node.key: node.word for each in documents for node in each.within("env")}
        return self._replace(env=given | self.env)

    def report(self, rule: str, detail: str, level: str | None = None) -> None:
        """A finding at the last step."""
        self.scan.report(rule, self.chain[-1].place, self.chain, detail, level)

    def lists(self, kind: str, what: str) -> None:
        step = self.chain[-1]
        self.check_written(what)
        self.scan.runs(Runnable(kind, step.label, what, step.place))

    def check_written(self, text: str) -> None:
        if holds_credential(text) and not self.scan.tree.is_home:
            self.report("written-credential", "a credential is written out here")

    def shell(self, kind: str, command: str) -> None:
        self.lists(kind, command)
        self.follow(command)

    def follow(self, command: str) -> None:
        from hookpack.audit.follow import starts

        starts.command(self, command)

    def follow_file(self, rel: str, language: str | None = None) -> None:
        from hookpack.audit.follow import starts

        starts.file(self, rel, language)

    def program(self, kind: str, words: list[str], cwd: str = "") -> None:
        from hookpack.audit.follow import starts

        self.lists(kind, " ".join(map(shell_word, words)))
        starts.program(self, [self.expand(word) for word in words], cwd)

    def expand(self, text: str) -> str:
        """Fill in `${NAME}` and `${NAME:-default}`, as the client does outside a shell."""

        def value(match: re.Match[str]) -> str:
            return self.env.get(match[1], match[0] if match[2] is None else match[2])

        return re.sub(r"\$\{(\w+)(?::-([^{}]*))?\}", value, text)

    def inside(self, path: str) -> str | None:
        """Where a path from the configuration is in the tree, if it is there."""
        project = os.path.join(self.scan.tree.root, self.cwd).rstrip(os.sep)
        path = self.expand(re.sub(r"\$(CLAUDE_PROJECT_DIR|PWD)\b", lambda _: project, path))
        if path.startswith(("~", "$")):
            return None
        return self.scan.tree.relative(os.path.join(self.cwd, path))
