"""Moving a locked document on: to its second review, to a settlement, and from both reviews to one result."""

from collections.abc import Collection

from extraction.text.equality import same_text
from memory.issuers import registry
from reviewapp.accounts.models import User
from reviewapp.audit.log import record
from reviewapp.audit.models import Event
from reviewapp.catalog.models import DocumentType
from reviewapp.documents.checking import count_flags, follow_terms, recheck
from reviewapp.documents.models import CorrectionState, Document, FieldState, FieldValue, Review, Stage
from reviewapp.documents.reading_queue import queue_for_reading
from reviewapp.learning import review_events
from reviewapp.workflow import table_reviews
from reviewapp.workflow.corrections import withdraw_corrections
from reviewapp.workflow.identifying import forget_choices, identify
from reviewapp.workflow.removed_fields import follow_fields
from reviewapp.workflow.review_records import joined_notes, keep_confirmed_blank, logged_details, restore_from
from reviewapp.workflow.second_review import Disagreement, twice_reviewed_approval

_EDITS = (
    "value.accepted",
    "value.corrected",
    "value.noted",
    "value.unchecked",
    "table.rows_changed",
    "document.identified",
    "document.type_confirmed",
)


def start_second_review(document: Document, rows: Collection[FieldValue], first: Review) -> None:
    """Puts the document back to where the first reviewer started. Their work is kept only in their `Review`.

    That is Errata's latest reading, or the approval that two reviews had led to before the document was reopened.
    """
    corrected = [row.field_id for row in rows if row.state == FieldState.CORRECTED]
    record(first.user, "document.first_reviewed", document, **logged_details(first), corrected=corrected)
    approval, chosen_issuer = twice_reviewed_approval(document), document.issuer
    is_another = _restore_identity(document, approval)
    _clear(document, rows, hold=not is_another)
    if is_another:
        rows = [row for row in follow_fields(document)[0] if row.pk]
        _clear(document, rows, hold=False)
    for row in rows:
        if approval and row.field_id in approval.values_json:
            restore_from(approval, row)
            row.save()
    table_reviews.start_again(document, first, approval, read_again=is_another)
    document.stage, document.first_reviewer_id = Stage.SECOND, first.user_id
    document.earlier_editors = _editors(document)
    if is_another:
        # These were read as the first reviewer's type or issuer. A new reading would show what it changed them from.
        document.field_values.filter(state=FieldState.UNTOUCHED, unchecked=False, note="").delete()
        rows = list(document.field_values.all())
        queue_for_reading(document)
        document.save()
        review_events.identity_corrected(document, first.user)
        if chosen_issuer and chosen_issuer != document.issuer:
            registry.delete_if_unused(chosen_issuer)
    recheck(document, rows)


def start_settlement(document: Document, rows: Collection[FieldValue], disagreement: Disagreement) -> None:
    first, second = disagreement.first, disagreement.second
    for row in rows:
        if row.field_id in disagreement.fields:
            row.disputed = True
            row.save(update_fields=["disputed"])
    table_reviews.dispute(document, disagreement.fields)
    document.stage, document.second_reviewer_id = Stage.SETTLEMENT, second.user_id
    document.earlier_editors = _editors(document)
    document.doc_type_disputed, document.issuer_disputed = disagreement.on_type, disagreement.on_issuer
    count_flags(document, rows)
    record(
        second.user,
        "document.disputed",
        document,
        **logged_details(second),
        fields=disagreement.fields,
        first=logged_details(first),
    )


def combine_reviews(document: Document, rows: Collection[FieldValue], first: Review, second: Review) -> None:
    """The final values keep the note of each review that had them, and lose the note on a value that was overruled."""
    firsts, seconds = first.values, second.values
    for row in filter(lambda row: not row.formula, rows):
        name = row.field_id
        if name in seconds and not same_text(seconds[name].text, row.text) and row.note == second.notes.get(name):
            row.note = ""
        if name in firsts and same_text(firsts[name].text, row.text):
            row.note = joined_notes(first.notes.get(name, ""), row.note)
            keep_confirmed_blank(first, row)
        # A correction's note is part of what it teaches.
        if row.state == FieldState.CORRECTED:
            document.corrections.standing().filter(field=name).update(note=row.note)
    FieldValue.objects.bulk_update(rows, ["note", "state", "corrected_json", "changed_by", "changed_at"])
    follow_terms(document, rows)
    table_reviews.combine_notes(document, first, second)


def _editors(document: Document) -> list[int]:
    """Who has worked on it since it was last reopened. The log still has the work that was replaced or set aside."""
    events = Event.objects.filter(subject_type="document", subject_id=str(document.pk))
    reopening = events.filter(action="document.reopened").order_by("id").last()
    edits = events.filter(action__in=_EDITS, id__gt=reopening.pk if reopening else 0)
    return list(User.objects.filter(username__in=edits.values("actor")).values_list("pk", flat=True))


def _restore_identity(document: Document, approval: Review | None) -> bool:
    """Returns whether that changed the type or the issuer."""
    before = (document.doc_type_id, document.issuer_id)
    if approval is None:
        forget_choices(document)
    else:
        document.doc_type = DocumentType.objects.filter(name=approval.doc_type).first() or document.doc_type
        if document.issuer_chosen:
            document.issuer = registry.find_or_create_issuer(approval.issuer) if approval.issuer else None
        identify(document, only_remarks=True)
    return (document.doc_type_id, document.issuer_id) != before


def _clear(document: Document, rows: Collection[FieldValue], *, hold: bool) -> None:
    withdraw_corrections(document.corrections.standing(), CorrectionState.SET_ASIDE)
    for row in rows:
        row.reset()
        if row.newer and not row.held:
            row.propose(row.newer)
        row.held = hold
        row.save()
