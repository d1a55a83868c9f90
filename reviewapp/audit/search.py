"""Finding events in the audit log."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date, datetime
from typing import Any

from django.db.models import CharField, Count, Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Cast

from reviewapp.accounts.names import USER_MARK, is_program_name
from reviewapp.audit.models import Event
from reviewapp.base.queries import matching, on_days
from reviewapp.base.text import storable
from reviewapp.documents.models import UNDECIDED, Document, Stage

OF_A_CELL = Q(action__startswith="value.", details__field__regex=r"\.\d+\.")


def held_back() -> QuerySet[Any]:
    """The documents whose events are not shown. Each has `key`, which is its id as the log has it."""
    return Document.objects.filter(stage=Stage.SECOND, status__in=UNDECIDED).annotate(key=Cast("pk", CharField()))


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
        action__startswith=storable(action),
        subject_type=storable(subject_type),
        subject_id=storable(subject_id),
    )
    by = matching(actor__iexact=storable(actor).removesuffix(USER_MARK))
    if is_program_name(actor):
        by |= Q(actor="")
    return (
        Event.objects.filter(conditions, by, on_days("at", since, until))
        .exclude(subject_type="document", subject_id__in=held_back().values("key"))
        .select_related("link")
        .order_by("-id")
    )


def one_for_each_save(events: QuerySet[Event]) -> QuerySet[Event]:
    """Of the cells that were saved together, keeps only the first one's event."""
    earlier = Event.objects.filter(
        OF_A_CELL, at=OuterRef("at"), subject_id=OuterRef("subject_id"), id__lt=OuterRef("id")
    )
    return events.exclude(OF_A_CELL & Q(Exists(earlier)))


def saves_of_cells(events: Iterable[Event]) -> dict[tuple[str, datetime], Counter[str]]:
    """By document and moment, how many cells each action changed in the saves that these events are part of."""
    saved = Event.objects.filter(OF_A_CELL, at__in={event.at for event in events})
    saves: dict[tuple[str, datetime], Counter[str]] = defaultdict(Counter)
    for document, at, action, times in saved.values_list("subject_id", "at", "action").annotate(Count("id")):
        saves[document, at][action] = times
    return saves
