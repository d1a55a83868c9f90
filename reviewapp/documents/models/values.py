"""A document's values, and what reviewers changed."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import msgspec
from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.utils import timezone

from extraction.fields import FieldSpec
from extraction.geometry import Box
from extraction.values import Blank, Value
from reviewapp.accounts.models import User
from reviewapp.catalog.models import Field
from reviewapp.documents.models.document import Document, Stage


class FieldState(models.TextChoices):
    UNTOUCHED = "untouched", "Untouched"
    ACCEPTED = "accepted", "Accepted"
    CORRECTED = "corrected", "Corrected"


@dataclass(frozen=True, slots=True)
class SecondLook:
    """Why somebody who may have seen a value must look at it again, and the text that it had then."""

    reason: str
    was: str | None
    was_blank: Blank | None = None

    @classmethod
    def at(cls, value: Value, reason: str) -> "SecondLook":
        return cls(reason, value.text, value.blank)


class StoredValue(models.Model):
    """What extraction proposed for a field, a cell or a table's set of rows, and what stands now."""

    if TYPE_CHECKING:

        @property
        def name(self) -> str: ...

        @property
        def spec(self) -> FieldSpec: ...

    proposed_json = models.JSONField()
    # Null while the proposal stands.
    corrected_json = models.JSONField(null=True)
    # Copies of the two values' text, for queries. Null is a blank, which an empty text could not say.
    proposed_text = models.TextField(null=True)  # noqa: DJ001
    text = models.TextField(null=True)  # noqa: DJ001
    # The proposal had a doubt or failed a check.
    flagged = models.BooleanField()
    fact_ids = ArrayField(models.BigIntegerField(), default=list)
    shaped_by_memory = models.BooleanField(default=False)

    state = models.CharField(max_length=10, choices=FieldState, default=FieldState.UNTOUCHED)
    # The reviewer could not verify it: exports mark it, and memory ignores it.
    unchecked = models.BooleanField(default=False)
    # Two reviews differ here, and no admin has settled it.
    disputed = models.BooleanField(default=False)
    note = models.TextField(blank=True)
    changed_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    changed_at = models.DateTimeField(null=True)

    # An approval has covered it, so it no longer follows memory.
    held = models.BooleanField(default=False)
    # A later reading, kept while a person's work stands in its way, for when that is undone.
    newer_json = models.JSONField(null=True)
    second_look_json = models.JSONField(null=True)
    # The document's versions in which Errata last changed or flagged it, and a person last accepted or entered it.
    moved_in = models.PositiveIntegerField(default=0)
    checked_in = models.PositiveIntegerField(default=0)

    # Only a field can have one.
    formula: Any = ""

    class Meta:
        abstract = True

    @property
    def proposed(self) -> Value:
        return msgspec.convert(self.proposed_json, Value)

    @property
    def current(self) -> Value:
        """A person who accepts a value that was not found says that it is not reported. An approval alone does not."""
        value = msgspec.convert(self.corrected_json or self.proposed_json, Value)
        is_confirmed = value.blank == Blank.NOT_FOUND and self.is_reviewed and not self.unchecked
        return replace(value, absent=True) if is_confirmed else value

    @property
    def newer(self) -> Value | None:
        return msgspec.convert(self.newer_json, Value) if self.newer_json else None

    @property
    def follows_memory(self) -> bool:
        return self.state == FieldState.UNTOUCHED and not (self.unchecked or self.held or self.formula)

    @property
    def second_look(self) -> SecondLook | None:
        """None once a person has given it."""
        is_due = self.second_look_json and self.checked_in < self.moved_in
        return msgspec.convert(self.second_look_json, SecondLook) if is_due else None

    @property
    def is_reviewed(self) -> bool:
        """A person accepted or corrected it. An earlier release marked some values as accepted in nobody's name."""
        return self.state != FieldState.UNTOUCHED and self.changed_by_id is not None

    @property
    def entered_doubts(self) -> tuple[str, ...]:
        """What Errata had to guess about a figure that a person clicked or typed. Accepting it settles them."""
        return tuple(self.corrected_json.get("doubts", ())) if self.corrected_json else ()

    @property
    def needs_attention(self) -> bool:
        in_doubt = (self.flagged and self.state == FieldState.UNTOUCHED) or self.second_look is not None
        in_doubt = in_doubt or bool(self.entered_doubts)
        return self.disputed or (in_doubt and not self.unchecked)

    @property
    def awaits_reviewer(self) -> bool:
        """A formula's flag is that of its terms, and goes with theirs."""
        return self.needs_attention and not self.formula

    def mark_moved(self, document: Document, second_look: SecondLook | None) -> None:
        """Errata changes or flags it in the document's next version."""
        self.moved_in, self.second_look_json = document.version + 1, msgspec.to_builtins(second_look)

    def propose(self, value: Value) -> None:
        """Makes this the proposed value. Only for a row that is untouched, though it may carry a note."""
        self.proposed_json, self.newer_json = msgspec.to_builtins(value), None
        self.proposed_text = value.text
        self.flagged = value.needs_attention
        self.fact_ids = sorted({influence.fact_id for influence in value.influences if influence.fact_id})
        self.shaped_by_memory = bool(value.influences)
        self.text = value.text

    def reset(self) -> None:
        """Back to the proposal, as if nobody had seen it."""
        self.corrected_json, self.text, self.state = None, self.proposed_text, FieldState.UNTOUCHED
        self.unchecked = self.disputed = False
        self.note, self.changed_by, self.changed_at, self.second_look_json = "", None, None, None


class FieldValue(StoredValue):
    document = models.ForeignKey(Document, models.CASCADE, related_name="field_values", db_index=False)
    field = models.ForeignKey(Field, models.PROTECT, related_name="+")
    # What it was worked out by, if it was not read. An approved value keeps this when its field's formula changes.
    formula = models.TextField(blank=True, default="", db_default="")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "field"], name="one_value_a_field")]
        indexes = [GinIndex(fields=["fact_ids"], name="value_facts")]

    def __str__(self) -> str:
        return f"{self.field_id} = {self.text}"

    @property
    def name(self) -> str:
        return self.field_id

    @property
    def spec(self) -> FieldSpec:
        """Its field, as the document's type defines it."""
        doc_type = self.document.doc_type
        return (doc_type and doc_type.specs.get(self.field_id)) or self.field.spec


class CorrectionState(models.TextChoices):
    STANDING = "standing", "Standing"
    # A later correction took its place. Undoing that one brings it back.
    REPLACED = "replaced", "Replaced"
    UNDONE = "undone", "Undone"
    # Made in a first review, and kept out of sight so that the second is blind.
    SET_ASIDE = "set_aside", "Set aside"
    # Its field was removed from the document. It stands again if the field comes back.
    SHELVED = "shelved", "Shelved"


class CorrectionManager(models.Manager["Correction"]):
    def standing(self) -> models.QuerySet["Correction"]:
        return self.filter(state=CorrectionState.STANDING)


class Correction(models.Model):
    """A person's value in place of the proposed one. Only a standing one teaches."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="corrections")
    field = models.ForeignKey(Field, models.PROTECT, related_name="+")
    user = models.ForeignKey(User, models.PROTECT, related_name="corrections")
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    stage = models.CharField(max_length=12, choices=Stage, default=Stage.FIRST)
    state = models.CharField(max_length=10, choices=CorrectionState, default=CorrectionState.STANDING)
    proposed_json = models.JSONField()
    value_json = models.JSONField()
    # Where the reviewer pointed, if anywhere. For a typed value, the evidence in `value` is only a best guess.
    page = models.PositiveIntegerField(null=True)
    boxes_json = models.JSONField(default=list)
    note = models.TextField(blank=True)

    objects = CorrectionManager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["document", "field"], condition=models.Q(state="standing"), name="one_standing_correction"
            )
        ]

    def __str__(self) -> str:
        return f"{self.field_id} corrected to {self.value.text}"

    @property
    def proposed(self) -> Value:
        return msgspec.convert(self.proposed_json, Value)

    @property
    def value(self) -> Value:
        return msgspec.convert(self.value_json, Value)

    @property
    def boxes(self) -> tuple[Box, ...]:
        return tuple(Box(*box) for box in self.boxes_json)


class Edit(models.Model):
    """One step of undo: how some values stood before a reviewer's action. It is kept until the review ends."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="edits")
    # Only they can undo it. Null for a step of an earlier release that may have been anybody's.
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    before = models.JSONField()

    def __str__(self) -> str:
        return ", ".join(self.before)
