from argparse import ArgumentParser
from typing import Any

from reviewapp.runtime import parts
from reviewapp.runtime.part_command import PartCommand


class Command(PartCommand):
    help = "Run only the web app."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
        parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")

    def handle(self, *, host: str, port: int, **_: Any) -> None:
        with parts.listen(host, port) as listener:
            self.supervise([parts.web(listener)])
