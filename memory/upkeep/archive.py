"""Folding old episodes into their issuer's summary."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from memory.episodes.summaries import rebuild_summary
from memory.models import Episode, EpisodeStatus, Policy


def archive_old_episodes() -> int:
    """Returns how many. An episode gives up only its vector: its record, its lessons and their evidence all stay."""
    now = timezone.now()
    cutoff = now - timedelta(days=Policy.current().days_to_archive)
    due = Episode.objects.filter(
        status=EpisodeStatus.ADMITTED, archived_at=None, admitted_at__lt=cutoff, issuer__isnull=False
    )
    archived = 0
    for issuer_id in list(due.order_by().values_list("issuer", flat=True).distinct()):
        with transaction.atomic():
            archived += due.filter(issuer=issuer_id).update(archived_at=now, embedding=None, embedding_model="")
            rebuild_summary(issuer_id)
    return archived
