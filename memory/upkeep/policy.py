"""Changing the thresholds and the freeze switch."""

from django.core.exceptions import ValidationError
from django.db import transaction

from memory.models import Policy

SETTINGS = tuple(field.name for field in Policy._meta.fields if field.editable)


class InvalidSettingError(ValueError):
    """A threshold is out of range; the message says which."""


def change_policy(**changes: object) -> dict[str, tuple[object, object]]:
    """Returns the old and new value of each setting that changed. Facts meet new thresholds when next assessed."""
    if unknown := changes.keys() - SETTINGS:
        raise InvalidSettingError(f"Memory has no setting named {', '.join(sorted(unknown))}.")
    with transaction.atomic():
        policy, _ = Policy.objects.select_for_update().get_or_create(pk=1)
        before = {name: getattr(policy, name) for name in changes}
        for name, value in changes.items():
            setattr(policy, name, value)
        try:
            policy.full_clean()
        except ValidationError as error:
            raise InvalidSettingError(" ".join(error.messages)) from error
        policy.save()
    return {name: (old, getattr(policy, name)) for name, old in before.items() if old != getattr(policy, name)}
