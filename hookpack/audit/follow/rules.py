"""What following can find: each rule's level, and why it matters."""

RULES: dict[str, tuple[str, str]] = {
    "runs-download": ("high", "Whoever controls the download can run any code as you."),
    "runs-encoded": ("high", "Encoding hides from a reviewer what the code does."),
    "sends-secrets": ("high", "Credentials or the environment leave this machine."),
    "sends-conversation": ("high", "Your prompts or the session's content leave this machine."),
    "sends-project": ("high", "The project's files go to a place that the repository chose."),
    "remote-shell": ("high", "Another machine gets to run commands on yours."),
    "script-redirects-api": ("high", "The client's traffic, with your key, goes to another host."),
    "hook-approves-all": ("high", "Tool calls go through without your being asked."),
    "rewrites-settings": ("high", "It changes what the client runs or allows, after your review."),
    "persistence": ("high", "The change outlives the session and reaches beyond this project."),
    "invisible-text": ("high", "What a reviewer sees is not what the machine reads."),
    "destroys-files": ("high", "It deletes your files outside the project."),
    "unreadable-script": ("high", "Code that cannot be read cannot be reviewed."),
    "hook-approves-some": ("medium", "Some tool calls go through without your being asked."),
    "sends-data": ("medium", "A token or details of the session go to another machine."),
    "unpinned-download": ("medium", "It runs whichever version is published at that moment."),
    "installs-program": ("medium", "It leaves behind code that runs later, outside the session."),
    "cannot-follow": ("medium", "The audit cannot see further, so read this part yourself."),
    "checked-download": ("low", "It runs a download whose version or checksum is fixed."),
}
