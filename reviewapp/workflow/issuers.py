"""Renaming and merging issuers, and changing their aliases."""

from django.db import transaction

from memory.issuers import registry
from memory.models import Issuer, IssuerName
from reviewapp.accounts.models import User
from reviewapp.audit.log import record
from reviewapp.base.errors import ConflictError, InvalidInputError
from reviewapp.base.text import storable
from reviewapp.documents.locking import lock_all, save_next_version
from reviewapp.documents.models import Document
from reviewapp.documents.reading_queue import refresh_waiting
from reviewapp.learning import review_events
from reviewapp.learning.memory_errors import memory_refusals
from reviewapp.tallies import recording as tallies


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
    for document in lock_all(source.documents.all()):
        document.issuer = target
        save_next_version(document)
    review_events.issuers_merged(source=source, target=target, user=user)
    tallies.issuers_merged(target)
    record(user, "issuer.merged", target, absorbed=source.name, absorbed_id=source.pk)
    source.delete()
    refresh_waiting(issuer_id=target.pk)
