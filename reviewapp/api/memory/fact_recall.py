"""The values that a fact shaped, and the fact recall that takes it back from them."""

from collections.abc import Iterable
from datetime import datetime
from typing import Self
from uuid import UUID

from django.db.models import F, OuterRef, Subquery
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Router, Schema
from ninja.pagination import paginate

from reviewapp.accounts.roles import Permission
from reviewapp.api.access import Token, caller
from reviewapp.api.memory.schemas import ReasonIn
from reviewapp.api.schemas import Paged, Paging, RecordOut
from reviewapp.memory_admin import fact_recall
from reviewapp.memory_admin.lookup import get_fact
from reviewapp.memory_admin.models import Effect, Recall

router = Router(tags=["Facts"], auth=Token(Permission.DECIDE_FACTS))


class ShapedOut(Schema):
    document: UUID
    status: str
    proposed: str | None
    value: str | None
    # From the latest check or recall.
    effect: Effect | None
    without: str | None


class RecallOut(RecordOut):
    started_at: datetime
    finished_at: datetime | None
    error: str
    effects: dict[str, int]

    @classmethod
    def of(cls, recall: Recall) -> Self:
        return cls.copy_of(recall, effects=recall.effects())


@router.get("/facts/{id}/values", auth=Token(), response=Paged[ShapedOut])
@paginate(Paging)
def list_shaped_values(request: HttpRequest, id: int) -> Iterable[object]:
    fact = get_fact(id)
    rereading = fact_recall.visible_rereadings(fact).filter(document=OuterRef("document"))
    shown = {"status": F("document__status"), "proposed": F("proposed_text"), "value": F("text")}
    reread = {name: Subquery(rereading.values(name)) for name in ("effect", "without")}
    return fact_recall.shaped_values(fact).order_by("pk").values("document", **shown, **reread)


@router.post("/facts/{id}/values/check", response=RecallOut)
def check_shaped_values(request: HttpRequest, id: int) -> RecallOut:
    """Starts reading each value again without the fact. It changes nothing."""
    return RecallOut.of(fact_recall.start_check(get_fact(id)))


@router.post("/facts/{id}/recall", response=RecallOut)
def recall_fact(request: HttpRequest, id: int, body: ReasonIn) -> RecallOut:
    """Rejects the fact, and reopens each document whose value differs without it. Needs a reason."""
    return RecallOut.of(
        fact_recall.order_recall(get_fact(id), user=caller(request), reason=body.reason, version=body.version)
    )


@router.get("/facts/{id}/recall", auth=Token(), response=RecallOut)
def read_recall(request: HttpRequest, id: int) -> RecallOut:
    """How the latest check or recall stands."""
    return RecallOut.of(get_object_or_404(Recall, fact=get_fact(id)))
