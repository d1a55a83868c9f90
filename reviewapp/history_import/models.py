import msgspec
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from reviewapp.accounts.models import User
from reviewapp.history_import.preview import Preview


class ImportState(models.TextChoices):
    CHECKING = "checking", "Being checked"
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
    preview_json = models.JSONField(null=True)
    # The documents that a person let through in spite of the preview's objections.
    confirmed = ArrayField(models.UUIDField(), default=list)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.file_name

    @property
    def preview(self) -> Preview | None:
        return msgspec.convert(self.preview_json, Preview | None)

    @property
    def is_busy(self) -> bool:
        return self.state in (ImportState.CHECKING, ImportState.IMPORTING)
