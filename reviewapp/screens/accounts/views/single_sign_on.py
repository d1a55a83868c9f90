"""OpenID Connect's authorisation code flow, with PKCE. Authlib checks state, nonce, signature, issuer and audience."""

import logging
from typing import Any

import requests
from authlib.common.errors import AuthlibBaseError
from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme

from reviewapp.administration import sso
from reviewapp.base.errors import NotAllowedError

log = logging.getLogger(__name__)

DISCOVERY = "/.well-known/openid-configuration"
RETURN_TO = "sso_return_to"
# What Authlib raises when the address is not an OpenID provider's, or the provider is set up wrongly.
PROVIDER_ERRORS = (AuthlibBaseError, requests.RequestException, RuntimeError, KeyError, ValueError)


@login_not_required
def begin(request: HttpRequest) -> HttpResponse:
    provider = _provider()
    wanted = request.GET.get("next", "")
    is_local = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, allowed_hosts=None)
    request.session[RETURN_TO] = wanted if is_local else "/"
    path = reverse("accounts:sso_callback")
    callback = settings.ERRATA_PUBLIC_URL + path if settings.ERRATA_PUBLIC_URL else request.build_absolute_uri(path)
    try:
        response: HttpResponse = provider.authorize_redirect(request, callback)
    except PROVIDER_ERRORS as error:
        log.warning("The sign-in provider cannot be used: %r", error)
        return _back_to_login(request, "The sign-in provider cannot be reached. Try again, or ask an admin.")
    return response


@login_not_required
def callback(request: HttpRequest) -> HttpResponse:
    provider = _provider()
    try:
        claims = _claims(provider, request)
    except PROVIDER_ERRORS as error:
        log.warning("Single sign-on failed: %r", error)
        return _back_to_login(request, "Single sign-on was cancelled, took too long or was refused. Try again.")
    try:
        user = sso.user_for(claims)
    except NotAllowedError as refusal:
        return _back_to_login(request, str(refusal))
    return_to = request.session.pop(RETURN_TO, "/")
    auth.login(request, user)
    return redirect(return_to)


def _claims(provider: Any, request: HttpRequest) -> dict[str, Any]:
    token = provider.authorize_access_token(request)
    claims = dict(token["userinfo"])
    # Ask for the user's details too, because some providers leave groups out of the ID token.
    if sso.groups_in(claims) is None and "userinfo_endpoint" in provider.load_server_metadata():
        return {**provider.userinfo(token=token), **claims}
    return claims


def _provider() -> Any:
    if not settings.ERRATA_OIDC_ISSUER:
        raise Http404
    # Imported here, so that an instance with no provider does not load Authlib's client.
    from authlib.integrations.django_client import OAuth

    scopes = " ".join(dict.fromkeys(["openid", *settings.ERRATA_OIDC_SCOPES.replace(",", " ").split()]))
    return OAuth().register(
        "provider",
        client_id=settings.ERRATA_OIDC_CLIENT_ID,
        client_secret=settings.ERRATA_OIDC_CLIENT_SECRET or None,
        server_metadata_url=settings.ERRATA_OIDC_ISSUER.removesuffix(DISCOVERY).rstrip("/") + DISCOVERY,
        client_kwargs={"scope": scopes, "code_challenge_method": "S256", "default_timeout": 10},
    )


def _back_to_login(request: HttpRequest, message: str) -> HttpResponse:
    messages.error(request, message)
    return redirect("accounts:login")
