"""Pending work is a row, written in the caller's transaction. A Celery message only announces it."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Min, Q
from django.utils import timezone

from reviewapp.jobs.announcements import announce
from reviewapp.jobs.models import Job, JobState
from reviewapp.jobs.registry import kinds

# Work that is only pausing, before a retry or to gather more changes, is still pending to whoever waits for it.
SOON = timedelta(minutes=1)


def enqueue(
    kind: str, /, *, key: str = "", delay: timedelta | None = None, ahead: bool = False, **arguments: object
) -> None:
    """Queue a job, last or else `ahead` of all others.

    One of the same kind and key that is still waiting absorbs it, and takes its arguments.
    """
    declared = kinds()[kind]
    delay = delay or timedelta()
    due_at = _before_all_others(declared.queue) if ahead else timezone.now() + delay
    with transaction.atomic(savepoint=False):
        # The lock keeps the twin from starting before our transaction's changes are there for it to see. A twin that
        # another transaction holds is passed over: running twice is harmless, whereas waiting could deadlock.
        twins = Job.objects.filter(kind=kind, key=key, state=JobState.WAITING)
        if twin := twins.select_for_update(skip_locked=True).first():
            Job.objects.filter(pk=twin.pk).update(arguments=arguments, due_at=min(twin.due_at, due_at), attempts=0)
        else:
            Job.objects.create(
                kind=kind,
                key=key,
                queue=declared.queue,
                arguments=arguments,
                counts_as_pending=declared.counts_as_pending,
                due_at=due_at,
            )
        transaction.on_commit(lambda: announce(declared.queue, delay))


def _before_all_others(queue: str) -> datetime:
    now = timezone.now()
    first = Job.objects.filter(queue=queue, state=JobState.WAITING).aggregate(at=Min("due_at", default=now))["at"]
    return min(now, first) - timedelta(microseconds=1)


def pending_jobs() -> int:
    """How much extraction and learning is due or running."""
    due = Q(state=JobState.WAITING, due_at__lte=timezone.now() + SOON)
    return Job.objects.filter(due | Q(state=JobState.RUNNING), counts_as_pending=True).count()
