from django.db import models
from django.utils import timezone

from reviewapp.accounts.models import User


class ImportState(models.TextChoices):
    PREVIEW = "preview", "Waiting to be confirmed"
    IMPORTING = "importing", "Importing"
    DONE = "done", "Imported"
    FAILED = "failed", "Not imported"


class HistoryImport(models.Model):
    """A sheet of already approved values. It is kept, as the source of the values that it brought."""

    file_name = models.CharField(max_length=255)
    content = models.BinaryField()
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    state = models.CharField(max_length=10, choices=ImportState, default=ImportState.PREVIEW)
    outcome = models.TextField(blank=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.file_name
