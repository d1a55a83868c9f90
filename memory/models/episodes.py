"""What happened in review, and the lessons that each document bore out."""

from typing import Any

from django.contrib.postgres.indexes import GinIndex, OpClass
from django.db import models
from django.db.models.fields.json import KT
from django.db.models.functions import Upper
from django.utils import timezone
from pgvector.django import VectorField

from extraction.lessons.kinds import Lesson, lesson_from_json
from memory.models.filings import Filing
from memory.models.issuers import Issuer
from memory.models.layouts import Layout
from memory.models.policy import Collection


class Intent(models.TextChoices):
    CORRECTION = "correction", "Correction"
    IDENTITY = "identity", "Issuer or type corrected"
    RUN = "run", "Approved run"


class EpisodeStatus(models.TextChoices):
    DRAFT = "draft", "Draft"
    ADMITTED = "admitted", "Admitted"
    WITHDRAWN = "withdrawn", "Withdrawn"


class Cause(models.TextChoices):
    """What went wrong, as diagnosis found it."""

    ROW = "row", "Wrong row"
    PLACE = "place", "Wrong table"
    COLUMN = "column", "Wrong column"
    SCALE = "scale", "Wrong scale"
    SIGN = "sign", "Wrong sign"
    ABSENT = "absent", "Not reported"
    FORMULA = "formula", "Sum of rows"
    ANCHOR = "anchor", "Wrong text"
    TABLE = "table", "Wrong rows or cells"
    IDENTITY = "identity", "Wrong issuer or type"
    UNEXPLAINED = "unexplained", "Unexplained"


class Miss(models.TextChoices):
    """Why memory did not prevent a correction."""

    NO_LESSON = "no_lesson", "No lesson"
    FACT_PENDING = "fact_pending", "Fact pending"
    FACT_EXPIRED = "fact_expired", "Fact expired"
    FACT_WRONG = "fact_wrong", "Fact wrong"


class Episode(models.Model):
    # Names what it records, such as "correction:12", so that recording twice makes one episode.
    source = models.CharField(max_length=100, unique=True)
    collection = models.ForeignKey(Collection, models.PROTECT, null=True, related_name="episodes", db_index=False)
    filing = models.ForeignKey(Filing, models.CASCADE, related_name="episodes")
    issuer = models.ForeignKey(Issuer, models.PROTECT, null=True, related_name="episodes", db_index=False)
    doc_type = models.CharField(max_length=100)
    # Empty unless it is a correction.
    field = models.CharField(max_length=100, blank=True)
    intent = models.CharField(max_length=20, choices=Intent)
    status = models.CharField(max_length=20, choices=EpisodeStatus, default=EpisodeStatus.DRAFT)
    # How it ended, in a word or two: approved, undone, not counted, rejected, reopened.
    outcome = models.CharField(max_length=40, blank=True)

    # The tools that the agent ran, by name; then its value and the reviewer's, each a `Value` as JSON.
    # A run's `produced` holds, by field, the suggestions that the reviewer let stand.
    steps = models.JSONField(default=list)
    produced = models.JSONField(null=True)
    corrected = models.JSONField(null=True)
    # The page and boxes that the reviewer gave, as `Pointer` JSON.
    pointer = models.JSONField(default=dict)
    note = models.TextField(blank=True)
    reviewer = models.CharField(max_length=150, blank=True)

    # Empty, like `sentence`, until `diagnosed_at` is set.
    cause = models.CharField(max_length=20, choices=Cause, blank=True)
    miss = models.CharField(max_length=20, choices=Miss, blank=True)
    # The lessons that would have given the reviewer's value, best first, as `Explanation` JSON.
    explanations = models.JSONField(default=list)
    sentence = models.TextField(blank=True)
    metadata = models.JSONField(default=dict)

    embedding = VectorField(null=True)
    embedding_model = models.CharField(max_length=200, blank=True)

    created_at = models.DateTimeField(default=timezone.now)
    diagnosed_at = models.DateTimeField(null=True)
    admitted_at = models.DateTimeField(null=True)
    archived_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["issuer", "-created_at"], name="episode_by_issuer"),
            models.Index(fields=["created_at"], name="episode_by_age"),
            GinIndex(
                *(OpClass(Upper(text), name="gin_trgm_ops") for text in ("sentence", "note", "field")),
                name="episode_trigrams",
            ),
            GinIndex(
                *(
                    OpClass(Upper(text), name="gin_trgm_ops")
                    for text in ("reviewer", KT("corrected__text"), KT("corrected__evidence__figure__text"))
                ),
                name="episode_value_trigrams",
            ),
            models.Index(
                fields=["id"],
                name="episode_to_embed",
                condition=models.Q(status="admitted", embedding_model="", archived_at=None),
            ),
        ]

    def __str__(self) -> str:
        return self.sentence or f"{self.get_intent_display()} {self.field}".strip()


def without_cells(episodes: models.QuerySet[Episode]) -> models.QuerySet[Any]:
    """For long lists, since a column's two values may hold thousands of cells.

    A correction has those values without their cells, as `produced_alone` and `corrected_alone`.
    """

    def alone(column: str) -> models.Case:
        value = models.Func(column, template="%(expressions)s - 'rows'", output_field=models.JSONField())
        return models.Case(models.When(intent=Intent.CORRECTION, then=value))

    episodes = episodes.defer("produced", "corrected")
    return episodes.annotate(produced_alone=alone("produced"), corrected_alone=alone("corrected"))


class Finding(models.Model):
    """One lesson that one approved document bears out. This is the evidence that facts count; it is never archived."""

    episode = models.ForeignKey(Episode, models.CASCADE, related_name="findings", db_index=False)
    filing = models.ForeignKey(Filing, models.CASCADE, related_name="findings")
    issuer = models.ForeignKey(Issuer, models.PROTECT, null=True, related_name="findings", db_index=False)
    # Empty for an identity lesson, which is needed before the type is known.
    doc_type = models.CharField(max_length=100, blank=True)
    # Only a label or a region lesson has one.
    layout = models.ForeignKey(Layout, models.PROTECT, null=True, related_name="findings", db_index=False)
    field = models.CharField(max_length=100)
    kind = models.CharField(max_length=20)
    subject = models.CharField(max_length=32, blank=True)
    # Equal for findings that teach the same thing.
    key = models.CharField(max_length=32)
    rule = models.JSONField()
    sentence = models.TextField()
    # Among the rival explanations of one value, from 0.
    rank = models.PositiveSmallIntegerField(default=0)
    # Where the value is printed, as `Evidence` JSON.
    evidence = models.JSONField(null=True)
    # Whether the document could have gone against the lesson, and the value if that was only typed, since equal typed
    # values count once: see `memory.trust.support`.
    tests_lesson = models.BooleanField(default=True, db_default=True)
    typed = models.TextField(blank=True, default="", db_default="")
    # False once its episode is withdrawn.
    standing = models.BooleanField(default=True)
    # A later document of the issuer on which this lesson gives a wrong value.
    refuted_by = models.ForeignKey(Filing, models.SET_NULL, null=True, related_name="refuted")
    seen_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["episode", "field", "key"], name="one_finding_a_lesson")]
        indexes = [
            models.Index(fields=["issuer", "field", "-seen_at"], name="finding_by_issuer"),
            models.Index(fields=["field", "doc_type", "-seen_at"], name="finding_by_field"),
            models.Index(fields=["layout", "field", "-seen_at"], name="finding_by_layout"),
            models.Index(fields=["subject"], name="finding_by_subject", condition=models.Q(kind="identity")),
        ]

    def __str__(self) -> str:
        return self.sentence

    @property
    def lesson(self) -> Lesson:
        return lesson_from_json(self.rule)


class IssuerSummary(models.Model):
    """An issuer's archived episodes in a few lines. `memory.episodes.summaries.rebuild_summary` writes it."""

    issuer = models.OneToOneField(Issuer, models.CASCADE, related_name="summary")
    text = models.TextField()
    episode_count = models.PositiveIntegerField()
    embedding = VectorField(null=True)
    embedding_model = models.CharField(max_length=200, blank=True)
    updated_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"Summary of {self.issuer}"
