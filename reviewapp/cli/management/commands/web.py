import logging
from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from reviewapp.base import environment
from reviewapp.cli.command import InstanceCommand
from reviewapp.server import processes

log = logging.getLogger(__name__)


class Command(InstanceCommand):
    help = "Run only the web app."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
        parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")

    def handle(self, *, host: str, port: int, **_: Any) -> None:
        if not settings.ERRATA_EMBEDDED_DATABASE and not environment.secret("ERRATA_SECRET_KEY"):
            log.warning("ERRATA_SECRET_KEY is not set, so logins work only with this data folder's web processes.")
        with processes.listen(host, port) as listener:
            processes.run_separately(processes.web(listener))
