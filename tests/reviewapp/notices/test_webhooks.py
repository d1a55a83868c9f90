from datetime import timedelta

import httpx
import pytest
import time_machine
from django.db import transaction
from django.utils import timezone
from standardwebhooks import Webhook

from reviewapp.jobs.models import Job
from reviewapp.notices import allowed_addresses, webhook_editing
from reviewapp.notices.models import Delivery, DeliveryState, Endpoint, Topic
from reviewapp.notices.outbox import record_and_notify
from reviewapp.notices.webhook_delivery import deliver
from reviewapp.workflow import decisions
from tests.documents import Api, approve, type_in

# Like every address here but the receiver's, it is only ever handed to a fake transport.
PUBLIC = "93.184.215.14"
INTERNAL = ["127.0.0.1", "10.0.0.8", "169.254.0.9", "100.64.0.1", "::1", "fd00::1", "::ffff:10.0.0.8", "64:ff9b::a00:8"]


@pytest.fixture
def delivery(admin, monkeypatch):
    monkeypatch.setattr(allowed_addresses, "resolve", lambda host: [PUBLIC])
    Endpoint.objects.create(url="https://hooks.example.com/errata", topics=Topic.values)
    record_and_notify(None, Topic.FAILED, admin, error="Cut off.")
    return Delivery.objects.get()


def attempt(delivery, status, **headers):
    """Returns the requests that were made."""
    requests = []

    def answer(request):
        requests.append(request)
        return httpx.Response(status, headers=headers)

    Job.objects.all().delete()
    deliver(str(delivery.pk), transport=httpx.MockTransport(answer))
    delivery.refresh_from_db()
    return requests


def test_a_receiver_gets_each_event_signed(inbox, admin, receiver):
    hook = Api(admin).ok("POST", "/webhooks", {"url": receiver.url, "allow_internal": True})
    inbox.upload(b"not a PDF")
    document = inbox.ready(issuer="Société Générique")
    approve(document, admin)
    decisions.reopen(document.pk, user=admin, reason="A second thought.")
    type_in(document, "revenue", "1", admin)
    approve(document, admin)
    inbox.run_jobs()

    messages = [Webhook(hook["secret"]).verify(body, headers) for _, headers, body in receiver.requests]
    assert [message["type"] for message in messages] == [Topic.FAILED, Topic.READY, Topic.APPROVED, Topic.AMENDED]
    assert [message["data"]["values"]["revenue"] for message in messages[2:]] == ["86400000000", "1"]
    assert messages[-1]["data"]["issuer"] == "Société Générique"
    shared, values = {"id", "file_name", "sha256", "doc_type", "issuer"}, {"values", "blanks", "currencies", "tables"}
    approval = {*values, "unchecked", "override_reason"}
    assert [set(message["data"]) ^ shared for message in messages] == [{"error"}, values, approval, approval]
    assert "not a PDF" in messages[0]["data"]["error"]
    log = Api(admin).ok("GET", f"/webhooks/{hook['id']}/deliveries?state=delivered")
    assert [[each["status_code"] for each in item["attempts"]] for item in log["items"]] == [[200]] * 4


def test_a_fact_that_awaits_a_decision_is_announced(inbox, admin, receiver):
    Endpoint.objects.create(url=receiver.url, allow_internal=True, topics=[Topic.AWAITING_DECISION])
    for revenue in (86400, 91250):
        document = inbox.ready(scale_note="", figures={"revenue": revenue})
        type_in(document, "revenue", f"{revenue}k", admin)
        approve(document, admin)
        inbox.run_jobs()

    (fact,) = Api(admin).ok("GET", "/facts?status=pending")["items"]
    ((_, headers, body),) = receiver.requests
    data = Webhook(Endpoint.objects.get().secret).verify(body, headers)["data"]
    assert (data["id"], data["sentence"], None in data.values()) == (fact["id"], fact["sentence"], False)


def test_a_change_that_is_rolled_back_sends_nothing(delivery, admin):
    with transaction.atomic():
        record_and_notify(None, Topic.READY, admin)
        transaction.set_rollback(True)
    assert list(Delivery.objects.all()) == [delivery]


def test_retries_back_off_over_three_days_under_one_id(delivery):
    pauses, sent = [], []
    with time_machine.travel(timezone.now(), tick=False) as clock:
        while delivery.state == DeliveryState.PENDING:
            sent += attempt(delivery, 503)
            if job := Job.objects.first():
                pauses.append((job.due_at - timezone.now()).total_seconds())
                clock.move_to(job.due_at)

    planned = [5, 300, 1800, *(hours * 3600 for hours in (2, 5, 10, 14, 20, 24))]
    assert all(least <= pause <= 1.2 * least for least, pause in zip(planned, pauses, strict=True))
    assert (delivery.state, delivery.attempts.count()) == (DeliveryState.FAILED, 10)
    assert len({request.headers["webhook-id"] for request in sent}) == 1
    assert len({request.headers["webhook-signature"] for request in sent}) == 10


@pytest.mark.parametrize(("asked", "seconds"), [("120", 120), ("99999999", 86400), ("soon", 5)])
def test_retry_after_is_honoured_up_to_a_day(delivery, asked, seconds):
    with time_machine.travel(timezone.now(), tick=False):
        attempt(delivery, 429, **{"Retry-After": asked})
        assert seconds <= (delivery.next_attempt_at - timezone.now()).total_seconds() <= seconds + 1


def test_a_redirect_is_a_failure_and_is_not_followed(delivery):
    assert len(attempt(delivery, 302, Location="https://elsewhere.example.com/")) == 1
    assert delivery.state == DeliveryState.PENDING


def test_gone_switches_the_webhook_off_until_an_admin_sends_again(delivery, admin, client_for):
    attempt(delivery, 410)
    endpoint = Endpoint.objects.get()
    assert (delivery.state, endpoint.is_active) == (DeliveryState.FAILED, False)

    browser, path = client_for(admin), f"/notices/webhooks/{endpoint.pk}/"
    assert b"Switch it on first" in browser.post(f"{path}redeliver/", follow=True).content
    browser.post(path, {"url": endpoint.url, "topics": [Topic.FAILED], "is_active": "on"})
    browser.post(f"{path}redeliver/")
    attempt(delivery, 204)
    assert delivery.state == DeliveryState.DELIVERED


def test_the_request_goes_to_the_address_that_was_checked(delivery):
    (request,) = attempt(delivery, 200)
    assert (request.url.host, request.headers["Host"]) == (PUBLIC, "hooks.example.com")
    assert request.extensions["sni_hostname"] == "hooks.example.com"


@pytest.mark.parametrize("address", INTERNAL)
def test_a_name_that_leads_inside_is_refused_unless_an_admin_allows_it(delivery, monkeypatch, address):
    monkeypatch.setattr(allowed_addresses, "resolve", lambda host: [PUBLIC, address])
    assert attempt(delivery, 200) == []
    assert "internal address" in delivery.attempts.get().error

    Endpoint.objects.update(allow_internal=True)
    assert len(attempt(delivery, 200)) == 1


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("http://localhost:8000/", "internal address"),
        ("http://[::1]/", "internal address"),
        ("ftp://example.com/", "https://"),
        ("example.com", "https://"),
        ("https://name:secret@example.com/", "no user name"),
    ],
)
def test_an_address_that_cannot_be_used_is_refused_when_it_is_entered(admin, url, cause):
    response = Api(admin).call("POST", "/webhooks", {"url": url})
    assert (response.status_code, cause in response.json()["detail"]) == (422, True)


def test_changing_a_webhook_keeps_what_is_not_sent(admin, receiver):
    api = Api(admin)
    hook = api.ok("POST", "/webhooks", {"url": receiver.url, "allow_internal": True, "topics": [Topic.FAILED]})
    api.ok("PATCH", f"/webhooks/{hook['id']}", {"is_active": False})
    assert api.ok("GET", f"/webhooks/{hook['id']}") == hook | {"is_active": False}


def test_only_delivered_messages_are_pruned(delivery, admin):
    attempt(delivery, 200)
    record_and_notify(None, Topic.READY, admin)
    with time_machine.travel(timezone.now() + timedelta(days=31)):
        webhook_editing.prune_log()
    assert [each.event.action for each in Delivery.objects.all()] == [Topic.READY]
