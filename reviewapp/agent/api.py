"""What a run sent to the model."""

from typing import Any

import msgspec
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Query, Router

from reviewapp.agent.models import Transcript
from reviewapp.api.paging import Paged, Paging
from reviewapp.documents.lookup import get_document

router = Router(tags=["Documents"])


@router.get("/documents/{id}/runs/{run_id}/calls", response=Paged[dict[str, Any]])
def list_calls(request: HttpRequest, id: str, run_id: int, paging: Query[Paging]) -> Paged[dict[str, Any]]:
    """Each call with the messages that were `sent`, the reply's `tool` and `arguments`, its `usage` and `seconds`."""
    calls = Transcript.calls_of(get_object_or_404(get_document(id).runs, pk=run_id))
    return Paged(
        items=msgspec.json.decode(msgspec.json.encode(calls[paging.offset :][: paging.limit])), count=len(calls)
    )
