"""The embedded PostgreSQL of one data folder.

Every process that uses it holds a shared lock. The first starts the server or adopts one that survived a crash, and
the last to leave stops it.
"""

import atexit
import fcntl
import functools
import os
import shutil
import signal
import stat
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import psycopg
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from reviewapp.base.folders import is_root, socket_dir
from reviewapp.base.postgres.account import Account
from reviewapp.base.postgres.binaries import program

SUPERUSER = "errata"
# Backends of a killed server hold its shared memory for a moment, and a new server refuses to start until they go.
RETRY_START_SECONDS = 20
RECOVERY_SECONDS = 600
STOP_SECONDS = 45
PROCESSES = Path("/proc")
LOG_BYTES = 10_000_000
INITDB_OPTIONS = ("-E", "UTF8", "--locale=C", "--locale-provider=builtin", "--builtin-locale=C.UTF-8", "--auth=trust")


class Cluster:
    def __init__(self, data_dir: Path) -> None:
        self.data_dir = data_dir
        self.files = data_dir / "postgres" / "data"
        self.log = data_dir / "logs" / "postgres.log"
        self.socket_dir = socket_dir(data_dir)
        self._shared_lock: IO[bytes] | None = None
        self._server: subprocess.Popen[bytes] | None = None

    def join(self) -> None:
        """Use the server until this process, and any that it forks, ends."""
        if self._shared_lock is not None:
            return
        with self._start_stop_lock():
            shared_lock = self._lock_file("users.lock")
            fcntl.flock(shared_lock, fcntl.LOCK_SH)
            atexit.register(self._leave, shared_lock, os.getpid())
            self._start_unless_running()
            self._shared_lock = shared_lock

    def revive(self) -> None:
        """Start the server again if it has died."""
        if not self._is_alive():
            with self._start_stop_lock():
                self._start_unless_running()

    def pid(self) -> int | None:
        try:
            return int((self.files / "postmaster.pid").read_text().partition("\n")[0])
        except (OSError, ValueError):
            return None

    def connect(self, database: str = "postgres") -> psycopg.Connection:
        return psycopg.connect(
            host=str(self.socket_dir), port=5432, user=SUPERUSER, dbname=database, autocommit=True, connect_timeout=10
        )

    def _accepts_connections(self) -> bool:
        try:
            self.connect().close()
        except psycopg.OperationalError:
            return False
        return True

    def _is_alive(self) -> bool:
        """Checks the command line too: after a crash, the number in the pid file may be another program's."""
        if not PROCESSES.is_dir():
            return self._accepts_connections()
        try:
            return bytes(self.files) in (PROCESSES / str(self.pid()) / "cmdline").read_bytes().split(b"\0")
        except OSError:
            return False

    def _leave(self, shared_lock: IO[bytes], joined_as: int) -> None:
        if os.getpid() != joined_as:
            return
        with suppress(FileNotFoundError, BlockingIOError), self._start_stop_lock(), shared_lock:
            fcntl.flock(shared_lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            self._stop()

    def _stop(self) -> None:
        if self._server is not None and self._server.poll() is None:
            self._server.send_signal(signal.SIGINT)
            with suppress(subprocess.TimeoutExpired):
                self._server.wait(STOP_SECONDS)
        elif self._is_alive() and (pid := self.pid()):
            os.kill(pid, signal.SIGINT)
            deadline = time.monotonic() + STOP_SECONDS
            while self.pid() and time.monotonic() < deadline:
                time.sleep(0.02)
        with suppress(OSError):
            self.socket_dir.rmdir()

    def _start_unless_running(self) -> None:
        account = Account.for_database()
        account.make_private(self.socket_dir)
        if not self._accepts_connections():
            self._prepare_folders(account)
            if not self.files.exists():
                self._create(account)
            self._start(account)
        with self.connect() as connection:
            if not connection.execute("SELECT 1 FROM pg_database WHERE datname = 'errata'").fetchone():
                connection.execute("CREATE DATABASE errata")

    def _prepare_folders(self, account: Account) -> None:
        account.require_access_to(self.data_dir, "ERRATA_DATA_DIR")
        account.require_access_to(program("postgres"), "ERRATA_HOME")
        if is_root():
            # Let PostgreSQL's account pass through the data folder. Everything in it has permissions of its own.
            self.data_dir.chmod(stat.S_IMODE(self.data_dir.stat().st_mode) | stat.S_IXOTH)
        account.make_private(self.files.parent)
        self.log.parent.mkdir(mode=0o700, exist_ok=True)
        if self.log.exists() and self.log.stat().st_size > LOG_BYTES:
            self.log.replace(self.log.with_suffix(".log.1"))

    def _create(self, account: Account) -> None:
        draft = self.files.with_name("new")
        shutil.rmtree(draft, ignore_errors=True)
        durability = ["--no-sync"] if settings.ERRATA_POSTGRES_OPTIONS.get("fsync") == "off" else []
        with self.log.open("ab") as log:
            command: list[str | Path] = [program("initdb"), "-D", draft, "-U", SUPERUSER, *INITDB_OPTIONS, *durability]
            if account.launch(*command, output=log).wait():
                raise self._failure("could not be set up")
        draft.rename(self.files)

    def _start(self, account: Account) -> None:
        options = {
            **settings.ERRATA_POSTGRES_OPTIONS,
            "listen_addresses": "",
            "unix_socket_directories": self.socket_dir,
        }
        arguments = [f"--{name}={value}" for name, value in options.items()]
        began = time.monotonic()
        while not self._accepts_connections():
            waited = time.monotonic() - began
            if waited > RECOVERY_SECONDS:
                raise self._failure("did not finish starting")
            if self._server is None or self._server.poll() is not None:
                if waited > RETRY_START_SECONDS and not self._is_alive():
                    raise self._failure("did not start")
                self._clear_stale_locks()
                with self.log.open("ab") as log:
                    self._server = account.launch(program("postgres"), "-D", self.files, *arguments, output=log)
            time.sleep(0.05 if waited < 1 else 0.25)

    def _clear_stale_locks(self) -> None:
        """Removes a dead server's lock files, which PostgreSQL would honour if any process had that number.

        This cannot let two servers run at once: PostgreSQL also checks its shared memory.
        """
        if PROCESSES.is_dir() and not self._is_alive():
            (self.files / "postmaster.pid").unlink(missing_ok=True)
            (self.socket_dir / ".s.PGSQL.5432.lock").unlink(missing_ok=True)

    def _failure(self, what: str) -> ImproperlyConfigured:
        last_lines = "\n".join(self.log.read_text(errors="replace").splitlines()[-4:])
        return ImproperlyConfigured(f"PostgreSQL {what}. The end of {self.log}:\n{last_lines}")

    @contextmanager
    def _start_stop_lock(self) -> Iterator[None]:
        with self._lock_file("start.lock") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    def _lock_file(self, name: str) -> IO[bytes]:
        folder = self.data_dir / "run"
        folder.mkdir(mode=0o700, exist_ok=True)
        return (folder / name).open("ab")


@functools.cache
def embedded() -> Cluster:
    return Cluster(settings.ERRATA_DATA_DIR)
