"""What happened in review, and what it taught."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, Self
from uuid import UUID

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Query, Router
from ninja.pagination import paginate

from extraction.values import Blank
from memory.models import Episode, EpisodeStatus, Intent
from memory.models.episodes import without_cells
from memory.models.values import value_from_json
from reviewapp.api.memory.schemas import MemoryQuery
from reviewapp.api.schemas import MAX_ID, Paged, Paging, RecordOut
from reviewapp.memory_admin.lookup import document_id, find_episodes
from reviewapp.memory_admin.second_review_filter import visible_episodes

router = Router(tags=["Episodes"])


class EpisodeQuery(MemoryQuery):
    status: EpisodeStatus = EpisodeStatus.ADMITTED
    intent: Intent | None = None
    fact_id: int | None = Field(None, ge=0, le=MAX_ID, description="Only the episodes that this fact governs.")
    layout_id: int | None = Field(None, ge=0, le=MAX_ID)


class EpisodeOut(RecordOut):
    id: int
    intent: Intent
    status: EpisodeStatus
    outcome: str
    document: UUID | None
    issuer_id: int | None
    issuer: str | None
    doc_type: str
    field: str
    produced: str | None
    produced_blank: Blank | None
    corrected: str | None
    cause: str
    sentence: str
    note: str
    reviewer: str
    created_at: datetime
    archived_at: datetime | None

    @classmethod
    def of(cls, episode: Any) -> Self:
        """The episode comes from `without_cells`."""
        produced = value_from_json(episode.produced_alone)
        return cls.copy_of(
            episode,
            document=document_id(episode.filing.key),
            issuer=episode.issuer.name if episode.issuer else None,
            produced=produced.text,
            produced_blank=produced.blank if episode.intent == Intent.CORRECTION else None,
            corrected=value_from_json(episode.corrected_alone).text,
        )


@router.get("/episodes", response=Paged[EpisodeOut])
@paginate(Paging, each=EpisodeOut.of)
def list_episodes(request: HttpRequest, query: Query[EpisodeQuery]) -> Iterable[Episode]:
    """The newest first. Those of a document in blind second review are left out."""
    found = find_episodes(query.filters(query.status, query.layout_id))
    if query.intent:
        found = found.filter(intent=query.intent)
    if query.fact_id is not None:
        found = found.filter(pk__in=Episode.objects.filter(findings__facts=query.fact_id))
    return query.search(without_cells(found))


@router.get("/episodes/{id}", response=EpisodeOut)
def read_episode(request: HttpRequest, id: int) -> EpisodeOut:
    return EpisodeOut.of(get_object_or_404(without_cells(visible_episodes()), pk=id))
