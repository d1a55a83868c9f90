"""Archiving old episodes into a summary for each issuer."""

from collections import defaultdict
from datetime import timedelta

from django.db import transaction
from django.db.models import Count, Max, Min
from django.utils import timezone

from memory.models import Cause, Episode, EpisodeStatus, Intent, IssuerSummary, Policy


def archive_old_episodes() -> int:
    """Returns how many. An episode loses only its vector: its record and its findings stay."""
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


def rebuild_summary(issuer_id: int) -> IssuerSummary | None:
    """A summary says what was corrected and how often. It states no lesson, so it cannot repeat a rejected one."""
    archived = Episode.objects.filter(issuer=issuer_id, status=EpisodeStatus.ADMITTED, archived_at__isnull=False)
    span = archived.aggregate(
        episodes=Count("pk"), documents=Count("filing", distinct=True), first=Min("created_at"), last=Max("created_at")
    )
    if not span["episodes"]:
        IssuerSummary.objects.filter(issuer=issuer_id).delete()
        return None
    causes = defaultdict(list)
    corrections = archived.filter(intent=Intent.CORRECTION).values_list("field", "cause").annotate(times=Count("pk"))
    for field, cause, times in corrections.order_by("-times", "field", "cause"):
        causes[field].append(f"{Cause(cause or Cause.UNEXPLAINED).label.lower()} ×{times}")
    corrected = "; ".join(f"{field} ({', '.join(listed)})" for field, listed in causes.items()) or "nothing"
    text = (
        f"Filings approved from {span['first']:%B %Y} to {span['last']:%B %Y}: {span['documents']}. "
        f"Corrected: {corrected}."
    )
    fresh = {"text": text, "episode_count": span["episodes"], "embedding": None, "embedding_model": ""}
    return IssuerSummary.objects.update_or_create(issuer_id=issuer_id, defaults=fresh)[0]
