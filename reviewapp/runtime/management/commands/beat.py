from typing import Any

from reviewapp.runtime import parts
from reviewapp.runtime.part_command import PartCommand


class Command(PartCommand):
    help = "Run only beat, which recovers lost work and queues periodic jobs."

    def handle(self, **_: Any) -> None:
        self.supervise([parts.beat()])
