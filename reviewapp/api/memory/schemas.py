"""Facts as the API shows them."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, Literal, Self

from django.db.models import QuerySet
from ninja import Field, Schema

from extraction.lessons.kinds import Kind
from memory import search
from memory.embeddings import EmbedderUnavailableError
from memory.models import Fact, FactStatus
from memory.scopes import is_resting
from reviewapp.api.schemas import MAX_ID, RecordOut
from reviewapp.base.errors import ConflictError
from reviewapp.base.text import storable
from reviewapp.memory_admin.lookup import Filters

_MOST_BY_MEANING = 100


class MemoryQuery(Schema):
    q: str = Field("", max_length=300, description="Words that must all appear or, with `by=meaning`, a description.")
    by: Literal["words", "meaning"] = "words"
    field: str = Field("", max_length=100)
    doc_type: str = Field("", max_length=100)
    issuer_id: int | None = Field(None, ge=0, le=MAX_ID)
    collection_id: int | None = Field(None, ge=0, le=MAX_ID)

    def filters(self, status: str | None, layout_id: int | None) -> Filters:
        field, doc_type = storable(self.field), storable(self.doc_type)
        return Filters(status or "", field, doc_type, self.issuer_id, self.collection_id, layout_id)

    def search(self, items: QuerySet[search.Item]) -> Iterable[search.Item]:
        if self.by == "words":
            return search.by_words(items, storable(self.q))
        try:
            return search.by_meaning(items, storable(self.q), limit=_MOST_BY_MEANING)
        except EmbedderUnavailableError as error:
            raise ConflictError(f"{error} Search by words instead.") from error


class ReasonIn(Schema):
    reason: str | None = None
    version: int | None = Field(default=None, description="The version that you read. An older one gets 409.")


class CountsOut(Schema):
    fixed: int
    broken: int
    unchanged: int


class StateOut(RecordOut):
    status: FactStatus
    sentence: str
    rule: dict[str, Any]
    issuer_id: int | None
    issuer: str | None
    doc_type: str | None
    layout_id: int | None
    layout: str | None
    confidence: float
    support: int
    backtest: CountsOut
    expires_at: datetime | None


class FactOut(StateOut):
    id: int
    version: int
    field: str
    kind: Kind
    scope: Literal["issuer", "layout", "doc_type", "everywhere"]
    collection: str | None
    resting: bool = Field(description="Its field or table is off its type. It is not used, and keeps its status.")
    updated_at: datetime

    @classmethod
    def of(cls, fact: Fact, **details: object) -> Self:
        return cls.copy_of(
            fact,
            issuer=fact.issuer.name if fact.issuer else None,
            collection=fact.collection.name if fact.collection else None,
            doc_type=fact.doc_type or None,
            layout=fact.layout.name if fact.layout else None,
            scope=fact.scope,
            resting=is_resting(fact),
            **details,
        )
