"""Notices in a Slack channel, with a thread for each document or fact."""

import html

from django.conf import settings
from django.urls import reverse
from slack_sdk import WebClient
from slack_sdk.http_retry.builtin_handlers import RateLimitErrorRetryHandler

from reviewapp.audit.models import Event
from reviewapp.documents.models import Document
from reviewapp.notices.models import SlackNotice, SlackThread, Topic


def post_waiting_notices() -> None:
    """Posts them in order and stops at the first failure, so that a thread reads as things happened."""
    if not (settings.ERRATA_SLACK_TOKEN and settings.ERRATA_SLACK_CHANNEL):
        return
    client = WebClient(
        settings.ERRATA_SLACK_TOKEN,
        base_url=settings.ERRATA_SLACK_API_URL,
        timeout=15,
        retry_handlers=[RateLimitErrorRetryHandler(max_retry_count=2)],
    )
    while notice := SlackNotice.objects.select_related("event").order_by("event_id").first():
        _post(client, notice.event)
        notice.delete()


def _post(client: WebClient, event: Event) -> None:
    where = {"channel": settings.ERRATA_SLACK_CHANNEL, "subject": f"{event.subject_type}:{event.subject_id}"}
    thread = SlackThread.objects.filter(**where).first()
    sentence, path = _about_fact(event) if event.action == Topic.AWAITING_DECISION else _about_document(event)
    # Escaped, so that a file's name can neither mention anybody nor pass for a link.
    text = html.escape(sentence, quote=False)
    answer = client.chat_postMessage(
        channel=settings.ERRATA_SLACK_CHANNEL,
        text=f"{text}\n{settings.ERRATA_PUBLIC_URL}{path}" if settings.ERRATA_PUBLIC_URL else text,
        thread_ts=thread.timestamp if thread else None,
        mrkdwn=False,
        unfurl_links=False,
    )
    if thread is None:
        SlackThread.objects.create(**where, timestamp=answer["ts"])


def _about_document(event: Event) -> tuple[str, str]:
    document = Document.objects.select_related("issuer").get(pk=event.subject_id)
    name = f"{document.file_name} ({document.issuer})" if document.issuer else document.file_name
    sentences: dict[str, str] = {
        Topic.READY: f"{name} is of no known type, and needs one."
        if document.needs_type
        else f"{name} is ready for review.",
        Topic.APPROVED: f"{name} was approved by {event.actor}.",
        Topic.AMENDED: f"{name} was reopened, and approved again by {event.actor}.",
        Topic.FAILED: f"{name} could not be read. {event.details.get('error')}",
    }
    return sentences[event.action], reverse("review:document", args=[document.pk])


def _about_fact(event: Event) -> tuple[str, str]:
    scope = f" about {issuer}" if (issuer := event.details["issuer"]) else ""
    scope += f" of the layout “{layout}”" if (layout := event.details.get("layout")) else ""
    sentence = f"A fact{scope} awaits a decision: {event.details['sentence']}"
    return sentence, reverse("memory:fact", args=[event.subject_id])
