"""An uploaded file, where it stands in review, and the runs that read it."""

import uuid

import msgspec
from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex, OpClass
from django.db import models
from django.db.models import F, Q
from django.db.models.functions import Upper
from django.utils import timezone

from extraction.checks.result import CheckResult
from memory.models import Issuer
from reviewapp.accounts.models import User
from reviewapp.catalog.models import NAME_LENGTH, OTHER, DocumentType


class Status(models.TextChoices):
    QUEUED = "queued", "Queued"
    EXTRACTING = "extracting", "Extracting"
    IN_REVIEW = "in_review", "In review"
    APPROVED = "approved", "Approved"
    REJECTED = "rejected", "Rejected"
    FAILED = "failed", "Failed"


UNDECIDED = (Status.QUEUED, Status.EXTRACTING, Status.IN_REVIEW, Status.FAILED)


class Stage(models.TextChoices):
    """Whose turn it is while a document is in review. A rejected document keeps its stage, for when it returns."""

    FIRST = "first", "First review"
    SECOND = "second", "Second review"
    SETTLEMENT = "settlement", "Reviewers disagree"


class Priority(models.IntegerChoices):
    LOW = -1, "Low"
    NORMAL = 0, "Normal"
    HIGH = 1, "High"
    URGENT = 2, "Urgent"


QUEUE_ORDER = (F("priority").desc(), F("due_on").asc(nulls_last=True), F("uploaded_at").asc())
# `Document.needs_type`, for queries.
NEEDS_TYPE = Q(status=Status.IN_REVIEW, doc_type=OTHER, doc_type_chosen=False, doc_type_disputed=False)


class Document(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    sha256 = models.CharField(max_length=64, unique=True)
    file = models.FileField(max_length=200)
    file_name = models.CharField(max_length=255)
    size = models.PositiveBigIntegerField()
    page_count = models.PositiveIntegerField(null=True)
    # How many pages the OCR results in storage cover.
    ocr_pages = models.PositiveIntegerField(default=0)
    # Kept because the original stays encrypted, and its pages are drawn on demand.
    password = models.CharField(max_length=255, blank=True)
    uploaded_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    uploaded_at = models.DateTimeField(default=timezone.now, db_index=True)

    status = models.CharField(max_length=12, choices=Status, default=Status.QUEUED)
    version = models.PositiveIntegerField(default=1)
    # How many of the latest versions only followed memory.
    refreshes = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)
    needs_password = models.BooleanField(default=False)
    progress_step = models.CharField(max_length=200, blank=True)
    progress_done = models.PositiveIntegerField(default=0)
    progress_total = models.PositiveIntegerField(default=0)
    # Rises to call off the readings that are under way: one writes its result only if this is as it was at its start.
    reading = models.PositiveIntegerField(default=0)
    # Memory changed while it was being read, so it may need reading once more.
    brief_outdated = models.BooleanField(default=False)
    # A digest of what its last reading was given. Empty if it must be read whatever memory now says.
    read_with = models.CharField(max_length=32, blank=True)
    ready_at = models.DateTimeField(null=True)

    doc_type = models.ForeignKey(DocumentType, models.PROTECT, null=True, related_name="documents")
    issuer = models.ForeignKey(Issuer, models.PROTECT, null=True, related_name="documents")
    # A person chose these, so no later reading may change them.
    doc_type_chosen = models.BooleanField(default=False)
    issuer_chosen = models.BooleanField(default=False)
    # The names that came with the upload, if any. Every review of it starts from them.
    given_type = models.CharField(max_length=NAME_LENGTH, blank=True, default="")
    given_issuer = models.TextField(blank=True, default="")
    # The `Classification` that the file's content gave, before memory or a person had a say.
    classification = models.JSONField(null=True)
    # A copy of this field's current value, for queries.
    period_end = models.DateField(null=True)

    expected = models.JSONField(default=dict)
    witnesses = models.JSONField(null=True)
    checks = models.JSONField(default=list)
    # What the last reading has to tell the reviewer, each as `kind`, `text` and perhaps a suggested `doc_type`.
    remarks = models.JSONField(default=list, db_column="notices")
    # Flagged values that nobody has dealt with yet.
    open_flags = models.PositiveIntegerField(default=0)

    stage = models.CharField(max_length=12, choices=Stage, default=Stage.FIRST)
    # Someone has worked on its values, so memory no longer changes its type or issuer.
    touched = models.BooleanField(default=False)
    # It has an open question, and cannot be approved.
    escalated = models.BooleanField(default=False)
    priority = models.SmallIntegerField(choices=Priority, default=Priority.NORMAL)
    due_on = models.DateField(null=True)
    assignee = models.ForeignKey(User, models.PROTECT, null=True, related_name="assigned_documents")
    claimed_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="claimed_documents")
    claimed_until = models.DateTimeField(null=True)
    last_active_at = models.DateTimeField(null=True)
    # Handling time in the current stage.
    active_seconds = models.FloatField(default=0)
    # Who gave the reviews that came before the current stage.
    first_reviewer = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    second_reviewer = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    # The ids of everyone who worked on its values, type or issuer in those reviews, whoever signed them.
    earlier_editors = ArrayField(models.BigIntegerField(), default=list)
    # The two reviews differ on these, and no admin has settled that.
    doc_type_disputed = models.BooleanField(default=False)
    issuer_disputed = models.BooleanField(default=False)
    # Who approved or rejected it, and when.
    decided_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    decided_at = models.DateTimeField(null=True, db_index=True)

    class Meta:
        indexes = [
            models.Index(F("status"), *QUEUE_ORDER, name="document_queue"),
            models.Index(fields=["issuer", "status", "-period_end"], name="document_history"),
            models.Index(fields=["status"], condition=Q(escalated=True), name="document_escalated"),
            models.Index(fields=["status"], condition=~Q(stage=Stage.FIRST), name="document_later_stage"),
            GinIndex(OpClass(Upper("file_name"), name="gin_trgm_ops"), name="document_file_name_trigrams"),
        ]
        constraints = [
            models.CheckConstraint(condition=~Q(status=Status.FAILED, error=""), name="failure_has_a_reason"),
            models.CheckConstraint(
                condition=~Q(status__in=[Status.IN_REVIEW, Status.APPROVED], doc_type=None),
                name="reviewed_document_has_a_type",
            ),
        ]

    def __str__(self) -> str:
        return self.file_name

    @property
    def is_busy(self) -> bool:
        return self.status in (Status.QUEUED, Status.EXTRACTING)

    @property
    def needs_type(self) -> bool:
        """Errata knows no type for it, and nobody has said that it has none."""
        is_open = not (self.doc_type_chosen or self.doc_type_disputed)
        return self.status == Status.IN_REVIEW and self.doc_type_id == OTHER and is_open

    @property
    def needs_attention(self) -> bool:
        return self.status == Status.IN_REVIEW and bool(self.needs_type or self.open_flags or self.failed_checks)

    @property
    def edited_version(self) -> int:
        """The last version that did more than follow memory."""
        return self.version - self.refreshes

    @property
    def is_claimed(self) -> bool:
        return self.claimed_until is not None and self.claimed_until > timezone.now()

    @property
    def holder(self) -> User | None:
        """Whoever has a claim that has not lapsed."""
        return self.claimed_by if self.is_claimed else None

    @property
    def check_results(self) -> list[CheckResult]:
        return msgspec.convert(self.checks, list[CheckResult])

    @property
    def failed_checks(self) -> list[CheckResult]:
        return [check for check in self.check_results if not check.passed]


class Run(models.Model):
    """One finished extraction. The latest supplied the document's proposed values."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="runs")
    finished_at = models.DateTimeField(default=timezone.now, db_index=True)
    seconds = models.FloatField()
    steps = models.PositiveIntegerField()
    tokens = models.PositiveIntegerField(default=0)
    # In US dollars; null when a model's price is unknown.
    cost = models.DecimalField(max_digits=12, decimal_places=6, null=True, default=0)
    brief = models.JSONField()
    trace = models.JSONField()

    class Meta:
        get_latest_by = "id"

    def __str__(self) -> str:
        return f"Run {self.pk}"
