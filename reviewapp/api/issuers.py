"""Issuers and their names."""

from typing import Self

from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Query, Router, Schema
from ninja.pagination import paginate

from memory.issuers.registry import aliases_of, search_issuers
from memory.models import Issuer
from reviewapp.accounts.roles import Permission
from reviewapp.api.access import Token, caller
from reviewapp.api.schemas import MAX_ID, Paged, Paging, RecordOut
from reviewapp.workflow import issuers

router = Router(tags=["Issuers"])


class AliasOut(Schema):
    id: int
    name: str


class IssuerOut(RecordOut):
    id: int
    name: str
    aliases: list[AliasOut]

    @classmethod
    def of(cls, issuer: Issuer) -> Self:
        return cls.copy_of(issuer, aliases=aliases_of(issuer))


class IssuerQuery(Schema):
    q: str = Field("", max_length=300, description="Part of any of the issuer's names.")


class NameIn(Schema):
    name: str


class MergeIn(Schema):
    into: int = Field(ge=0, le=MAX_ID, description="The issuer that remains.")


@router.get("/issuers", response=Paged[IssuerOut])
@paginate(Paging, each=IssuerOut.of)
def list_issuers(request: HttpRequest, query: Query[IssuerQuery]) -> QuerySet[Issuer]:
    return search_issuers(query.q).order_by("name", "pk").prefetch_related("names")


@router.get("/issuers/{id}", response=IssuerOut)
def read_issuer(request: HttpRequest, id: int) -> IssuerOut:
    return IssuerOut.of(get_object_or_404(Issuer, pk=id))


@router.patch("/issuers/{id}", auth=Token(Permission.REVIEW), response=IssuerOut)
def rename_issuer(request: HttpRequest, id: int, body: NameIn) -> IssuerOut:
    """The old name stays as an alias."""
    issuer = get_object_or_404(Issuer, pk=id)
    issuers.rename_issuer(issuer, body.name, user=caller(request))
    return IssuerOut.of(issuer)


@router.post("/issuers/{id}/aliases", auth=Token(Permission.REVIEW), response=IssuerOut)
def add_alias(request: HttpRequest, id: int, body: NameIn) -> IssuerOut:
    issuer = get_object_or_404(Issuer, pk=id)
    issuers.add_alias(issuer, body.name, user=caller(request))
    return IssuerOut.of(issuer)


@router.delete("/issuers/{id}/aliases/{alias_id}", auth=Token(Permission.REVIEW), response=IssuerOut)
def remove_alias(request: HttpRequest, id: int, alias_id: int) -> IssuerOut:
    issuer = get_object_or_404(Issuer, pk=id)
    issuers.remove_alias(get_object_or_404(issuer.names, pk=alias_id), user=caller(request))
    return IssuerOut.of(issuer)


@router.post("/issuers/{id}/merge", auth=Token(Permission.ADMINISTER), response=IssuerOut)
def merge_issuer(request: HttpRequest, id: int, body: MergeIn) -> IssuerOut:
    """This issuer's names, documents and memory pass to the other, and it ceases to exist."""
    target = get_object_or_404(Issuer, pk=body.into)
    issuers.merge_issuers(source=get_object_or_404(Issuer, pk=id), target=target, user=caller(request))
    return IssuerOut.of(target)
