"""Who may call the API, and how often."""

import time
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.core.cache import cache
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from ninja.errors import Throttled
from ninja.security import HttpBearer

from reviewapp.accounts.models import User
from reviewapp.accounts.roles import Permission
from reviewapp.administration.tokens import bearer_of, user_for
from reviewapp.base.errors import NotAllowedError, reraise
from reviewapp.web.permissions import require_permission, token_needed

REQUESTS_A_SECOND = 100


class Token(HttpBearer):
    """An operation's `auth`: a valid token whose owner has the permission."""

    def __init__(self, permission: Permission = Permission.READ) -> None:
        super().__init__()
        self.required_permission = permission

    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        user = user_for(token)
        if user is None:
            return None
        _count_request(token)
        with reraise(PermissionDenied, as_refusal=NotAllowedError):
            return require_permission(user, self.required_permission)


def caller(request: HttpRequest) -> User:
    return require_permission(getattr(request, "auth", None), Permission.READ)


def signed_in_or_token(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Guards the API's description, which people read in a browser and programs fetch with a token."""

    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if request.user.is_authenticated or bearer_of(request):
            return view(request, *args, **kwargs)
        if "text/html" not in request.headers.get("Accept", ""):
            return token_needed()
        return redirect_to_login(request.get_full_path())

    return guarded


def _count_request(token: str) -> None:
    # Counted in the cache, because Ninja's throttles keep a request's history on an object that all threads share.
    window = f"api-requests:{hash(token)}:{int(time.time())}"
    cache.add(window, 0, timeout=5)
    if cache.incr(window) > REQUESTS_A_SECOND:
        raise Throttled(wait=1)
