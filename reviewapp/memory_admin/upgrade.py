"""The jobs that assess stored memory again after an upgrade. A migration queues one; each does one batch."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from django.db import OperationalError, transaction
from django.db.models import Exists, OuterRef, Q

from extraction.fields import OTHER, WITH_READERS
from extraction.layout.marks import first_page_marks
from memory.models import Episode, EpisodeStatus, Fact, Filing, Finding, Intent, Layout
from memory.scopes import Scope
from memory.upkeep.earlier_forms import promote_layout, upgrade_form
from memory.upkeep.upgrading import upgrade_fact, upgrade_filing
from reviewapp.documents.locking import lock
from reviewapp.documents.models import Document, FieldValue, Status
from reviewapp.documents.originals import open_original
from reviewapp.documents.reading_queue import refresh_waiting
from reviewapp.jobs.queue import enqueue

logger = logging.getLogger(__name__)
_BATCH = 20
# Beside those that taught something, so many of the newest approved documents are read for their wordings' records.
_NEWEST = 1000


def upgrade_findings(after: int) -> None:
    """Oldest first, since a finding may lean on an earlier one that was clicked."""
    approved = Scope().approved_filings()
    is_wanted = Exists(Finding.objects.filter(filing=OuterRef("pk"), standing=True)) | Q(pk__in=approved[:_NEWEST])
    filings = list(approved.filter(is_wanted, pk__gt=after).order_by("pk")[:_BATCH])
    for filing in filings:
        rows = list(FieldValue.objects.filter(document=UUID(filing.key)))
        shaped = {row.field_id: row.proposed for row in rows if row.shaped_by_memory}
        with _passing_over_errors(filing):
            upgrade_filing(filing, shaped, {row.field_id for row in rows if row.is_reviewed})
    if filings:
        enqueue("upgrade-findings", after=filings[-1].pk)
    else:
        enqueue("upgrade-facts", after=0)


def upgrade_facts(after: int) -> None:
    facts = list(Fact.objects.filter(pk__gt=after).order_by("pk")[:_BATCH])
    for fact in facts:
        with _passing_over_errors(fact):
            upgrade_fact(fact)
    if facts:
        enqueue("upgrade-facts", after=facts[-1].pk)
    else:
        refresh_waiting()


def upgrade_forms(after: int) -> None:
    """Gives the approved documents of admins' own types their layouts, and their corrections' lessons to those."""
    approved = Scope().approved_filings().exclude(doc_type__in=(*WITH_READERS, OTHER))
    taught = Episode.objects.filter(filing=OuterRef("pk"), intent=Intent.CORRECTION, status=EpisodeStatus.ADMITTED)
    # Those that were corrected come from further back, since a rare layout may have had only one.
    newest = Q(pk__in=approved[:_NEWEST]) | Q(pk__in=approved.filter(Exists(taught))[:_NEWEST])
    filings = list(approved.filter(newest, pk__gt=after).order_by("pk")[:_BATCH])
    for filing in filings:
        with _passing_over_errors(filing):
            _add_marks(UUID(filing.key))
            upgrade_form(Filing.objects.select_related("issuer").get(pk=filing.pk))
    if filings:
        enqueue("upgrade-forms", after=filings[-1].pk)
    else:
        enqueue("upgrade-layouts", after=0)


def upgrade_layouts(after: int) -> None:
    if layout := Layout.objects.filter(pk__gt=after).order_by("pk").first():
        with _passing_over_errors(layout):
            promote_layout(layout)
        enqueue("upgrade-layouts", after=layout.pk)
    else:
        enqueue("upgrade-waiting-forms", after=str(UUID(int=0)))


def upgrade_waiting_forms(after: str) -> None:
    """Without its marks, a document in review would never be known by its layout."""
    waiting = Document.objects.filter(status=Status.IN_REVIEW, pk__gt=after).exclude(doc_type__in=WITH_READERS)
    documents = list(waiting.order_by("pk").values_list("pk", flat=True)[:_BATCH])
    for pk in documents:
        with _passing_over_errors(pk):
            _add_marks(pk)
    if documents:
        enqueue("upgrade-waiting-forms", after=str(documents[-1]))
    else:
        refresh_waiting()


def _add_marks(document_id: UUID) -> None:
    """To the classification that an earlier release stored."""
    document = Document.objects.get(pk=document_id)
    if not document.classification or "marks" in document.classification:
        return
    with open_original(document) as source:
        marks = list(map(list, first_page_marks(source)))
    with transaction.atomic():
        classification = {"marks": marks} | (lock(document_id).classification or {})
        Document.objects.filter(pk=document_id).update(classification=classification)


@contextmanager
def _passing_over_errors(item: object) -> Iterator[None]:
    """One odd record must not leave all the later facts unassessed. If the database is down, the job is retried."""
    try:
        yield
    except OperationalError:
        raise
    except Exception:
        logger.exception("The upgrade could not assess %s.", item)
