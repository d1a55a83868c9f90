"""Playbooks with every version they have had, and what approved runs showed."""

import msgspec
from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from extraction import playbook as procedure
from memory.models import Filing, Issuer
from memory.scopes import Scope


class Playbook(models.Model):
    """One type's playbook, or one issuer's override of it. Its content is in its versions."""

    doc_type = models.CharField(max_length=100)
    issuer = models.ForeignKey(Issuer, models.CASCADE, null=True, related_name="playbooks")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["doc_type", "issuer"], nulls_distinct=False, name="one_playbook_a_scope")
        ]

    def __str__(self) -> str:
        return f"Playbook for {self.doc_type}{f' of {self.issuer}' if self.issuer else ''}"

    @property
    def scope(self) -> Scope:
        return Scope(self.issuer_id, self.doc_type)

    @property
    def active(self) -> "PlaybookVersion | None":
        return self.versions.filter(status=VersionStatus.ACTIVE).first() if self.pk else None

    @property
    def pending(self) -> "PlaybookVersion | None":
        return self.versions.filter(status=VersionStatus.PENDING).first() if self.pk else None

    @property
    def content(self) -> procedure.Playbook:
        return active.content if (active := self.active) else procedure.Playbook()


class VersionStatus(models.TextChoices):
    PENDING = "pending"
    ACTIVE = "active"
    REPLACED = "replaced"
    REJECTED = "rejected"
    # A proposal that lost its evidence, or was replaced by a newer one, before anyone decided it.
    WITHDRAWN = "withdrawn"


class Source(models.TextChoices):
    LEARNED = "learned"
    EDITED = "edited"
    ROLLED_BACK = "rolled_back"
    RETIRED = "retired", "Shortcut retired"


class PlaybookVersion(models.Model):
    """Its content never changes; only its status does."""

    playbook = models.ForeignKey(Playbook, models.CASCADE, related_name="versions", db_index=False)
    number = models.PositiveIntegerField()
    content_json = models.JSONField()
    source = models.CharField(max_length=20, choices=Source)
    status = models.CharField(max_length=20, choices=VersionStatus)
    # Null when Errata made the version itself.
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    reason = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    decided_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    decision_reason = models.TextField(blank=True)
    # A person rejected its steps or put others in their place, so learning does not bring them back.
    overruled = models.BooleanField(default=False)
    # For a learned version: the documents, or for a type the issuers, that bear it out.
    support = models.PositiveIntegerField(default=0)
    confidence = models.FloatField(null=True)
    # A `memory.playbooks.backtest.PlaybookBacktest` as JSON.
    backtest = models.JSONField(default=dict)

    class Meta:
        ordering = ["playbook_id", "number"]
        constraints = [
            models.UniqueConstraint(fields=["playbook", "number"], name="one_playbook_version_a_number"),
            models.UniqueConstraint(
                fields=["playbook", "status"], condition=Q(status__in=["active", "pending"]), name="one_live_version"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.playbook}, version {self.number}"

    @property
    def content(self) -> procedure.Playbook:
        return msgspec.convert(self.content_json, procedure.Playbook)


class Observation(models.Model):
    """What the run behind one approved document needed."""

    filing = models.OneToOneField(Filing, models.CASCADE, primary_key=True, related_name="+")
    # An `extraction.agent.shorter_steps.Experience` as JSON.
    experience = models.JSONField()

    def __str__(self) -> str:
        return f"Observation of {self.filing}"
