"""A Subversion repository behind its own svnserve on loopback."""

import socket
import subprocess
import time

UTF8 = {"LC_ALL": "C.UTF-8"}


class Server:
    def __init__(self, box):
        self.box = box
        self.repository = box.root / "repository"
        box.run("svnadmin", "create", self.repository)
        (self.repository / "conf/svnserve.conf").write_text(
            "[general]\nanon-access = read\nauth-access = write\npassword-db = passwd\n"
        )
        (self.repository / "conf/passwd").write_text("[users]\ntester = tester\n")
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"svn://127.0.0.1:{self.port}"
        self.start()

    def start(self):
        listen = ["--listen-host=127.0.0.1", f"--listen-port={self.port}"]
        self.process = subprocess.Popen(
            ["svnserve", "--daemon", "--foreground", *listen, f"--root={self.repository}"],
            env=self.box.environment(UTF8),
            stderr=subprocess.DEVNULL,
        )
        while self.process.poll() is None:
            try:
                socket.create_connection(("127.0.0.1", self.port)).close()
                return
            except ConnectionRefusedError:
                time.sleep(0.01)
        raise AssertionError(f"svnserve exited {self.process.returncode}")

    def stop(self):
        self.process.terminate()
        self.process.wait()

    def svn(self, *args, **how):
        login = ["--non-interactive", "--no-auth-cache", "--username=tester", "--password=tester"]
        return self.box.run("svn", *login, *args, env=UTF8, **how).stdout

    def commit(self, **how):
        self.svn("commit", "--message=Change", **how)
