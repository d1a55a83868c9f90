"""Finding events in the audit log."""

from dataclasses import dataclass
from datetime import date

from django.db.models import CharField, QuerySet
from django.db.models.functions import Cast

from reviewapp.audit.models import Event
from reviewapp.base.queries import matching, on_days
from reviewapp.base.text import storable
from reviewapp.documents.models import Document, Stage


@dataclass(frozen=True, slots=True, kw_only=True)
class EventFilter:
    actor: str = ""
    # An action, or its first part: "value" finds "value.corrected".
    action: str = ""
    subject_type: str = ""
    subject_id: str = ""
    since: date | None = None
    until: date | None = None


def find_events(wanted: EventFilter) -> QuerySet[Event]:
    """Newest first. A document's events are held back while its blind second review is under way."""
    conditions = matching(
        actor__iexact=storable(wanted.actor),
        action__startswith=storable(wanted.action),
        subject_type=storable(wanted.subject_type),
        subject_id=storable(wanted.subject_id),
    )
    blind = Document.objects.filter(stage=Stage.SECOND).values(key=Cast("pk", CharField()))
    return (
        Event.objects.filter(conditions, on_days("at", wanted.since, wanted.until))
        .exclude(subject_type="document", subject_id__in=blind)
        .select_related("link")
        .order_by("-id")
    )
