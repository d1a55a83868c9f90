"""What every response gets: a content policy, private caching, a log line and a timing."""

import logging
import time
from collections.abc import AsyncIterator, Callable, Iterator

from asgiref.sync import sync_to_async
from django.core.handlers.asgi import ASGIRequest
from django.http import HttpRequest, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.utils.cache import patch_vary_headers

from reviewapp.web import metrics

log = logging.getLogger("reviewapp.requests")

View = Callable[[HttpRequest], HttpResponseBase]

PIECE_BYTES = 256 * 1024
POLICY = "; ".join(
    [
        "default-src 'none'",
        "script-src 'self'",
        "style-src 'self'",
        "img-src 'self' data: blob:",
        "font-src 'self'",
        "connect-src 'self'",
        "form-action 'self'",
        "base-uri 'none'",
        "frame-ancestors 'none'",
    ]
)


def content_security_policy(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return middleware


def keep_private(get_response: View) -> View:
    """No proxy keeps a page, and no browser mistakes a fragment for the page of the same address."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response.headers.setdefault("Cache-Control", "private, no-cache")
        patch_vary_headers(response, ["HX-Request"])
        return response

    return middleware


def log_and_time(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        began = time.monotonic()
        response = get_response(request)
        seconds, status = time.monotonic() - began, response.status_code
        route = f"/{request.resolver_match.route}" if request.resolver_match else "other"
        metrics.count_request(request.method, route, status, seconds)
        details = {"method": request.method, "route": route, "status": status, "seconds": round(seconds, 4)}
        log.info("%s %s %d", request.method, request.path.encode("unicode_escape").decode(), status, extra=details)
        return response

    return middleware


def stream_in_pieces(get_response: View) -> View:
    """Under ASGI, Django would read a file or a sync generator wholly into memory before sending any of it."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        if isinstance(request, ASGIRequest) and isinstance(response, StreamingHttpResponse):
            chunks = response.streaming_content
            if isinstance(chunks, Iterator):
                response.streaming_content = _pieces(chunks)
        return response

    return middleware


async def _pieces(chunks: Iterator[bytes]) -> AsyncIterator[bytes]:
    while piece := await sync_to_async(_next_piece)(chunks):
        yield piece


def _next_piece(chunks: Iterator[bytes]) -> bytes:
    piece = bytearray()
    for chunk in chunks:
        piece += chunk
        if len(piece) >= PIECE_BYTES:
            break
    return bytes(piece)
