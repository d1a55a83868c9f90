"""Real `errata` processes, started as a user would start them, each with a data folder of its own."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import psycopg

ROOT = Path(__file__).resolve().parent.parent
ERRATA = [sys.executable, str(ROOT / "manage.py")]


def users_environment():
    """Ours, less what the test run itself has told Django."""
    return {name: value for name, value in os.environ.items() if not name.startswith("DJANGO_")}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(condition, what, seconds=90):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return value


def is_alive(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout.strip()
    return bool(state) and not state.startswith("Z")


class Instance:
    def __init__(self, command=ERRATA, **environment):
        # Not pytest's tmp_path: under root, the database's account could not enter it.
        self.folder = Path(tempfile.mkdtemp(prefix="errata-"))
        self.folder.chmod(0o711)
        self.data_dir = self.folder / "data"
        self.command = command
        self.environment = {**users_environment(), "ERRATA_DATA_DIR": str(self.data_dir), **environment}
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.http = httpx.Client(base_url=self.url, trust_env=False, timeout=60)
        self.processes = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
        self.http.close()
        if pid := self.database_pid():
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGQUIT)
        shutil.rmtree(self.folder, ignore_errors=True)

    def run(self, *arguments, check=True):
        """Runs a command to its end."""
        done = subprocess.run(
            [*self.command, *map(str, arguments)],
            env=self.environment,
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert not (check and done.returncode), done.stderr
        return done

    def launch(self, *arguments, **environment):
        """Starts a command in a process group of its own."""
        with (self.folder / "output.log").open("ab") as log:
            process = subprocess.Popen(
                [*self.command, *map(str, arguments)],
                env={**self.environment, **environment},
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self.processes.append(process)
        return process

    def serve(self, *arguments):
        self.server = self.launch("serve", "--port", self.port, *arguments)
        wait_for(lambda: self.is_healthy() or self.server.poll() is not None, "the server", seconds=300)
        assert self.server.poll() is None, self.output()
        return self

    def is_healthy(self, probe="/healthz"):
        with suppress(httpx.TransportError):
            return self.http.get(probe).status_code == 200
        return False

    def stop(self, how=signal.SIGTERM):
        for process in self.processes:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, how)
        while self.processes:
            self.processes.pop().wait(60)

    def output(self):
        return (self.folder / "output.log").read_text()

    def sign_in(self, username, password, client=None):
        """Leaves the client, or else `http`, signed in if the password is right."""
        client = client or self.http
        token = client.get("/login").cookies["csrftoken"]
        return client.post("/login", data={"username": username, "password": password, "csrfmiddlewaretoken": token})

    def browser(self, username, password):
        """An httpx client of its own, signed in and able to post."""
        client = httpx.Client(base_url=self.url, trust_env=False, timeout=60)
        assert self.sign_in(username, password, client).status_code == 302
        client.headers["X-CSRFToken"] = client.cookies["csrftoken"]
        return client

    def api(self, username="admin"):
        """An httpx client for /api/v1, with a new token."""
        headers = {"Authorization": f"Bearer {self.run('token', username).stdout.strip()}"}
        return httpx.Client(base_url=f"{self.url}/api/v1", headers=headers, trust_env=False, timeout=60)

    def database_pid(self):
        with suppress(OSError, ValueError):
            return int((self.data_dir / "postgres" / "data" / "postmaster.pid").read_text().partition("\n")[0])
        return None

    @contextmanager
    def database(self, name="errata"):
        url = self.environment.get("DATABASE_URL") or f"host={self.data_dir / 'socket'} dbname={name} user=errata"
        with psycopg.connect(url, autocommit=True) as connection:
            yield connection

    def query(self, sql, *parameters):
        with self.database() as connection:
            cursor = connection.execute(sql, parameters or None)
            return cursor.fetchall() if cursor.description else []
