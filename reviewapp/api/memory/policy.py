"""Memory as a whole: thresholds, the freeze, collections, export and import."""

from datetime import datetime

from django.db.models import QuerySet
from django.http import HttpRequest, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from ninja import File, Form, ModelSchema, Router, Schema, UploadedFile
from ninja.pagination import paginate

from memory.models import Collection, Policy
from memory.upkeep.policy import SETTINGS
from reviewapp.accounts.roles import Permission
from reviewapp.api.access import Token, caller
from reviewapp.api.schemas import Paged, Paging
from reviewapp.exports.formats import Format
from reviewapp.memory_admin import transfer
from reviewapp.memory_admin.models import Import
from reviewapp.memory_admin.policy import set_policy, switch_collection
from reviewapp.web.downloads import download

router = Router(tags=["Memory"], auth=Token(Permission.ADMINISTER))


class PolicyOut(ModelSchema):
    class Meta:
        model = Policy
        fields = SETTINGS


class PolicyIn(ModelSchema):
    model_config = {"extra": "forbid", "allow_inf_nan": False}

    class Meta:
        model = Policy
        fields = SETTINGS
        fields_optional = "__all__"


class CollectionIn(Schema):
    enabled: bool


class CollectionOut(CollectionIn):
    id: int
    name: str


class MemoryImportOut(Schema):
    id: int
    collection: CollectionOut
    finished_at: datetime | None
    error: str
    facts: int
    episodes: int
    skipped: dict[str, int]


@router.get("/memory/policy", auth=Token(), response=PolicyOut)
def read_policy(request: HttpRequest) -> Policy:
    return Policy.current()


@router.patch("/memory/policy", response=PolicyOut)
def change_policy(request: HttpRequest, body: PolicyIn) -> Policy:
    """Waiting facts and playbooks are assessed again. A new `days_to_live` moves the expiry of active facts too."""
    return set_policy(body.model_dump(exclude_unset=True, exclude_none=True), user=caller(request))


@router.get("/memory/collections", auth=Token(), response=Paged[CollectionOut])
@paginate(Paging)
def list_collections(request: HttpRequest) -> QuerySet[Collection]:
    return Collection.objects.order_by("name")


@router.patch("/memory/collections/{id}", response=CollectionOut)
def change_collection(request: HttpRequest, id: int, body: CollectionIn) -> Collection:
    collection = get_object_or_404(Collection, pk=id)
    switch_collection(collection, enabled=body.enabled, user=caller(request))
    return collection


@router.get("/memory/export")
def export_memory(request: HttpRequest, episodes: bool = True) -> StreamingHttpResponse:
    return download(transfer.exported(user=caller(request), with_episodes=episodes), "memory", Format.JSON)


@router.post("/memory/imports", response=MemoryImportOut)
def import_memory(request: HttpRequest, file: File[UploadedFile], collection: Form[str] = "") -> Import:
    """The file is checked now, and brought in by a job. Its facts arrive pending."""
    return transfer.start_import(file, collection=collection, user=caller(request))


@router.get("/memory/imports/{id}", response=MemoryImportOut)
def read_import(request: HttpRequest, id: int) -> Import:
    return get_object_or_404(Import.objects.defer("content"), pk=id)
