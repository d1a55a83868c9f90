import logging
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from extraction.fields import OTHER
from memory.embeddings import EmbedderUnavailableError
from memory.episodes.diagnosis import NO_RULE
from memory.facts import decisions, promotion
from memory.learning import learn_from
from memory.models import Cause, Episode, Filing, Intent, Miss
from memory.similarity import embed_missing
from memory.upkeep import merging
from reviewapp.documents.reading_queue import refresh_waiting
from reviewapp.jobs.queue import enqueue
from reviewapp.jobs.registry import job, periodic
from reviewapp.learning import playbooks
from reviewapp.learning.fact_changes import refresh_scope

logger = logging.getLogger(__name__)
_EMBEDDED_AT_A_TIME = 256


def _give_up_diagnosis(reason: str, document_id: str) -> None:
    """Marks the corrections as unexplained, so that the review screen stops waiting for their lessons."""
    waiting = Episode.objects.filter(filing__key=document_id, intent=Intent.CORRECTION, diagnosed_at=None)
    waiting.update(diagnosed_at=timezone.now(), cause=Cause.UNEXPLAINED, miss=Miss.NO_LESSON, sentence=NO_RULE)


@job("learn", queue="learning", on_give_up=_give_up_diagnosis)
def learn(document_id: str) -> None:
    """Learns from a document, and has the waiting documents that this may affect follow."""
    changed = learn_from(document_id, promoting=settings.ERRATA_MEMORY)
    filing = Filing.objects.filter(key=document_id).first()
    if not filing or not settings.ERRATA_MEMORY:
        return
    with transaction.atomic():
        # Even with nothing corrected, an approval gives the issuer's waiting filings new comparatives to go by.
        if filing.issuer_id and (changed or filing.approved_at):
            refresh_waiting(issuer_id=filing.issuer_id)
        # Documents that name no issuer learn from one another, and every approval adds to its type's track record.
        if changed or filing.approved_at:
            refresh_scope(doc_type=filing.doc_type)
        # Documents of no known type may look like this one.
        if filing.marks and (changed or filing.approved_at):
            refresh_scope(doc_type=OTHER)
        # An identity lesson concerns filings that now have some other issuer or type, so all are compared.
        # So does a form whose type or sender was corrected, though it teaches no such lesson.
        is_corrected_form = filing.layout_id and filing.approved_at and filing.episodes.filter(intent=Intent.IDENTITY)
        if is_corrected_form or filing.findings.filter(episode__intent=Intent.IDENTITY).exists():
            refresh_scope()
        if filing.approved_at:
            enqueue("embed")


@job("pool-evidence", queue="learning")
def promote_merged_findings(issuer_id: int) -> None:
    if settings.ERRATA_MEMORY:
        merging.promote_merged_findings(issuer_id)


@job("rejudge-facts", queue="learning", lease=timedelta(hours=1))
def reassess_facts() -> None:
    if settings.ERRATA_MEMORY:
        promotion.reassess_waiting()


@job("rejudge-field", queue="learning", lease=timedelta(hours=1))
def reassess_field(field: str, layout_id: int | None = None) -> None:
    if settings.ERRATA_MEMORY:
        promotion.reassess_under_wider_fact(field, layout_id)


@periodic("embed", every=timedelta(hours=1))
def embed() -> None:
    """Queued by whatever adds to memory. The hourly run catches up after a time without the model."""
    try:
        if embed_missing(_EMBEDDED_AT_A_TIME) >= _EMBEDDED_AT_A_TIME:
            enqueue("embed")
    except EmbedderUnavailableError as error:
        logger.warning("%s Recall by scope is unaffected.", error)


periodic("expire-facts", every=timedelta(minutes=15))(decisions.expire_overdue)
# A playbook only saves time, so it is learned at low priority, apart from the lessons that fix values.
job("learn-playbook", queue="background")(playbooks.learn_playbook)
