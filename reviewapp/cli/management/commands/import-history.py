from argparse import ArgumentParser
from pathlib import Path
from typing import Any
from uuid import UUID

from django.core.management import CommandError

from reviewapp.accounts.roles import Permission
from reviewapp.cli.command import InstanceCommand, active_user
from reviewapp.history_import import importing
from reviewapp.history_import.models import ImportState
from reviewapp.history_import.preview import Preview


class Command(InstanceCommand):
    help = "Preview, or with --apply import, a CSV or XLSX of approved values for uploaded documents."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="with a row for each document, or for each value")
        parser.add_argument("--apply", action="store_true", help="import the documents that pass their checks")
        parser.add_argument(
            "--despite-objections",
            metavar="DOCUMENT",
            action="append",
            default=[],
            help="also import this failing document, named by its file or id (repeatable)",
        )
        parser.add_argument("--user", default="admin", help="the admin in whose name it is done (default: admin)")

    def handle(self, *, file: Path, apply: bool, despite_objections: list[str], user: str, **_: Any) -> None:
        admin = active_user(user)
        if not admin.can(Permission.ADMINISTER):
            raise CommandError(f"{admin} is not an admin.")
        try:
            with file.open("rb") as content:
                sheet, preview = importing.preview(content, name=file.name, user=admin)
            self._show(preview)
            confirmed = [_document_called(name, preview) for name in despite_objections]
            if not apply:
                self.stdout.write("This was a preview. Add --apply to import it.")
                return
            importing.confirm(sheet, user=admin, despite_objections=confirmed)
        except OSError as error:
            raise CommandError(f"{file}: {error.strerror}.") from error
        # Run it here, in case no worker is running. If one is, whichever comes second finds the work done.
        importing.run_import(sheet.pk)
        sheet.refresh_from_db()
        if sheet.state != ImportState.DONE:
            raise CommandError(sheet.outcome)
        self.stdout.write(sheet.outcome)

    def _show(self, preview: Preview) -> None:
        for sheet in preview.ignored_sheets:
            self.stderr.write(f"Ignored: the sheet {sheet}")
        for column in preview.ignored_columns:
            self.stderr.write(f"The column “{column}” is ignored.")
        for row in preview.ignored_rows:
            self.stderr.write(f"Ignored: {row}")
        if preview.problems:
            raise CommandError("\n".join(["Nothing can be imported until these are fixed:", *preview.problems]))
        for scale in preview.scales:
            self.stdout.write(scale)
        for each in preview.documents:
            then = ", then a second review" if each.second_review else ""
            self.stdout.write(f"{each.file_name}: {each.given} given, {len(each.unchecked)} unchecked{then}")
            for change in each.changes:
                was = change.was_blank.wording.lower() if change.was_blank else change.was
                line = f"  {change.field}: {was} -> {change.text or 'not reported'}"
                self.stdout.write(f"{line} {change.warning}".rstrip())
            for objection in each.objections:
                self.stdout.write(f"  Objection: {objection}")
        if preview.already_approved:
            self.stdout.write(f"Already approved with these values: {preview.already_approved:,}.")
        if preview.failing:
            self.stdout.write(f"Imported only if named with --despite-objections: {len(preview.failing):,}.")


def _document_called(name: str, preview: Preview) -> UUID:
    found = [each.id for each in preview.documents if name in (each.file_name, str(each.id))]
    if not found:
        raise CommandError(f"The preview has no document “{name}”.")
    if len(found) > 1:
        raise CommandError(f"Several documents are called “{name}”. Give an id: {', '.join(map(str, found))}.")
    return found[0]
