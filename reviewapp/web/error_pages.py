"""Errors in plain words: a page for people, and `detail` for scripts and API clients."""

import sys

from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin

from reviewapp.base.errors import RefusedError
from reviewapp.web.login_required import API_PREFIX, ask_for_login


class Refusals(MiddlewareMixin):
    """Shows a `RefusedError` that a view does not catch as an error page, and gives the API's 405s a `detail`."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, RefusedError):
            return None
        title = {403: "Not allowed", 404: "Not found"}.get(exception.status, "That could not be done")
        return _answer(request, exception.status, title, str(exception))

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if response.status_code == 405 and request.path_info.startswith(API_PREFIX):
            detail = f"This address takes only {response['Allow']}."
            return JsonResponse({"detail": detail}, status=405, headers={"Allow": response["Allow"]})
        return response


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        detail = "Errata does not know itself by this address. Its operator can set ERRATA_PUBLIC_URL."
        return _answer(request, 400, "Unknown address", detail, standalone=True)
    if isinstance(exception, RequestDataTooBig | TooManyFieldsSent | TooManyFilesSent):
        return _answer(request, 413, "Too much at once", "That is more than one request can carry. Send it in parts.")
    return _answer(request, 400, "Bad request", "The request could not be understood.")


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _answer(request, 403, "Not allowed", str(exception) or "Your role does not allow this.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _answer(request, 404, "Not found", "There is nothing at this address.")


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    if "HX-Request" in request.headers and not request.user.is_authenticated:
        return ask_for_login(request)
    if reason.startswith("Origin checking failed"):
        detail = "The form came from another address. If Errata is behind a proxy, set ERRATA_PUBLIC_URL."
    else:
        detail = "The form has expired, or cookies are off. Nothing was changed. Reload the page and try again."
    return _answer(request, 403, "The form was not accepted", detail)


def server_error(request: HttpRequest) -> HttpResponse:
    if isinstance(sys.exception(), OperationalError | InterfaceError):
        detail = "The database cannot be reached just now. Try again in a moment."
        return _answer(request, 503, "Briefly unavailable", detail, standalone=True)
    detail = "Errata hit an internal error. The server's log has the details."
    return _answer(request, 500, "Something went wrong", detail, standalone=True)


def _answer(request: HttpRequest, status: int, title: str, detail: str, *, standalone: bool = False) -> HttpResponse:
    """A standalone page needs neither the session nor the database, either of which may be what failed."""
    if request.path_info.startswith(API_PREFIX) or "HX-Request" in request.headers:
        return JsonResponse({"detail": detail}, status=status)
    standalone = standalone or not hasattr(request, "user") or not request.user.is_authenticated
    frame = "accounts/standalone.html" if standalone else "base.html"
    context = {"frame": frame, "status": status, "title": title, "detail": detail}
    return HttpResponse(render_to_string("errors/page.html", context, None if standalone else request), status=status)
