"""Keeping a document's formulas, checks and summary figures in step with its values."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from datetime import date

import msgspec
from django.conf import settings

from extraction.checks.admin_rules import AdminRule, parse_rule
from extraction.checks.run import run_checks
from extraction.checks.supporting_figures import SupportingFigures
from extraction.fields import FieldSpec
from extraction.values import ApprovedFiling
from memory.issuers.history import issuer_history
from reviewapp.catalog.lookup import fields_of
from reviewapp.catalog.models import CheckRule
from reviewapp.documents.formula_values import work_out
from reviewapp.documents.models import Document, FieldValue, Status, StoredTable
from reviewapp.documents.table_checks import failed_table_checks
from reviewapp.documents.tables import open_cells, tables_in_order

_PERIOD_FIELDS = ("period_end", "prospectus_date")


def remembered_filings(document: Document, *, with_columns: bool = True) -> list[ApprovedFiling]:
    if not settings.ERRATA_MEMORY:
        return []
    return issuer_history(str(document.pk), document.issuer_id, document.period_end, with_columns=with_columns)


def recheck(
    document: Document,
    rows: Collection[FieldValue],
    also_approved: Collection[ApprovedFiling] = (),
    tables: Collection[StoredTable] | None = None,
    *,
    trial: bool = False,
) -> None:
    """Works the formulas out and saves them, unless it is a `trial`, and runs the checks again.

    It updates the document in place for the caller to save.

    `also_approved` are earlier filings of its issuer that are about to be approved, latest first. `tables` are loaded
    if they are not given.
    """
    fields = fields_of(document.doc_type_id)
    if trial:
        work_out(rows, fields)
    else:
        follow_terms(document, rows, fields)
    values = {row.field_id: row.current for row in rows}
    period = next((values[name].text for name in _PERIOD_FIELDS if name in values), None)
    document.period_end = date.fromisoformat(period) if period else None
    results = run_checks(
        values,
        fields=fields,
        doc_type=str(document.doc_type_id),
        supporting=msgspec.convert(document.witnesses or {}, SupportingFigures),
        history=[*also_approved, *remembered_filings(document, with_columns=False)],
        expected=document.expected,
        rules=list(_rules_for(str(document.doc_type_id), values.keys())),
    )
    tables = tables_in_order(document) if tables is None else tables
    document.checks = msgspec.to_builtins([*results, *failed_table_checks(tables, rows)])
    _count(document, rows, tables)


def follow_terms(document: Document, rows: Collection[FieldValue], fields: Sequence[FieldSpec] | None = None) -> None:
    """Updates and saves the rows of a locked document's formula fields. An approved document's stay as they are."""
    if document.status != Status.APPROVED and any(row.formula for row in rows):
        for row in work_out(rows, fields or fields_of(document.doc_type_id)):
            if row.pk:
                row.save()


def _rules_for(doc_type: str, names: Collection[str]) -> Iterator[AdminRule]:
    for rule in CheckRule.objects.filter(doc_type=doc_type):
        # A rule fails to parse only if it names a field that this document does not have yet. It is skipped.
        with suppress(ValueError):
            yield parse_rule(rule.expression, names)


def count_flags(
    document: Document, rows: Collection[FieldValue], tables: Collection[StoredTable] | None = None
) -> None:
    """After a value has gained or lost a flag, which the formulas over it then do too."""
    follow_terms(document, rows)
    _count(document, rows, tables_in_order(document) if tables is None else tables)


def _count(document: Document, rows: Collection[FieldValue], tables: Collection[StoredTable]) -> None:
    cells = sum(each.flagged for each in open_cells(tables).values())
    document.open_flags = cells + sum(each.awaits_reviewer for each in (*rows, *tables))
