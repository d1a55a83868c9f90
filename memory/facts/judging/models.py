from django.db import models
from django.utils import timezone

from memory.models import Fact


class Verdict(models.Model):
    """The judge's latest score for one rule of one fact."""

    fact = models.ForeignKey(Fact, models.CASCADE, related_name="verdicts", db_index=False)
    # `Fact.key` and `Fact.support` when it was judged.
    key = models.CharField(max_length=32)
    support = models.PositiveIntegerField()
    # Null if the judge could not be asked, in which case `reasoning` says why.
    score = models.FloatField(null=True)
    reasoning = models.TextField()
    model = models.CharField(max_length=300)
    tokens = models.PositiveIntegerField(default=0)
    judged_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["fact", "key"], name="one_verdict_a_rule"),
            models.CheckConstraint(condition=models.Q(score__range=(0, 1)), name="score_is_a_fraction"),
        ]

    def __str__(self) -> str:
        return self.reasoning
