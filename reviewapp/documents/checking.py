"""Keeping a document's checks and summary figures in step with its values."""

from collections.abc import Collection
from datetime import date

import msgspec
from django.conf import settings

from extraction.checks.rules import parse_rule
from extraction.checks.run import run_checks
from extraction.checks.witnesses import Witnesses
from extraction.values import ApprovedFiling
from reviewapp.catalog.models import CheckRule
from reviewapp.documents.history import approved_filings
from reviewapp.documents.models import Document, FieldValue

_PERIOD_FIELDS = ("period_end", "prospectus_date")


def remembered_filings(document: Document) -> list[ApprovedFiling]:
    return approved_filings(document) if settings.ERRATA_MEMORY else []


def recheck(document: Document, rows: Collection[FieldValue]) -> None:
    """Updates the document in place, for the caller to save."""
    values = {row.field_id: row.current for row in rows}
    period = next((values[name].text for name in _PERIOD_FIELDS if name in values), None)
    document.period_end = date.fromisoformat(period) if period else None
    rules = CheckRule.objects.filter(doc_type=str(document.doc_type_id))
    results = run_checks(
        values,
        doc_type=str(document.doc_type_id),
        witnesses=msgspec.convert(document.witnesses or {}, Witnesses),
        history=remembered_filings(document),
        expected=document.expected,
        rules=[parse_rule(rule.expression, values.keys()) for rule in rules],
    )
    document.checks = msgspec.to_builtins(results)
    count_flags(document, rows)


def count_flags(document: Document, rows: Collection[FieldValue]) -> None:
    document.open_flags = sum(row.needs_attention for row in rows)
