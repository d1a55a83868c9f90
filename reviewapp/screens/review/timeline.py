"""The entries of a document's History dialog."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from extraction.fields import FieldSpec
from reviewapp.accounts.models import User
from reviewapp.audit.models import Event
from reviewapp.catalog.models import Field
from reviewapp.documents.models import CorrectionState, Document, Review, ReviewOutcome, Stage
from reviewapp.documents.table_labels import TableLabels
from reviewapp.screens.review.table_timeline import reviewed_tables, table_saves
from reviewapp.web.display import field_value
from reviewapp.web.labels import Labels
from reviewapp.web.table_events import ValueLabels
from reviewapp.workflow.second_review import latest_review

_PLAIN_EVENTS = {
    "document.retried": "Returned to the queue",
    "document.type_confirmed": "Confirmed as of no known type",
}


@dataclass(frozen=True, slots=True)
class TimelineEntry:
    at: datetime
    user: User | str | None
    text: str
    remark: str = ""
    tone: str = ""
    # Label, value and note, for a review.
    values: tuple[tuple[str, str, str], ...] = ()


def timeline_of(document: Document) -> list[TimelineEntry]:
    """Newest first. During a second review, all that came before it is withheld, so that it stays blind."""
    reviews = list(document.reviews.select_related("user", "reopened_by").order_by("id"))
    fields = {field.name: field.spec_on(document.doc_type) for field in Field.objects.all()}
    labels = ValueLabels(Labels(), TableLabels(), document.doc_type_id, document.pk)
    events = [
        *_corrections(document),
        *(TimelineEntry(*save, tone="info") for save in table_saves(document, labels)),
        *_questions(document),
        *_logged(document, labels.catalog),
        *(
            event
            for review in reviews
            for event in _decisions(review, fields, labels, _approval(document, review, reviews))
        ),
    ]
    if document.stage == Stage.SECOND:
        handed_on = latest_review(document, Stage.FIRST).finished_at
        events = [event for event in events if event.at > handed_on]
        events.append(
            TimelineEntry(handed_on, None, "First review finished. It stays hidden until the second is done.")
        )
    events.append(TimelineEntry(document.uploaded_at, document.uploaded_by, _upload(document)))
    if document.ready_at:
        events.append(TimelineEntry(document.ready_at, None, "Read and ready for review"))
    # Drop duplicates: one reopening is recorded on each of the approvals that it undoes.
    return sorted(dict.fromkeys(events), key=lambda event: event.at, reverse=True)


def _upload(document: Document) -> str:
    doc_type = f" as “{Labels().types.get(name, name)}”" if (name := document.given_type) else ""
    return f"Uploaded {document.file_name}{doc_type}{document.given_issuer and f' from {document.given_issuer}'}"


def _corrections(document: Document) -> Iterator[TimelineEntry]:
    for correction in document.corrections.select_related("user", "field"):
        field = correction.field.spec_on(document.doc_type)
        was, now = (field_value(value, field.type) for value in (correction.proposed, correction.value))
        state = "" if correction.state == CorrectionState.STANDING else f" ({correction.get_state_display().lower()})"
        yield TimelineEntry(
            correction.created_at, correction.user, f"{field.label}: {was} → {now}{state}", correction.note, "info"
        )


def _questions(document: Document) -> Iterator[TimelineEntry]:
    for question in document.questions.select_related("asked_by", "answered_by", "withdrawn_by"):
        yield TimelineEntry(question.asked_at, question.asked_by, "Asked an admin", question.text, "warn")
        if question.answered_at:
            yield TimelineEntry(question.answered_at, question.answered_by, "Answered", question.answer, "warn")
        if question.withdrawn_at:
            yield TimelineEntry(question.withdrawn_at, question.withdrawn_by, "Question withdrawn", question.text)


def _logged(document: Document, labels: Labels) -> Iterator[TimelineEntry]:
    """What only the audit log records: changes of type or issuer, and returns to the queue."""
    events = Event.objects.filter(subject_type="document", subject_id=str(document.pk))
    for event in events.filter(action__in=("document.identified", *_PLAIN_EVENTS)):
        details = event.details
        if event.action in _PLAIN_EVENTS:
            yield TimelineEntry(event.at, event.actor, _PLAIN_EVENTS[event.action])
            continue
        types = [labels.types.get(name, name) for name in (details["was_doc_type"], details["doc_type"])]
        for label, (was, now) in {"Type": types, "Issuer": [details["was_issuer"], details["issuer"]]}.items():
            if was != now:
                yield TimelineEntry(event.at, event.actor, f"{label}: {was or 'none'} → {now or 'none'}", tone="info")


def _approval(document: Document, review: Review, reviews: Sequence[Review]) -> str:
    following = next((later.stage for later in reviews if later.pk > review.pk), document.stage)
    if review.stage == Stage.SETTLEMENT:
        return "Settled and approved"
    if review.stage == Stage.SECOND:
        return "Second review differed from the first" if following == Stage.SETTLEMENT else "Approved in second review"
    return "Approved in first review" if following == Stage.SECOND else "Approved"


def _decisions(
    review: Review, fields: Mapping[str, FieldSpec], labels: ValueLabels, approval: str
) -> Iterator[TimelineEntry]:
    if review.outcome == ReviewOutcome.REJECTED:
        yield TimelineEntry(review.finished_at, review.user, "Rejected", review.reason, "danger")
        return
    values = sorted(
        (
            fields[name].label,
            field_value(value, fields[name].type) + " (unchecked)" * (name in review.unchecked),
            review.notes.get(name, ""),
        )
        for name, value in review.values.items()
        if name in fields
    )
    values += sorted(reviewed_tables(review, labels))
    doc_type = labels.catalog.types.get(review.doc_type, review.doc_type)
    identity = ("Type", doc_type, ""), ("Issuer", review.issuer or "None", "")
    remark = f"Override: {review.reason}" if review.reason else ""
    yield TimelineEntry(review.finished_at, review.user, approval, remark, "ok", (*identity, *values))
    if review.reopened_at:
        yield TimelineEntry(review.reopened_at, review.reopened_by, "Reopened", review.reopened_because, "warn")
