"""The real client in a terminal, for what `claude -p` cannot do.

    with interactive(box, ["hello"]) as client:
        client.send("/add-dir ../lib")
        client.choose("Yes, add it")
        client.choose("Yes, for this session")
        client.send("go")
        assert client.wait_for_request().model_saw("lib")

The mock model and a private tmux server share a network namespace. Tests reach tmux through its
socket file, and the mock through the pipes of the process that holds it.
"""

import contextlib
import json
import os
import signal
import subprocess
import sys
import tempfile
import time

from tests.support.client import CLIENT_VARIABLES, Session, ToolResult, need_client
from tests.support.environment import ROOT
from tests.support.mock_model import MockModel
from tests.support.network import without_network
from tests.support.tools import need

PATIENCE_S = 60
_PROMPT = "\N{HEAVY RIGHT-POINTING ANGLE QUOTATION MARK ORNAMENT}"


class Terminal:
    def __init__(self, tmux, host):
        self._tmux = tmux
        self._host = host

    def screen(self):
        """The screen and what has scrolled off it."""
        return self._run("capture-pane", "-p", "-J", "-S", "-")

    def keys(self, *names):
        """Press keys by tmux's names: "Enter", "Escape", "Down", "C-c"."""
        for name in names:
            time.sleep(0.3)  # The client drops keys that reach a dialog as it opens.
            self._run("send-keys", name)

    def choose(self, option):
        """Pick a dialog's option. Some dialogs ignore keys until the keyboard has been still."""
        self.wait_for(option)

        def selected():
            time.sleep(1)
            if any(_PROMPT in line and option in line for line in self.screen().splitlines()):
                return True
            self.keys("Down")
            return False

        self.wait_until(selected, f"the pointer to reach {option!r}")
        self.keys("Enter")

    def type(self, text):
        self._run("send-keys", "-l", "--", text)

    def send(self, text):
        """Type one line and press Enter."""
        self.type(text)
        self.wait_for(text[-20:])
        self.keys("Enter")

    def session(self):
        """What the model has received so far. `stdout` is the screen."""
        print(file=self._host.stdin, flush=True)
        requests, results = json.loads(self._host.stdout.readline())
        return Session(0, self.screen(), "", requests, [ToolResult(*each) for each in results])

    def wait_until(self, condition, what="the condition"):
        deadline = time.monotonic() + PATIENCE_S
        while not (result := condition()):
            assert time.monotonic() < deadline, f"gave up waiting for {what}:\n{self.screen()}"
            time.sleep(0.05)
        return result

    def wait_for(self, text):
        """Wait until `text` is on the screen, however it is wrapped, and return the screen."""
        wanted = "".join(text.split())
        self.wait_until(lambda: wanted in "".join(self.screen().split()), repr(text))
        return self.screen()

    def wait_for_exit(self):
        """Asks tmux: it can miss the child's signal, and then draws no notice of the exit."""
        dead = ("display-message", "-p", "#{pane_dead}")
        self.wait_until(lambda: self._run(*dead).strip() == "1", "the client to exit")

    def wait_for_request(self, count=1):
        """Wait until the main loop has made `count` requests in all, and return the session."""
        self.wait_until(lambda: len(self.session().requests) >= count, f"request {count}")
        return self.session()

    def _run(self, *args):
        return subprocess.check_output([*self._tmux, *args], encoding="utf-8", errors="replace")


@contextlib.contextmanager
def interactive(box, turns=(), args=(), env=None, cwd=None):
    """Yield a Terminal once the client shows its prompt. The arguments are `box.session`'s."""
    folder = (box.project / (cwd or "")).resolve()
    mode = [] if "--permission-mode" in args else ["--permission-mode", "acceptEdits"]
    _skip_first_run_dialogs(box.home / ".claude.json", folder)
    with tempfile.TemporaryDirectory() as scratch:  # Short enough for a socket's path.
        tmux = [need("tmux"), "-u", "-f", os.devnull, "-S", f"{scratch}/tmux"]
        variables = {"TERM": "xterm-256color", "CLAUDE_CODE_TMPDIR": scratch, **CLIENT_VARIABLES}
        job = {
            "tmux": tmux,
            "argv": [need_client(), *mode, *args],
            "cwd": folder,
            "env": {**variables, **box.environment(env)},
            "turns": turns,
        }
        command = without_network([sys.executable, "-m", "tests.support.interactive"])
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(command, cwd=ROOT, text=True, **pipes) as host:
            print(json.dumps(job, default=os.fspath), file=host.stdin, flush=True)
            assert host.stdout.readline(), "tmux did not start"
            terminal = Terminal(tmux, host)
            terminal.wait_for(_PROMPT)
            yield terminal


def _skip_first_run_dialogs(path, folder):
    state = json.loads(path.read_bytes()) if path.exists() else {}
    state["hasCompletedOnboarding"] = True
    state["customApiKeyResponses"] = {"approved": ["dummy"], "rejected": []}
    state.setdefault("projects", {}).setdefault(str(folder), {})["hasTrustDialogAccepted"] = True
    path.write_text(json.dumps(state))


def _host(tmux, argv, cwd, env, turns):
    """Inside the namespace: answer each line of input with the mock's record, until it ends."""
    model = MockModel(turns)
    env = {**env, "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{model.server_port}"}
    keep_screen = ["set-option", "-g", "remain-on-exit", "on", ";"]
    start = ["new-session", "-d", "-x", "200", "-y", "100", "-P", "-F", "#{pane_pid}", *argv]
    client = int(subprocess.check_output([*tmux, *keep_screen, *start], cwd=cwd, env=env))
    try:
        print(flush=True)
        for _ in sys.stdin:
            print(json.dumps([model.requests, model.tool_results()]), flush=True)
    finally:
        if subprocess.check_output([*tmux, "display", "-p", "#{pane_dead}"]).strip() == b"0":
            os.killpg(client, signal.SIGKILL)
        subprocess.run([*tmux, "kill-server"], check=True)


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # So that tmux is ended too.
    _host(**json.loads(sys.stdin.readline()))
