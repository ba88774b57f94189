"""The product as users run it: a `serve` process, reached over HTTP and by its commands."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path
from uuid import uuid4

import httpx2
import pytest

ROOT = Path(__file__).parents[2]


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            pytest.fail(f"Still not so after {seconds} s: {condition}")
        time.sleep(0.05)
    return result


class Server:
    def __init__(self, folder, *arguments, program=(sys.executable, ROOT / "manage.py"), **environment):
        self.data, self.log = folder / "data", folder / "serve.log"
        self.program, self.arguments = program, arguments
        inherited = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
        self.environment = inherited | {"COMMONBRAIN_DATA_DIR": str(self.data)} | environment
        self._console = None

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.stop()

    def start(self):
        with self.log.open("w") as log:
            command = [*self.program, "serve", "--port=0", *self.arguments]
            self.process = subprocess.Popen(command, env=self.environment, stdout=log, stderr=log, cwd=self.log.parent)
        eventually(lambda: "Ctrl-C" in self.output or self.process.poll() is not None, seconds=300)
        assert self.process.poll() is None, self.output
        self.url = re.search(r"running at (\S+),", self.output)[1]
        return self

    def stop(self, stop_signal=signal.SIGINT):
        if self._console:
            self._console.communicate()
            self._console = None
        self.process.send_signal(stop_signal)
        return self.process.wait(60)

    @property
    def output(self):
        return self.log.read_text()

    def link(self, kind):
        return re.findall(rf"http\S+/{kind}/\S+", self.output)

    def children(self):
        """Process ids by command line."""
        pids = Path(f"/proc/{self.process.pid}/task/{self.process.pid}/children").read_text().split()
        return {int(pid): Path(f"/proc/{pid}/cmdline").read_text().replace("\0", " ") for pid in pids}

    def run(self, *arguments):
        command = [*self.program, *arguments]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True, timeout=120, check=False)

    def ask(self, *arguments):
        """What a command prints, from one process that stays for as long as the server runs."""
        self._console = self._console or subprocess.Popen(
            [sys.executable, "-m", "tests.support.console"],
            env=self.environment,
            cwd=ROOT,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        print(json.dumps(arguments), file=self._console.stdin, flush=True)
        return json.loads(self._console.stdout.readline())

    def token(self, team, role="owner", scope="admin", agent="API"):
        options = {"team": team, "email": f"{role}@{team}.example", "role": role, "scope": scope, "agent": agent}
        return self.ask("provision", *(f"--{name}={value}" for name, value in options.items()))

    def api(self, token):
        return httpx2.Client(base_url=f"{self.url}/api/v1", headers={"Authorization": f"Bearer {token}"}, timeout=30)

    def password_link(self, team, role="owner"):
        return self.ask("reset_password", f"{role}@{team}.example")


def new_team():
    return f"team-{uuid4().hex[:8]}"


def await_indexed(api):
    eventually(lambda: api.get("/status").json()["similarity"] == "ready")
