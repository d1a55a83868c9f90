"""Bringing documents in review up to date with memory. Only those that it can change are read again."""

from copy import copy

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from extraction.agent.state import RemarkKind
from extraction.brief import Brief
from extraction.fields import OTHER, WITH_READERS
from memory.scopes import Scope
from reviewapp.audit.log import record
from reviewapp.base.queries import matching
from reviewapp.documents.locking import LockedDocument, lock, save_next_version
from reviewapp.documents.models import Document, FieldValue, Status, StoredTable
from reviewapp.documents.models.document import QUEUE_ORDER
from reviewapp.documents.reading_queue import enqueue_refresh
from reviewapp.jobs.queue import enqueue
from reviewapp.learning.briefing import brief_for
from reviewapp.learning.reading_inputs import is_outdated
from reviewapp.workflow.extracted_values import store_proposals
from reviewapp.workflow.identifying import identify

_Briefs = dict[tuple[int | None, str | None], Brief]


@transaction.atomic
def start_following(issuer_id: int | None, doc_type: str | None) -> None:
    """Documents that somebody has open go first. The rest are compared with memory in the background."""
    # A document that is being read has no issuer yet, so all of them are marked. This comes first: one that finishes
    # meanwhile is then found among those in review.
    Document.objects.filter(status=Status.EXTRACTING).update(brief_outdated=True)
    waiting = _waiting(issuer_id, doc_type)
    for pk in waiting.filter(claimed_until__gt=timezone.now()).values_list("pk", flat=True):
        enqueue_refresh(pk, now=True)
    if waiting.exists():
        enqueue("follow-memory", issuer_id=issuer_id, doc_type=doc_type)


def follow_all(issuer_id: int | None, doc_type: str | None) -> None:
    """Queues a refresh of each document in the scope that needs one, in the order of review. Opens no file."""
    briefs: _Briefs = {}
    # A change for a whole type leaves identities and checks alone, so most documents need not even be locked.
    only_briefs_changed = doc_type is not None and issuer_id is None
    approved = Scope(doc_type=doc_type or "").approved_filings().exclude(issuer=None).order_by()
    senders = set(approved.values_list("issuer", flat=True).distinct()) if doc_type not in (None, *WITH_READERS) else ()
    for each in _waiting(issuer_id, doc_type).defer("witnesses", "checks").order_by(*QUEUE_ORDER).iterator():
        # But an approved form also teaches its type and its sender, to documents whose own are in doubt.
        may_be_known = doc_type not in WITH_READERS and (doc_type == OTHER or each.issuer_id not in senders)
        if only_briefs_changed and not may_be_known and not is_outdated(each, _brief(each, briefs)):
            continue
        with transaction.atomic():
            document = lock(each.pk)
            if document.status == Status.IN_REVIEW and follow_without_reading(document, briefs):
                enqueue_refresh(document.pk)


def follow_without_reading(document: LockedDocument, briefs: _Briefs | None = None) -> bool:
    """Updates the issuer, remarks and checks of a document in review. If it must be read instead, returns True."""
    identified = copy(document)
    identify(identified)
    lacks_the_model = any(remark["kind"] == RemarkKind.MODEL_FAILED for remark in document.remarks)
    if _waiting().filter(pk=document.pk).exists() and (
        lacks_the_model or is_outdated(identified, _brief(identified, {} if briefs is None else briefs))
    ):
        return True
    same_issuer, shown = identified.issuer_id == document.issuer_id, (document.remarks, document.check_results)
    if not same_issuer:
        now, was = (each.issuer and each.issuer.name for each in (identified, document))
        record(
            None,
            "document.identified",
            document,
            doc_type=document.doc_type_id,
            issuer=now,
            was_doc_type=document.doc_type_id,
            was_issuer=was,
        )
    document.issuer_id, document.remarks = identified.issuer_id, identified.remarks
    if store_proposals(document, {}) or not same_issuer or shown != (document.remarks, document.check_results):
        save_next_version(document, is_refresh=same_issuer)
    return False


def _waiting(issuer_id: int | None = None, doc_type: str | None = None) -> QuerySet[Document]:
    """The documents in review that memory may change: those with a value that is not held, or with no fields yet."""
    values = FieldValue.objects.filter(document=OuterRef("pk"))
    tables = StoredTable.objects.filter(document=OuterRef("pk"), held=False)
    may_change = Q(Exists(values.filter(held=False))) | Exists(tables) | ~Exists(values)
    return Document.objects.filter(may_change, matching(issuer=issuer_id, doc_type=doc_type), status=Status.IN_REVIEW)


def _brief(document: Document, briefs: _Briefs) -> Brief:
    """Reuses only a report's brief that has no advice, since advice depends on the layout too."""
    scope = (document.issuer_id, document.doc_type_id)
    if scope not in briefs or briefs[scope].advice or document.doc_type_id not in WITH_READERS:
        briefs[scope] = brief_for(document)
    return briefs[scope]
