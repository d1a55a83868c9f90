"""Who a filing is from."""

from django.contrib.postgres.indexes import GinIndex
from django.db import models

NAME_LENGTH = 300


class Issuer(models.Model):
    name = models.CharField(max_length=NAME_LENGTH)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [models.Index(fields=["name"], name="issuer_name")]

    def __str__(self) -> str:
        return self.name


class IssuerName(models.Model):
    """One way an issuer is called: its current name, an alias or a former name."""

    issuer = models.ForeignKey(Issuer, models.CASCADE, related_name="names")
    name = models.CharField(max_length=NAME_LENGTH)
    # The name without case, accents or punctuation; the stem also lacks its legal form.
    key = models.TextField(unique=True)
    stem = models.TextField(db_index=True)

    class Meta:
        indexes = [GinIndex(fields=["stem"], opclasses=["gin_trgm_ops"], name="issuer_name_trigrams")]

    def __str__(self) -> str:
        return self.name


class IssuerIdentifier(models.Model):
    """A registration number, which outlives a change of name."""

    issuer = models.ForeignKey(Issuer, models.CASCADE, related_name="identifiers")
    scheme = models.CharField(max_length=30)
    value = models.CharField(max_length=60)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["scheme", "value"], name="one_issuer_an_identifier")]

    def __str__(self) -> str:
        return f"{self.scheme} {self.value}"
