"""Where events are sent, and what became of each."""

import base64
import secrets
import uuid

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from reviewapp.audit.models import Event


class Topic(models.TextChoices):
    """The audit log's actions that can be subscribed to."""

    READY = "document.ready", "A document is ready for review"
    APPROVED = "document.approved", "A document is approved"
    AMENDED = "document.amended", "A reopened document is approved again"
    FAILED = "document.failed", "A document cannot be read"
    AWAITING_DECISION = "fact.awaiting_decision", "A fact awaits a decision"


def new_secret() -> str:
    return f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}"


class Endpoint(models.Model):
    url = models.CharField(max_length=500)
    topics = ArrayField(models.CharField(max_length=60, choices=Topic))
    secret = models.CharField(max_length=100, default=new_secret)
    allow_internal = models.BooleanField(default=False)
    is_active = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.url


class DeliveryState(models.TextChoices):
    PENDING = "pending", "Pending"
    DELIVERED = "delivered", "Delivered"
    FAILED = "failed", "Failed"


class Delivery(models.Model):
    """The outbox: written in the transaction of the change that it reports."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    endpoint = models.ForeignKey(Endpoint, models.CASCADE, related_name="deliveries", db_index=False)
    event = models.ForeignKey(Event, models.PROTECT, related_name="+")
    body = models.TextField()
    state = models.CharField(max_length=10, choices=DeliveryState, default=DeliveryState.PENDING)
    # Failures since it was created or redelivered, which is its place in the retry schedule.
    failures = models.PositiveSmallIntegerField(default=0)
    next_attempt_at = models.DateTimeField(null=True, default=timezone.now)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-event_id"]
        constraints = [models.UniqueConstraint(fields=["endpoint", "event"], name="one_delivery_an_event")]

    def __str__(self) -> str:
        return self.message_id

    @property
    def message_id(self) -> str:
        return f"msg_{self.id.hex}"


class Attempt(models.Model):
    delivery = models.ForeignKey(Delivery, models.CASCADE, related_name="attempts")
    at = models.DateTimeField(default=timezone.now)
    # Null when no answer came.
    status_code = models.PositiveSmallIntegerField(null=True)
    error = models.TextField(blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.error or f"Answered {self.status_code}."


class SlackThread(models.Model):
    """The first message about a subject, under which the later ones go."""

    channel = models.CharField(max_length=100)
    subject = models.CharField(max_length=170)
    timestamp = models.CharField(max_length=40)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["channel", "subject"], name="one_thread_a_subject")]

    def __str__(self) -> str:
        return self.subject


class SlackNotice(models.Model):
    """An event that is still to be posted."""

    event = models.OneToOneField(Event, models.PROTECT, primary_key=True, related_name="+")

    def __str__(self) -> str:
        return str(self.event)
