"""The jobs that assess stored memory again after an upgrade. A migration queues the first; each does one batch."""

from memory.models import Fact, Filing, Finding
from memory.upkeep.upgrading import upgrade_fact, upgrade_filing
from reviewapp.documents.models import FieldState, FieldValue
from reviewapp.documents.reading_queue import refresh_waiting
from reviewapp.jobs.queue import enqueue

_BATCH = 20


def upgrade_findings(after: int) -> None:
    """Oldest first, since a finding may lean on an earlier one that was clicked."""
    taught = Finding.objects.filter(standing=True, filing__gt=after).order_by("filing").values("filing").distinct()
    filings = list(Filing.objects.filter(pk__in=taught[:_BATCH]).order_by("pk"))
    for filing in filings:
        untouched = FieldValue.objects.filter(document=filing.key, state=FieldState.UNTOUCHED)
        upgrade_filing(filing, unseen=set(untouched.values_list("field", flat=True)))
    if filings:
        enqueue("upgrade-findings", after=filings[-1].pk)
    else:
        enqueue("upgrade-facts", after=0)


def upgrade_facts(after: int) -> None:
    facts = list(Fact.objects.filter(pk__gt=after).order_by("pk")[:_BATCH])
    for fact in facts:
        upgrade_fact(fact)
    if facts:
        enqueue("upgrade-facts", after=facts[-1].pk)
    else:
        refresh_waiting()
