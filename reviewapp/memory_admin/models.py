"""Long-running work that a person started, and how it ended."""

import msgspec
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from extraction.values import Blank, Value
from memory.facts.footprint import Footprint
from memory.models import Collection, Fact
from memory.models.values import value_from_json
from reviewapp.accounts.models import User
from reviewapp.documents.models import Document


class Recall(models.Model):
    """A check or a recall. Both read a lesson's values again without it; a recall reopens those that differ.

    Recalls are kept for good. A check lasts until the next check or recall of its fact.
    """

    fact = models.ForeignKey(Fact, models.CASCADE, related_name="recalls")
    # The fact's version when this started, after any rejection. Null if it was made before this was recorded.
    fact_version = models.PositiveIntegerField(null=True)
    # The version that it is limited to, or null for the whole lesson.
    only_version = models.PositiveIntegerField(null=True)
    started_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)
    error = models.TextField(blank=True)
    # Null for a check.
    ordered_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    reason = models.TextField(blank=True)
    # What the lesson was when it was withdrawn, so that a lesson which is taught afresh is not mistaken for it.
    footprint_json = models.JSONField(null=True)
    rejected_twins = models.ManyToManyField(Fact, related_name="+")
    excepted_twins = models.ManyToManyField(Fact, related_name="+")

    def __str__(self) -> str:
        return f"Recall of fact {self.fact_id}"

    @property
    def footprint(self) -> Footprint | None:
        footprint: Footprint | None = msgspec.convert(self.footprint_json, Footprint | None)
        return footprint

    def effects(self) -> dict[str, int]:
        """How many of the values read so far had each effect. A filing that taught the lesson counts if reopened."""
        read = self.rereadings.exclude(effect=Effect.WAITING).exclude(taught=True, effect=Effect.CORRECTED)
        return dict(read.values_list("effect").annotate(models.Count("pk")))

    def progress(self) -> tuple[int, int]:
        """How many values have been read, and how many there are."""
        done = sum(self.effects().values())
        return done, done + self.rereadings.filter(effect=Effect.WAITING).count()


class Effect(models.TextChoices):
    WAITING = "waiting", "Not yet read again"
    SAME = "same", "Stays the same"
    CHANGES = "changes", "Would change"
    CORRECTED = "corrected", "A reviewer has already corrected it"
    UNREADABLE = "unreadable", "The file could not be read again"
    SENT_BACK = "sent_back", "Sent back to review"
    READ_AGAIN = "read_again", "Read again before approval"
    KEPT = "kept", "Kept by choice"


# Nobody can tell what an unreadable file's value would become, so it is not left approved unless an admin says so.
REOPENED_BY_DEFAULT = (Effect.CHANGES, Effect.UNREADABLE)


class Choice(models.TextChoices):
    KEEP = "keep", "Keep it approved"
    REOPEN = "reopen", "Reopen it, even if it would not change"


class Rereading(models.Model):
    """One value that the lesson shaped, read again without it; or one that a reviewer entered, which taught it."""

    recall = models.ForeignKey(Recall, models.CASCADE, related_name="rereadings", db_index=False)
    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    # Null is a blank, which an empty text could not say.
    shaped = models.TextField(null=True)  # noqa: DJ001
    without = models.TextField(null=True)  # noqa: DJ001
    # The same two as whole values, with their evidence and influences. Null if not read, or not recorded.
    shaped_json = models.JSONField(null=True)
    without_json = models.JSONField(null=True)
    # The other columns, as "table.column", whose cells followed the value and differ without the lesson.
    columns = ArrayField(models.TextField(), default=list, db_default=[])
    effect = models.CharField(max_length=12, choices=Effect)
    taught = models.BooleanField(default=False)
    # Empty if the admin left it to the default.
    choice = models.CharField(max_length=6, choices=Choice, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["recall", "document"], name="one_rereading_a_document")]

    def __str__(self) -> str:
        return f"{self.shaped} or {self.without}"

    @property
    def shaped_value(self) -> Value:
        return value_from_json(self.shaped_json or {"text": self.shaped})

    @property
    def without_value(self) -> Value:
        return value_from_json(self.without_json or {"text": self.without})

    @property
    def blank(self) -> Blank | None:
        return self.shaped_value.blank

    @property
    def without_blank(self) -> Blank | None:
        return self.without_value.blank if self.has_without else None

    @property
    def has_without(self) -> bool:
        """Whether the value was read again. If not, `without` is null without meaning a blank."""
        return bool(self.without_json or self.without) or self.effect in (Effect.SAME, Effect.CHANGES)


class Import(models.Model):
    file_name = models.CharField(max_length=255)
    # Emptied once it has been brought in.
    content = models.BinaryField()
    collection = models.ForeignKey(Collection, models.PROTECT, related_name="imports")
    # Null when it came from the command line.
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    started_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)
    error = models.TextField(blank=True)
    facts = models.PositiveIntegerField(default=0)
    episodes = models.PositiveIntegerField(default=0)
    # How many facts were left out, by reason.
    skipped = models.JSONField(default=dict)

    def __str__(self) -> str:
        return self.file_name
