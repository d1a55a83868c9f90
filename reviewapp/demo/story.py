"""What a newcomer meets first: two filings of one issuer, at the head of the queue."""

import io
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from reviewapp.accounts.models import User
from reviewapp.administration.tables import update_table
from reviewapp.base.errors import ConflictError
from reviewapp.catalog.models import TypeTable
from reviewapp.demo.companies import QUILLFEATHER
from reviewapp.demo.models import Demo
from reviewapp.demo.reports import DemoFiling, report
from reviewapp.documents.models import Document, Priority
from reviewapp.workflow.uploads import UploadOptions, first_document, upload


def story_filings(year: int) -> list[DemoFiling]:
    """The two latest annual reports, as of that year."""
    return [report(QUILLFEATHER, 4 * (year - back) + 3) for back in (2, 1)]


@transaction.atomic
def begin() -> Demo:
    if demo := Demo.objects.first():
        return demo
    if Document.objects.exists():
        raise ConflictError(
            "This instance has documents of its own, and made-up ones would spoil its figures. "
            "Set ERRATA_DATA_DIR to a new folder."
        )
    for table in TypeTable.objects.filter(built_in=True):
        update_table(table, label=table.label, enabled=True, user=None)
    today = timezone.localdate()
    first, second = (
        send(filing, None, UploadOptions(Priority.URGENT, today + timedelta(days=days)))
        for days, filing in enumerate(story_filings(today.year), 1)
    )
    return Demo.objects.create(started_at=timezone.now(), first=first, second=second)


def send(filing: DemoFiling, user: User | None, options: UploadOptions | None = None) -> Document:
    return first_document(upload(io.BytesIO(filing.content), name=filing.file_name, user=user, options=options))
