"""Approving, rejecting, reopening and retrying."""

from collections.abc import Collection
from uuid import UUID

from django.template.defaultfilters import pluralize
from django.utils import timezone

from reviewapp.accounts.models import User
from reviewapp.audit.log import record
from reviewapp.base.errors import ConflictError, InvalidInputError
from reviewapp.base.text import optional_text, required_text, storable
from reviewapp.documents.checking import recheck
from reviewapp.documents.formula_values import require_no_formula
from reviewapp.documents.locking import changing, reviewing
from reviewapp.documents.lookup import no_such_field
from reviewapp.documents.models import (
    Document,
    FieldValue,
    Review,
    ReviewOutcome,
    Stage,
    Status,
    StoredTable,
    StoredValue,
)
from reviewapp.documents.reading_queue import enqueue_refresh, queue_for_reading
from reviewapp.documents.tables import open_cells, tables_in_order
from reviewapp.documents.value_details import value_details
from reviewapp.learning import review_events
from reviewapp.notices.models import Topic
from reviewapp.notices.outbox import record_and_notify
from reviewapp.tallies import recording as tallies
from reviewapp.workflow import second_review, stages, table_reviews
from reviewapp.workflow.catching_up import catch_up, require_seen
from reviewapp.workflow.extracted_tables import fill_gaps
from reviewapp.workflow.extracted_values import store_proposals
from reviewapp.workflow.removed_fields import shelve_approved_values
from reviewapp.workflow.rereading import flag_for_rereading, set_held
from reviewapp.workflow.review_records import end_review, logged_details

_PASSWORD_LENGTH = 255


class OverrideNeededError(InvalidInputError):
    """A check fails or a flagged value is untouched, and no reason to approve anyway was given."""


def approve(
    document_id: UUID | str,
    *,
    user: User,
    override_reason: str | None = None,
    unchecked: Collection[str] = (),
    version: int | None = None,
    reviewed_elsewhere: bool = False,
) -> Document:
    """Ends this stage of review. The document stays in review if a second look or a settlement must follow.

    `unchecked` names fields and tables. Values that were `reviewed_elsewhere` always keep the reason.
    """
    reason = optional_text(override_reason, what="override reason")
    if not reviewed_elsewhere:
        catch_up(document_id, user)
    with reviewing(document_id, user=user, version=version) as document:
        rows = list(document.field_values.select_related("field").order_by("id"))
        tables = tables_in_order(document)
        _mark_unchecked([*rows, *tables], unchecked)
        for table in tables:
            fill_gaps(table)
        recheck(document, rows, tables=tables)
        for row in rows:
            if row.name in unchecked and not row.unchecked:
                require_no_formula(row)
        if obstacle := obstacle_to(document, rows):
            raise ConflictError(obstacle)
        if reviewed_elsewhere and document.stage != Stage.FIRST:
            raise ConflictError(f"{document} has had its first review here, so it must be finished here.")
        objections = objections_to(document, rows, tables)
        if objections and not reason:
            raise OverrideNeededError(f"{' '.join(objections)} To approve anyway, give a reason.")
        if objections and version is None:
            require_seen(document, rows, user)
        if document.stage == Stage.SETTLEMENT:
            stages.combine_reviews(document, rows, *second_review.both_reviews(document))
        reason = reason if objections or reviewed_elsewhere else ""
        review = end_review(document, rows, user, ReviewOutcome.APPROVED, reason, imported=reviewed_elsewhere)
        _advance(document, rows, review)
    return document


def obstacle_to(document: Document, rows: Collection[FieldValue]) -> str:
    """What stands in the way of approval, whatever the reason given. Empty if nothing does."""
    if document.escalated:
        return "This document has an open question. It cannot be approved until that is answered or withdrawn."
    disputed = ["the type"] * document.doc_type_disputed + ["the issuer"] * document.issuer_disputed
    disputed += [row.spec.label for row in rows if row.disputed]
    if document.stage == Stage.SETTLEMENT:
        cells = open_cells(tables := tables_in_order(document))
        disputed += [table.spec.label for table in tables if table.disputed or cells[table.name].disputed]
    return f"Settle what the two reviews disagree on first: {', '.join(disputed)}." if disputed else ""


def objections_to(document: Document, rows: Collection[FieldValue], tables: Collection[StoredTable]) -> list[str]:
    """What stands in the way of approval without an override reason."""
    objections = [f"A check fails: {check.message}" for check in document.failed_checks]
    flagged = [row.spec.label for row in rows if row.awaits_reviewer]
    cells = open_cells(tables)
    for table in tables:
        count = cells[table.name].flagged
        parts = ["its rows"] * table.needs_attention + [f"{count:,} cell{pluralize(count)}"] * bool(count)
        flagged += [f"{table.spec.label} ({' and '.join(parts)})"] if parts else []
    if flagged:
        objections.append(f"Flagged and not yet looked at: {', '.join(flagged)}.")
    return objections


def reject(document_id: UUID | str, *, user: User, reason: str, version: int | None = None) -> Document:
    """The document keeps its stage and any open question, and carries on from there if it is returned to the queue."""
    reason = required_text(reason, what="reason for rejecting")
    with reviewing(document_id, user=user, version=version, statuses=(Status.IN_REVIEW, Status.FAILED)) as document:
        end_review(document, list(document.field_values.all()), user, ReviewOutcome.REJECTED, reason)
        _decide(document, Status.REJECTED, user)
        review_events.document_withdrawn(document)
        record(user, "document.rejected", document, reason=reason)
    return document


def reopen(
    document_id: UUID | str, *, user: User, reason: str, reread: Collection[str] = (), version: int | None = None
) -> Document:
    """Fields named in `reread` come back flagged with the reason, and are read again unless a person corrected them."""
    reason = required_text(reason, what="reason for reopening")
    with changing(document_id, statuses=(Status.APPROVED,), version=version) as document:
        document.reviews.filter(outcome=ReviewOutcome.APPROVED, reopened_at=None).update(
            reopened_at=timezone.now(), reopened_by=user, reopened_because=reason
        )
        document.status, document.decided_by, document.decided_at = Status.IN_REVIEW, None, None
        document.save()
        set_held(document, True)
        shelve_approved_values(document, doubted=reread)
        review_events.document_withdrawn(document)
        tallies.document_decided(document)
        record(user, "document.reopened", document, reason=reason)
        flag_for_rereading(document, reread, reason)
        # Bring its fields up to date: its type may have gained or lost some since the approval.
        store_proposals(document, {})
        if reread:
            queue_for_reading(document)
        elif any(each.filter(held=False).exists() for each in (document.field_values, document.tables)):
            enqueue_refresh(document.pk, now=True)
    return document


def _mark_unchecked(rows: Collection[StoredValue], names: Collection[str]) -> None:
    if unknown := sorted(set(names) - {row.name for row in rows}):
        raise InvalidInputError(str(no_such_field(unknown[0])))
    for row in rows:
        if row.name in names:
            row.unchecked, row.disputed = True, False
            row.save()


def _advance(document: Document, rows: Collection[FieldValue], review: Review) -> None:
    if document.stage == Stage.FIRST:
        if second_review.needs_second_review(document):
            stages.start_second_review(document, rows, review)
        else:
            _approve_finally(document, review)
        return
    first, second = second_review.both_reviews(document)
    disagreement = second_review.Disagreement.between(first, second)
    if document.stage == Stage.SECOND:
        table_reviews.restore_those_reviewed_once(document, first, second)
    if document.stage == Stage.SETTLEMENT:
        second_review.score_first_review(first, review, rows)
        _approve_finally(document, review, fields=disagreement.fields)
    elif disagreement:
        stages.start_settlement(document, rows, disagreement)
    else:
        stages.combine_reviews(document, rows, first, second)
        second_review.score_first_review(first, review, rows)
        _approve_finally(document, review)


def _approve_finally(document: Document, review: Review, **details: object) -> None:
    topic = Topic.AMENDED if document.reviews.exclude(reopened_at=None).exists() else Topic.APPROVED
    document.stage, document.first_reviewer, document.second_reviewer = Stage.FIRST, None, None
    document.earlier_editors = []
    table_reviews.set_aside_switched_off(document)
    _decide(document, Status.APPROVED, review.user)
    review_events.document_approved(document)
    record_and_notify(review.user, topic, document, **logged_details(review) | value_details(document), **details)


def _decide(document: Document, status: Status, user: User) -> None:
    document.status, document.decided_by, document.decided_at, document.open_flags = status, user, timezone.now(), 0
    document.save()
    tallies.document_decided(document)


def retry(document_id: UUID | str, *, user: User, password: str | None = None) -> Document:
    if password and (len(password) > _PASSWORD_LENGTH or storable(password) != password):
        raise InvalidInputError(f"A PDF's password has at most {_PASSWORD_LENGTH} characters, all printable.")
    with changing(document_id, statuses=(Status.FAILED, Status.REJECTED), version=None) as document:
        if password and (document.needs_password or not document.password):
            document.password = password
        if document.status == Status.REJECTED and document.stage == Stage.FIRST:
            # The rejection overruled any earlier approval.
            set_held(document, False)
        document.decided_by = document.decided_at = None
        document.escalated = document.questions.open().exists()
        queue_for_reading(document)
        tallies.document_decided(document)
        record(user, "document.retried", document)
    return document
