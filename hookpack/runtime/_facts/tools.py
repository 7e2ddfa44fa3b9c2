"""The client's own tools."""

SHELL_TOOLS = ("Bash", "Monitor", "PowerShell")
EDIT_TOOLS = ("Write", "Edit", "MultiEdit", "NotebookEdit")
_NAMES = (
    "Agent AskUserQuestion Bash BashOutput CronCreate CronDelete CronList Edit EnterPlanMode "
    "EnterWorktree ExitPlanMode ExitWorktree Glob Grep KillShell LSP ListMcpResourcesTool Monitor "
    "MultiEdit NotebookEdit PowerShell PushNotification Read ReadMcpResourceTool RemoteTrigger "
    "ScheduleWakeup SendMessage Skill Task TaskCreate TaskGet TaskList TaskOutput TaskStop "
    "TaskUpdate TeamCreate TeamDelete TodoWrite ToolSearch WebFetch WebSearch Workflow Write"
)
# By their names in lower case.
TOOL_NAMES = {name.lower(): name for name in _NAMES.split()}
