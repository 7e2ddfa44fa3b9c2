"""The two ways that a folder reaches users from afar. `sync` publishes its present state."""

import subprocess

from tests.support.https import FileHandler, FileServer


class HttpsHost(FileServer):
    def sync(self):
        """The server reads the folder itself."""


class _GitHandler(FileHandler):
    """Passes the request to git's own CGI program."""

    do_POST = FileHandler.do_GET  # noqa: N815

    def send_file(self):
        path, _, query = self.path.partition("?")
        env = {
            "GIT_PROJECT_ROOT": self.server.folder,
            "GIT_HTTP_EXPORT_ALL": "1",
            "REMOTE_USER": "test",
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": self.headers.get("Content-Type"),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding"),
            "GIT_PROTOCOL": self.headers.get("Git-Protocol"),
        }
        answer = subprocess.run(
            ["git", "http-backend"],
            input=self.rfile.read(int(self.headers.get("Content-Length", 0))),
            env=self.server.box.environment(env),
            capture_output=True,
        )
        head, _, body = answer.stdout.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
        self.answer(int(headers.pop("Status", "200")[:3]), headers, body)


class GitHost(FileServer):
    """A bare repository, at first empty, behind HTTPS. `origin` is the server's own address."""

    handler = _GitHandler

    def __init__(self, box, authority, work_tree=None, host="127.0.0.1"):
        super().__init__(box.root / "git", authority, host)
        self.box = box
        self.origin, self.url = self.url, f"{self.url}/hooks.git"
        self._git = [f"--git-dir={self.folder}/hooks.git", f"--work-tree={work_tree}"]
        box.git("init", "--quiet", "--bare", "--initial-branch=main", self.folder / "hooks.git")

    def sync(self):
        self.box.git(*self._git, "add", "--all")
        self.box.git(*self._git, "commit", "--quiet", "--allow-empty", "--message=Change")
