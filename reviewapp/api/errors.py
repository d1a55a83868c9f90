"""The status and `detail` with which the API answers each kind of error."""

from typing import Any

from django.core.exceptions import RequestDataTooBig, SuspiciousOperation
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.http.multipartparser import MultiPartParserError
from ninja.errors import AuthenticationError, HttpError, Throttled, ValidationError

from extraction.errors import UnreadableFileError
from reviewapp.api.access import REQUESTS_A_SECOND
from reviewapp.base.errors import RefusedError
from reviewapp.base.text import storable
from reviewapp.web.permissions import token_needed

HANDLED_ERRORS = (
    RefusedError,
    AuthenticationError,
    HttpError,
    ValidationError,
    Http404,
    UnreadableFileError,
    SuspiciousOperation,
    MultiPartParserError,
)


def _in_words(fault: dict[str, Any]) -> str:
    source, *names = (part for part in fault["loc"] if isinstance(part, str))
    name = names[-1] if names else source
    if fault["type"] != "missing":
        return f"{name}: {fault['msg']}."
    if source == "file":
        return f"`{name}` is missing. Send it as a file in multipart form data."
    return "The request needs a JSON body." if name == "body" else f"`{name}` is missing."


def _refusal(status: int, detail: str) -> HttpResponse:
    return JsonResponse({"detail": storable(detail)}, status=status, content_type="application/json; charset=utf-8")


def error_response(request: HttpRequest, error: Exception | type[Exception]) -> HttpResponse:
    match error:
        case RefusedError():
            return _refusal(error.status, str(error))
        case AuthenticationError():
            return token_needed()
        case Throttled():
            response = _refusal(429, f"A token may make {REQUESTS_A_SECOND} requests a second.")
            response["Retry-After"] = "1"
            return response
        case ValidationError():
            return _refusal(422, " ".join(map(_in_words, error.errors)))
        case Http404():
            return _refusal(404, f"There is nothing at {request.path[:200]}.")
        case UnreadableFileError():
            return _refusal(409, str(error))
        case RequestDataTooBig():
            return _refusal(413, "The request's body is too large.")
        case HttpError() if error.status_code != 400:
            return _refusal(error.status_code, str(error))
    return _refusal(422, "The request's body is not valid JSON or form data.")
