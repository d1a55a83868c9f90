"""Where one value came from: file, place, memory, people and times."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Any
from uuid import UUID

import msgspec
from django.db.models import Q

from extraction.geometry import Spot
from extraction.values import Blank, Influence, Value
from memory.models import FactVersion
from reviewapp.audit.models import Event
from reviewapp.audit.search import find_events
from reviewapp.base.errors import ConflictError
from reviewapp.documents.currencies import currency_of
from reviewapp.documents.lookup import get_field_value
from reviewapp.documents.models import Document, Review, Stage


@dataclass(frozen=True, slots=True)
class LoggedEvent:
    id: int
    at: datetime
    actor: str | None
    action: str
    subject_type: str
    subject_id: str
    details: dict[str, Any]
    digest: str | None

    @classmethod
    def of(cls, event: Event) -> "LoggedEvent":
        # An event has no link until its transaction commits.
        digest = event.link.digest if hasattr(event, "link") else None
        subject = (event.subject_type, event.subject_id)
        return cls(event.pk, event.at, event.actor or None, event.action, *subject, event.details, digest)


@dataclass(frozen=True, slots=True)
class UsedLesson:
    sentence: str
    suggestion: bool
    episode_ids: tuple[int, ...]
    fact_id: int | None
    fact_version: int | None
    decided_by: str | None = None
    decided_at: datetime | None = None
    decided_because: str = ""


@dataclass(frozen=True, slots=True)
class ReviewOfValue:
    """What one review decided about the value."""

    stage: Stage
    outcome: str
    user: str
    finished_at: datetime
    value: str | None
    blank: Blank | None
    unchecked: bool
    note: str
    # Why the document was rejected, or approved in spite of a flag.
    reason: str
    reopened_at: datetime | None

    @classmethod
    def of(cls, review: Review, name: str) -> "ReviewOfValue":
        value = review.values[name]
        return cls(
            stage=Stage(review.stage),
            outcome=review.outcome,
            user=review.user.get_username(),
            finished_at=review.finished_at,
            value=value.text,
            blank=value.blank,
            unchecked=name in review.unchecked,
            note=review.notes.get(name, ""),
            reason=review.reason,
            reopened_at=review.reopened_at,
        )


@dataclass(frozen=True, slots=True)
class Lineage:
    document_id: UUID
    file_name: str
    sha256: str
    issuer: str | None
    doc_type: str | None
    period_end: date | None
    status: str
    field: str
    label: str
    type: str
    value: Value
    blank: Blank | None
    # Where the figure is printed, or each term of a sum.
    terms: tuple[Spot, ...]
    currency: str | None
    unchecked: bool
    note: str
    # What extraction proposed, when a person put something else in its place.
    replaced: Value | None
    lessons: list[UsedLesson]
    reviews: list[ReviewOfValue]
    events: list[LoggedEvent]

    def as_json(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self))


def lineage_of(document: Document, name: str) -> Lineage:
    if document.stage == Stage.SECOND:
        raise ConflictError("This value's history is held back until the blind second review is done.")
    row = get_field_value(document, name)
    events = find_events(subject_type="document", subject_id=str(document.pk))
    about_it = events.filter(Q(details__field=row.field_id) | ~Q(details__has_key="field")).reverse()
    reviews = document.reviews.filter(values_json__has_key=row.field_id).select_related("user").order_by("id")
    return Lineage(
        document_id=document.pk,
        file_name=document.file_name,
        sha256=document.sha256,
        issuer=document.issuer.name if document.issuer else None,
        doc_type=document.doc_type_id,
        period_end=document.period_end,
        status=document.status,
        field=row.field_id,
        label=row.spec.label,
        type=row.field.type,
        value=row.current,
        blank=row.current.blank,
        terms=(evidence.figure, *evidence.addends) if (evidence := row.current.evidence) else (),
        currency=currency_of(row.field.spec, row.current, document.field_values.all()),
        unchecked=row.unchecked,
        note=row.note,
        replaced=row.proposed if row.corrected_json else None,
        lessons=[_lesson(influence) for influence in row.proposed.influences],
        reviews=[ReviewOfValue.of(review, row.field_id) for review in reviews],
        events=[LoggedEvent.of(event) for event in about_it],
    )


def _lesson(influence: Influence) -> UsedLesson:
    used = (influence.sentence, influence.suggestion, influence.episode_ids, influence.fact_id, influence.fact_version)
    if influence.fact_id is None:
        return UsedLesson(*used)
    version = FactVersion.objects.select_related("actor").get(
        fact=influence.fact_id, number=influence.fact_version or 0
    )
    return UsedLesson(
        *used, version.actor.get_username() if version.actor else None, version.created_at, version.reason
    )
