"""What admins do to webhooks."""

from collections.abc import Iterable, Sequence
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from reviewapp.accounts.models import User
from reviewapp.audit.log import record
from reviewapp.base.errors import ConflictError, InvalidInputError, reraise
from reviewapp.base.text import required_text
from reviewapp.notices.allowed_addresses import DestinationError, parse_destination
from reviewapp.notices.models import Delivery, DeliveryState, Endpoint
from reviewapp.notices.outbox import schedule

LOG_KEPT_FOR = timedelta(days=30)


@transaction.atomic
def save_endpoint(
    endpoint: Endpoint, *, url: str, topics: Sequence[str], allow_internal: bool, is_active: bool, user: User
) -> Endpoint:
    url = required_text(url, what="address", limit=500)
    with reraise(DestinationError):
        host = parse_destination(url, allow_internal=allow_internal).host
    if not topics:
        raise InvalidInputError("Choose at least one event.")
    action = "webhook.changed" if endpoint.pk else "webhook.added"
    endpoint.url, endpoint.topics = url, sorted(set(topics))
    endpoint.allow_internal, endpoint.is_active = allow_internal, is_active
    endpoint.save()
    # Only the host: the rest of an address often holds a token, and managers read the log.
    record(user, action, endpoint, host=host, topics=endpoint.topics, allow_internal=allow_internal, active=is_active)
    return endpoint


@transaction.atomic
def remove_endpoint(endpoint: Endpoint, *, user: User) -> None:
    record(user, "webhook.removed", endpoint)
    endpoint.delete()


@transaction.atomic
def redeliver(endpoint: Endpoint, deliveries: Iterable[Delivery], *, user: User) -> int:
    """Sends them again now, under the same ids, with a fresh retry schedule."""
    if not endpoint.is_active:
        raise ConflictError("This webhook is switched off. Switch it on first.")
    deliveries = list(deliveries)
    for delivery in deliveries:
        delivery.state, delivery.failures, delivery.next_attempt_at = DeliveryState.PENDING, 0, timezone.now()
        delivery.save()
        schedule(delivery)
    record(user, "webhook.redelivered", endpoint, messages=len(deliveries))
    return len(deliveries)


def prune_log() -> None:
    """A failed message is kept until somebody sends it again or removes its webhook."""
    Delivery.objects.filter(state=DeliveryState.DELIVERED, created_at__lt=timezone.now() - LOG_KEPT_FOR).delete()
