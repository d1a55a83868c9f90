"""The values that a fact's lesson shaped, and the fact recall that takes it back from them."""

from collections.abc import Iterable
from datetime import datetime
from typing import Literal, Self
from uuid import UUID

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema
from ninja.pagination import paginate

from extraction.values import Blank, Value
from memory.models import Fact
from reviewapp.accounts.roles import Permission
from reviewapp.api.access import Token, caller
from reviewapp.api.memory.schemas import ReasonIn
from reviewapp.api.schemas import InfluenceOut, Paged, Paging, RecordOut, SpotOut, username
from reviewapp.base.errors import NotFoundError
from reviewapp.memory_admin import fact_recall
from reviewapp.memory_admin.lesson_values import LessonValue, listed_values, unrecalled_versions
from reviewapp.memory_admin.lookup import get_fact
from reviewapp.memory_admin.models import Effect, Recall, Rereading
from reviewapp.memory_admin.recall_preview import consequences_of
from reviewapp.memory_admin.shaped_values import ShapedValue, values_of

router = Router(tags=["Facts"], auth=Token(Permission.DECIDE_FACTS))


class VersionQuery(Schema):
    only_version: int | None = Field(None, ge=1, le=2**31 - 1, description="Only what this version of the fact shaped.")


class RecallIn(ReasonIn, VersionQuery):
    keep: list[UUID] = Field([], description="Approved documents to leave alone, although their value would change.")
    reopen: list[UUID] = Field([], description="Others to reopen too, such as the filings that taught the lesson.")


class ShapedOut(Schema):
    document: UUID
    status: str
    proposed: str | None
    value: str | None
    blank: Blank | None
    # From the latest check or recall.
    effect: Effect | None
    without: str | None
    without_blank: Blank | None
    source: InfluenceOut = Field(description="The fact, twin or suggestion that gave the value.")
    columns: list[str] = Field(description="Other columns, as `table.column`, with cells that followed the value.")
    rests: bool = Field(description="Whether the value rests on the lesson now.")
    kept: bool = Field(description="An admin chose to keep it in a recall.")

    @classmethod
    def of_all(cls, request: HttpRequest, page: list[tuple[LessonValue, Fact]]) -> list[Self]:
        if not page:
            return []
        values, fact = {value.document_id: value for value, _ in page}, page[0][1]
        rows = {each.document.pk: each for each in values_of(fact.field, values)}
        reread = fact_recall.rereadings_by_document(fact_recall.latest_of(fact), values)
        return [cls.of(each, rows[pk], reread.get(pk)) for pk, each in values.items()]

    @classmethod
    def of(cls, value: LessonValue, row: ShapedValue, rereading: Rereading | None) -> Self:
        return cls(
            document=value.document_id,
            status=value.status,
            proposed=row.proposed.text,
            value=row.current.text,
            blank=row.current.blank,
            effect=Effect(rereading.effect) if rereading else None,
            without=rereading.without if rereading else None,
            without_blank=rereading.without_blank if rereading else None,
            source=InfluenceOut.model_validate(value.source),
            columns=list(value.columns),
            rests=value.rests,
            kept=value.is_kept,
        )


class RecallOut(RecordOut):
    id: int
    started_at: datetime
    finished_at: datetime | None
    error: str
    effects: dict[str, int]
    ordered_by: str | None = Field(description="Null for a check.")
    reason: str
    only_version: int | None
    taught_by: list[UUID] = Field(description="The documents whose reviewers' own corrections taught the lesson.")

    @classmethod
    def of(cls, recall: Recall) -> Self:
        taught = fact_recall.visible_rereadings(recall).filter(taught=True).values_list("document", flat=True)
        return cls.copy_of(
            recall, effects=recall.effects(), ordered_by=username(recall.ordered_by), taught_by=list(taught)
        )


class TwinOut(Schema):
    fact_id: int
    sentence: str
    outcome: Literal["rejected", "excepted", "stays"]


class EvidenceLossOut(Schema):
    fact_id: int
    sentence: str
    documents: int
    teaching_documents: int = Field(description="Lost too if the documents in `taught_by` are reopened.")


class RecallDetailOut(RecallOut):
    twins: list[TwinOut] = Field(description="Facts that teach the same, and what the recall does or did to each.")
    losing_evidence: list[EvidenceLossOut] = Field(description="For a check: facts that count a changing document.")

    @classmethod
    def of(cls, recall: Recall) -> Self:
        twins: dict[str, Iterable[Fact]]
        if recall.ordered_by:
            twins, losses = {"rejected": recall.rejected_twins.all(), "excepted": recall.excepted_twins.all()}, []
        else:
            would = consequences_of(recall)
            twins = {"rejected": would.rejected_twins, "excepted": would.excepted_twins, "stays": would.other_twins}
            losses = would.evidence_losses
        return cls.copy_of(
            RecallOut.of(recall),
            twins=[{**_named(each), "outcome": outcome} for outcome, facts in twins.items() for each in facts],
            losing_evidence=[
                {**_named(each.fact), "documents": each.documents, "teaching_documents": each.teaching_documents}
                for each in losses
            ],
        )


class RereadingOut(RecordOut):
    document: UUID
    effect: Effect
    taught: bool = Field(description="The value is a reviewer's own, and taught the lesson.")
    value: str | None
    blank: Blank | None
    without: str | None
    without_blank: Blank | None
    columns: list[str] = Field(description="Other columns, as `table.column`, whose cells differ without the lesson.")
    figure: SpotOut | None
    figure_without: SpotOut | None

    @classmethod
    def of(cls, rereading: Rereading) -> Self:
        figures = {"figure": _figure(rereading.shaped_value), "figure_without": _figure(rereading.without_value)}
        return cls.copy_of(rereading, document=rereading.document_id, value=rereading.shaped, **figures)


class AbandonedOut(Schema):
    version: int
    approved_values: int


@router.get("/facts/{id}/values", auth=Token(), response=Paged[ShapedOut])
@paginate(Paging, page=ShapedOut.of_all)
def list_shaped_values(request: HttpRequest, id: int, query: Query[VersionQuery]) -> Iterable[object]:
    """With those that its lesson shaped as a suggestion, or through a twin."""
    fact = get_fact(id)
    return [(each, fact) for each in reversed(listed_values(fact, query.only_version))]


@router.get("/facts/{id}/abandoned-versions", auth=Token(), response=list[AbandonedOut])
def list_abandoned_versions(request: HttpRequest, id: int) -> list[AbandonedOut]:
    """Versions whose rule the fact no longer has, and on which approved values still rest."""
    counts = unrecalled_versions(get_fact(id))
    return [AbandonedOut(version=number, approved_values=count) for number, count in counts.items()]


@router.post("/facts/{id}/values/check", response=RecallOut)
def check_shaped_values(request: HttpRequest, id: int, query: Query[VersionQuery]) -> RecallOut:
    """Starts reading each value again without the lesson. It changes nothing."""
    return RecallOut.of(fact_recall.start_check(get_fact(id), only_version=query.only_version))


@router.post("/facts/{id}/recall", response=RecallOut)
def recall_fact(request: HttpRequest, id: int, body: RecallIn) -> RecallOut:
    """Rejects the fact, and reopens each document whose value differs without its lesson. Needs a reason.

    With `only_version`, the fact stays as it is.
    """
    return RecallOut.of(fact_recall.order_recall(get_fact(id), user=caller(request), **body.model_dump()))


@router.get("/facts/{id}/recall", auth=Token(), response=RecallOut)
def read_recall(request: HttpRequest, id: int) -> RecallOut:
    """How the latest check or recall stands."""
    if latest := fact_recall.latest_of(get_fact(id)):
        return RecallOut.of(latest)
    raise NotFoundError("This fact has been neither checked nor recalled.")


@router.get("/facts/{id}/recalls", auth=Token(), response=Paged[RecallOut])
@paginate(Paging, each=RecallOut.of)
def list_recalls(request: HttpRequest, id: int) -> Iterable[object]:
    """Every recall of the fact, newest first."""
    return fact_recall.recalls_of(get_fact(id))


@router.get("/facts/{id}/recalls/{recall_id}", auth=Token(), response=RecallDetailOut)
def read_recall_in_full(request: HttpRequest, id: int, recall_id: int) -> RecallDetailOut:
    """A recall or the latest check, with the other facts that it concerns."""
    return RecallDetailOut.of(fact_recall.get_recall(get_fact(id), recall_id))


@router.get("/facts/{id}/recalls/{recall_id}/values", auth=Token(), response=Paged[RereadingOut])
@paginate(Paging, each=RereadingOut.of)
def list_recalled_values(request: HttpRequest, id: int, recall_id: int) -> Iterable[object]:
    """Each value as the recall or check found it, and what became of it."""
    return fact_recall.visible_rereadings(fact_recall.get_recall(get_fact(id), recall_id)).order_by("pk")


def _named(fact: Fact) -> dict[str, object]:
    return {"fact_id": fact.pk, "sentence": fact.sentence}


def _figure(value: Value) -> object:
    return value.evidence.figure if value.evidence else None
