"""Answers for load balancers and Prometheus.

They call a process by its own address and without TLS, so these are answered before host and scheme are checked.
"""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from reviewapp.administration.tokens import bearer_of
from reviewapp.jobs import presence
from reviewapp.web import metrics
from reviewapp.web.middleware import View
from reviewapp.web.permissions import token_needed


def _health(*, needs_worker: bool) -> HttpResponse:
    if reason := presence.why_unready(needs_worker=needs_worker):
        response = JsonResponse({"status": "unavailable", "detail": reason}, status=503)
        # Stop Django from logging this 503, which is normal while starting.
        vars(response)["_has_been_logged"] = True
        return response
    return JsonResponse({"status": "ok"})


def _metrics(request: HttpRequest) -> HttpResponse:
    if bearer_of(request) is None:
        return token_needed()
    return HttpResponse(metrics.exposition(), content_type=CONTENT_TYPE_PLAIN_0_0_4)


PROBES: dict[str, Callable[[HttpRequest], HttpResponse]] = {
    "/healthz": lambda _: _health(needs_worker=True),
    "/healthz/web": lambda _: _health(needs_worker=False),
    "/metrics": _metrics,
}


def answer_probes(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        return PROBES.get(request.path_info, get_response)(request)

    return middleware
