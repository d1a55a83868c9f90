from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.management import CommandError

from memory.embeddings import EmbedderUnavailableError
from memory.episodes.summaries import archive_old_episodes
from memory.store import Subject
from memory.upkeep import reindex
from reviewapp.base.storage import replace_file
from reviewapp.cli.command import InstanceCommand
from reviewapp.memory_admin import transfer


class Command(InstanceCommand):
    help = "Export, import, archive or re-index memory."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        exporting = actions.add_parser("export", help="Write memory to a JSON file.")
        exporting.add_argument("file", type=Path)
        exporting.add_argument("--no-episodes", action="store_true", help="Write only facts and lessons.")
        importing = actions.add_parser("import", help="Bring in an export. Its facts arrive pending.")
        importing.add_argument("file", type=Path)
        importing.add_argument("--collection", help="The collection's name. By default, the file's.")
        actions.add_parser("archive", help="Fold old episodes into their issuers' summaries.")
        actions.add_parser("reindex", help="Make every vector and index afresh.")

    def handle(self, *args: Any, action: str, **options: Any) -> None:
        try:
            if action == "export":
                self._export(options["file"], with_episodes=not options["no_episodes"])
            elif action == "import":
                self._import(options["file"], options["collection"])
            elif action == "archive":
                self.stdout.write(f"Episodes archived: {archive_old_episodes()}.")
            else:
                self._reindex()
        except EmbedderUnavailableError as error:
            raise CommandError(str(error)) from error
        except OSError as error:
            raise CommandError(f"{options.get('file')}: {error.strerror}.") from error

    def _export(self, path: Path, *, with_episodes: bool) -> None:
        replace_file(path, transfer.exported(user=None, with_episodes=with_episodes))
        self.stdout.write(f"Memory was written to {path}.")

    def _import(self, path: Path, collection: str | None) -> None:
        with path.open("rb") as file:
            accepted = transfer.accept_import(File(file), collection=collection, user=None)
        try:
            done = transfer.finish_import(accepted.pk)
        except BaseException:
            transfer.give_up("It was interrupted.", accepted.pk)
            raise
        self.stdout.write(f"Imported into “{done.collection}”. Pending facts: {done.facts}. Episodes: {done.episodes}.")
        for reason, count in done.skipped.items():
            self.stdout.write(f"Left out {count}: {reason}.")

    def _reindex(self) -> None:
        reindex.rebuild_indexes()
        self.stdout.write("Indexes were rebuilt.")
        renewed = 0
        for subject in Subject:
            after = 0
            while keys := reindex.reembed_batch(subject, after=after, everything=True):
                after, renewed = keys[-1], renewed + len(keys)
        self.stdout.write(f"Vectors renewed: {renewed}.")
