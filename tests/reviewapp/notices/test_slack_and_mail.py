import json
from email import message_from_bytes, policy

import pytest
from aiosmtpd.controller import Controller
from slack_sdk.errors import SlackApiError

from memory.models import Fact
from reviewapp.memory_admin.email_digest import send_digest
from reviewapp.notices.models import SlackNotice
from reviewapp.notices.slack import post_waiting_notices
from tests.documents import approve
from tests.instances import free_port


@pytest.fixture
def slack(receiver, settings):
    settings.ERRATA_SLACK_TOKEN, settings.ERRATA_SLACK_CHANNEL = "xoxb-test", "C1"
    settings.ERRATA_SLACK_API_URL = f"{receiver.url}/api/"
    return receiver


def posted(slack):
    return [json.loads(body) for path, _, body in slack.requests if path == "/api/chat.postMessage"]


def test_each_document_has_its_own_thread_and_a_name_mentions_nobody(inbox, reviewer, slack):
    first = inbox.ready("<!channel>.pdf")
    inbox.ready()
    approve(first, reviewer)
    inbox.run_jobs()

    assert [message.get("thread_ts") for message in posted(slack)] == [None, None, "1.0"]
    assert posted(slack)[2]["text"].startswith("&lt;!channel&gt;.pdf (Example Corp) was approved by reviewer.")
    assert slack.requests[0][1]["Authorization"] == "Bearer xoxb-test"


def test_a_notice_that_slack_refuses_waits_and_is_posted_later(inbox, slack):
    slack.answers.append((200, {"ok": False, "error": "not_in_channel"}))
    inbox.upload(inbox.pdf())
    inbox.run_jobs("documents")
    with pytest.raises(SlackApiError):
        post_waiting_notices()
    post_waiting_notices()
    assert (len(posted(slack)), SlackNotice.objects.count()) == (2, 0)


@pytest.fixture
def mailbox(settings):
    class Handler:
        async def handle_DATA(self, server, session, envelope):
            received.append(message_from_bytes(envelope.content, policy=policy.default))
            return "250 OK"

    received = []
    server = Controller(Handler(), hostname="127.0.0.1", port=free_port())
    settings.ERRATA_EMAIL, settings.EMAIL_BACKEND = True, "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = server.hostname, server.port
    server.start()
    yield received
    server.stop()


def test_admins_are_mailed_the_facts_that_wait_and_nothing_when_none_does(mailbox, make_user):
    make_user("admin", "admin", email="admin@example.com")
    make_user("reviewer", email="reviewer@example.com")
    Fact.objects.create(status="active", rule={}, field="cash", sentence="In use.")
    send_digest()
    assert mailbox == []

    Fact.objects.create(status="expired", rule={}, field="revenue", sentence="Revenue is the row “R&D <net>”.")
    send_digest()
    (mail,) = mailbox
    assert (mail["To"], mail["Subject"]) == ("admin@example.com", "Errata: 1 fact awaits a decision")
    assert "- Expired: Revenue is the row “R&D <net>”." in mail.get_content()
    assert "In use" not in mail.get_content()
