from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from reviewapp.accounts.roles import Permission
from reviewapp.cli.command import InstanceCommand, active_user
from reviewapp.history_import import importing
from reviewapp.history_import.models import ImportState
from reviewapp.history_import.plan import ImportPlan


class Command(InstanceCommand):
    help = "Preview, or with --apply import, a CSV or XLSX of approved values for uploaded documents."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="with a row for each document, or for each value")
        parser.add_argument("--apply", action="store_true", help="import it: all of it, or nothing")
        parser.add_argument("--user", default="admin", help="the admin in whose name it is done (default: admin)")

    def handle(self, *, file: Path, apply: bool, user: str, **_: Any) -> None:
        admin = active_user(user)
        if not admin.can(Permission.ADMINISTER):
            raise CommandError(f"{admin} is not an admin.")
        try:
            with file.open("rb") as content:
                sheet, plan = importing.preview(content, name=file.name, user=admin)
            self._show(plan)
            if not apply:
                self.stdout.write("This was a preview. Add --apply to import it.")
                return
            importing.confirm(sheet, user=admin)
        except OSError as error:
            raise CommandError(f"{file}: {error.strerror}.") from error
        # Run it here, in case no worker is running. If one is, whichever comes second finds the work done.
        importing.run_import(sheet.pk)
        sheet.refresh_from_db()
        if sheet.state != ImportState.DONE:
            raise CommandError(sheet.outcome)
        self.stdout.write(sheet.outcome)

    def _show(self, plan: ImportPlan) -> None:
        if plan.problems:
            raise CommandError("\n".join(["Nothing can be imported until these are fixed:", *plan.problems]))
        for column in plan.ignored_columns:
            self.stderr.write(f"The column “{column}” is ignored.")
        for planned in plan.documents:
            self.stdout.write(f"{planned.document}: {len(planned.values)} given, {len(planned.unchecked)} unchecked")
            for row, text in sorted(planned.changes, key=lambda change: change[0].pk):
                self.stdout.write(f"  {row.field_id}: {row.text or 'not reported'} -> {text or 'not reported'}")
        if plan.already_approved:
            self.stdout.write(f"Already approved with these values: {plan.already_approved:,}.")
