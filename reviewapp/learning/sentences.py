"""What a reviewer is told about a correction."""

from django.conf import settings

from memory.models import Episode
from reviewapp.documents.models import Correction
from reviewapp.learning.records import source_of

MEMORY_OFF = "Memory is switched off, so nothing is learned."


def learned_from(correction: Correction) -> str | None:
    """One sentence; None while diagnosis is still running."""
    if not settings.ERRATA_MEMORY:
        return MEMORY_OFF
    diagnosed = Episode.objects.filter(source=source_of(correction), diagnosed_at__isnull=False)
    return diagnosed.values_list("sentence", flat=True).first()
