"""What approved documents look like: each layout of a form, and the words of each type."""

from django.db import models
from django.utils import timezone

from memory.models.policy import Collection

NAME_LENGTH = 120


class Layout(models.Model):
    """Forms of one type that print the same words in the same places. `memory.layouts.placing` keeps it current."""

    doc_type = models.CharField(max_length=100, db_index=True)
    name = models.CharField(max_length=NAME_LENGTH)
    # A person chose the name, so it is never worked out again.
    is_named = models.BooleanField(default=False)
    # The fixed phrase that heads it. A credit note may differ from an invoice in little else.
    title = models.TextField(blank=True)
    # Its fixed words, as `extraction.layout.marks.Words`. With none, no document is taken to have this layout.
    words = models.JSONField(default=dict)
    # The `text_key` of each phrase that labels a box.
    labels = models.JSONField(default=list)
    # Where its documents print their issuer's name, the surest first: two coordinates, and whether it stands alone.
    name_places = models.JSONField(default=list)
    # How many issuers its newest approved documents have.
    issuer_count = models.PositiveIntegerField(default=0)
    # Set if an import made it. The columns above are then kept as they came, for as long as documents here say less.
    collection = models.ForeignKey(Collection, models.PROTECT, null=True, related_name="layouts", db_index=False)
    as_imported = models.JSONField(default=dict, db_default={})
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name


class TypeProfile(models.Model):
    """What the newest approved documents of a type have in common, for any type without a built-in reader."""

    doc_type = models.CharField(max_length=100, primary_key=True)
    # The words of their first pages.
    words = models.JSONField(default=list)
    # Whether the company that Errata finds on their covers has mostly been their issuer.
    cover_names_issuer = models.BooleanField(default=True)

    def __str__(self) -> str:
        return self.doc_type
