"""A real `sayso serve` on a free loopback port."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from sayso.business.folder import EXAMPLES

KEY = "operator-key-for-tests-only"
SAYSO = [sys.executable, "-c", "from sayso.cli.main import main; main()"]


def eventually(find, seconds=30):
    """What `find` returns, once that is true."""
    deadline = time.monotonic() + seconds
    while not (found := find()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return found


def copy_example(name, into, more_settings=""):
    folder = shutil.copytree(EXAMPLES / name, into / name)
    with (folder / "business.toml").open("a", encoding="utf-8") as settings:
        print(f"\n{more_settings}", file=settings)
    return folder


class Served:
    def __init__(self, data, *businesses, database_url=None, flags=(), settings=None, log=None, program=SAYSO):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url, self.key, self.data, self.businesses = f"http://127.0.0.1:{self.port}", KEY, data, businesses
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith("SAYSO_")}
        self.environment |= {"SAYSO_API_KEY": KEY} | ({"SAYSO_DATABASE_URL": database_url} if database_url else {})
        self.environment |= settings or {}
        self.flags, self.log, self.program = flags, log, program
        self.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        command = [
            *self.program,
            "serve",
            *map(str, self.businesses),
            "--port",
            str(self.port),
            "--data",
            str(self.data),
        ]
        streams = {"stdout": subprocess.DEVNULL, "stderr": self.log} if self.log else {}
        self.process = subprocess.Popen([*command, *self.flags], env=self.environment, **streams)
        try:
            eventually(self._is_ready, 90)
        except BaseException:
            self.stop()
            raise

    def _is_ready(self):
        assert self.process.poll() is None, "the server did not start"
        try:
            return self.fetch("/healthz")[0] == 200
        except OSError:
            return False

    def stop(self):
        self.process.kill()
        self.process.wait()

    def sayso(self, *arguments):
        """Run a command on this server's data, and give its last line."""
        command = [*SAYSO, *arguments, "--data", str(self.data)]
        done = subprocess.run(command, env=self.environment, check=True, capture_output=True, text=True)
        return done.stdout.strip().rpartition("\n")[2]

    def fetch(self, path, body=None, headers=None):
        """The status, the headers and the body. With a body it is a POST."""
        try:
            response = urlopen(Request(self.url + path, body, headers or {}), timeout=60)
        except HTTPError as refusal:
            response = refusal
        with response:
            return response.status, response.headers, response.read()

    def api(self, path, body=None, token=KEY):
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        status, _, answer = self.fetch(path, None if body is None else json.dumps(body).encode(), headers)
        assert status < 300, answer
        return json.loads(answer or "null")
