"""Jobs, when each periodic one was last queued, and running totals for each kind."""

from django.db import models


class JobState(models.TextChoices):
    WAITING = "waiting"
    RUNNING = "running"
    FAILED = "failed"


class Job(models.Model):
    """Work that is still to do, or that was given up. Finished work leaves no row."""

    kind = models.CharField(max_length=100)
    key = models.TextField()
    queue = models.CharField(max_length=20)
    arguments = models.JSONField(default=dict)
    counts_as_pending = models.BooleanField()
    state = models.CharField(max_length=10, choices=JobState, default=JobState.WAITING)
    due_at = models.DateTimeField()
    attempts = models.PositiveSmallIntegerField(default=0)
    lease_ends_at = models.DateTimeField(null=True)
    error = models.TextField(blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["queue", "due_at"], condition=models.Q(state="waiting"), name="job_next"),
            models.Index(fields=["kind", "key"], name="job_twin"),
        ]
        constraints = [
            models.UniqueConstraint(fields=["kind", "key"], condition=models.Q(state="running"), name="job_runs_alone")
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.key}".strip()


class Schedule(models.Model):
    """When a periodic job was last queued. Kept here, it survives restarts, and a second beat does no harm."""

    name = models.CharField(max_length=100, primary_key=True)
    queued_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name


class Tally(models.Model):
    kind = models.CharField(max_length=100, primary_key=True)
    attempts = models.BigIntegerField(default=0)
    failures = models.BigIntegerField(default=0)
    seconds = models.FloatField(default=0)

    def __str__(self) -> str:
        return self.kind
