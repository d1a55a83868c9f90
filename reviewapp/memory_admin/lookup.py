"""Finding facts and episodes."""

from dataclasses import asdict, dataclass
from uuid import UUID

from django.db.models import Q, QuerySet

from memory.models import Episode, EpisodeStatus, Fact
from memory.scopes import resting_facts, with_resting
from reviewapp.base.errors import NotFoundError
from reviewapp.base.queries import matching
from reviewapp.memory_admin.second_review_filter import visible_episodes
from reviewapp.memory_admin.waiting_facts import awaiting_decision, expiring_soon

RESTING, WAITING, EXPIRING = "resting", "waiting", "expiring"


@dataclass(frozen=True, slots=True)
class Filters:
    """An empty filter matches everything."""

    status: str = ""
    field: str = ""
    doc_type: str = ""
    issuer_id: int | None = None
    collection_id: int | None = None
    layout_id: int | None = None


def all_facts() -> QuerySet[Fact]:
    return with_resting(Fact.objects.select_related("issuer", "collection", "layout").defer("embedding"))


def get_fact(fact_id: int) -> Fact:
    if fact := all_facts().filter(pk=fact_id).first():
        return fact
    raise NotFoundError("There is no such fact.")


def find_facts(filters: Filters) -> QuerySet[Fact]:
    """A fact that rests is found by the status `RESTING`, and not by the one that it will resume."""
    wanted, rests = asdict(filters), resting_facts()
    groups = {RESTING: rests, WAITING: Q(pk__in=awaiting_decision()), EXPIRING: Q(pk__in=expiring_soon())}
    if filters.status in groups:
        return all_facts().filter(matching(**wanted | {"status": ""}), groups[filters.status])
    return all_facts().filter(matching(**wanted), ~rests if filters.status else Q())


def find_episodes(filters: Filters) -> QuerySet[Episode]:
    """Admitted ones, unless another status is asked for. The newest come first."""
    wanted = asdict(filters) | {"layout_id": None, "filing__layout": filters.layout_id}
    found = visible_episodes().filter(matching(**wanted), status=filters.status or EpisodeStatus.ADMITTED)
    return found.select_related("issuer", "filing").defer("filing__unaided").order_by("-created_at", "-pk")


def document_id(key: str) -> UUID | None:
    """The document behind memory's key for it. An imported episode's document is not here."""
    try:
        return UUID(key)
    except ValueError:
        return None
