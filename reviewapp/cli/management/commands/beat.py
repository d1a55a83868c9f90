from typing import Any

from reviewapp.cli.command import InstanceCommand
from reviewapp.server import processes


class Command(InstanceCommand):
    help = "Run only beat, which recovers lost work and queues periodic jobs."

    def handle(self, **_: Any) -> None:
        processes.run_separately([processes.beat()])
