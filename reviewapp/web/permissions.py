"""How views and templates ask what the person signed in may do."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_http_methods

from reviewapp.accounts.models import User
from reviewapp.accounts.roles import Permission

View = TypeVar("View", bound=Callable[..., Any])

REFUSALS = {
    Permission.READ: "Sign in to see this.",
    Permission.REVIEW: "Only reviewers and admins can change documents.",
    Permission.UPLOAD: "Only reviewers and admins can upload documents.",
    Permission.ASSIGN: "Only managers and admins can assign work.",
    Permission.AUDIT: "Only managers and admins can read the audit log.",
    Permission.DECIDE_FACTS: "Only admins, and reviewers whom an admin has allowed, can decide facts.",
    Permission.ADMINISTER: "Only admins can do this.",
}


def require_permission(user: object, permission: Permission) -> User:
    if not (isinstance(user, User) and user.can(permission)):
        raise PermissionDenied(REFUSALS[permission])
    return user


def signed_in(request: HttpRequest) -> User:
    """`request.user`, known not to be anonymous."""
    return require_permission(request.user, Permission.READ)


def requires(permission: Permission, *methods: str) -> Callable[[View], View]:
    """Guards a view, and limits it to `methods` if any are given. Put it outermost, so that its refusal comes first."""

    def guard(view: View) -> View:
        limited = require_http_methods(methods)(view) if methods else view

        @wraps(view)
        def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
            require_permission(request.user, permission)
            return limited(request, *args, **kwargs)

        vars(guarded)["required_permission"] = permission
        return cast(View, guarded)

    return guard


def context(request: HttpRequest) -> dict[str, object]:
    """Gives templates `can`, as in `{% if can.review %}`."""
    user = getattr(request, "user", None)
    return {"can": {each.value: isinstance(user, User) and user.can(each) for each in Permission}}


def token_needed() -> HttpResponse:
    detail = "Send a valid token, as `Authorization: Bearer TOKEN`."
    return JsonResponse({"detail": detail}, status=401, headers={"WWW-Authenticate": "Bearer"})
