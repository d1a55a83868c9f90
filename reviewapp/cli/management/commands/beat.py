from typing import Any

from reviewapp.cli.process_command import ProcessCommand
from reviewapp.server import processes


class Command(ProcessCommand):
    help = "Run only beat, which recovers lost work and queues periodic jobs."

    def handle(self, **_: Any) -> None:
        self.supervise([processes.beat()])
