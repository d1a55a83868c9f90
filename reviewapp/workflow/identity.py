"""Correcting a document's type and issuer, and looking after issuers' names."""

from uuid import UUID

from django.db import transaction

from memory.issuers import registry
from memory.models import Issuer, IssuerName
from reviewapp.accounts.models import User
from reviewapp.audit.log import record
from reviewapp.base.errors import ConflictError, InvalidInputError
from reviewapp.base.text import storable
from reviewapp.catalog.lookup import document_type_named
from reviewapp.documents.locking import lock_all, reviewing, save_next_version
from reviewapp.documents.models import UNDECIDED, Document, Status
from reviewapp.documents.reading_queue import queue_for_reading, refresh_waiting
from reviewapp.learning import review_events
from reviewapp.learning.refusals import memory_refusals
from reviewapp.tallies import recording as tallies


def identify_as(
    document_id: UUID | str,
    *,
    user: User,
    doc_type: str | None = None,
    issuer: str | None = None,
    version: int | None = None,
) -> Document:
    """Sets the type, the issuer or both, and has the document read again. Values that people entered are kept."""
    with memory_refusals(), reviewing(document_id, user=user, version=version, statuses=UNDECIDED) as document:
        old_type, old_issuer = document.doc_type_id, document.issuer
        if doc_type is not None:
            document.doc_type, document.doc_type_chosen = document_type_named(doc_type), True
        if issuer is not None:
            document.issuer, document.issuer_chosen = registry.find_or_create_issuer(storable(issuer)), True
        if (document.doc_type_id, document.issuer) == (old_type, old_issuer):
            return document
        if document.status != Status.FAILED:
            queue_for_reading(document)
        document.save()
        review_events.identity_corrected(document, user)
        record(
            user,
            "document.identified",
            document,
            doc_type=document.doc_type_id,
            issuer=document.issuer.name if document.issuer else None,
            was_doc_type=old_type,
            was_issuer=old_issuer.name if old_issuer else None,
        )
        if old_issuer and old_issuer != document.issuer:
            registry.delete_if_unused(old_issuer)
    return document


@transaction.atomic
@memory_refusals()
def add_alias(issuer: Issuer, name: str, *, user: User) -> None:
    alias = registry.add_alias(issuer, storable(name))
    record(user, "issuer.alias_added", issuer, alias=alias.name)


@transaction.atomic
@memory_refusals()
def remove_alias(alias: IssuerName, *, user: User) -> None:
    registry.remove_alias(alias)
    record(user, "issuer.alias_removed", alias.issuer, alias=alias.name)


@transaction.atomic
@memory_refusals()
def rename_issuer(issuer: Issuer, name: str, *, user: User) -> None:
    was = issuer.name
    registry.rename_issuer(issuer, storable(name))
    record(user, "issuer.renamed", issuer, was=was, name=issuer.name)


@transaction.atomic
def merge_issuers(*, source: Issuer, target: Issuer, user: User) -> None:
    """`target` takes over the names, documents and memory of `source`, which then ceases to exist."""
    if source == target:
        raise InvalidInputError("An issuer cannot be merged with itself.")
    # Documents are locked before issuers, as in a reviewer's save, so that the two cannot deadlock.
    both = [source.pk, target.pk]
    lock_all(Document.objects.filter(issuer__in=both).only("pk"))
    if len(Issuer.objects.filter(pk__in=both).select_for_update(no_key=True).order_by("pk")) < 2:
        raise ConflictError("One of the two issuers has just been merged into another.")
    registry.move_names(source=source, target=target)
    for document in lock_all(source.documents.all()):
        document.issuer = target
        save_next_version(document)
    review_events.issuers_merged(source=source, target=target, user=user)
    tallies.issuers_merged(target)
    record(user, "issuer.merged", target, absorbed=source.name, absorbed_id=source.pk)
    source.delete()
    refresh_waiting(issuer_id=target.pk)
