from django.db import models

from reviewapp.documents.models import Document, Status


class Demo(models.Model):
    """At most one row, and only on an instance that has the demo."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1)
    started_at = models.DateTimeField()
    # The filing with the mistake, and the one that comes out right.
    first = models.ForeignKey(Document, models.CASCADE, related_name="+")
    second = models.ForeignKey(Document, models.CASCADE, related_name="+")
    scenes_played = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_demo")]

    def __str__(self) -> str:
        return f"Demo of {self.started_at:%Y-%m-%d}"

    @property
    def next_in_story(self) -> Document | None:
        return next((each for each in (self.first, self.second) if each.status != Status.APPROVED), None)
