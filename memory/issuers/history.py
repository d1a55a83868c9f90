"""What was approved on an issuer's other filings. Runs, checks and backtests all read it here."""

from datetime import date

from django.db.models import F

from extraction.values import ApprovedFiling
from memory.models import Filing
from memory.models.filings import APPROVED_FIELDS

# Two years of quarters, so that last year's same quarter is always among them.
_FILINGS = 10


def issuer_history(
    key: str, issuer_id: int | None, period_end: date | None, *, with_columns: bool = True
) -> list[ApprovedFiling]:
    """For the document with that key, latest period first: only earlier periods, once its own is known.

    Values that the reviewer left unchecked are missing. Every save calls this, so it is one query, and
    the checks ask for no columns.
    """
    if issuer_id is None:
        return []
    others = Filing.objects.filter(issuer=issuer_id, approved_at__isnull=False).exclude(key=key)
    if period_end:
        others = others.filter(period_end__lt=period_end)
    latest = others.order_by(F("period_end").desc(nulls_last=True), "-approved_at")[:_FILINGS]
    rows = latest.values_list("doc_type", "period_end", "approved" if with_columns else APPROVED_FIELDS)
    return [ApprovedFiling(*row) for row in rows]
