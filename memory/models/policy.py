"""What admins set for memory as a whole."""

from typing import Self

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models


def _between(low: float, high: float) -> list[MinValueValidator | MaxValueValidator]:
    return [MinValueValidator(low), MaxValueValidator(high)]


class Policy(models.Model):
    """At most one row. Until an admin changes something there is none, and the defaults hold."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    frozen = models.BooleanField(default=False, help_text="Nothing activates by itself.")
    documents_to_propose = models.PositiveSmallIntegerField(
        default=2, validators=_between(1, 20), help_text="Approved documents that make a lesson a candidate."
    )
    issuers_to_widen = models.PositiveSmallIntegerField(
        default=2, validators=_between(2, 20), help_text="Issuers that must agree before a lesson widens."
    )
    pending_from = models.FloatField(
        default=0.6, validators=_between(0, 1), help_text="Below this confidence a lesson stays a candidate."
    )
    active_above = models.FloatField(
        default=0.9, validators=_between(0, 1), help_text="Above this, a fact that breaks nothing is active at once."
    )
    days_to_live = models.PositiveSmallIntegerField(
        default=90, validators=_between(1, 3650), help_text="Days from a fact's last confirmation to its expiry."
    )
    backtest_documents = models.PositiveSmallIntegerField(
        default=12, validators=_between(2, 200), help_text="The most documents that one backtest replays."
    )
    token_budget = models.PositiveIntegerField(
        default=800, validators=_between(50, 100_000), help_text="The most tokens in the text of a brief."
    )
    days_to_archive = models.PositiveSmallIntegerField(
        default=90, validators=_between(1, 3650), help_text="Days before an episode is folded into its summary."
    )

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_policy")]

    def __str__(self) -> str:
        return "Memory policy"

    @classmethod
    def current(cls) -> Self:
        return cls.objects.first() or cls()

    def clean(self) -> None:
        # Django calls this even when a field has failed its own validation.
        are_numbers = all(isinstance(each, int | float) for each in (self.pending_from, self.active_above))
        if are_numbers and self.pending_from > self.active_above:
            raise ValidationError("The confidence for pending cannot be above the confidence for active.")


class Collection(models.Model):
    """A set of episodes and facts that can be switched off. What the team itself taught belongs to none."""

    name = models.CharField(max_length=200, unique=True)
    enabled = models.BooleanField(default=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name
