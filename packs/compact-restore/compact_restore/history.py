"""Collect from a transcript what a summary loses."""

from __future__ import annotations

import re

from compact_restore import speech
from hookpack.runtime import _transcript
from hookpack.runtime.fastjson import dumps
from hookpack.runtime.text import shorten

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FORMAT = 1
# Past this many characters in all, long messages keep only their two ends.
_WHOLE_TEXT = 1_500_000
_END = 400
_HEAD = 768  # The client writes a row's kind before its bulk.
_TAIL = 1024  # It writes who allowed a call after the bulk.
_TOOLS = re.compile(
    rb'"name"\s*:\s*"(AskUserQuestion|ExitPlanMode|TodoWrite|Write|(?:Multi|Notebook)?Edit)"'
)
_RECENT_EDITS = 200
_SUBJECTS = {"ExitPlanMode": "a plan", "AskUserQuestion": "a question"}


class Message:
    """`label` says what the user's words answered, unless they are a prompt."""

    def __init__(self, row_id: str, label: str, text: str) -> None:
        self.row_id = row_id
        self.label = label
        self.text = text


class History:
    def __init__(self) -> None:
        self.said: list[Message] = []
        self.began = ""  # The first prompt's time, as the client writes it.
        self.plan = ""
        self.todos: list[dict[str, Any]] | None = None
        self.files: list[str] = []
        self._parents: list[str] = []
        self._seen: set[str] = set()
        self._size = 0
        self._plan_file = ""
        self._calls: dict[str, dict[str, Any]] = {}
        self._edits: list[bytes] = []
        self._failed: set[str] = set()

    def read(self, path: str) -> None:
        for line in _transcript.lines(path):
            head = line[:_HEAD]
            if b'"tool_result"' in head:
                if self._calls or b"want to proceed" in head or _is_notable(line):
                    self._take(_transcript.parse(line))
            elif b'"assistant"' in head:
                # A call can follow a long text in the same row.
                if tool := _TOOLS.search(line if b'"text"' in head else head):
                    self._take_call(tool[1], line)
            elif b'"attachment"' in head:
                if b'"queued_command"' in head:
                    self._take(_transcript.parse(line))
            elif b'"api-request' not in head and b'"user"' in line:
                self._take(_transcript.parse(line))
        self._drop_rewound()
        self._list_files()

    def saved(self) -> dict[str, Any]:
        said = [[entry.row_id, entry.label, entry.text] for entry in self.said]
        kept = {"said": said, "plan": self.plan, "todos": self.todos, "files": self.files}
        return {"format": FORMAT, **kept}

    def add_earlier(self, saved: dict[str, Any]) -> None:
        """Put back what an earlier reading found and the transcript no longer holds."""
        if saved.get("format") == FORMAT:
            self.said[:0] = [Message(*row) for row in saved["said"] if row[0] not in self._seen]
            self.plan = self.plan or saved["plan"]
            self.todos = saved["todos"] if self.todos is None else self.todos
            self.files = list(dict.fromkeys(self.files + saved["files"]))[:_RECENT_EDITS]

    def _take_call(self, name: bytes, line: bytes) -> None:
        if name.endswith(b"Edit") or name == b"Write":
            # Only the last few matter, so they are parsed at the end.
            self._edits.append(line if len(line) < 20_000 else _without_content(line))
            del self._edits[:-_RECENT_EDITS]
            return
        for call in _calls_in(line):
            if call.get("name") == "TodoWrite":
                self.todos = _transcript.blocks(call["input"].get("todos"))
            elif call.get("name") in ("AskUserQuestion", "ExitPlanMode"):
                self._calls[call.get("id", "")] = call

    def _take(self, row: dict[str, Any]) -> None:
        if row.get("isSidechain"):
            return
        if text := speech.typed(row):
            self.began = self.began or str(row.get("timestamp") or "")
            self._add(row, "", text, row.get("parentUuid") or "")
        for block in _transcript.message_blocks(row):
            if block.get("type") != "tool_result":
                continue
            call = self._calls.pop(block.get("tool_use_id", ""), {})
            result = row.get("toolUseResult")
            result = result if isinstance(result, dict) else {}
            subject = _SUBJECTS.get(call.get("name", ""), "a tool call")
            if block.get("is_error"):
                self._failed.add(block.get("tool_use_id", ""))
                if not result and (text := speech.rejection(row, block)):
                    self._add(row, f"refusing {subject}", text)
            elif call.get("name") == "ExitPlanMode":
                self._plan_file = result.get("filePath") or ""
                self.plan = result.get("plan") or call["input"].get("plan") or self.plan
            elif call:
                for question, answer in (result.get("answers") or {}).items():
                    text = ", ".join(answer) if isinstance(answer, list) else str(answer)
                    note = ((result.get("annotations") or {}).get(question) or {}).get("notes")
                    label = f'answering your question "{shorten(" ".join(question.split()), 200)}"'
                    self._add(row, label, f"{text}\n{note}" if note else text)
            if not block.get("is_error") and (text := speech.approval(row)):
                self._add(row, f"approving {subject}", text)

    def _add(self, row: dict[str, Any], label: str, text: str, parent: str = "") -> None:
        if len(text) > 3 * _END and self._size + len(text) > _WHOLE_TEXT:
            text = f"{text[:_END]}\n[...]\n{text[-_END:]}"
        self._size += len(text)
        key = row.get("uuid") or text
        self._seen.add(key)
        self.said.append(Message(key, label, text))
        self._parents.append(parent)

    def _drop_rewound(self) -> None:
        """A prompt with the parent of an earlier one replaces it and all that followed it."""
        parents = list(filter(None, self._parents))
        if 2 * len(set(parents)) <= len(parents):
            return  # These rows are not chained, so shared parents say nothing.
        kept: list[Message] = []
        places: dict[str, int] = {}
        for index, parent in enumerate(self._parents):
            if parent:
                del kept[places.setdefault(parent, len(kept)) :]
            kept.append(self.said[index])
        self.said = kept

    def _list_files(self) -> None:
        names = [
            call["input"].get("file_path") or call["input"].get("notebook_path")
            for line in reversed(self._edits)
            for call in _calls_in(line)
            if call.get("id") not in self._failed and call["name"].endswith(("Edit", "Write"))
        ]
        edited = (name for name in names if isinstance(name, str) and name != self._plan_file)
        self.files = list(dict.fromkeys(edited))


def _is_notable(line: bytes) -> bool:
    """Whether a result is of a call that failed, or that the user decided on."""
    if line.rfind(b'"user_', -_TAIL) >= 0:
        return True
    at = line.find(b'"is_error"') if len(line) < 4096 else -1
    return at >= 0 and b"true" in line[at : at + 18]


def _calls_in(line: bytes) -> list[dict[str, Any]]:
    row = _transcript.parse(line)
    if row.get("isSidechain") or row.get("type") != "assistant":
        return []
    found = _transcript.message_blocks(row)
    return [block for block in found if "name" in block and isinstance(block.get("input"), dict)]


def _without_content(line: bytes) -> bytes:
    calls = _calls_in(line)
    for call in calls:
        call["input"] = {key: v for key, v in call["input"].items() if key.endswith("_path")}
    return dumps({"type": "assistant", "message": {"content": calls}}).encode()
