"""Filters and tags for the queue and the review screen."""

from datetime import datetime
from decimal import Decimal
from functools import cache
from pathlib import Path

from django import template
from django.conf import settings
from django.utils import timezone

from extraction.values import Value, plain
from reviewapp.documents.models import Document
from reviewapp.web.display import percent

register = template.Library()
register.filter("plain", plain)


@register.filter
def printed(value: Value) -> str:
    """The figure as the page prints it, or each term of a sum."""
    evidence = value.evidence
    return " + ".join(spot.text for spot in (evidence.figure, *evidence.addends)) if evidence else ""


@register.filter
def poll_delay_ms(since: datetime) -> int:
    """Milliseconds to wait before asking again about work that began then."""
    return min(max(int((timezone.now() - since).total_seconds() * 200), 400), 20_000)


@register.filter
def change(share: Decimal | str | None) -> str:
    """Signed: +4.2%. Past ten times, a multiple reads better than a percentage."""
    if not isinstance(share, Decimal):
        return ""
    if share >= 9:
        return f"×{share + 1:,.0f}"
    return ("+" if share > 0 else "") + percent(share, 1 if abs(share) < 1 else 0)


@register.filter
def is_overdue(document: Document) -> bool:
    return document.due_on is not None and document.due_on < timezone.localdate()


@register.simple_tag
def upload_limit_mb() -> int:
    return int(settings.ERRATA_MAX_FILE_MB)


@register.simple_tag
@cache
def review_modules() -> list[str]:
    """The review screen's scripts, for preloading, so that the browser need not find them one import at a time."""
    root = Path(settings.STATICFILES_DIRS[0])
    return sorted(
        path.relative_to(root).as_posix() for name in ("review", "viewer") for path in root.glob(f"js/{name}/*.js")
    )
