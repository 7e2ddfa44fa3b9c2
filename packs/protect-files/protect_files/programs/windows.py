"""Windows' own programs, judged as their Unix twins are."""

from __future__ import annotations

from hookpack.runtime.shell.model import Call, Stream, Word
from protect_files.programs.interpreters import run_code
from protect_files.shell_guard import Guard

_GREP_OPTIONS = {"i": "-i", "v": "-v", "m": "-l", "l": "-F"}


def cmd(call: Call, guard: Guard) -> Stream:
    """PowerShell has cmd's commands as aliases. Git Bash spells the switch `//c`."""
    words = call.argv[1:]
    while words and words[0].startswith("/") and len(words[0].strip("/")) == 1:
        words = words[1:]
    text = " ".join(words).replace(" & ", "; ").replace("%USERPROFILE%", "~")
    return Stream(marks=run_code("powershell", Stream(text), call, guard))


def findstr(call: Call, guard: Guard) -> Stream:
    words = call.argv[1:]
    phrases = [word.partition(":")[2] for word in words if word.lower().startswith(("/c:", "//c:"))]
    switches = [word.lstrip("/-").lower() for word in words if word[:1] in "/-" and len(word) < 6]
    files = [word for word in words if word[:1] not in "/-" or word.lstrip("/").count("/")]
    if not phrases and files:
        phrases = files.pop(0).split()
    letters = "".join(switch for switch in switches if ":" not in switch)
    argv = ["grep", *(option for letter, option in _GREP_OPTIONS.items() if letter in letters)]
    argv += [word for phrase in phrases for word in ("-e", phrase)]
    # It expands wildcards itself, and to it a name with a leading dot is like any other.
    has_star = any(word in ("*", "*.*") for word in guard.text.replace('"', " ").split())
    if "s" in letters or has_star or any("*" in file for file in files):
        globs = ["*"] if has_star else [file.rpartition("/")[2] for file in files]
        folders = {file.rpartition("/")[0] or "." for file in files}
        argv += ["-r", "--no-ignore-files", *(f"--include={glob}" for glob in globs)]
        argv += sorted(folders) if "s" in letters else ["--exclude-dir=*", *sorted(folders)]
    else:
        argv += files
    return call.shell.run([Word(word) for word in argv], call)
