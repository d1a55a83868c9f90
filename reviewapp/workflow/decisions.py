"""Approving, rejecting, reopening and retrying."""

from collections.abc import Collection
from uuid import UUID

from django.utils import timezone

from memory.models.values import value_to_json
from reviewapp.accounts.models import User
from reviewapp.audit.log import record
from reviewapp.base.errors import ConflictError, InvalidInputError
from reviewapp.base.text import optional_text, required_text, storable
from reviewapp.documents.checking import count_flags, recheck
from reviewapp.documents.locking import changing, drop_claim, reviewing
from reviewapp.documents.lookup import no_such_field
from reviewapp.documents.models import Document, FieldValue, Review, ReviewOutcome, Stage, Status
from reviewapp.documents.reading_queue import enqueue_refresh, queue_for_reading
from reviewapp.documents.value_details import value_details
from reviewapp.learning import review_events
from reviewapp.notices.models import Topic
from reviewapp.notices.outbox import record_and_notify
from reviewapp.tallies import recording as tallies
from reviewapp.workflow import second_review
from reviewapp.workflow.catching_up import catch_up, require_seen
from reviewapp.workflow.extracted_values import store_proposals
from reviewapp.workflow.removed_fields import shelve_approved_values
from reviewapp.workflow.rereading import flag_for_rereading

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

    Values that were `reviewed_elsewhere` always keep the reason.
    """
    reason = optional_text(override_reason, what="override reason")
    if not reviewed_elsewhere:
        catch_up(document_id, user)
    with reviewing(document_id, user=user, version=version) as document:
        rows = list(document.field_values.select_related("field").order_by("id"))
        _mark_unchecked(rows, unchecked)
        recheck(document, rows)
        if disputed := [row.spec.label for row in rows if row.disputed]:
            raise ConflictError(f"Settle the values that the two reviews disagree on first: {', '.join(disputed)}.")
        objections = objections_to(document, rows)
        if objections and not reason:
            raise OverrideNeededError(f"{' '.join(objections)} To approve anyway, give a reason.")
        if objections and version is None:
            require_seen(document, rows, user)
        if document.stage != Stage.FIRST and not second_review.has_anything_to_compare(document, rows):
            document.stage = Stage.FIRST
        review = _end_stage(
            document, rows, user, ReviewOutcome.APPROVED, reason if objections or reviewed_elsewhere else ""
        )
        if reviewed_elsewhere:
            review.imported = True
            review.save(update_fields=["imported"])
        _advance(document, rows, review)
    return document


def objections_to(document: Document, rows: Collection[FieldValue]) -> list[str]:
    """What stands in the way of approval without an override reason."""
    objections = [f"A check fails: {check.message}" for check in document.failed_checks]
    if flagged := [row.spec.label for row in rows if row.needs_attention]:
        objections.append(f"Flagged and not yet looked at: {', '.join(flagged)}.")
    return objections


def reject(document_id: UUID | str, *, user: User, reason: str, version: int | None = None) -> Document:
    reason = required_text(reason, what="reason for rejecting")
    with reviewing(document_id, user=user, version=version, statuses=(Status.IN_REVIEW, Status.FAILED)) as document:
        _end_stage(document, list(document.field_values.all()), user, ReviewOutcome.REJECTED, reason)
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
        document.field_values.update(held=True)
        shelve_approved_values(document, doubted=reread)
        review_events.document_withdrawn(document)
        tallies.document_decided(document)
        record(user, "document.reopened", document, reason=reason)
        flag_for_rereading(document, reread, reason)
        # Bring its fields up to date: its type may have gained or lost some since the approval.
        store_proposals(document, {})
        if reread:
            queue_for_reading(document)
        elif document.field_values.filter(held=False).exists():
            enqueue_refresh(document.pk, now=True)
    return document


def _mark_unchecked(rows: Collection[FieldValue], names: Collection[str]) -> None:
    if unknown := sorted(set(names) - {row.field_id for row in rows}):
        raise InvalidInputError(str(no_such_field(unknown[0])))
    for row in rows:
        if row.field_id in names:
            row.unchecked, row.disputed = True, False
            row.save(update_fields=["unchecked", "disputed"])


def _end_stage(
    document: Document, rows: Collection[FieldValue], user: User, outcome: ReviewOutcome, reason: str
) -> Review:
    review = Review.objects.create(
        document=document,
        user=user,
        stage=document.stage,
        outcome=outcome,
        reason=reason,
        # The runners-up are left out: they are most of a value's size, and no part of the decision.
        values_json={row.field_id: value_to_json(row.current) for row in rows},
        unchecked=[row.field_id for row in rows if row.unchecked],
        seconds=document.active_seconds,
    )
    document.edits.all().delete()
    document.touched, document.escalated, document.assignee, document.active_seconds = True, False, None, 0
    drop_claim(document)
    return review


def _advance(document: Document, rows: Collection[FieldValue], review: Review) -> None:
    if document.stage == Stage.FIRST:
        if second_review.needs_second_review(document):
            second_review.start_second_review(document, rows, review)
            record(review.user, "document.first_reviewed", document, override_reason=review.reason)
            return
    else:
        first = second_review.latest_review(document, Stage.FIRST)
        if document.stage == Stage.SECOND and (disputed := second_review.differences(first, rows)):
            _hand_to_admins(document, rows, disputed, review)
            return
        second_review.score_first_review(first, rows)
    _approve_finally(document, rows, review)


def _hand_to_admins(
    document: Document, rows: Collection[FieldValue], disputed: Collection[FieldValue], review: Review
) -> None:
    for row in disputed:
        row.disputed = True
        row.save(update_fields=["disputed"])
    document.stage = Stage.SETTLEMENT
    count_flags(document, rows)
    record(review.user, "document.disputed", document, fields=[row.field_id for row in disputed])


def _approve_finally(document: Document, rows: Collection[FieldValue], review: Review) -> None:
    amended = document.reviews.exclude(reopened_at=None).exists()
    _decide(document, Status.APPROVED, review.user)
    review_events.document_approved(document)
    record_and_notify(
        review.user,
        Topic.AMENDED if amended else Topic.APPROVED,
        document,
        **value_details(document),
        unchecked=review.unchecked,
        override_reason=review.reason,
    )


def _decide(document: Document, status: Status, user: User) -> None:
    document.status, document.decided_by, document.decided_at = status, user, timezone.now()
    document.stage, document.first_reviewer, document.open_flags = Stage.FIRST, None, 0
    document.field_values.filter(disputed=True).update(disputed=False)
    document.save()
    tallies.document_decided(document)


def retry(document_id: UUID | str, *, user: User, password: str | None = None) -> Document:
    if password and (len(password) > _PASSWORD_LENGTH or storable(password) != password):
        raise InvalidInputError(f"A PDF's password has at most {_PASSWORD_LENGTH} characters, all printable.")
    with changing(document_id, statuses=(Status.FAILED, Status.REJECTED), version=None) as document:
        if password and (document.needs_password or not document.password):
            document.password = password
        if document.status == Status.REJECTED:
            # The rejection overruled any earlier approval.
            document.field_values.update(held=False)
        document.decided_by = document.decided_at = None
        queue_for_reading(document)
        tallies.document_decided(document)
        record(user, "document.retried", document)
    return document
