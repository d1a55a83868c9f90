"""Keeping a document's values in step with the fields of its type, as fields are removed and come back.

A formula's value is never shelved, since it can be worked out again. A value that was read is shelved for as long as
its field has a formula.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace

from django.db import transaction
from django.db.models import F, Q, QuerySet

from extraction.checks.formulas import parse_formula, parse_formulas, with_terms
from extraction.fields import FieldSpec
from memory.models import Fact, Filing
from memory.scopes import WIDE
from reviewapp.audit.log import record
from reviewapp.audit.models import Event
from reviewapp.catalog.lookup import fields_of
from reviewapp.documents.checking import recheck
from reviewapp.documents.formula_values import work_out
from reviewapp.documents.locking import LockedDocument, lock, lock_all, save_next_version
from reviewapp.documents.lookup import blank_value
from reviewapp.documents.models import (
    Correction,
    CorrectionState,
    Document,
    FieldState,
    FieldValue,
    Review,
    ReviewOutcome,
    Stage,
    Status,
)
from reviewapp.learning import review_events
from reviewapp.tallies import recording as tallies
from reviewapp.workflow.corrections import reinstate, withdraw_corrections
from reviewapp.workflow.models import ShelvedValue
from reviewapp.workflow.review_records import restore_from
from reviewapp.workflow.second_review import latest_review

_BATCH = 1000
_TAKING_BACK = ("fact.recalled", "fact.rejected", "fact.edited", "fact.rolled_back", "fact.wording_struck")


def follow_fields(document: Document) -> tuple[list[FieldValue], bool]:
    """Shelves a locked document's values of removed fields, and brings back those of fields that have returned.

    Returns a row for each field of its type, and whether any went or came back. A new field's row is blank and unsaved.
    """
    formulas = {field.name: field.formula for field in fields_of(document.doc_type_id)}
    stored = {row.field_id: row for row in document.field_values.all()}
    rows = {name: row for name, row in stored.items() if name in formulas and bool(row.formula) == bool(formulas[name])}
    if gone := stored.keys() - rows.keys():
        _shelve(document.field_values.filter(field__in=gone))
    missing = [name for name, formula in formulas.items() if name not in rows and not formula]
    returned = [_bring_back(document, each) for each in document.shelved_values.filter(field__in=missing)]
    rows |= {row.field_id: row for row in returned}
    return [rows.get(name) or blank_value(document, name, formulas[name]) for name in formulas], bool(gone or returned)


def shelve_approved_values(document: Document, *, doubted: Collection[str]) -> None:
    """For a document that is being reopened. Its values of removed fields keep their approval, unless `doubted`."""
    names = [field.name for field in fields_of(document.doc_type_id)]
    _shelve(document.field_values.exclude(field__in=[*names, *doubted]), approved_as=str(document.doc_type_id))


def take_off_waiting_documents(doc_type: str, name: str) -> None:
    """This is not left to a job, because an approval would meanwhile cover a value that its reviewer cannot see."""
    waiting = Document.objects.filter(pk__in=[each.pk for each in _lock_waiting(doc_type)])
    _shelve(FieldValue.objects.filter(document__in=waiting, field=name))
    waiting.update(version=F("version") + 1, refreshes=0)


def put_on_waiting_documents(doc_type: str, name: str) -> None:
    """Each gets its shelved value or a blank, so that reviewers can fill the field before it has been read.

    A formula is worked out at once.
    """
    waiting, fields = {each.pk: each for each in _lock_waiting(doc_type)}, fields_of(doc_type)
    has_formula = any(field.formula for field in fields if field.name == name)
    if not has_formula:
        shelved = ShelvedValue.objects.filter(document__in=waiting, field=name).select_related("document")
        returned = [_bring_back(each.document, each).document_id for each in shelved.iterator()]
        Document.objects.filter(pk__in=returned).update(version=F("version") + 1, refreshes=0)
        blanks = [blank_value(each, name) for each in waiting.values()]
        FieldValue.objects.bulk_create(blanks, batch_size=_BATCH, ignore_conflicts=True)
    # In a list of new fields, a formula may come before its terms. It is worked out when the last of them comes.
    terms = {term for field in fields if field.formula for term in parse_formula(field.formula).terms}
    if (has_formula or name in terms) and terms <= {field.name for field in fields}:
        _work_out_afresh(list(waiting.values()), fields)


def follow_formula(doc_type: str, name: str) -> None:
    """For a field whose formula was given, changed or taken away. Approved documents keep their values."""
    take_off_waiting_documents(doc_type, name)
    put_on_waiting_documents(doc_type, name)


def _work_out_afresh(documents: list[LockedDocument], fields: list[FieldSpec]) -> None:
    formulas = parse_formulas(fields)
    names = with_terms(list(formulas), formulas)
    for start in range(0, len(documents), _BATCH):
        batch = documents[start : start + _BATCH]
        _shelve(FieldValue.objects.filter(document__in=batch, field__in=formulas))
        rows = defaultdict(list)
        for row in FieldValue.objects.filter(document__in=batch, field__in=names).defer("newer_json"):
            rows[row.document_id].append(row)
        new: list[FieldValue] = []
        for document in batch:
            blanks = [blank_value(document, name, formula.text) for name, formula in formulas.items()]
            new += work_out([*rows[document.pk], *blanks], fields)
        FieldValue.objects.bulk_create(new, batch_size=_BATCH)
        changed = Document.objects.filter(pk__in=[each.pk for each in batch])
        changed.update(version=F("version") + 1, refreshes=F("refreshes") + 1)


def restore_to_approved_documents(doc_type: str, name: str) -> None:
    """For the documents that were approved while the field was off."""
    shelved = ShelvedValue.objects.filter(field=name, document__doc_type=doc_type, document__status=Status.APPROVED)
    # One that was approved with a formula's value in its place keeps that.
    shelved = shelved.exclude(document__in=FieldValue.objects.filter(field=name).values("document"))
    for document_id in list(shelved.values_list("document", flat=True)):
        with transaction.atomic():
            document = lock(document_id)
            if value := shelved.filter(document=document).first():
                _restore_to_approved(document, value)


def _lock_waiting(doc_type: str) -> list[LockedDocument]:
    # Without the lock, a document that is being approved would gain or lose a value behind its approval.
    return lock_all(Document.objects.filter(doc_type=doc_type, status=Status.IN_REVIEW).only("decided_at"))


def _shelve(rows: QuerySet[FieldValue], *, approved_as: str = "") -> None:
    standing = Correction.objects.standing().filter(
        document__in=rows.values("document"), field__in=rows.values("field")
    )
    corrections = {(each.document_id, each.field_id): each for each in standing}
    read = rows.filter(formula="").iterator()
    shelved = [ShelvedValue.of(row, corrections.get((row.document_id, row.field_id)), approved_as) for row in read]
    ShelvedValue.objects.bulk_create(shelved, batch_size=_BATCH)
    withdraw_corrections(corrections.values(), CorrectionState.SHELVED)
    rows.delete()


def _bring_back(document: Document, shelved: ShelvedValue) -> FieldValue:
    row, correction = shelved.as_row(document), shelved.correction
    row.disputed &= document.stage == Stage.SETTLEMENT
    first = _first_review_if_shelved_earlier(document, shelved)
    if first and document.stage == Stage.SECOND:
        # The second review stays blind.
        _set_aside(row, correction)
        if row.field_id in {field.name for field in fields_of(first.doc_type)}:
            _doubt(row, "The first review did not cover this field, which had been removed.")
    elif first and document.stage == Stage.SETTLEMENT and row.field_id in first.own_values:
        # Only the first review covered it, so the admin gives it its second look.
        _set_aside(row, correction)
        restore_from(first, row)
        row.disputed = True
    elif correction:
        reinstate(correction)
    if _lesson_was_taken_back(document, shelved, row):
        row.state, row.unchecked = FieldState.UNTOUCHED, document.status == Status.APPROVED
        _doubt(row, "A rule for this field was changed or recalled while the field was removed.")
    row.save()
    shelved.delete()
    return row


def _first_review_if_shelved_earlier(document: Document, shelved: ShelvedValue) -> Review | None:
    """For a document past its first review, if the value was shelved before the current stage began."""
    if document.stage == Stage.FIRST:
        return None
    previous = latest_review(document, Stage.FIRST if document.stage == Stage.SECOND else Stage.SECOND)
    return latest_review(document, Stage.FIRST) if shelved.shelved_at < previous.finished_at else None


def _set_aside(row: FieldValue, correction: Correction | None) -> None:
    row.reset()
    row.held = True
    withdraw_corrections([correction] if correction else [], CorrectionState.SET_ASIDE)


def _doubt(row: FieldValue, reason: str) -> None:
    row.propose(replace(row.proposed, doubts=(*row.proposed.doubts, reason)))


def _lesson_was_taken_back(document: Document, shelved: ShelvedValue, row: FieldValue) -> bool:
    """A fact recall cannot reach a shelved value, so one that the fact may have shaped must be checked again."""
    if not row.shaped_by_memory or row.state == FieldState.CORRECTED:
        return False
    facts = Fact.objects.filter(WIDE | Q(issuer=document.issuer_id), field=row.field_id).values_list("pk", flat=True)
    events = Event.objects.filter(subject_type="fact", subject_id__in=list(map(str, facts)), at__gt=shelved.shelved_at)
    return events.filter(action__in=_TAKING_BACK).exists()


def _restore_to_approved(document: LockedDocument, shelved: ShelvedValue) -> None:
    """The latest approval did not cover the value. Unless an earlier one still does, it comes back unchecked."""
    rejections = document.reviews.filter(outcome=ReviewOutcome.REJECTED, finished_at__gt=shelved.shelved_at)
    is_approved = shelved.approved_as == document.doc_type_id and not rejections.exists()
    row = _bring_back(document, shelved)
    row.unchecked |= not is_approved
    row.save(update_fields=["unchecked"])
    recheck(document, list(document.field_values.all()))
    document.open_flags = 0
    save_next_version(document)
    record(None, "value.restored", document, field=row.field_id, value=row.text, unchecked=row.unchecked)
    # Memory takes the document in again, but it keeps its place in the order of approvals.
    review_events.document_approved(document)
    Filing.objects.filter(key=str(document.pk)).update(approved_at=document.decided_at)
    tallies.document_decided(document)
