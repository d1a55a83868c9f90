"""Listing facts and deciding about them."""

from collections.abc import Iterable
from typing import Literal

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema
from ninja.pagination import paginate

from memory.facts.decisions import DECISIONS
from memory.models import Fact, FactStatus
from reviewapp.accounts.roles import Permission
from reviewapp.api.access import Token, caller
from reviewapp.api.memory.schemas import FactOut, MemoryQuery, ReasonIn
from reviewapp.api.schemas import MAX_ID, Paged, Paging
from reviewapp.memory_admin import fact_decisions
from reviewapp.memory_admin.lookup import find_facts

router = Router(tags=["Facts"], auth=Token(Permission.DECIDE_FACTS))


class FactQuery(MemoryQuery):
    status: FactStatus | Literal["resting"] | None = None
    layout_id: int | None = Field(None, ge=0, le=MAX_ID)


class DecisionsIn(Schema):
    decision: Literal["approve", "reject", "expire", "reconfirm", "decay"]
    ids: list[int] = Field(min_length=1, max_length=fact_decisions.MOST_AT_ONCE)
    reason: str | None = None


class DecisionsOut(Schema):
    decided: list[int]
    refused: dict[int, str]


@router.get("/facts", auth=Token(), response=Paged[FactOut])
@paginate(Paging, each=FactOut.of)
def list_facts(request: HttpRequest, query: Query[FactQuery]) -> Iterable[Fact]:
    return query.search(find_facts(query.filters(query.status, query.layout_id)).order_by("pk"))


@router.post("/facts/decisions", response=DecisionsOut)
def decide_many(request: HttpRequest, body: DecisionsIn) -> DecisionsOut:
    """One decision for many facts. A fact in the wrong state does not hold up the others."""
    done = fact_decisions.decide_many(dict.fromkeys(body.ids), body.decision, user=caller(request), reason=body.reason)
    return DecisionsOut(decided=list(done.fact_ids), refused=done.refused)


def _route(decision: str) -> None:
    @router.post(
        f"/facts/{{id}}/{decision}", response=FactOut, operation_id=decision + "_fact", summary=decision.title()
    )
    def decide(request: HttpRequest, id: int, body: ReasonIn | None = None) -> FactOut:
        body = body or ReasonIn()
        return FactOut.of(
            fact_decisions.decide(id, decision, user=caller(request), reason=body.reason, version=body.version)
        )


for _decision in DECISIONS:
    _route(_decision)
