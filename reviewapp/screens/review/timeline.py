"""The entries of a document's History dialog."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from extraction.fields import FieldSpec
from reviewapp.accounts.models import User
from reviewapp.catalog.models import Field
from reviewapp.documents.models import CorrectionState, Document, Review, ReviewOutcome, Stage
from reviewapp.web.display import field_value


@dataclass(frozen=True, slots=True)
class TimelineEntry:
    at: datetime
    user: User | None
    text: str
    remark: str = ""
    tone: str = ""
    # Label and value, for an approval.
    values: tuple[tuple[str, str], ...] = ()


def timeline_of(document: Document) -> list[TimelineEntry]:
    """Newest first. During a second review, all that came before it is withheld, so that it stays blind."""
    reviews = list(document.reviews.select_related("user", "reopened_by").order_by("id"))
    fields = {field.name: field.spec_on(document.doc_type) for field in Field.objects.all()}
    events = [
        *_corrections(document),
        *_questions(document),
        *(event for review in reviews for event in _decisions(review, fields, _approval(review, reviews))),
    ]
    if document.stage == Stage.SECOND and reviews:
        handed_on = reviews[-1].finished_at
        events = [event for event in events if event.at > handed_on]
        events.append(
            TimelineEntry(handed_on, None, "First review finished. It stays hidden until the second is done.")
        )
    events.append(TimelineEntry(document.uploaded_at, document.uploaded_by, f"Uploaded {document.file_name}"))
    if document.ready_at:
        events.append(TimelineEntry(document.ready_at, None, "Read and ready for review"))
    # Drop duplicates: one reopening is recorded on each of the approvals that it undoes.
    return sorted(dict.fromkeys(events), key=lambda event: event.at, reverse=True)


def _corrections(document: Document) -> Iterator[TimelineEntry]:
    for correction in document.corrections.select_related("user", "field"):
        field = correction.field.spec_on(document.doc_type)
        was, now = (field_value(value, field.type) for value in (correction.proposed, correction.value))
        state = "" if correction.state == CorrectionState.STANDING else f" ({correction.get_state_display().lower()})"
        yield TimelineEntry(
            correction.created_at, correction.user, f"{field.label}: {was} → {now}{state}", correction.note, "info"
        )


def _questions(document: Document) -> Iterator[TimelineEntry]:
    for question in document.questions.select_related("asked_by", "answered_by"):
        yield TimelineEntry(question.asked_at, question.asked_by, "Asked an admin", question.text, "warn")
        if question.answered_at:
            yield TimelineEntry(question.answered_at, question.answered_by, "Answered", question.answer, "warn")


def _approval(review: Review, reviews: Sequence[Review]) -> str:
    if review.stage == Stage.SETTLEMENT:
        return "Settled and approved"
    following = next((later.stage for later in reviews if later.pk > review.pk), None)
    twice = Stage.SECOND in (review.stage, following)
    return f"Approved in {review.get_stage_display().lower()}" if twice else "Approved"


def _decisions(review: Review, fields: Mapping[str, FieldSpec], approval: str) -> Iterator[TimelineEntry]:
    if review.outcome == ReviewOutcome.REJECTED:
        yield TimelineEntry(review.finished_at, review.user, "Rejected", review.reason, "danger")
        return
    values = tuple(
        (fields[name].label, field_value(value, fields[name].type) + " (unchecked)" * (name in review.unchecked))
        for name, value in review.values.items()
        if name in fields
    )
    remark = f"Override: {review.reason}" if review.reason else ""
    yield TimelineEntry(review.finished_at, review.user, approval, remark, "ok", tuple(sorted(values)))
    if review.reopened_at:
        yield TimelineEntry(review.reopened_at, review.reopened_by, "Reopened", review.reopened_because, "warn")
