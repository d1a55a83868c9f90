"""Narrow copies of what the dashboards count, so that no page has to read values, reviews or traces."""

from django.contrib.postgres.fields import ArrayField
from django.db import models

from memory.models import Cause, Issuer, Miss
from reviewapp.accounts.models import User
from reviewapp.catalog.models import NAME_LENGTH
from reviewapp.documents.models import Document, Run

# A field's name, or a column's as "table.column".
_FIELD_LENGTH = 2 * NAME_LENGTH + 1


class Baseline(models.Model):
    """What the first reviewer was offered, and what extraction reads with no memory: text by field name."""

    document = models.OneToOneField(Document, models.CASCADE, primary_key=True, related_name="+")
    run = models.ForeignKey(Run, models.CASCADE, related_name="+")
    offered = models.JSONField()
    # By table: see `reviewapp.tallies.columns.OfferedRows`.
    offered_tables = models.JSONField(default=dict)
    # Null until the second run has finished.
    unaided = models.JSONField(null=True)
    # The fields that the second run would have put to the configured model. It does not ask.
    for_model = ArrayField(models.TextField(), default=list)

    def __str__(self) -> str:
        return f"Baseline of {self.document_id}"


class Standing(models.TextChoices):
    APPROVED = "approved"
    REJECTED = "rejected"
    REOPENED = "reopened"
    # Approved by an import of history. It counts in no figure about reviews.
    IMPORTED = "imported"


class Counted(models.Model):
    """The columns that dashboards filter by. They are copied, because joining the documents doubles a page's time."""

    # A moment and not a day, since the instance's time zone can change.
    at = models.DateTimeField(db_index=True)
    doc_type = models.CharField(max_length=NAME_LENGTH)
    issuer = models.ForeignKey(Issuer, models.SET_NULL, null=True, related_name="+")

    class Meta:
        abstract = True


class Tally(Counted):
    """One decided document. Each array names fields, in order, so that a figure can be had for any one field."""

    document = models.OneToOneField(Document, models.CASCADE, primary_key=True, related_name="tally")
    # Who gave it its first review, or imported it.
    reviewer = models.ForeignKey(User, models.PROTECT, related_name="+")
    standing = models.CharField(max_length=10, choices=Standing)
    # Null when nobody's time was recorded, as with a decision through the API.
    desk_seconds = models.FloatField(null=True)

    # Empty unless the document stands approved, and was never imported.
    checked = ArrayField(models.TextField(), default=list)
    wrong = ArrayField(models.TextField(), default=list)
    # Whether the run with no memory is in. If so: what only it got wrong, and what only it got right.
    compared = models.BooleanField(default=False)
    avoided = ArrayField(models.TextField(), default=list)
    harmed = ArrayField(models.TextField(), default=list)
    # Right with memory, and left to the model without it. The model might have been right too, so none is `avoided`.
    spared_model = ArrayField(models.TextField(), default=list)

    rechecked = ArrayField(models.TextField(), default=list)
    escaped = ArrayField(models.TextField(), default=list)
    reopened = models.BooleanField(default=False)
    amended = ArrayField(models.TextField(), default=list)

    def __str__(self) -> str:
        return f"Tally of {self.document_id}"


class ColumnTally(Counted):
    """One column of a decided document. It counts cells as a `Tally` does fields, and each array has rows' ids."""

    tally = models.ForeignKey(Tally, models.CASCADE, related_name="columns", db_index=False)
    reviewer = models.ForeignKey(User, models.PROTECT, related_name="+")
    table = models.CharField(max_length=NAME_LENGTH)
    field = models.CharField(max_length=_FIELD_LENGTH)

    checked = models.PositiveIntegerField(default=0)
    wrong = ArrayField(models.PositiveIntegerField(), default=list)
    # The rows that reviewers added and removed are counted in the first column of the table's key.
    added = ArrayField(models.PositiveIntegerField(), default=list)
    removed = models.PositiveIntegerField(default=0)

    rechecked = models.PositiveIntegerField(default=0)
    escaped = ArrayField(models.PositiveIntegerField(), default=list)
    amended = ArrayField(models.PositiveIntegerField(), default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tally", "field"], name="one_tally_a_column")]

    def __str__(self) -> str:
        return f"{self.field} of {self.tally_id}"


class Mistake(Counted):
    """A correction that stands on an approved document. All those in one column of a table are one."""

    tally = models.ForeignKey(Tally, models.CASCADE, related_name="mistakes", db_index=False)
    reviewer = models.ForeignKey(User, models.PROTECT, related_name="+")
    field = models.CharField(max_length=_FIELD_LENGTH)
    # Empty for a field.
    table = models.CharField(max_length=NAME_LENGTH, blank=True, default="")
    corrected_at = models.DateTimeField()
    # Both are empty while diagnosis is running.
    cause = models.CharField(max_length=20, choices=Cause, blank=True)
    miss = models.CharField(max_length=20, choices=Miss, blank=True)
    despite_active_fact = models.BooleanField(default=False)
    repeated = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tally", "field"], name="one_mistake_a_field")]

    def __str__(self) -> str:
        return f"{self.field} of {self.tally_id}"


class RunTally(Counted):
    run = models.OneToOneField(Run, models.CASCADE, primary_key=True, related_name="+")
    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    steps = models.PositiveIntegerField()
    seconds = models.FloatField()
    tokens = models.PositiveIntegerField()
    cost = models.DecimalField(max_digits=12, decimal_places=6, null=True)

    def __str__(self) -> str:
        return f"Tally of run {self.run_id}"
