"""One attempt at a job: claim it, then finish it or settle its failure.

A worker holds a session lock for as long as an attempt lasts. PostgreSQL drops the lock when the worker dies, so the
sweep can tell a dead worker from a slow one at once, without waiting for the lease to end.
"""

import logging
from collections.abc import Callable, Iterable
from datetime import datetime, timedelta

from django.db import IntegrityError, connection, transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from reviewapp.jobs.models import Job, JobState, Tally
from reviewapp.jobs.registry import kinds
from reviewapp.jobs.waking_workers import announce

log = logging.getLogger(__name__)

FIRST_RETRY = timedelta(seconds=1)
LONGEST_RETRY = timedelta(hours=1)


def startable(due_by: datetime | None = None) -> QuerySet[Job]:
    same_running = Job.objects.filter(kind=OuterRef("kind"), key=OuterRef("key"), state=JobState.RUNNING)
    waiting = Job.objects.filter(state=JobState.WAITING, due_at__lte=due_by or timezone.now(), kind__in=list(kinds()))
    return waiting.exclude(Exists(same_running)).order_by("due_at", "pk")


def claim(queues: Iterable[str], due_by: datetime | None = None) -> Job | None:
    """Take the job that has been due longest. The attempt is counted first, so a job that kills its worker runs out."""
    try:
        with transaction.atomic():
            job = startable(due_by).filter(queue__in=queues).select_for_update(skip_locked=True).first()
            if job is not None:
                job.state = JobState.RUNNING
                job.attempts += 1
                job.lease_ends_at = timezone.now() + kinds()[job.kind].lease
                job.save(update_fields=["state", "attempts", "lease_ends_at"])
                _lock("pg_advisory_lock", job)
            return job
    except IntegrityError:
        # Another worker started a job of the same kind and key at the same moment.
        return claim(queues, due_by)


def finish(job: Job) -> None:
    _this_attempt(job).delete()


def hand_back(job: Job) -> None:
    """Return a job that was interrupted through no fault of its own."""
    _this_attempt(job).update(state=JobState.WAITING, attempts=job.attempts - 1, lease_ends_at=None)


def fail(job: Job, reason: str) -> bool:
    """Try again after a pause, or give up if that was the last attempt. False if the attempt was settled already."""
    kind = kinds().get(job.kind)
    with transaction.atomic():
        if kind is not None and job.attempts < kind.max_attempts:
            pause = min(FIRST_RETRY * 4 ** min(job.attempts - 1, 10), LONGEST_RETRY)
            transaction.on_commit(lambda: announce(job.queue, pause))
            return bool(_this_attempt(job).update(state=JobState.WAITING, due_at=timezone.now() + pause, error=reason))
        if not _this_attempt(job).update(state=JobState.FAILED, error=reason):
            return False
        log.error("Gave up on %s after %d attempts. %s", job, job.attempts, reason)
        if kind is not None and kind.on_give_up is not None:
            _report_giving_up(job, kind.on_give_up, reason)
        return True


def release(job: Job) -> None:
    _lock("pg_advisory_unlock", job)


def is_abandoned(job: Job) -> bool:
    with transaction.atomic():
        return _lock("pg_try_advisory_xact_lock", job)


def add_to_totals(kind: str, *, failed: bool, seconds: float = 0) -> None:
    """The totals are kept in the database, so one scrape of /metrics covers every worker."""
    row = Tally.objects.filter(kind=kind)
    change = {"attempts": F("attempts") + 1, "failures": F("failures") + int(failed), "seconds": F("seconds") + seconds}
    if not row.update(**change):
        Tally.objects.get_or_create(kind=kind)
        row.update(**change)


def _report_giving_up(job: Job, on_give_up: Callable[..., object], reason: str) -> None:
    try:
        with transaction.atomic():
            on_give_up(reason, **job.arguments)
    except Exception:
        log.exception("Could not record that %s was given up", job)


def _this_attempt(job: Job) -> QuerySet[Job]:
    """The job's row, unless the sweep has ended this attempt. A worker that finishes late thus changes nothing."""
    return Job.objects.filter(pk=job.pk, state=JobState.RUNNING, lease_ends_at=job.lease_ends_at)


def _lock(function: str, job: Job) -> bool:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {function}(hashtextextended(%s, 0))", [f"job {job.pk} attempt {job.attempts}"])
        return bool(cursor.fetchone()[0])
