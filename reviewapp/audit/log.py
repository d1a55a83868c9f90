"""Writing to the audit log."""

from collections.abc import Iterable

from django.db import models
from django.utils import timezone

from reviewapp.accounts.models import User
from reviewapp.audit.models import Event

_BATCH = 1000


def record(actor: User | None, action: str, subject: models.Model, /, **details: object) -> Event:
    """Call inside the transaction that makes the change, so that both or neither are kept."""
    return record_all(actor, subject, [(action, details)])[0]


def record_all(
    actor: User | None, subject: models.Model, actions: Iterable[tuple[str, dict[str, object]]]
) -> list[Event]:
    """Each action comes with its details. They share one moment, by which screens know them for one save."""
    about = {"subject_type": subject._meta.model_name or "", "subject_id": str(subject.pk)}
    name, now = actor.get_username() if actor else "", timezone.now()
    events = [Event(at=now, actor=name, action=action, details=details, **about) for action, details in actions]
    return Event.objects.bulk_create(events, batch_size=_BATCH)
