"""A PostgreSQL and a Redis of one's own, on loopback, to be stopped and started at will."""

import os
import shutil
import subprocess
from pathlib import Path
from tempfile import mkdtemp

from bench.rig import free_port


def postgres_programs():
    debians = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    found = shutil.which("initdb") or next(reversed(debians), None)
    return found and Path(found).parent


def are_installed():
    return bool(postgres_programs() and shutil.which("redis-server"))


class Postgres:
    def __init__(self):
        self._folder, self._port = Path(mkdtemp(prefix="sayso-postgres-")), free_port()
        self._user = None if os.geteuid() else "postgres"  # it refuses to run as root
        self.url = f"postgresql://postgres@127.0.0.1:{self._port}/postgres"
        if self._user:
            shutil.chown(self._folder, self._user)
        self._run("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8")
        self.start()

    def start(self):
        self._run("pg_ctl", "-o", f"-p {self._port} -k {self._folder} -h 127.0.0.1", "-l", "log", "-w", "start")

    def stop(self, mode="immediate"):
        """`immediate` is a crash."""
        self._run("pg_ctl", "-m", mode, "-w", "stop")

    def close(self):
        if (self._folder / "data/postmaster.pid").exists():
            self.stop()
        shutil.rmtree(self._folder)

    def _run(self, program, *arguments):
        command = [postgres_programs() / program, "-D", "data", *arguments]
        subprocess.run(command, cwd=self._folder, user=self._user, check=True, stdout=subprocess.DEVNULL)


class Redis:
    def __init__(self):
        self._port = free_port()
        self.url = f"redis://127.0.0.1:{self._port}"
        self.start()

    def start(self):
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self._port), "--save", ""]
        self._process = subprocess.Popen(command, stdout=subprocess.DEVNULL)

    def stop(self):
        self._process.kill()
        self._process.wait()

    close = stop
