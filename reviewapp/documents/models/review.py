"""Who has opened a document, and their decisions and questions about it."""

import msgspec
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from extraction.values import Origin, Value
from reviewapp.accounts.models import User
from reviewapp.documents.models.document import Document, Stage
from reviewapp.documents.models.tables import ReviewedTable


class Opening(models.Model):
    """The latest version of a document in review that a user has been shown."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="openings", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    version = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "user"], name="one_opening_a_user")]

    def __str__(self) -> str:
        return f"Version {self.version}, opened by {self.user}"


class ReviewOutcome(models.TextChoices):
    APPROVED = "approved", "Approved"
    REJECTED = "rejected", "Rejected"


class Review(models.Model):
    """One person's decision, with the values as they left them. It stays on record after a reopening."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="reviews")
    user = models.ForeignKey(User, models.PROTECT, related_name="reviews")
    stage = models.CharField(max_length=12, choices=Stage)
    outcome = models.CharField(max_length=10, choices=ReviewOutcome)
    # Why it was rejected, or why a failed check or an open flag was overridden.
    reason = models.TextField(blank=True)
    # Names, so that the record outlives a type or an issuer. Empty if the document had none.
    doc_type = models.TextField(blank=True)
    issuer = models.TextField(blank=True)
    values_json = models.JSONField(default=dict)
    unchecked = ArrayField(models.TextField(), default=list)
    # By field.
    notes = models.JSONField(default=dict)
    tables_json = models.JSONField(default=dict)
    finished_at = models.DateTimeField(default=timezone.now, db_index=True)
    seconds = models.FloatField(default=0)
    # It came from a sheet of values that were checked elsewhere, so nobody reviewed the document in Errata.
    imported = models.BooleanField(default=False)

    # On a first review that a second one followed: how many values both checked, and which of them were wrong.
    # A wrong cell is listed as "table.column".
    rechecked = models.PositiveIntegerField(null=True)
    escaped = ArrayField(models.TextField(), default=list)

    reopened_at = models.DateTimeField(null=True)
    reopened_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    reopened_because = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"{self.get_outcome_display()} by {self.user}"

    @property
    def values(self) -> dict[str, Value]:
        return msgspec.convert(self.values_json, dict[str, Value])

    @property
    def own_values(self) -> dict[str, Value]:
        """Without those that formulas gave, which nobody judged."""
        return {name: value for name, value in self.values.items() if value.origin != Origin.FORMULA}

    @property
    def tables(self) -> dict[str, ReviewedTable]:
        return msgspec.convert(self.tables_json, dict[str, ReviewedTable])


class QuestionQuerySet(models.QuerySet["Question"]):
    def open(self) -> "QuestionQuerySet":
        return self.filter(answered_at=None, withdrawn_at=None)


class Question(models.Model):
    """A reviewer's escalation to the admins."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="questions")
    asked_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    asked_at = models.DateTimeField(default=timezone.now)
    stage = models.CharField(max_length=12, choices=Stage, default=Stage.FIRST)
    text = models.TextField()
    answered_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    answered_at = models.DateTimeField(null=True)
    answer = models.TextField(blank=True)
    withdrawn_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    withdrawn_at = models.DateTimeField(null=True)

    objects = QuestionQuerySet.as_manager()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.text
