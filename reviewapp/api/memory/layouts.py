"""The layouts of forms."""

from collections.abc import Iterable
from datetime import datetime
from typing import Self
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Field, Query, Router, Schema
from ninja.pagination import paginate

from memory.models import Filing, Issuer, Layout
from reviewapp.accounts.roles import Permission
from reviewapp.api.access import Token, caller
from reviewapp.api.schemas import Paged, Paging, RecordOut
from reviewapp.base.text import storable
from reviewapp.memory_admin import layouts

router = Router(tags=["Layouts"])


class LayoutQuery(Schema):
    doc_type: str = Field("", max_length=100)


class LayoutNameIn(Schema):
    name: str


class FormLayoutOut(RecordOut):
    id: int
    name: str
    is_named: bool = Field(description="A person chose the name.")
    doc_type: str
    documents: int = Field(description="Those that stand approved.")
    senders: int
    last_seen: datetime | None = Field(description="When the newest was approved.")
    facts: int = Field(description="`GET /facts?layout_id=…` lists them, with the rejected and decayed ones.")
    first_pass: float | None = Field(description=f"The share of values that were right, in the last {layouts.LATEST}.")
    example: UUID | None = Field(description="The newest document. Its first page is the layout's picture.")

    @classmethod
    def of(cls, summary: layouts.LayoutSummary, **details: object) -> Self:
        own = {name: getattr(summary.layout, name) for name in ("id", "name", "is_named", "doc_type")}
        return cls.copy_of(summary, first_pass=summary.first_pass.share, **own, **details)

    @classmethod
    def all_of(cls, request: HttpRequest, page: Iterable[Layout]) -> list[Self]:
        return [cls.of(each) for each in layouts.summaries_of(page)]


class FieldPlaceOut(Schema):
    field: str
    page: int
    box: list[float]


class LayoutSuggestionOut(Schema):
    field: str
    sentence: str
    episode_id: int


class FormLayoutDetailOut(FormLayoutOut):
    places: list[FieldPlaceOut] = Field(description="Where `example` prints each field.")
    suggestions: list[LayoutSuggestionOut] = Field(description="Its lessons that are no facts yet.")


class LayoutSenderOut(Schema):
    id: int
    name: str
    documents: int = Field(validation_alias="sent")


class LayoutDocumentOut(Schema):
    id: UUID = Field(validation_alias="key")
    file_name: str = Field(validation_alias="title")
    issuer_id: int | None
    approved_at: datetime


@router.get("/layouts", response=Paged[FormLayoutOut])
@paginate(Paging, page=FormLayoutOut.all_of)
def list_layouts(request: HttpRequest, query: Query[LayoutQuery]) -> QuerySet[Layout]:
    """Those that have an approved document or a fact."""
    return layouts.listed_layouts(storable(query.doc_type))


@router.get("/layouts/{id}", response=FormLayoutDetailOut)
def read_layout(request: HttpRequest, id: int) -> FormLayoutDetailOut:
    (summary,) = layouts.summaries_of([layouts.get_layout(id)])
    spots = {each.field.name: each.evidence.figure for each in layouts.places_in(summary.example)}
    places = [FieldPlaceOut(field=name, page=spot.page, box=list(spot.box)) for name, spot in spots.items()]
    return FormLayoutDetailOut.of(summary, places=places, suggestions=layouts.suggestions_of(summary.layout))


@router.patch("/layouts/{id}", auth=Token(Permission.ADMINISTER), response=FormLayoutDetailOut)
def rename_layout(request: HttpRequest, id: int, body: LayoutNameIn) -> FormLayoutDetailOut:
    layouts.rename_layout(layouts.get_layout(id), body.name, user=caller(request))
    return read_layout(request, id)


@router.get("/layouts/{id}/senders", response=Paged[LayoutSenderOut])
@paginate(Paging)
def list_layout_senders(request: HttpRequest, id: int) -> QuerySet[Issuer]:
    return layouts.senders_of(layouts.get_layout(id))


@router.get("/layouts/{id}/documents", response=Paged[LayoutDocumentOut])
@paginate(Paging)
def list_layout_documents(request: HttpRequest, id: int) -> QuerySet[Filing]:
    """Those that stand approved, the newest first."""
    return layouts.filings_of(layouts.get_layout(id))
