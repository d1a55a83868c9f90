from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from django.utils import timezone

from reviewapp.backup.save import save
from reviewapp.cli.command import ErrataCommand


class Command(ErrataCommand):
    help = "Write the database and the stored files to one unencrypted file. The instance can keep running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "target", type=Path, nargs="?", default=Path(), help="a folder, or a new file's name that ends in .zip"
        )

    def handle(self, *, target: Path, **_: Any) -> None:
        if target.is_dir():
            target /= f"errata-{timezone.now():%Y%m%d-%H%M%S}.zip"
        elif target.suffix.lower() != ".zip":
            # The folder is not created, since it may be a share that is not mounted.
            raise CommandError(f"There is no folder {target}. Create it, or name a file that ends in .zip.")
        if target.exists():
            raise CommandError(f"{target} exists already, and a backup never overwrites.")
        if "documents_document" not in connection.introspection.table_names():
            place = settings.ERRATA_DATA_DIR if settings.ERRATA_EMBEDDED_DATABASE else "DATABASE_URL"
            raise CommandError(f"There is no instance to back up in {place}.")
        try:
            saved = save(target)
        except OSError as error:
            raise CommandError(f"{target} could not be written: {error.strerror}.") from None
        size = target.stat().st_size / 2**20
        self.stdout.write(f"Wrote {target}: the database and {len(saved.manifest.files)} files, {size:.1f} MB.")
        if saved.damaged:
            raise CommandError(
                f"The originals of these documents are missing or altered in storage: {', '.join(saved.damaged)}. "
                "Keep your earlier backups."
            )
