from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.utils import timezone


class Event(models.Model):
    """One change. It names people and things as text, so that it outlives them unchanged."""

    at = models.DateTimeField(default=timezone.now, db_index=True)
    # Empty when Errata itself acted.
    actor = models.CharField(max_length=150, blank=True)
    action = models.CharField(max_length=60)
    subject_type = models.CharField(max_length=60)
    subject_id = models.CharField(max_length=100)
    details = models.JSONField(default=dict, encoder=DjangoJSONEncoder)

    class Meta:
        indexes = [models.Index(fields=["subject_type", "subject_id", "id"], name="event_subject")]

    def __str__(self) -> str:
        return f"{self.action} {self.subject_type} {self.subject_id}"


class Link(models.Model):
    """An event's place in the hash chain. The database adds it as the event's transaction commits."""

    position = models.BigIntegerField(primary_key=True)
    event = models.OneToOneField(Event, models.PROTECT, related_name="link")
    # SHA-256, in hexadecimal, of the previous link's digest followed by the event's content.
    digest = models.CharField(max_length=64)

    def __str__(self) -> str:
        return self.digest
