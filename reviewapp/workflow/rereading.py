"""Taking a value back: it is flagged with what it was and why, and read again unless a person entered it."""

from collections.abc import Collection
from uuid import UUID

from django.db import transaction

from reviewapp.accounts.models import User
from reviewapp.audit.log import record
from reviewapp.base.text import required_text
from reviewapp.documents.checking import count_flags
from reviewapp.documents.locking import lock, require_status, save_next_version
from reviewapp.documents.lookup import no_such_field
from reviewapp.documents.models import UNDECIDED, Document, FieldState, SecondLook, Status
from reviewapp.documents.reading_queue import enqueue_refresh, queue_for_reading


@transaction.atomic
def take_back(document_id: UUID | str, field: str, *, user: User, reason: str) -> Document:
    """For a document that is not decided, at any stage and whoever has claimed it. Its reviewer reads the reason."""
    reason = required_text(reason, what="reason for taking the value back")
    document = lock(document_id)
    require_status(document, UNDECIDED)
    flag_for_rereading(document, [field], reason)
    if document.is_busy:
        queue_for_reading(document)
    elif document.status == Status.IN_REVIEW:
        # A refresh that is under way may still have the old brief, so it is called off.
        document.reading += 1
        enqueue_refresh(document.pk, now=True)
    save_next_version(document, is_refresh=True)
    record(user, "document.reread", document, field=field, reason=reason)
    return document


def flag_for_rereading(document: Document, names: Collection[str], reason: str) -> None:
    """The caller saves the locked document as its next version, and has it read."""
    rows = {row.field_id: row for row in document.field_values.all()}
    for name in names:
        if (row := rows.get(name)) is None:
            raise no_such_field(name)
        row.mark_moved(document, SecondLook.at(row.current, reason))
        row.unchecked = row.held = False
        if row.state == FieldState.ACCEPTED:
            row.state, row.corrected_json = FieldState.UNTOUCHED, None
        row.save()
    document.read_with = ""
    count_flags(document, rows.values())
