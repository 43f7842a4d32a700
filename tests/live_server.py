"""A real `evenhand serve`, in a process of its own."""

import os
import subprocess
import sys
import time
from pathlib import Path

PASSWORD = "quiet heron 42"


def until(condition, seconds=300):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.1)
    return result


class Server:
    entry = ("-m", "evenhand")

    def __init__(self, workspace, *options, database_url=None):
        self.workspace = Path(workspace)
        self.options = [str(option) for option in options]
        self.env = {**os.environ, "DATABASE_URL": database_url or ""}
        self.log = self.workspace.with_suffix(".log")
        self.process = self.url = None
        self.port = 0

    def _command(self, *arguments):
        words = [*map(str, arguments), "--workspace", str(self.workspace)]
        return [sys.executable, *self.entry, *words]

    def run(self, *arguments, stdin=""):
        """Another command on the same workspace. Returns what it printed."""
        done = subprocess.run(
            self._command(*arguments), input=stdin, env=self.env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def add_account(self, name):
        self.run("accounts", "add", name, stdin=PASSWORD)

    def token(self, name):
        return self.run("accounts", "token", name).strip()

    def start(self):
        """After a stop or a kill, it comes back on the same port."""
        command = self._command("serve", "--no-preload", "--port", self.port, *self.options)
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                command,
                stdout=subprocess.PIPE,
                stderr=log,
                env=self.env,
                cwd=self.workspace.parent,
                text=True,
            )
        with self.process.stdout as printed:
            line = printed.readline()
        assert "http://" in line, self.log.read_text()
        self.url = line.split()[-1]
        self.port = int(self.url.rpartition(":")[2])
        return self

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()
