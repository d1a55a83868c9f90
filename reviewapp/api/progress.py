"""A document's progress as server-sent events."""

import asyncio
import json
import time
from collections.abc import AsyncIterator
from uuid import UUID

from asgiref.sync import sync_to_async
from django.db import connection

from reviewapp.documents.models import Document

_POLL_SECONDS = 0.25
# Proxies close a connection that stays silent.
_KEEP_ALIVE_SECONDS = 15


async def progress_stream(document_id: UUID) -> AsyncIterator[str]:
    sent, sent_at = "", time.monotonic()
    while True:
        event, finished = await sync_to_async(_current_event)(document_id)
        if event != sent or time.monotonic() - sent_at > _KEEP_ALIVE_SECONDS:
            yield event if event != sent else ": waiting\n\n"
            sent, sent_at = event, time.monotonic()
        if finished:
            return
        await asyncio.sleep(_POLL_SECONDS)


def _current_event(document_id: UUID) -> tuple[str, bool]:
    document = Document.objects.get(pk=document_id)
    if not connection.in_atomic_block:
        # Return the connection to the pool between polls, or a few open streams would hold them all.
        connection.close()
    state = {
        "status": document.status,
        "step": document.progress_step,
        "done": document.progress_done,
        "total": document.progress_total,
        "error": document.error or None,
    }
    name = "progress" if document.is_busy else "done"
    return f"event: {name}\ndata: {json.dumps(state)}\n\n", not document.is_busy
