from datetime import timedelta

from django.conf import settings

from reviewapp.jobs.queue import enqueue
from reviewapp.jobs.registry import job
from reviewapp.tallies.baseline import complete_baseline
from reviewapp.tallies.tallying import tally_document

# How often a tally waits for diagnosis. The waits grow from 2 seconds to about 9 hours.
MOST_WAITS = 8


# It is on the learning queue, so that it runs after the diagnosis that it needs.
@job("tally", queue="learning", counts_as_pending=False)
def tally(document_id: str, waits: int = 0) -> None:
    if not tally_document(document_id) and waits < MOST_WAITS:
        enqueue(
            "tally", key=document_id, delay=timedelta(seconds=2 * 4**waits), document_id=document_id, waits=waits + 1
        )


@job(
    "read-unaided",
    queue="background",
    lease=timedelta(seconds=settings.ERRATA_READ_SECONDS + 120),
    counts_as_pending=False,
)
def compare(document_id: str) -> None:
    complete_baseline(document_id)
    tally_document(document_id)
