"""Making sure that an approval is of what memory says now, and of values that the approver has been shown."""

from collections.abc import Collection
from uuid import UUID

from reviewapp.accounts.models import User
from reviewapp.base.errors import ConflictError
from reviewapp.documents.lookup import get_document
from reviewapp.documents.models import Document, FieldValue, Status
from reviewapp.documents.openings import last_opened, note_opened
from reviewapp.documents.reading_queue import waits_for_ocr_or_model
from reviewapp.documents.tables import OpenCells, open_cells, tables_in_order
from reviewapp.learning.reading_inputs import is_outdated
from reviewapp.workflow.pipeline import fail, read_document

# Memory may change again during a try, as it learns from the approval before this one.
_TRIES = 3


def catch_up(document_id: UUID | str, user: User) -> None:
    """Does here, in the approver's request, a refresh that is still due. Call it outside any transaction."""
    tries = 0
    while _is_behind(document := get_document(document_id)):
        if not document.openings.filter(user=user).exists():
            # The approver means the values as they stand now, so any that the refresh moves must be flagged.
            note_opened([document], user)
        if tries == _TRIES or waits_for_ocr_or_model(document):
            raise ConflictError("This document is being read again with what was just learned. Try again in a moment.")
        try:
            read_document(str(document.pk))
        except FileNotFoundError:
            fail(str(document.pk), "The stored file is missing.")
        tries += 1


def require_seen(document: Document, rows: Collection[FieldValue], user: User) -> None:
    """For an override that names no version. Its reason cannot cover a flag that came after its writer last looked."""
    seen = last_opened(document, user)
    tables = tables_in_order(document)
    cells = open_cells(tables)
    flagged = [each for each in (*rows, *tables) if each.awaits_reviewer or cells.get(each.name, OpenCells()).flagged]
    if unseen := [each.spec.label for each in flagged if seen and each.moved_in > seen]:
        raise ConflictError(f"Changed since you opened the document: {', '.join(unseen)}. Look at it again first.")


def _is_behind(document: Document) -> bool:
    if document.status != Status.IN_REVIEW:
        return False
    follows = any(row.follows_memory for row in document.field_values.all())
    return (follows or any(not table.held for table in tables_in_order(document))) and is_outdated(document)
