"""The API as a whole: its routers, and how refusals are answered."""

from django.core.exceptions import RequestDataTooBig, SuspiciousOperation
from django.http import Http404, HttpRequest, HttpResponse
from django.http.multipartparser import MultiPartParserError
from ninja import NinjaAPI, Schema
from ninja.errors import AuthenticationError, HttpError, Throttled, ValidationError

from extraction.errors import UnreadableFileError
from reviewapp.api import catalog, documents, issuers, pages, review, work
from reviewapp.api.access import REQUESTS_A_SECOND, Token, signed_in_or_token, token_needed
from reviewapp.errors import RefusedError
from reviewapp.jobs.queue import pending_jobs
from reviewapp.text import storable

api = NinjaAPI(
    title="Errata",
    version="1",
    description="Send `Authorization: Bearer TOKEN`. Every error carries `detail`, in plain words.",
    urls_namespace="api",
    auth=Token(),
    docs_decorator=signed_in_or_token,
)
for module in (documents, review, work, pages, issuers, catalog):
    api.add_router("", module.router)
for app in ("governance", "exports", "accounts", "audit", "notices", "intake", "playbooks", "agent"):
    api.add_router("", f"reviewapp.{app}.api.router")


class StatusOut(Schema):
    pending_jobs: int


@api.get("/status", tags=["Status"], response=StatusOut)
def status(request: HttpRequest) -> StatusOut:
    """Extraction and learning that is due or running."""
    return StatusOut(pending_jobs=pending_jobs())


def refusal(request: HttpRequest, status: int, detail: str) -> HttpResponse:
    return api.create_response(request, {"detail": storable(detail)}, status=status)


def _refuse(request: HttpRequest, error: Exception | type[Exception]) -> HttpResponse:
    match error:
        case RefusedError():
            return refusal(request, error.status, str(error))
        case AuthenticationError():
            return token_needed()
        case Throttled():
            response = refusal(request, 429, f"A token may make {REQUESTS_A_SECOND} requests a second.")
            response["Retry-After"] = "1"
            return response
        case ValidationError():
            return refusal(request, 422, " ".join(f"{each['loc'][-1]}: {each['msg']}." for each in error.errors))
        case Http404():
            return refusal(request, 404, f"There is nothing at {request.path[:200]}.")
        case UnreadableFileError():
            return refusal(request, 409, str(error))
        case RequestDataTooBig():
            return refusal(request, 413, "The request's body is too large.")
        case HttpError() if error.status_code != 400:
            return refusal(request, error.status_code, str(error))
    return refusal(request, 422, "The request's body is not valid JSON or form data.")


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
