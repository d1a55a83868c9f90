"""Long-running work that a person started, and how it ended."""

from django.db import models
from django.utils import timezone

from memory.models import Collection, Fact
from reviewapp.accounts.models import User
from reviewapp.documents.models import Document


class Recall(models.Model):
    """A fact's latest check or recall. Both read its values again without it; a recall reopens those that differ."""

    fact = models.OneToOneField(Fact, models.CASCADE, related_name="recall")
    started_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)
    error = models.TextField(blank=True)
    # Null for a check.
    ordered_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    reason = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"Recall of fact {self.fact_id}"

    def effects(self) -> dict[str, int]:
        """How many of the values read so far had each effect."""
        return dict(self.rereadings.values_list("effect").annotate(models.Count("pk")))


class Effect(models.TextChoices):
    SAME = "same", "Stays the same"
    CHANGES = "changes", "Would change"
    CORRECTED = "corrected", "A reviewer has already corrected it"
    UNREADABLE = "unreadable", "The file could not be read again"
    SENT_BACK = "sent_back", "Sent back to review"


class Rereading(models.Model):
    """One value that the fact shaped, read again without it."""

    recall = models.ForeignKey(Recall, models.CASCADE, related_name="rereadings", db_index=False)
    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    # Null is "not reported", which an empty text could not say.
    shaped = models.TextField(null=True)  # noqa: DJ001
    without = models.TextField(null=True)  # noqa: DJ001
    effect = models.CharField(max_length=12, choices=Effect)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["recall", "document"], name="one_rereading_a_document")]

    def __str__(self) -> str:
        return f"{self.shaped} or {self.without}"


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
