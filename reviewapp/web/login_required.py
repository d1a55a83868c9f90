"""A login is needed everywhere. The API's operations check their own tokens."""

from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, JsonResponse
from django.http.response import HttpResponse, HttpResponseBase

API_PREFIX = "/api/v1/"


class LoginRequired(LoginRequiredMiddleware):
    def process_view(
        self, request: HttpRequest, view_func: Callable[..., HttpResponseBase], view_args: Any, view_kwargs: Any
    ) -> HttpResponseBase | None:
        if request.path_info.startswith(API_PREFIX):
            return None
        return super().process_view(request, view_func, view_args, view_kwargs)

    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., HttpResponseBase]) -> Any:
        return ask_for_login(request)


def ask_for_login(request: HttpRequest) -> HttpResponse:
    """Send people to the login page, and afterwards back to the page they were on, never to a fragment or an action."""
    if "HX-Request" in request.headers:
        # A script would follow a redirect unseen, and put the login page in place of a fragment.
        login = redirect_to_login(_local_part(request.headers.get("HX-Current-URL", "")))["Location"]
        detail = "You are no longer signed in."
        return JsonResponse({"detail": detail}, status=401, headers={"HX-Redirect": login})
    if request.method in ("GET", "HEAD"):
        return redirect_to_login(request.get_full_path())
    return redirect_to_login(_local_part(request.headers.get("Referer", "")))


def _local_part(url: str) -> str:
    try:
        return urlsplit(url)._replace(scheme="", netloc="").geturl() or "/"
    except ValueError:
        return "/"
