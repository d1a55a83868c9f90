"""Memory's own record of the documents that it learns from and tests on."""

import msgspec
from django.db import models

from extraction.fields import FieldSpec
from extraction.layout.marks import Mark
from memory.models.issuers import Issuer
from memory.models.layouts import Layout

# `Filing.approved` without the columns of tables, which are most of its bulk.
APPROVED_FIELDS = models.Func(
    "approved",
    template="(%(expressions)s - ARRAY(SELECT key FROM jsonb_object_keys(%(expressions)s) AS key WHERE key ~ '[.]'))",
    output_field=models.JSONField(),
)


class Filing(models.Model):
    # The application's identifier for the document, which `memory.shelf` hands back to it to open the file.
    key = models.CharField(max_length=64, unique=True)
    title = models.TextField(blank=True)
    issuer = models.ForeignKey(Issuer, models.PROTECT, null=True, related_name="remembered_filings")
    doc_type = models.CharField(max_length=100)
    period_end = models.DateField(null=True)
    field_specs = models.JSONField(default=list)
    # Null unless the document stands approved.
    approved_at = models.DateTimeField(null=True)
    # Approved text by the name of a field or a column, without those that the reviewer left unchecked.
    approved = models.JSONField(default=dict)
    # The fields' baseline by name, null until first needed, and a hash of what it was read with: see `memory.baseline`.
    unaided = models.JSONField(null=True)
    baseline_inputs = models.CharField(max_length=64, blank=True, default="", db_default="")
    # If its tables followed fields that lessons had shaped: those fields' values, to read the tables again with.
    followed = models.JSONField(default=dict, db_default={})
    # The short phrases of its first page, which tell its layout and a form's labels.
    phrases = models.JSONField(default=list, db_default=[])
    # For a type without a built-in reader: its first page's `Mark`s and, once a form has been approved, its layout.
    marks = models.JSONField(default=list, db_default=[])
    layout = models.ForeignKey(Layout, models.PROTECT, null=True, related_name="filings", db_index=False)
    # What the cover says before identity lessons are applied. The subjects are those that such lessons would have.
    printed_name = models.TextField(blank=True)
    printed_title = models.TextField(blank=True)
    name_subject = models.CharField(max_length=32, blank=True, db_index=True)
    title_subject = models.CharField(max_length=32, blank=True, db_index=True)
    classified_as = models.CharField(max_length=100, blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["issuer", "-approved_at"], name="filing_by_issuer"),
            models.Index(fields=["doc_type", "-approved_at"], name="filing_by_type"),
            models.Index(fields=["-approved_at"], name="filing_by_approval"),
            models.Index(fields=["layout", "-approved_at"], name="filing_by_layout"),
        ]

    def __str__(self) -> str:
        return self.title or self.key

    @property
    def specs(self) -> dict[str, FieldSpec]:
        return {spec.name: spec for spec in msgspec.convert(self.field_specs, list[FieldSpec])}

    @property
    def first_page(self) -> list[Mark]:
        return [Mark(*each) for each in self.marks]

    @property
    def single_fields(self) -> list[FieldSpec]:
        """Without the columns of tables."""
        return [spec for spec in self.specs.values() if not spec.table]
