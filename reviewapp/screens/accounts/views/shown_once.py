"""Carry a new password or token across a redirect, so that reloading the page does not make another.

It travels in a short-lived cookie. The session would put it in the database.
"""

from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.cache import add_never_cache_headers

from reviewapp.web.repeated_forms import SECRETS_LAST

COOKIE = "errata_shown_once"


def redirect_with_secret(request: HttpRequest, path: str, *, what: str, secret: str) -> HttpResponse:
    response = redirect(path)
    value = signing.dumps({"what": what, "secret": secret}, salt=_salt(request))
    response.set_cookie(
        COOKIE, value, SECRETS_LAST, path=path, secure=request.is_secure(), httponly=True, samesite="Strict"
    )
    return response


def render_with_secret(
    request: HttpRequest, template: str, context: dict[str, object], status: int = 200
) -> HttpResponse:
    try:
        shown_once = signing.loads(request.COOKIES.get(COOKIE, ""), salt=_salt(request), max_age=SECRETS_LAST)
    except signing.BadSignature:
        shown_once = None
    response = render(request, template, {**context, "shown_once": shown_once}, status=status)
    if shown_once:
        response.delete_cookie(COOKIE, path=request.path)
        add_never_cache_headers(response)
    return response


def _salt(request: HttpRequest) -> str:
    return f"{COOKIE} {request.user.pk}"
