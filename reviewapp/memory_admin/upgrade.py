"""The jobs that assess stored memory again after an upgrade. A migration queues the first; each does one batch."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from django.db import OperationalError
from django.db.models import Exists, OuterRef, Q

from memory.models import Fact, Finding
from memory.scopes import Scope
from memory.upkeep.upgrading import upgrade_fact, upgrade_filing
from reviewapp.documents.models import FieldValue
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


@contextmanager
def _passing_over_errors(item: object) -> Iterator[None]:
    """One odd record must not leave all the later facts unassessed. If the database is down, the job is retried."""
    try:
        yield
    except OperationalError:
        raise
    except Exception:
        logger.exception("The upgrade could not assess %s.", item)
