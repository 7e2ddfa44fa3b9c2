"""The two ways that a folder reaches users from afar. `sync` publishes its present state."""

from tests.support.https import FileServer


class HttpsHost(FileServer):
    def sync(self):
        """The server reads the folder itself."""


class GitHost:
    def __init__(self, folder, box):
        self.url = str(box.root / "remote.git")
        self._box = box
        self._git = [f"--git-dir={self.url}", f"--work-tree={folder}"]
        box.git("init", "--quiet", "--bare", "--initial-branch=main", self.url)
        self.sync()

    def sync(self):
        self._box.git(*self._git, "add", "--all")
        self._box.git(*self._git, "commit", "--quiet", "--allow-empty", "--message=Change")
