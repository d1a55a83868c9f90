"""Turning an audit event into messages that wait to be sent."""

from datetime import timedelta

import msgspec
from django.conf import settings
from django.db import models

from reviewapp.accounts.models import User
from reviewapp.audit.log import record
from reviewapp.audit.models import Event
from reviewapp.documents.models import Document
from reviewapp.jobs.queue import enqueue
from reviewapp.notices.models import Delivery, Endpoint, SlackNotice, Topic

# The details that each message carries. Receivers rely on these, while the audit log is free to record more.
_VALUES = ("values", "blanks", "currencies", "tables")
_APPROVAL = (*_VALUES, "unchecked", "override_reason")
_DETAILS = {
    Topic.READY: _VALUES,
    Topic.APPROVED: _APPROVAL,
    Topic.AMENDED: _APPROVAL,
    Topic.FAILED: ("error",),
    Topic.AWAITING_DECISION: ("status", "version", "sentence", "field", "issuer", "doc_type", "confidence"),
}


def record_and_notify(actor: User | None, topic: Topic, subject: models.Model, /, **details: object) -> None:
    """Logs an event and queues its messages in the caller's transaction, so they exist exactly when the change does."""
    event = record(actor, topic.value, subject, **details)
    for endpoint in Endpoint.objects.filter(is_active=True, topics__contains=[event.action]):
        schedule(Delivery.objects.create(endpoint=endpoint, event=event, body=_body(event, subject)))
    if settings.ERRATA_SLACK_TOKEN and settings.ERRATA_SLACK_CHANNEL:
        SlackNotice.objects.create(event=event)
        enqueue("post-to-slack")


def schedule(delivery: Delivery, delay: timedelta | None = None) -> None:
    enqueue("deliver-webhook", delay=delay, delivery_id=str(delivery.pk))


def _body(event: Event, subject: models.Model) -> str:
    data = {"id": subject.pk, **{name: event.details.get(name) for name in _DETAILS[Topic(event.action)]}}
    if isinstance(subject, Document):
        data |= {
            "file_name": subject.file_name,
            "sha256": subject.sha256,
            "doc_type": subject.doc_type_id,
            "issuer": subject.issuer.name if subject.issuer else None,
        }
    message = {"type": event.action, "timestamp": event.at, "sequence": event.pk, "data": data}
    return msgspec.json.encode(message).decode()
