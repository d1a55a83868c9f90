"""The API as a whole: its routers, its status, and what applies to every operation."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest
from ninja import Schema

from reviewapp.api import (
    audit,
    catalog,
    documents,
    exports,
    field_lists,
    history_imports,
    issuers,
    line_mapping,
    memory,
    onboarding,
    pages,
    playbooks,
    queue,
    review,
    tables,
    users,
    webhooks,
)
from reviewapp.api.access import Token, signed_in_or_token
from reviewapp.api.errors import HANDLED_ERRORS, error_response
from reviewapp.api.openapi import DescribedAPI
from reviewapp.base.errors import InvalidInputError
from reviewapp.jobs.queue import pending_jobs
from reviewapp.web.form_handling import refuse_repeated_parameters

api = DescribedAPI(
    title="Errata",
    version="1",
    description="Send `Authorization: Bearer TOKEN`. Every error carries `detail`, in plain words.",
    urls_namespace="api",
    auth=Token(),
    docs_decorator=signed_in_or_token,
)
for module in (
    *(documents, review, line_mapping, queue, pages, issuers, catalog, field_lists, tables, memory),
    *(exports, users, audit, webhooks, history_imports, playbooks, onboarding),
):
    api.add_router("", module.router)


class StatusOut(Schema):
    pending_jobs: int


@api.get("/status", tags=["Status"], response=StatusOut)
def read_status(request: HttpRequest) -> StatusOut:
    """Extraction and learning that is due or running."""
    return StatusOut(pending_jobs=pending_jobs())


def _refusing_stray_parameters(operation: Callable[..., Any]) -> Callable[..., Any]:
    """Refuses what would be dropped: a query parameter that is unknown, or a second value where one is taken."""

    @wraps(operation)
    def checked(request: HttpRequest, **arguments: Any) -> Any:
        known = api.query_parameters(request) if request.GET else {}
        for name in request.GET:
            if name not in known:
                raise InvalidInputError(
                    f"There is no parameter `{name[:80]}`. This takes {', '.join(known) or 'none'}."
                )
        refuse_repeated_parameters(request, except_for=[name for name in known if known[name].get("type") == "array"])
        return operation(request, **arguments)

    return checked


api.add_decorator(_refusing_stray_parameters)


for kind in HANDLED_ERRORS:
    api.add_exception_handler(kind, error_response)
