"""The kinds of fault that keep a hook from working, which `doctor` and `audit` both report."""

FAULT_RULES: dict[str, str] = {
    "relative-path": "A script named by a relative path is lost once the agent changes directory.",
    "backslash-path": "The shell drops the backslashes of an unquoted Windows path.",
    "unquoted-variable": "An unquoted path falls apart when it holds a space.",
    "unset-variable": "The client never sets this variable; the event comes on standard input.",
    "literal-variable": "Nothing expands the variable in this place, so it stays as written.",
    "plugin-placeholder": "A plugin's placeholder in a settings file stops the hook from starting.",
    "shell-syntax": "The shell cannot parse the command and exits 2, which blocks.",
    "timeout-in-milliseconds": "A timeout is in seconds, so a stuck hook holds up the session.",
    "unpinned-runner": "The runner downloads whichever version is newest, or fails offline.",
    "worktree-observer": "A WorktreeCreate hook that prints no path breaks all worktree creation.",
    "missing-script": "The hook's script is not there.",
    "not-executable": "The script is called directly but has no executable bit.",
    "crlf-script": "A script with CRLF line endings does not start, or misreads its commands.",
    "dead-matcher": "The matcher names something that the client never sends.",
    "ignored-matcher": "The event takes no matcher, so the hook runs every time.",
    "dead-if": "The `if` condition can never hold, so the handler never runs.",
    "unsupported-handler": "The client does not run this type of handler on this event.",
    "unheard-output": "On this event, neither the model nor the user sees plain output.",
    "dead-permission": "The client never applies a permission rule of this form.",
}
