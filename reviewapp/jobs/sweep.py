"""Recovers jobs whose worker died or whose message was lost, and queues periodic jobs. Safe to run in parallel."""

from collections import Counter

from django.db import transaction
from django.db.models import Count
from django.utils import timezone

from reviewapp.jobs import attempts, presence
from reviewapp.jobs.models import Job, JobState, Schedule
from reviewapp.jobs.queue import enqueue
from reviewapp.jobs.registry import kinds
from reviewapp.jobs.waking_workers import announce


def sweep() -> None:
    now = timezone.now()
    if not Job.objects.filter(state__in=[JobState.WAITING, JobState.RUNNING], due_at__lte=now).exists():
        return
    busy: Counter[str] = Counter()
    for job in Job.objects.filter(state=JobState.RUNNING):
        if job.lease_ends_at is not None and job.lease_ends_at <= now:
            _recover(job, "It took longer than its time limit.")
        elif attempts.is_abandoned(job):
            _recover(job, "The process that was working on it stopped unexpectedly.")
        else:
            busy[job.queue] += 1
    _wake(idle=presence.workers() - busy)


def _recover(job: Job, reason: str) -> None:
    if attempts.fail(job, reason):
        attempts.add_to_totals(job.kind, failed=True)


def _wake(idle: Counter[str]) -> None:
    """Announces due jobs to idle workers only. A busy one takes its next job unasked, so messages never pile up."""
    if idle:
        due = attempts.startable().filter(queue__in=list(idle)).order_by().values_list("queue").annotate(Count("pk"))
        for queue, jobs in due:
            for _ in range(min(jobs, idle[queue])):
                announce(queue)


def queue_periodic_jobs() -> None:
    now = timezone.now()
    last_queued = dict(Schedule.objects.values_list("name", "queued_at"))
    for name, kind in kinds().items():
        last = last_queued.get(name)
        if kind.every is None or (last is not None and last <= now < last + kind.every):
            continue
        with transaction.atomic():
            if last is None:
                _, ours = Schedule.objects.get_or_create(name=name, defaults={"queued_at": now})
            else:
                ours = bool(Schedule.objects.filter(name=name, queued_at=last).update(queued_at=now))
            if ours:
                enqueue(name)
