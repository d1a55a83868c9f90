"""The record of one review: writing it, logging it, and taking a value back out of it."""

from collections.abc import Collection

import msgspec

from extraction.values import Blank, Origin
from memory.models.values import value_to_json
from reviewapp.accounts.models import User
from reviewapp.documents.locking import drop_claim
from reviewapp.documents.models import (
    CellName,
    CorrectionState,
    Document,
    FieldState,
    FieldValue,
    Review,
    ReviewOutcome,
)
from reviewapp.documents.table_details import reviewed_table_details
from reviewapp.documents.tables import as_reviewed_table, tables_in_order
from reviewapp.workflow.corrections import reinstate


def end_review(
    document: Document,
    rows: Collection[FieldValue],
    user: User,
    outcome: ReviewOutcome,
    reason: str,
    *,
    imported: bool = False,
) -> Review:
    """Records the locked document as this person leaves it, and frees it for the next."""
    tables = tables_in_order(document)
    review = Review.objects.create(
        document=document,
        user=user,
        stage=document.stage,
        outcome=outcome,
        reason=reason,
        doc_type=document.doc_type_id or "",
        issuer=document.issuer.name if document.issuer else "",
        # The runners-up are left out: they are most of a value's size, and no part of the decision.
        values_json={row.field_id: value_to_json(row.current) for row in rows},
        unchecked=[each.name for each in (*rows, *tables) if each.unchecked],
        notes={row.field_id: row.note for row in rows if row.note},
        tables_json={table.name: msgspec.to_builtins(as_reviewed_table(table)) for table in tables},
        seconds=document.active_seconds,
        imported=imported,
    )
    document.edits.all().delete()
    document.touched, document.escalated, document.assignee, document.active_seconds = True, False, None, 0
    drop_claim(document)
    return review


def joined_notes(earlier: str, later: str) -> str:
    if earlier in later:
        return later
    return earlier if later in earlier else f"{earlier}\n{later}"


def logged_details(review: Review) -> dict[str, object]:
    """What the audit log keeps of an approving review."""
    tables = review.tables
    cell_notes = {
        str(CellName(name, row.id, column)): note
        for name, table in tables.items()
        for row in table.rows
        for column, note in row.notes.items()
    }
    return {
        "stage": review.stage,
        "doc_type": review.doc_type,
        "issuer": review.issuer,
        "values": {name: value.text for name, value in review.values.items()},
        "blanks": {name: value.blank for name, value in review.values.items() if value.blank},
        "unchecked": [name for name in review.unchecked if name not in tables],
        "notes": review.notes,
        "tables": {name: reviewed_table_details(table) for name, table in tables.items()},
        "table_notes": {name: table.note for name, table in tables.items() if table.note} | cell_notes,
        "override_reason": review.reason,
    }


def restore_from(review: Review, row: FieldValue) -> None:
    """Gives a row that has been reset the correction, mark and note that the review left there. The caller saves it."""
    if row.formula:
        return
    name, value = row.field_id, review.values[row.field_id]
    row.unchecked, row.note = name in review.unchecked, review.notes.get(name, "")
    if value.origin != Origin.REVIEWER or value.text == row.proposed_text:
        keep_confirmed_blank(review, row)
        return
    made = review.document.corrections.filter(field=name, created_at__lte=review.finished_at)
    newest_first = made.exclude(state=CorrectionState.UNDONE).order_by("-id")
    if correction := next((each for each in newest_first if each.value.text == value.text), None):
        row.state, row.corrected_json, row.text = FieldState.CORRECTED, correction.value_json, value.text
        row.changed_by_id, row.changed_at = correction.user_id, correction.created_at
        reinstate(correction)


def keep_confirmed_blank(review: Review, row: FieldValue) -> None:
    """If the review found that the document lacks a value, a blank that nobody has looked at since says so too."""
    value = review.values[row.field_id]
    if row.formula or value.origin == Origin.FORMULA:
        return
    if value.blank == Blank.NOT_REPORTED and row.current.blank not in (None, Blank.NOT_REPORTED) and not row.unchecked:
        row.state, row.changed_by_id, row.changed_at = FieldState.ACCEPTED, review.user_id, review.finished_at
        row.corrected_json = msgspec.to_builtins(value) if row.proposed.unreadable else None
