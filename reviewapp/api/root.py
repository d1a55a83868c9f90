"""The API as a whole: its routers, and how refusals are answered."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.exceptions import RequestDataTooBig, SuspiciousOperation
from django.http import Http404, HttpRequest, HttpResponse
from django.http.multipartparser import MultiPartParserError
from ninja import Schema
from ninja.errors import AuthenticationError, HttpError, Throttled, ValidationError

from extraction.errors import UnreadableFileError
from reviewapp.api import (
    audit,
    catalog,
    documents,
    exports,
    history_imports,
    issuers,
    memory,
    pages,
    playbooks,
    queue,
    review,
    users,
    webhooks,
)
from reviewapp.api.access import REQUESTS_A_SECOND, Token, signed_in_or_token
from reviewapp.api.openapi import DescribedAPI
from reviewapp.base.errors import InvalidInputError, RefusedError
from reviewapp.base.text import storable
from reviewapp.jobs.queue import pending_jobs
from reviewapp.web.permissions import token_needed

api = DescribedAPI(
    title="Errata",
    version="1",
    description="Send `Authorization: Bearer TOKEN`. Every error carries `detail`, in plain words.",
    urls_namespace="api",
    auth=Token(),
    docs_decorator=signed_in_or_token,
)
for module in (
    *(documents, review, queue, pages, issuers, catalog, memory),
    *(exports, users, audit, webhooks, history_imports, playbooks),
):
    api.add_router("", module.router)


class StatusOut(Schema):
    pending_jobs: int


@api.get("/status", tags=["Status"], response=StatusOut)
def read_status(request: HttpRequest) -> StatusOut:
    """Extraction and learning that is due or running."""
    return StatusOut(pending_jobs=pending_jobs())


def _refusing_unknown_parameters(operation: Callable[..., Any]) -> Callable[..., Any]:
    """A misspelt filter would otherwise give everything, and look like an answer."""

    @wraps(operation)
    def checked(request: HttpRequest, **arguments: Any) -> Any:
        for name in request.GET:
            if name not in (known := api.query_names(request)):
                raise InvalidInputError(
                    f"There is no parameter `{name[:80]}`. This takes {', '.join(known) or 'none'}."
                )
        return operation(request, **arguments)

    return checked


api.add_decorator(_refusing_unknown_parameters)


def _in_words(fault: dict[str, Any]) -> str:
    source, *names = (part for part in fault["loc"] if isinstance(part, str))
    name = names[-1] if names else source
    if fault["type"] != "missing":
        return f"{name}: {fault['msg']}."
    if source == "file":
        return f"`{name}` is missing. Send it as a file in multipart form data."
    return "The request needs a JSON body." if name == "body" else f"`{name}` is missing."


def _refusal(request: HttpRequest, status: int, detail: str) -> HttpResponse:
    return api.create_response(request, {"detail": storable(detail)}, status=status)


def _refuse(request: HttpRequest, error: Exception | type[Exception]) -> HttpResponse:
    match error:
        case RefusedError():
            return _refusal(request, error.status, str(error))
        case AuthenticationError():
            return token_needed()
        case Throttled():
            response = _refusal(request, 429, f"A token may make {REQUESTS_A_SECOND} requests a second.")
            response["Retry-After"] = "1"
            return response
        case ValidationError():
            return _refusal(request, 422, " ".join(map(_in_words, error.errors)))
        case Http404():
            return _refusal(request, 404, f"There is nothing at {request.path[:200]}.")
        case UnreadableFileError():
            return _refusal(request, 409, str(error))
        case RequestDataTooBig():
            return _refusal(request, 413, "The request's body is too large.")
        case HttpError() if error.status_code != 400:
            return _refusal(request, error.status_code, str(error))
    return _refusal(request, 422, "The request's body is not valid JSON or form data.")


for kind in (
    RefusedError,
    AuthenticationError,
    HttpError,
    ValidationError,
    Http404,
    UnreadableFileError,
    SuspiciousOperation,
    MultiPartParserError,
):
    api.add_exception_handler(kind, _refuse)
