"""Sending one webhook, as Standard Webhooks lays down."""

import random
import ssl
from dataclasses import dataclass
from datetime import UTC, timedelta
from email.utils import parsedate_to_datetime

import httpx
from django.db import transaction
from django.utils import timezone
from standardwebhooks import Webhook

from reviewapp.audit.log import record
from reviewapp.base.text import storable
from reviewapp.notices import allowed_addresses
from reviewapp.notices.models import Attempt, Delivery, DeliveryState
from reviewapp.notices.outbox import schedule

# About three days in all.
RETRY_PAUSES = (
    timedelta(seconds=5),
    timedelta(minutes=5),
    timedelta(minutes=30),
    *(timedelta(hours=hours) for hours in (2, 5, 10, 14, 20, 24)),
)
_TIMEOUT = httpx.Timeout(15, connect=5)
_MAX_ADDRESSES = 3


@dataclass(frozen=True, slots=True)
class _Answer:
    status_code: int | None = None
    error: str = ""
    retry_after: timedelta = timedelta()


def deliver(delivery_id: str, *, transport: httpx.BaseTransport | None = None) -> None:
    pending = Delivery.objects.filter(pk=delivery_id, state=DeliveryState.PENDING).select_related("endpoint")
    if (delivery := pending.first()) is None:
        return
    answer = (
        _send(delivery, transport) if delivery.endpoint.is_active else _Answer(error="The webhook is switched off.")
    )
    with transaction.atomic():
        if delivery := pending.select_for_update(of=["self"]).first():
            _settle(delivery, answer)


def _send(delivery: Delivery, transport: httpx.BaseTransport | None) -> _Answer:
    endpoint, now = delivery.endpoint, timezone.now()
    try:
        url = allowed_addresses.parse_destination(endpoint.url, allow_internal=endpoint.allow_internal)
        addresses = allowed_addresses.checked_addresses(url, allow_internal=endpoint.allow_internal)
    except allowed_addresses.DestinationError as error:
        return _Answer(error=str(error))
    headers = {
        "Host": url.netloc.decode(),
        "Content-Type": "application/json",
        "User-Agent": "Errata",
        "webhook-id": delivery.message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(endpoint.secret).sign(delivery.message_id, now, delivery.body),
    }
    problem = ""
    # No proxy from the environment: it would look the name up again, unchecked.
    with httpx.Client(
        transport=transport, timeout=_TIMEOUT, trust_env=False, verify=ssl.create_default_context()
    ) as client:
        for address in addresses[:_MAX_ADDRESSES]:
            try:
                # Streamed and left unread, so that an endless answer costs nothing.
                with client.stream(
                    "POST",
                    url.copy_with(host=address),
                    content=delivery.body.encode(),
                    headers=headers,
                    extensions={"sni_hostname": url.raw_host.decode()},
                ) as response:
                    return _Answer(response.status_code, retry_after=_retry_after(response))
            except (httpx.ConnectError, httpx.ConnectTimeout) as error:
                problem = f"Could not connect: {error}"
            except httpx.HTTPError as error:
                return _Answer(error=f"No answer: {error}")
    return _Answer(error=problem)


def _retry_after(response: httpx.Response) -> timedelta:
    asked = response.headers.get("Retry-After", "0")
    try:
        if asked.isdigit():
            return min(timedelta(seconds=int(asked)), RETRY_PAUSES[-1])
        return min(parsedate_to_datetime(asked).astimezone(UTC) - timezone.now(), RETRY_PAUSES[-1])
    except (ValueError, OverflowError):
        return timedelta()


def _settle(delivery: Delivery, answer: _Answer) -> None:
    endpoint = delivery.endpoint
    Attempt.objects.create(delivery=delivery, status_code=answer.status_code, error=storable(answer.error))
    if answer.status_code == httpx.codes.GONE:
        endpoint.is_active = False
        endpoint.save(update_fields=["is_active"])
        record(None, "webhook.switched_off", endpoint, reason="It answered 410 Gone.")
    if httpx.codes.is_success(answer.status_code or 0):
        delivery.state, delivery.next_attempt_at = DeliveryState.DELIVERED, None
    elif not endpoint.is_active or delivery.failures >= len(RETRY_PAUSES):
        delivery.state, delivery.next_attempt_at = DeliveryState.FAILED, None
    else:
        # The jitter keeps a backlog from arriving all at once.
        pause = max(RETRY_PAUSES[delivery.failures] * random.uniform(1, 1.2), answer.retry_after)
        delivery.failures, delivery.next_attempt_at = delivery.failures + 1, timezone.now() + pause
        schedule(delivery, pause)
    delivery.save()
