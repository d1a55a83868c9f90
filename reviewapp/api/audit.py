"""The audit log and values' lineage, for programs."""

from datetime import date

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from ninja import Query, Router, Schema
from ninja.pagination import paginate

from reviewapp.accounts.roles import Permission
from reviewapp.api.access import Token
from reviewapp.api.schemas import Paged, Paging
from reviewapp.audit.lineage import LoggedEvent, lineage_of
from reviewapp.audit.models import Event
from reviewapp.audit.search import find_events
from reviewapp.documents.lookup import get_document

router = Router(tags=["Audit"])


class EventQuery(Schema):
    actor: str = ""
    action: str = ""
    subject_type: str = ""
    subject_id: str = ""
    since: date | None = None
    until: date | None = None


@router.get("/audit/events", auth=Token(Permission.AUDIT), response=Paged[LoggedEvent])
@paginate(Paging, each=LoggedEvent.of)
def list_events(request: HttpRequest, query: Query[EventQuery]) -> QuerySet[Event]:
    """Newest first. `action` may be a first part: `value` finds `value.corrected`."""
    return find_events(**query.model_dump())


@router.get("/documents/{id}/fields/{name}/lineage", response={200: None})
def read_lineage(request: HttpRequest, id: str, name: str) -> HttpResponse:
    """The file's hash, the printed text and its box, the fact versions used, and who did what, and when."""
    return HttpResponse(lineage_of(get_document(id), name).as_json(), content_type="application/json")
