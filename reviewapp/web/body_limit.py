"""Refuses a request body that is too large, because Django spools all of it to disk before any view or login check."""

import json
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

Message = Mapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Application = Callable[[Any, Any, Any], Awaitable[None]]

MEGABYTE = 2**20


class BodyLimit:
    def __init__(self, application: Application, *, megabytes: int) -> None:
        self.application = application
        self.megabytes = megabytes
        # Room for the form around a file. The exact limit is the upload's to enforce.
        self.most_bytes = (megabytes + 1) * MEGABYTE

    async def __call__(self, scope: dict[str, Any], receive: Receive, send: Send) -> None:
        headers = dict(scope["headers"])
        if int(headers.get(b"content-length", 0)) > self.most_bytes:
            if headers.get(b"expect", b"").lower() != b"100-continue":
                await _discard_body(receive)
            await self._refuse(send)
            return
        received = 0

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received <= self.most_bytes:
                return message
            if message.get("more_body"):
                await _discard_body(receive)
            await self._refuse(send)
            return {"type": "http.disconnect"}

        await self.application(scope, receive_within_limit, send)

    async def _refuse(self, send: Send) -> None:
        body = json.dumps({"detail": f"The upload is larger than the limit of {self.megabytes} MB."}).encode()
        headers = [(b"content-type", b"application/json"), (b"content-length", str(len(body)).encode())]
        await send({"type": "http.response.start", "status": 413, "headers": headers})
        await send({"type": "http.response.body", "body": body})


async def _discard_body(receive: Receive) -> None:
    """Reads the rest of the body, or most clients would report a broken connection and not the answer."""
    while (await receive()).get("more_body"):
        pass
