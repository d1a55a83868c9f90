from collections.abc import Sequence

from django.conf import settings
from django.core.management import CommandError

from reviewapp.base import storage
from reviewapp.cli.command import InstanceCommand
from reviewapp.jobs import broker
from reviewapp.server import processes
from reviewapp.server.supervisor import Child, Supervisor


class ProcessCommand(InstanceCommand):
    """Runs one kind of process. The instance's other processes are other commands, perhaps on other machines."""

    def supervise(self, children: Sequence[Child]) -> None:
        if broker.is_embedded() and not settings.ERRATA_EMBEDDED_DATABASE:
            raise CommandError("Separate parts on your own database need a broker that they share: ERRATA_BROKER_URL.")
        storage.require_reachable()
        broker.prepare()
        Supervisor(children).run(watch=processes.revive_embedded_server)
