from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from reviewapp.backup.archive import open_archive, verified_manifest
from reviewapp.backup.restore import restore
from reviewapp.cli.command import ErrataCommand


class Command(ErrataCommand):
    help = "Check a backup against its hashes, and restore it into an empty instance."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("backup", type=Path, help="a file that `errata backup` wrote")
        parser.add_argument("--check", action="store_true", help="only check the backup")

    def handle(self, *, backup: Path, check: bool, **_: Any) -> None:
        with open_archive(backup) as content:
            manifest = verified_manifest(content)
            self.stdout.write(f"The backup of {manifest.made_at:%Y-%m-%d %H:%M} UTC is intact.")
            if not check:
                restore(content, manifest)
                self.stdout.write(f"Restored the database and {len(manifest.files)} files.")
