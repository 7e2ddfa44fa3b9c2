"""What each agent calls its events and tools, and what it can do. Adding an agent is one row."""

from __future__ import annotations

from hookpack.runtime._boot.dialects import answers, on_disk, tools

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from hookpack.runtime._boot.dialects.tools import Call, Tool
    from hookpack.runtime.reply import Reply

# These rest on events, files or transcripts that only Claude Code has.
CLAUDE_ONLY = (
    "compact-restore", "config-guard", "dir-setup", "elicitation-policy", "env-reload",
    "model-policy", "session-log", "worktree",
)  # fmt: skip


class Dialect:
    """events    the agent's name for each event that it has, to Claude Code's
    tools     how to restate each tool that reads, writes or runs
    harmless  tools that name a path, and neither show nor change what a file holds
    settle    restates a call further, by the files that exist
    can_ask   a hook can put a tool call to the user
    can_mask  a hook can replace a tool's output
    status    what stands before a command's exit status in its output
    drops_early_context  what a hook tells the model before a tool call does not reach it
    """

    def __init__(
        self,
        title: str,
        events: dict[str, str],
        tools: dict[str, Tool],
        answer: Callable[[Reply, str, str], dict[str, object]],
        harmless: tuple[str, ...] = (),
        *,
        settle: Callable[[Call, str, str], list[Call]] = on_disk.as_given,
        can_ask: bool = False,
        can_mask: bool = False,
        status: str = "",
        drops_early_context: bool = False,
    ) -> None:
        self.title = title
        self.events = events
        self.tools = tools
        self.answer = answer
        self.harmless = harmless
        self.settle = settle
        self.can_ask = can_ask
        self.can_mask = can_mask
        self.status = status
        self.drops_early_context = drops_early_context


def _as_in_claude(*more: str) -> dict[str, str]:
    usual = "SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"
    return {name: name for name in (*usual, *more)}


_READ = tools.on_file("Read")
_WRITE = tools.on_file("Write", content="content")
_VS_CODE_EDIT = tools.on_file("Edit", old_string="oldString", new_string="newString")

COPILOT = Dialect(
    "Copilot CLI",
    _as_in_claude("PostToolUseFailure", "PreCompact", "SessionEnd", "Notification"),
    {
        "Bash": tools.shell,
        "PowerShell": tools.shell,
        "Read": _READ,
        "Write": tools.on_file("Write", content="file_text"),
        "Edit": tools.patch_or(tools.on_file("Edit", old_string="old_str", new_string="new_str")),
        "Grep": tools.copilot_search,
    },
    answers.copilot,
    harmless=("Glob",),
    can_ask=True,
    can_mask=True,
    status=" completed with exit code ",
)
CODEX = Dialect(
    "Codex",
    _as_in_claude("PreCompact", "PostCompact", "SessionEnd"),
    {"Bash": tools.shell, "apply_patch": tools.patch, "view_image": _READ},
    answers.codex,
    settle=on_disk.codex,
    can_mask=True,
)
GEMINI = Dialect(
    "Gemini CLI",
    # Its PreCompress comes before every request to the model, so it says nothing.
    {
        "SessionStart": "SessionStart",
        "BeforeAgent": "UserPromptSubmit",
        "BeforeTool": "PreToolUse",
        "AfterTool": "PostToolUse",
        "AfterAgent": "Stop",
        "SessionEnd": "SessionEnd",
        "Notification": "Notification",
    },
    {
        "run_shell_command": tools.shell,
        "read_file": _READ,
        "read_many_files": tools.gemini_read_many,
        "write_file": _WRITE,
        "replace": tools.on_file(
            "Edit", old_string="old_string", new_string="new_string", replace_all="allow_multiple"
        ),
        "grep_search": tools.gemini_search,
    },
    answers.gemini,
    settle=on_disk.gemini,
    can_mask=True,
    status="\nExit Code: ",
    drops_early_context=True,
)
# The last two rows follow the makers' documentation, and have not been run.
CURSOR = Dialect(
    "Cursor",
    {
        "sessionStart": "SessionStart",
        "beforeSubmitPrompt": "UserPromptSubmit",
        "preToolUse": "PreToolUse",
        "postToolUse": "PostToolUse",
        "postToolUseFailure": "PostToolUseFailure",
        "stop": "Stop",
        "preCompact": "PreCompact",
        "sessionEnd": "SessionEnd",
    },
    {
        "Shell": tools.shell,
        "Read": _READ,
        "Write": _WRITE,
        "StrReplace": tools.on_file("Edit", old_string="old_string", new_string="new_string"),
        "Delete": tools.delete,
        "Grep": tools.search("file_path", glob="glob", output_mode="output_mode"),
    },
    answers.cursor,
    harmless=("Glob", "List"),
    drops_early_context=True,
)
VS_CODE = Dialect(
    "VS Code",
    _as_in_claude("PreCompact"),
    {
        "run_in_terminal": tools.shell,
        "send_to_terminal": tools.shell,
        "create_and_run_task": tools.vs_code_task,
        "read_file": _READ,
        "create_file": _WRITE,
        "replace_string_in_file": _VS_CODE_EDIT,
        "multi_replace_string_in_file": tools.each("replacements", _VS_CODE_EDIT),
        "insert_edit_into_file": tools.on_file("Edit", new_string="code"),
        "edit_notebook_file": tools.on_file("Edit", new_string="newCode"),
        "apply_patch": tools.patch,
        "grep_search": tools.search("path", glob="includePattern"),
    },
    answers.vs_code,
    harmless=("list_dir", "get_errors"),
    can_ask=True,
)
# These load no file of Claude Code's. Their entries are written for them, and name them.
BY_WORD = {"codex": CODEX, "gemini": GEMINI}
