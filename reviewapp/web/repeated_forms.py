"""Every form acts once: a form that is sent again gets its first answer, and no view sees it.

Two POSTs are the same if one session sends the same fields to the same address. A form's CSRF token is masked afresh
for each page, so the same entries made on a later page are a new action. Only redirects are kept: a form that acts
ends in one, and any other answer is a refusal or a preview, which is worked out afresh.
"""

import base64
import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

import msgspec
from cryptography.fernet import Fernet
from django.conf import settings
from django.db import connection
from django.http import HttpRequest, HttpResponseRedirect
from django.http.response import HttpResponseBase
from django.middleware.csrf import CSRF_TOKEN_LENGTH
from django.utils import timezone
from django.utils.crypto import salted_hmac

from reviewapp.accounts.models import FormAnswer
from reviewapp.web.login_required import API_PREFIX
from reviewapp.web.middleware import View

# How long an answer comes with its cookies, which may hold a new password, a token or a session.
SECRETS_LAST = timedelta(minutes=10)


class _Answer(msgspec.Struct):
    headers: dict[str, str]
    cookies: list[str]


def answer_once(get_response: View) -> View:
    """Goes outside the session and CSRF middleware, because signing in replaces both of their cookies."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.path_info.startswith(API_PREFIX) or not _comes_from_a_page(request):
            return get_response(request)
        form, session = _digest_of(request), request.COOKIES.get(settings.SESSION_COOKIE_NAME, "")
        with _one_at_a_time(form):
            if first := _stored_answer(form, session):
                return first
            response = get_response(request)
            if isinstance(response, HttpResponseRedirect):
                # The repeat may come with the session's cookie from before this answer, or from after it.
                new = response.cookies.get(settings.SESSION_COOKIE_NAME)
                for each in {session, new.value if new else session}:
                    _store_answer(form, each, response)
            return response

    return middleware


def _comes_from_a_page(request: HttpRequest) -> bool:
    """A script may send the cookie's unmasked token, which is always the same and so tells no repeat from an action."""
    return bool(len(request.POST.get("csrfmiddlewaretoken", "")) == CSRF_TOKEN_LENGTH)


def _digest_of(request: HttpRequest) -> str:
    files = []
    for name, uploads in request.FILES.lists():
        for upload in uploads:
            content = hashlib.sha256()
            for chunk in upload.chunks():
                content.update(chunk)
            upload.seek(0)
            files.append((name, upload.name, content.hexdigest()))
    # With the origin, another site's copy of a form is no repeat, and so meets the CSRF check.
    sent = (request.headers.get("Origin"), request.get_full_path(), list(request.POST.lists()), files)
    return hashlib.sha256(ascii(sent).encode()).hexdigest()


@contextmanager
def _one_at_a_time(form: str) -> Iterator[None]:
    """A repeat waits here for the first answer, whichever process is working on that."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(hashtextextended(%s, 0))", [form])
    try:
        yield
    finally:
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_unlock(hashtextextended(%s, 0))", [form])


def _stored_answer(form: str, session: str) -> HttpResponseRedirect | None:
    key, cipher = _key_and_cipher(form, session)
    stored = FormAnswer.objects.filter(key=key).first()
    if stored is None:
        return None
    answer = msgspec.msgpack.decode(cipher.decrypt(stored.encrypted), type=_Answer)
    response = HttpResponseRedirect(answer.headers["Location"], headers=answer.headers)
    if timezone.now() - stored.at < SECRETS_LAST:
        for cookie in answer.cookies:
            response.cookies.load(cookie)
    return response


def _store_answer(form: str, session: str, response: HttpResponseRedirect) -> None:
    key, cipher = _key_and_cipher(form, session)
    cookies = [cookie.OutputString() for cookie in response.cookies.values()]
    answer = msgspec.msgpack.encode(_Answer(dict(response.headers), cookies))
    FormAnswer.objects.update_or_create(key=key, defaults={"encrypted": cipher.encrypt(answer).decode()})


def _key_and_cipher(form: str, session: str) -> tuple[str, Fernet]:
    """An answer may hold a password, a token or a session's cookie, so only the same request can decrypt it."""
    secret = salted_hmac("form answer", f"{form} {session}", algorithm="sha512").digest()
    return secret[:32].hex(), Fernet(base64.urlsafe_b64encode(secret[32:]))
