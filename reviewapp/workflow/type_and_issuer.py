"""Correcting a document's type and issuer."""

from uuid import UUID

from memory.issuers import registry
from reviewapp.accounts.models import User
from reviewapp.audit.log import record
from reviewapp.base.text import storable
from reviewapp.catalog.lookup import document_type_named
from reviewapp.documents.locking import reviewing
from reviewapp.documents.models import UNDECIDED, Document, Status
from reviewapp.documents.reading_queue import queue_for_reading
from reviewapp.learning import review_events
from reviewapp.learning.memory_errors import memory_refusals
from reviewapp.workflow.identifying import identify
from reviewapp.workflow.issuers import rename_issuer
from reviewapp.workflow.rereading import set_held


def identify_as(
    document_id: UUID | str,
    *,
    user: User,
    doc_type: str | None = None,
    issuer: str | None = None,
    respell: bool = False,
    version: int | None = None,
) -> Document:
    """Sets the type, the issuer or both, and has the document read again. Values that people entered are kept.

    An empty `issuer` clears it. With `respell`, another spelling of the issuer that it has becomes that issuer's name.
    Naming the type or the issuer settles a disagreement about it, and naming `other` says that it has no other type.
    """
    with memory_refusals(), reviewing(document_id, user=user, version=version, statuses=UNDECIDED) as document:
        old_type, old_issuer, needed_type = document.doc_type_id, document.issuer, document.needs_type
        if doc_type is not None:
            document.doc_type = document_type_named(doc_type)
            document.doc_type_chosen, document.doc_type_disputed = True, False
        if issuer is not None:
            document.issuer = registry.find_or_create_issuer(storable(issuer)) if issuer else None
            document.issuer_chosen, document.issuer_disputed = True, False
            if respell and document.issuer and document.issuer == old_issuer and issuer != document.issuer.name:
                rename_issuer(document.issuer, issuer, user=user)
        if (document.doc_type_id, document.issuer) == (old_type, old_issuer):
            # Confirming what it has answers any suggestion of another.
            identify(document, only_remarks=True)
            if needed_type and not document.needs_type:
                record(user, "document.type_confirmed", document, doc_type=document.doc_type_id)
            return document
        # What was approved was read as another type's or issuer's.
        set_held(document, False)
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
