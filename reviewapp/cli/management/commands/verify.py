from argparse import ArgumentParser
from itertools import chain
from typing import Any

from django.core.management import CommandError

from reviewapp.audit import verification
from reviewapp.cli.command import InstanceCommand
from reviewapp.documents.models import Document


class Command(InstanceCommand):
    help = "Check the audit log's hash chain, the approved values and tables, and the stored files."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--head", help="a digest that an earlier run printed, which must still be in the chain")

    def handle(self, *, head: str | None, **_: Any) -> None:
        last, files, faults = verification.head(), Document.objects.count(), 0
        for fault in chain(
            verification.chain_faults(known_head=head.strip().lower() if head else None),
            verification.value_faults(),
            verification.table_faults(),
            verification.file_faults(),
        ):
            self.stderr.write(fault)
            faults += 1
        if faults:
            raise CommandError(f"Verification failed. Faults found: {faults:,}.")
        self.stdout.write(f"All intact. Events: {last.position if last else 0:,}. Files: {files:,}.")
        if last:
            self.stdout.write(f"Head: {last.digest}")
