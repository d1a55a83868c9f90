import fcntl
import os
import signal
import socket
import time
from argparse import ArgumentParser
from typing import IO, Any

from django.conf import settings
from django.core.management import CommandError, call_command

from reviewapp.accounts.models import User
from reviewapp.accounts.roles import Role
from reviewapp.administration import users
from reviewapp.base import schema, storage
from reviewapp.cli.command import ErrataCommand
from reviewapp.jobs import broker, presence
from reviewapp.jobs.registry import QUEUES
from reviewapp.server import processes
from reviewapp.server.supervisor import Child, Supervisor


class Command(ErrataCommand):
    help = "Run a whole instance on this machine: database, workers, beat and web."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="default: 8000")
        parser.add_argument("--demo", action="store_true", help="add filings of made-up issuers, the first time")

    def handle(self, *, port: int, demo: bool, **_: Any) -> None:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with self._lock_data_dir() as lock, processes.listen("127.0.0.1", port) as listener:
            self._say(f"Starting Errata, with its data in {settings.ERRATA_DATA_DIR} ...")
            storage.require_reachable()
            broker.prepare()
            schema.migrate(report=self._say)
            password = self._create_admin()
            self._say("Starting the workers, beat and the web app ...")
            children = [*processes.web(listener), *processes.workers(QUEUES), processes.beat()]
            self.check()
            start_up = Child("start-up", lambda: self._report_ready(listener, password, demo=demo), once=True)
            Supervisor([*children, start_up], not_inherited=[lock]).run(watch=processes.revive_embedded_server)

    def _lock_data_dir(self) -> IO[bytes]:
        lock = (settings.ERRATA_DATA_DIR / "serve.lock").open("ab")
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise CommandError(
                f"Errata is already serving {settings.ERRATA_DATA_DIR}. For a second instance, set ERRATA_DATA_DIR."
            ) from None
        return lock

    def _create_admin(self) -> str | None:
        if User.objects.filter(username__iexact="admin").exists():
            return None
        password = users.create(User(username="admin", role=Role.ADMIN), actor=None)
        self._say(f"Created the user admin, with the password {password}")
        return password

    def _report_ready(self, listener: socket.socket, password: str | None, *, demo: bool) -> None:
        while presence.why_unready():
            time.sleep(0.1)
        demo = demo and self._load_demo(story_only=True)
        address = settings.ERRATA_PUBLIC_URL or f"http://127.0.0.1:{listener.getsockname()[1]}"
        self._say(
            f"\nErrata is ready at {address}\n"
            "  Username: admin\n"
            f"  Password: {password or 'as before; `errata changepassword admin` prints a new one'}\n"
            "Press Ctrl-C to stop."
        )
        if demo:
            # The history behind the dashboards fills in while the newcomer works through the story.
            os.nice(10)
            self._load_demo(story_only=False)

    def _load_demo(self, *, story_only: bool) -> bool:
        try:
            call_command("demo", story_only=story_only)
        except CommandError as error:
            self.stderr.write(f"The demo was not added. {error}")
            return False
        return True

    def _say(self, text: str) -> None:
        self.stdout.write(text)
        self.stdout.flush()
