import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.exceptions import PermissionDenied
from django.core.files.base import ContentFile
from django.core.handlers.asgi import ASGIRequest
from django.db import OperationalError
from django.http import StreamingHttpResponse
from django.urls import path

import reviewapp.urls
from reviewapp.administration import tokens
from reviewapp.base.errors import ConflictError
from reviewapp.base.storage import DurableStorage
from reviewapp.jobs import attempts
from reviewapp.jobs.queue import enqueue
from reviewapp.urls import handler403, handler500  # noqa: F401
from reviewapp.web.body_limit import MEGABYTE, BodyLimit
from reviewapp.web.middleware import PIECE_BYTES, stream_in_pieces

FAULTS = {
    "bug": KeyError("private"),
    "outage": OperationalError("private"),
    "refusal": PermissionDenied("Not yours."),
    "conflict": ConflictError("Too late."),
}


def faulty(request, name):
    raise FAULTS[name]


urlpatterns = [path("faulty/<name>", faulty), *reviewapp.urls.urlpatterns]


@pytest.mark.urls(__name__)
@pytest.mark.parametrize(
    ("name", "status", "words"),
    [
        ("bug", 500, "internal error"),
        ("outage", 503, "cannot be reached"),
        ("refusal", 403, "Not yours."),
        ("conflict", 409, "Too late."),
    ],
)
def test_errors_are_put_in_plain_words_for_people_and_for_scripts(client_for, reviewer, name, status, words):
    client = client_for(reviewer, raise_request_exception=False)
    page, fragment = client.get(f"/faulty/{name}"), client.get(f"/faulty/{name}", headers={"HX-Request": "true"})
    assert page.status_code == fragment.status_code == status
    assert words in page.text
    assert words in fragment.json()["detail"]
    assert "private" not in page.text + fragment.text


def test_an_unknown_api_path_answers_with_detail(client):
    assert client.get("/api/v1/no-such-thing").json() == {"detail": "There is nothing at this address."}


def test_an_unknown_host_is_told_which_setting_is_missing(client):
    response = client.get("/login", headers={"Host": "errata.example.com"})
    assert response.status_code == 400
    assert "ERRATA_PUBLIC_URL" in response.text


def test_a_form_without_its_csrf_token_changes_nothing(client_for, admin):
    response = client_for(admin, enforce_csrf_checks=True).post(f"/users/{admin.pk}/tokens", {"label": "feed"})
    assert response.status_code == 403
    assert "Nothing was changed" in response.text
    assert not admin.tokens.exists()


def test_pages_allow_no_inline_or_foreign_script(client, db):
    policy = client.get("/login")["Content-Security-Policy"]
    assert "default-src 'none'; script-src 'self'; style-src 'self';" in policy


def test_health_needs_a_worker_but_the_web_part_alone_does_not(client, db, settings):
    settings.SECURE_SSL_REDIRECT = True
    assert client.get("/healthz").status_code == 503
    assert client.get("/healthz/web", headers={"Host": "web-1:8000"}).status_code == 200


def test_metrics_need_a_token_and_cover_requests_queues_and_attempts(client, manager):
    assert client.get("/metrics").status_code == 401
    client.get(f"/users/{manager.pk}")
    enqueue("accounts.tidy")
    attempts.add_to_totals("example", failed=True, seconds=2)
    attempts.add_to_totals("example", failed=False, seconds=1)
    text = client.get("/metrics", headers={"Authorization": f"Bearer {tokens.issue(manager)}"}).text
    assert 'errata_request_seconds_count{method="GET",route="/users/<int:pk>",status="302"}' in text
    assert 'errata_jobs{queue="background",state="waiting"} 1.0' in text
    assert 'errata_job_attempts_total{kind="example"} 2.0' in text
    assert 'errata_job_failures_total{kind="example"} 1.0' in text


def complete(coroutine):
    """Runs it in a thread of its own, since Playwright may have left an event loop in this one."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result()


@pytest.mark.parametrize("declared", [True, False])
@pytest.mark.parametrize(("megabytes", "refused"), [(2, False), (5, True)])
def test_a_body_past_the_limit_is_refused_without_being_kept(declared, megabytes, refused):
    unsent = [{"body": bytes(MEGABYTE), "more_body": n > 0} for n in range(megabytes)]
    kept, answer = [], []

    async def receive():
        return unsent.pop()

    async def send(message):
        answer.append(message)

    async def application(scope, receive, send):
        while kept.append(message := await receive()) or message.get("more_body"):
            pass

    headers = [(b"content-length", str(megabytes * MEGABYTE).encode())] if declared else []
    complete(BodyLimit(application, megabytes=1)({"headers": headers}, receive, send))
    assert not unsent
    assert sum(len(message.get("body", b"")) for message in kept) <= 2 * MEGABYTE
    assert bool(answer) == refused
    if refused:
        assert answer[0]["status"] == 413
        assert "limit of 1 MB" in json.loads(answer[1]["body"])["detail"]


def test_a_long_download_is_read_only_as_it_is_sent():
    chunks = iter([bytes(PIECE_BYTES)] * 10)
    request = ASGIRequest({"type": "http", "method": "GET", "path": "/"}, None)
    response = stream_in_pieces(lambda _: StreamingHttpResponse(chunks))(request)

    async def first_piece():
        return await anext(aiter(response))

    assert len(complete(first_piece())) == PIECE_BYTES
    assert len(list(chunks)) == 9


def test_a_write_that_fails_midway_leaves_the_stored_file_as_it_was(tmp_path):
    class Failing(ContentFile):
        def chunks(self):
            yield b"half"
            raise OSError("disk full")

    storage = DurableStorage(location=tmp_path)
    storage.save("a/original", ContentFile(b"whole"))
    with pytest.raises(OSError, match="disk full"):
        storage.save("a/original", Failing(b""))
    assert [(file.name, file.read_bytes()) for file in (tmp_path / "a").iterdir()] == [("original", b"whole")]
