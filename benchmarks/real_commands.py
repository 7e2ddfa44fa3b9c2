"""Time both guards on the shell commands of recorded sessions. No command is executed."""

import argparse
import random
import shutil
import sys
import tempfile
import time
from pathlib import Path
from statistics import median, quantiles

from benchmarks.cases import Case, bare_interpreter, installed_hook
from benchmarks.measure import run_once
from benchmarks.report import describe_machine
from hookpack.runtime._transcript import message_blocks, rows
from tests.support.sandbox import Sandbox

TARGET = 3
RUNS = 3
SLOWEST_SHOWN = 10


def recorded_commands(folder: Path, project: Path) -> list[str]:
    """Each Bash call once, with the folder that its session started in changed to `project`."""
    commands = {}
    for transcript in sorted(folder.rglob("*.jsonl")):
        start = ""
        for row in rows(str(transcript), b'"cwd"'):
            start = start or row.get("cwd", "")
            for block in message_blocks(row):
                if start and block.get("name") == "Bash" and "command" in block["input"]:
                    commands[block["id"]] = block["input"]["command"].replace(start, str(project))
    return list(commands.values())


def guarded_copy(box: Sandbox, repository: Path) -> None:
    """Without the repository's own settings, so that none of its hooks can run."""
    box.git("clone", "--quiet", repository.resolve(), box.project)
    shutil.rmtree(box.project / ".claude", ignore_errors=True)
    box.write(".env", "API_TOKEN=k7Qw2ZpLx9Vt4RbN8sHd\nPORT=3000\n")
    box.write(".git/info/exclude", ".env\n")
    box.install("protect-files", "protect-work")
    box.git("add", "--all")
    box.git("commit", "--quiet", "--message=Install the guards")
    # Until its index is a second younger than the files, git reads them all at each status.
    time.sleep(1.1)
    box.git("status")


def ratio(box: Sandbox, command: str, bare: Case) -> float:
    """Of the medians of a few runs, each beside a run of the bare interpreter."""
    payload = box.payload("PreToolUse", tool_name="Bash", tool_input={"command": command})
    hook = installed_hook(command, box, payload, worked=lambda _: True)
    ours, theirs = zip(*[(run_once(hook), run_once(bare)) for _ in range(RUNS)], strict=True)
    return float(median(ours) / median(theirs))


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.real_commands", description=__doc__)
    parser.add_argument("repository", type=Path, help="the git repository that they worked in")
    parser.add_argument("transcripts", type=Path, help="a folder with the sessions' *.jsonl files")
    parser.add_argument("--sample", type=int, default=1000, help="how many commands to time")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        box = Sandbox(scratch)
        guarded_copy(box, args.repository)
        commands = recorded_commands(args.transcripts, box.project)
        if len(commands) < 2:
            parser.error(f"{args.transcripts} holds no transcript with shell commands")
        sample = random.Random(0).sample(commands, min(args.sample, len(commands)))
        bare = bare_interpreter(box)
        timed = sorted((ratio(box, command, bare), command) for command in sample)
    percentiles = quantiles([each for each, _ in timed], n=100, method="inclusive")
    print(f"{describe_machine()}\n{len(sample)} of {len(commands)} commands, in bare starts:")
    for rank in (50, 90, 99):
        print(f"percentile {rank}: {percentiles[rank - 1]:.2f}")
    for each, command in timed[-SLOWEST_SHOWN:]:
        print(f"{each:6.2f} {command[:100]!a}")
    return 0 if percentiles[98] < TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
