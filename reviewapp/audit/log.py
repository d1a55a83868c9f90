"""Writing to the audit log."""

from django.db import models

from reviewapp.accounts.models import User
from reviewapp.audit.models import Event


def record(actor: User | None, action: str, subject: models.Model, /, **details: object) -> Event:
    """Call inside the transaction that makes the change, so that both or neither are kept."""
    return Event.objects.create(
        actor=actor.get_username() if actor else "",
        action=action,
        subject_type=subject._meta.model_name or "",
        subject_id=str(subject.pk),
        details=details,
    )
