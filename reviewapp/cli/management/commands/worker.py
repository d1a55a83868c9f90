from argparse import ArgumentParser
from typing import Any

from reviewapp.cli.command import InstanceCommand
from reviewapp.jobs.registry import QUEUES
from reviewapp.server import processes


class Command(InstanceCommand):
    help = "Run only workers."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--queues",
            nargs="+",
            choices=QUEUES,
            default=QUEUES,
            metavar="QUEUE",
            help="any of %(choices)s; default: all",
        )

    def handle(self, *, queues: list[str], **_: Any) -> None:
        processes.run_separately(processes.workers(queues))
