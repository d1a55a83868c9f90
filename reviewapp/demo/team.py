"""A made-up team at work, through the same services as the screens, on a clock that is set back."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from random import Random

import time_machine
from django.conf import settings
from django.utils import timezone

from extraction.table_values import matching_rows
from extraction.values import TableRow, Value
from reviewapp.accounts.models import User
from reviewapp.accounts.roles import Role
from reviewapp.audit.log import record
from reviewapp.demo.reports import DemoFiling
from reviewapp.demo.story import send
from reviewapp.documents import claims
from reviewapp.documents.lookup import get_document
from reviewapp.documents.models import Document, StoredTable
from reviewapp.documents.tables import Row, rows_of, tables_in_order
from reviewapp.jobs import attempts
from reviewapp.jobs.queue import SOON
from reviewapp.jobs.registry import kinds
from reviewapp.workflow import corrections, decisions
from reviewapp.workflow.entered_values import typed_value
from reviewapp.workflow.table_rows import CellEdit, RowEdit, TypedCell, set_rows, with_evidence
from reviewapp.workflow.uploads import UploadOptions

REVIEWERS = ("demo-reviewer-1", "demo-reviewer-2", "demo-reviewer-3")
ADMIN, MANAGER = "demo-admin", "demo-manager"
_ROLES = {**dict.fromkeys(REVIEWERS, Role.REVIEWER), ADMIN: Role.ADMIN, MANAGER: Role.MANAGER}


def staff(username: str) -> User:
    """Finds or creates a demo user. It has no password, so nobody can sign in as it until an admin sets one."""
    if user := User.objects.filter(username=username).first():
        return user
    user = User.objects.create_user(username, role=_ROLES[username])
    record(None, "user.created", user, username=username, role=user.role)
    return user


class DemoTeam:
    """Use it inside a transaction, which hides its jobs from the workers: they must run here, on the demo's clock."""

    def __init__(self, clock: time_machine.Traveller, chance: Random) -> None:
        self._clock, self._chance = clock, chance

    def receive(self, filing: DemoFiling, options: UploadOptions | None = None) -> Document:
        document = send(filing, staff(REVIEWERS[0]), options)
        run_due_jobs()
        return get_document(document.pk)

    def review(self, document: Document, filing: DemoFiling, username: str) -> Document:
        """Some hours later, makes the document's values and tables those of the filing and approves it."""
        self.pass_time(1800, 6 * 3600)
        user, wanted = staff(username), filing.truth
        document = claims.claim(document.pk, user=user)
        self.pass_time(25, 50)
        for row in document.field_values.order_by("id"):
            if row.text != wanted[row.field_id]:
                self.pass_time(20, 45)
                entered = typed_value(document, row.field_id, wanted[row.field_id], literal=True)
                corrections.correct(document.pk, [entered], user=user)
            elif row.needs_attention:
                self.pass_time(3, 9)
                corrections.accept(document.pk, [row.field_id], user=user)
        for table in tables_in_order(document):
            self._review_table(table, filing.tables[table.name], user)
        document = decisions.approve(document.pk, user=user, override_reason="Checked against the pages.")
        run_due_jobs()
        return document

    def _review_table(self, table: StoredTable, wanted: Sequence[Mapping[str, str | None]], user: User) -> None:
        """One that is right and has no flag costs a glance."""
        self.pass_time(3, 8)
        rows = rows_of(table)
        true_rows = [TableRow({name: Value(text) for name, text in row.items()}) for row in wanted]
        matched = matching_rows(true_rows, [row.values for row in rows], table.definition.key)
        edits = [_edit(rows[matched[index]] if index in matched else None, row) for index, row in enumerate(wanted)]
        if table.needs_attention or edits != [RowEdit(row.id) for row in rows]:
            self.pass_time(20, 60)
            document = get_document(table.document_id)
            edits = with_evidence(document, table.name, edits, version=document.version)
            set_rows(document.pk, table.name, edits, complete=True, user=user, version=document.version)

    def pass_time(self, least_seconds: int, most_seconds: int) -> None:
        self._clock.shift(timedelta(seconds=self._chance.uniform(least_seconds, most_seconds)))


def _edit(row: Row | None, wanted: Mapping[str, str | None]) -> RowEdit:
    cells = {}
    for name, text in wanted.items():
        if row is None or row.cells[name].text != text:
            cells[name] = CellEdit(typed=TypedCell(text))
        elif row.cells[name].needs_attention:
            cells[name] = CellEdit(accept=True)
    return RowEdit(row.id if row else None, cells)


def run_due_jobs(queues: Sequence[str] = ("documents", "scans", "learning")) -> None:
    """Runs the demo's own jobs. Other jobs are not yet due on its clock, and background work is left to the workers."""
    while job := attempts.claim(queues, due_by=timezone.now() + SOON):
        kinds()[job.kind].handler(**job.arguments)
        attempts.finish(job)
        attempts.release(job)


@contextmanager
def team_at(moment: datetime, *, seed: int, memory: bool) -> Iterator[DemoTeam]:
    configured = settings.ERRATA_MEMORY
    settings.ERRATA_MEMORY = configured and memory
    try:
        with time_machine.travel(moment.timestamp()) as clock:
            yield DemoTeam(clock, Random(seed))
            run_due_jobs()
    finally:
        settings.ERRATA_MEMORY = configured
