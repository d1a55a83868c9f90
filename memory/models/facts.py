"""Lessons that held, with every version they have had."""

from django.conf import settings
from django.db import models
from django.utils import timezone
from pgvector.django import VectorField

from extraction.lessons.kinds import Lesson, lesson_from_json
from memory.models.episodes import Episode, Finding
from memory.models.filings import Filing
from memory.models.issuers import Issuer
from memory.models.layouts import Layout
from memory.models.policy import Collection


class FactStatus(models.TextChoices):
    CANDIDATE = "candidate"
    PENDING = "pending"
    ACTIVE = "active"
    SUSPENDED = "suspended"
    EXPIRED = "expired"
    REJECTED = "rejected"
    DECAYED = "decayed"


IN_USE = (FactStatus.ACTIVE, FactStatus.PENDING, FactStatus.EXPIRED)
AWAITING_DECISION = (FactStatus.PENDING, FactStatus.EXPIRED, FactStatus.SUSPENDED)
RETIRED = (FactStatus.REJECTED, FactStatus.DECAYED)
# Neither the fact nor its findings reach a brief.
BLOCKED = (FactStatus.SUSPENDED, *RETIRED)


def no_backtest() -> dict[str, object]:
    return {"fixed": 0, "broken": 0, "unchanged": 0, "trials": []}


class FactState(models.Model):
    """The columns that each version keeps a copy of."""

    status = models.CharField(max_length=20, choices=FactStatus, default=FactStatus.CANDIDATE)
    # Empty when the fact holds for every type.
    doc_type = models.CharField(max_length=100, blank=True)
    # Null when it holds for every layout.
    layout = models.ForeignKey(Layout, models.PROTECT, null=True, related_name="+", db_index=False)
    rule = models.JSONField()
    # The key of the findings that bear it out.
    key = models.CharField(max_length=32)
    sentence = models.TextField()
    # Written, edited or imported by a person, so learning never rewrites the rule.
    authored = models.BooleanField(default=False)
    # The keys of the wordings that a person struck out, which learning may not bring back.
    struck = models.JSONField(default=list, db_default=[])
    confidence = models.FloatField(default=0)
    # Distinct approved documents that bear it out.
    support = models.PositiveIntegerField(default=0)
    # A `memory.facts.backtest.Backtest` as JSON.
    backtest = models.JSONField(default=no_backtest)
    expires_at = models.DateTimeField(null=True)

    class Meta:
        abstract = True

    @property
    def lesson(self) -> Lesson:
        return lesson_from_json(self.rule)


class Fact(FactState):
    """The current state. Change it only through `memory.facts.versions.save_version`, which keeps the history."""

    collection = models.ForeignKey(Collection, models.PROTECT, null=True, related_name="facts")
    issuer = models.ForeignKey(Issuer, models.PROTECT, null=True, related_name="facts", db_index=False)
    field = models.CharField(max_length=100)
    field_label = models.CharField(max_length=200)
    kind = models.CharField(max_length=20)
    # Tells apart identity and guidance facts, of which one field has many. Empty for the other kinds.
    subject = models.CharField(max_length=32, blank=True)
    version = models.PositiveIntegerField(default=0)
    # Its evidence, and the rivals that it displaced. Its status governs whether they are still suggested.
    findings = models.ManyToManyField(Finding, related_name="facts")
    # A person made it active, so losing evidence does not lower its status.
    vouched_for = models.BooleanField(default=False)
    embedding = VectorField(null=True)
    embedding_model = models.CharField(max_length=200, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["issuer", "doc_type", "layout", "field", "kind", "subject", "collection"],
                condition=~models.Q(status__in=["rejected", "decayed"]),
                nulls_distinct=False,
                name="one_fact_a_field_kind_and_scope",
            )
        ]
        indexes = [
            models.Index(fields=["issuer", "field"], name="fact_by_issuer"),
            models.Index(fields=["status", "expires_at"], name="fact_by_status"),
        ]

    def __str__(self) -> str:
        return self.sentence

    @property
    def scope(self) -> str:
        """Its narrowest dimension, as the API and hooks name it. Where it applies is for `memory.scopes` to say."""
        dimensions = {"issuer": self.issuer_id, "layout": self.layout_id, "doc_type": self.doc_type}
        return next((name for name, value in dimensions.items() if value), "everywhere")

    @property
    def is_overdue(self) -> bool:
        """Past its time, whether or not the sweep has got to it."""
        return self.status == FactStatus.ACTIVE and self.expires_at is not None and self.expires_at <= timezone.now()


class FactVersion(FactState):
    """The database refuses to change or delete one."""

    fact = models.ForeignKey(Fact, models.PROTECT, related_name="versions", db_index=False)
    number = models.PositiveIntegerField()
    # A `memory.facts.versions.Action`.
    action = models.CharField(max_length=30)
    # Null when Errata made the change itself.
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    reason = models.TextField(blank=True)
    # Not foreign keys, because history must outlive a merged issuer.
    issuer_pk = models.BigIntegerField(null=True)
    issuer_name = models.TextField(blank=True)
    exceptions = models.JSONField(default=list)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["fact", "number"], name="one_version_a_number")]
        ordering = ["fact_id", "number"]

    def __str__(self) -> str:
        return f"Fact {self.fact_id}, version {self.number}"


class Contradiction(models.Model):
    """A reviewer overruled the fact. While open, it is an exception: the fact is not used for that issuer."""

    fact = models.ForeignKey(Fact, models.CASCADE, related_name="contradictions")
    issuer = models.ForeignKey(Issuer, models.PROTECT, null=True, related_name="contradictions")
    # Null when an admin made the exception.
    episode = models.ForeignKey(Episode, models.CASCADE, null=True, related_name="contradictions")
    is_open = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["fact", "episode"], name="one_contradiction_an_episode")]

    def __str__(self) -> str:
        return f"{self.issuer} contradicts fact {self.fact_id}"


class Use(models.Model):
    """A value of an approved document that a fact shaped."""

    fact = models.ForeignKey(Fact, models.CASCADE, related_name="uses", db_index=False)
    version = models.PositiveIntegerField()
    filing = models.ForeignKey(Filing, models.CASCADE, related_name="uses")
    # Whether the reviewer let the value stand.
    kept = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["fact", "filing"], name="one_use_a_filing")]

    def __str__(self) -> str:
        return f"Fact {self.fact_id} in {self.filing}"


class WordingUse(models.Model):
    """A value of an approved document that one wording of a lesson gave, whether as a fact or as a suggestion."""

    filing = models.ForeignKey(Filing, models.CASCADE, related_name="wording_uses", db_index=False)
    # Copies of the filing's, so that a scope can be counted without a join.
    issuer = models.ForeignKey(Issuer, models.PROTECT, null=True, related_name="wording_uses", db_index=False)
    doc_type = models.CharField(max_length=100)
    layout = models.ForeignKey(Layout, models.PROTECT, null=True, related_name="+", db_index=False)
    field = models.CharField(max_length=100)
    wording = models.CharField(max_length=32)
    # Whether the reviewer let the value stand. Null if it was flagged and nobody looked at it.
    kept = models.BooleanField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["filing", "field", "wording"], name="one_use_a_wording")]
        indexes = [
            models.Index(fields=["field", "wording", "-id"], name="use_by_wording"),
            models.Index(fields=["issuer", "field"], name="use_by_issuer"),
        ]

    def __str__(self) -> str:
        return f"A wording of {self.field} in {self.filing}"
