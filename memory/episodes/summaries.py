"""An issuer's archived episodes in a few lines."""

from collections import defaultdict

from django.db.models import Count, Max, Min

from memory.models import Cause, Episode, EpisodeStatus, Intent, IssuerSummary


def rebuild_summary(issuer_id: int) -> IssuerSummary | None:
    """It tells what was corrected and how often, and states no rule: those live on as findings, which facts govern."""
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
