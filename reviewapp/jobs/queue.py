"""Pending work is a row, written in the caller's transaction. A Celery message only announces it."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Min, Q
from django.utils import timezone

from reviewapp.jobs.models import Job, JobState
from reviewapp.jobs.registry import kinds
from reviewapp.jobs.waking_workers import announce

# A job that is due within this time counts as pending: it is only pausing, before a retry or to gather more changes.
SOON = timedelta(minutes=1)


def enqueue(
    kind: str, /, *, key: str | None = None, delay: timedelta | None = None, ahead: bool = False, **arguments: object
) -> None:
    """Queue a job, last or else `ahead` of all others.

    If a job of the same kind and key is still waiting, that job takes these arguments and no other is added.
    The key is made of the arguments, unless one is given.
    """
    declared = kinds()[kind]
    key = ":".join(map(str, arguments.values())) if key is None else key
    delay = delay or timedelta()
    due_at = _before_all_others(declared.queue) if ahead else timezone.now() + delay
    with transaction.atomic(savepoint=False):
        # The lock keeps the waiting job from starting before this transaction commits. If another transaction has
        # locked it, a second job is added: running twice is harmless, whereas waiting could deadlock.
        waiting = Job.objects.filter(kind=kind, key=key, state=JobState.WAITING)
        if same := waiting.select_for_update(skip_locked=True).first():
            Job.objects.filter(pk=same.pk).update(arguments=arguments, due_at=min(same.due_at, due_at), attempts=0)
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
