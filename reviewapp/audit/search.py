"""Finding events in the audit log."""

from datetime import date

from django.db.models import CharField, QuerySet
from django.db.models.functions import Cast

from reviewapp.audit.models import Event
from reviewapp.base.queries import matching, on_days
from reviewapp.base.text import storable
from reviewapp.documents.models import Document, Stage


def find_events(
    *,
    actor: str = "",
    action: str = "",
    subject_type: str = "",
    subject_id: str = "",
    since: date | None = None,
    until: date | None = None,
) -> QuerySet[Event]:
    """Newest first. `action` may be a first part: "value" finds "value.corrected".

    A document's events are held back while its blind second review is under way.
    """
    conditions = matching(
        actor__iexact=storable(actor),
        action__startswith=storable(action),
        subject_type=storable(subject_type),
        subject_id=storable(subject_id),
    )
    blind = Document.objects.filter(stage=Stage.SECOND).values(key=Cast("pk", CharField()))
    return (
        Event.objects.filter(conditions, on_days("at", since, until))
        .exclude(subject_type="document", subject_id__in=blind)
        .select_related("link")
        .order_by("-id")
    )
