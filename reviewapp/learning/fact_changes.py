"""What follows every change to a fact, whoever or whatever made it."""

from memory.episodes.type_and_issuer import IDENTITY_FIELDS
from memory.facts.judging.verdicts import wants_verdict
from memory.models import FactStatus, FactVersion
from memory.models.facts import AWAITING_DECISION
from memory.scopes import Scope, is_resting
from reviewapp.audit.log import record
from reviewapp.documents.reading_queue import refresh_waiting
from reviewapp.jobs.queue import enqueue
from reviewapp.notices.models import Topic
from reviewapp.notices.outbox import record_and_notify

_AFFECT_EXTRACTION = ("status", "rule", "issuer_pk", "doc_type", "layout_id", "exceptions", "authored")


def fact_changed(version: FactVersion, previous: FactVersion | None) -> None:
    """Logs the new version in the transaction that made it, and queues the work that it calls for."""
    details = {
        "version": version.number,
        "status": version.status,
        "field": version.fact.field,
        "sentence": version.sentence,
        "issuer": version.issuer_name or None,
        "doc_type": version.doc_type or None,
        "layout": version.layout.name if version.layout else None,
        "layout_id": version.layout_id,
        "confidence": version.confidence,
        "reason": version.reason,
    }
    record(version.actor, f"fact.{version.action}", version.fact, **details)
    if (
        version.status in AWAITING_DECISION
        and (not previous or previous.status != version.status)
        and not is_resting(version.fact)
    ):
        record_and_notify(version.actor, Topic.AWAITING_DECISION, version.fact, **details)
    unchanged = previous and all(getattr(version, name) == getattr(previous, name) for name in _AFFECT_EXTRACTION)
    # An identity lesson concerns documents that now have some other issuer or type. So does an imported layout's fact.
    if version.fact.field in IDENTITY_FIELDS or (version.layout and version.layout.collection_id):
        refresh_scope()
    for each in filter(None, (version, previous)):
        refresh_scope(each.issuer_pk, each.doc_type)
    if not unchanged and version.status == FactStatus.ACTIVE and not version.issuer_pk:
        enqueue("rejudge-field", field=version.fact.field, layout_id=version.layout_id)
    if previous and previous.doc_type != version.doc_type:
        # Its new type may have another label for the field.
        name, _, column = version.fact.field.partition(".")
        enqueue("follow-table" if column else "follow-field", doc_type=version.doc_type, name=name)
    enqueue("embed")
    if wants_verdict(version.fact):
        enqueue("judge-fact", fact_id=version.fact_id)


def refresh_scope(issuer_id: int | None = None, doc_type: str = "") -> None:
    """Has the documents in review that a change in this scope may affect compared with memory."""
    for related in [None] if issuer_id or not doc_type else Scope(doc_type=doc_type).related_types:
        refresh_waiting(issuer_id=issuer_id, doc_type=related)
