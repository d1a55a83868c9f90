"""Checking a sheet's values as they would be approved, and saying what importing them would do. Nothing here writes."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from copy import copy
from datetime import date
from decimal import Decimal
from uuid import UUID

import msgspec
from django.conf import settings

from extraction.values import ApprovedFiling, Value, grouped
from reviewapp.documents.checking import recheck
from reviewapp.documents.models import Document, FieldValue
from reviewapp.documents.originals import opened_when_needed
from reviewapp.history_import.plan import ImportPlan, PlannedDocument
from reviewapp.history_import.preview import Change, Preview, PreviewedDocument
from reviewapp.workflow.entered_values import as_on_the_page, as_reviewed, typed_value
from reviewapp.workflow.second_review import needs_second_review

# A sheet in millions rounds what a filing prints in thousands.
_ROUNDING = Decimal("0.01")


def check_plan(plan: ImportPlan, confirmed: Collection[UUID] = ()) -> Preview:
    """Finds each changed value on its page, which is slow. A document is checked against those approved before it."""
    documents = []
    approved: dict[int | None, list[ApprovedFiling]] = {}
    for planned in [] if plan.problems else plan.documents:
        document, earlier = copy(planned.document), approved.setdefault(planned.document.issuer_id, [])
        documents.append(previewed := _checked(planned, document, earlier))
        if document.issuer_id and previewed.goes_ahead(confirmed) and not previewed.second_review:
            checked = {name: row.text for name, row in planned.rows.items() if name not in previewed.unchecked}
            earlier.append(ApprovedFiling(str(document.doc_type_id), document.period_end, checked | planned.values))
    scales = dict.fromkeys(scale for planned in plan.documents for scale in planned.scales.values())
    return Preview(
        documents=documents,
        already_approved=plan.already_approved,
        problems=plan.problems,
        scales=[f"Multiplied by {grouped(scale.factor)}, as “{scale.words[:80]}” says." for scale in scales],
        ignored_sheets=plan.ignored_sheets,
        ignored_columns=plan.ignored_columns,
        ignored_rows=plan.ignored_rows,
    )


def _checked(planned: PlannedDocument, document: Document, earlier: Sequence[ApprovedFiling]) -> PreviewedDocument:
    """`document` is a copy, which takes the results of the checks."""
    rows, changes, off_scale = {name: copy(row) for name, row in planned.rows.items()}, [], []
    for row, text in sorted(planned.changes, key=lambda change: change[0].pk):
        entered = typed_value(planned.document, row.field_id, text, literal=True)
        rows[row.field_id].corrected_json = msgspec.to_builtins(as_reviewed(entered.value))
        if objection := _off_scale(planned.document, row, entered.value):
            off_scale.append(objection)
        # The objection says all that a warning about the scale would.
        warning = "" if objection and entered.page_scale else entered.warning
        changes.append(Change(row.field_id, row.spec.label, row.spec.type, row.text, row.current.blank, text, warning))
    period = document.period_end or date.max
    before = [each for each in reversed(earlier) if settings.ERRATA_MEMORY and (each.period_end or date.max) < period]
    recheck(document, rows.values(), also_approved=before, tables=(), trial=True)
    failed = [f"A check fails: {check.message}" for check in document.failed_checks]
    objections = [*planned.objections, *_unproven_scales(planned, rows), *off_scale, *failed]
    return PreviewedDocument(
        id=document.pk,
        file_name=document.file_name,
        issuer=str(document.issuer or ""),
        place=planned.place,
        given=len(planned.values),
        changes=changes,
        unchecked=planned.unchecked,
        objections=list(dict.fromkeys(objections)),
        second_review=needs_second_review(document),
    )


def _unproven_scales(planned: PlannedDocument, rows: Mapping[str, FieldValue]) -> Iterator[str]:
    """A scale that the sheet states is borne out if it gives at least one amount that was read from the document."""
    for scale in dict.fromkeys(planned.scales.values()):
        names = [name for name, own in planned.scales.items() if own.factor == scale.factor]
        amounts = {name: planned.values[name] for name in names if planned.values[name] != "0"}
        if amounts and not any(rows[name].proposed_text == text for name, text in amounts.items()):
            yield f"“{scale.words[:80]}” states a scale, and no amount at that scale is as read from the document."


def _off_scale(document: Document, row: FieldValue, value: Value) -> str | None:
    """An objection, if the amount is one that the document prints, but a hundred or more times larger or smaller."""
    handler = row.spec.handler
    if not (amount := handler.amount(value.text)):
        return None
    with opened_when_needed(document) as source:
        on_the_page = as_on_the_page(source, row, value)
    for printed in (row.proposed, on_the_page):
        if not (printed and printed.amount):
            continue
        ratio = abs(amount / printed.amount)
        power = round(ratio.log10())
        # Where the document names no scale and the reading is in doubt, the sheet supplies what was missing.
        is_unscaled = printed.scale == 1 and not (printed.evidence and printed.evidence.scale_note)
        supplies_scale = power > 0 and is_unscaled and printed.needs_attention and handler.is_large
        if abs(power) >= 2 and abs(ratio.scaleb(-power) - 1) <= _ROUNDING and not supplies_scale:
            times = f"{10 ** abs(power):,} times {'larger' if power > 0 else 'smaller'}"
            return f"{row.spec.label} is {times} in the sheet than the document's {handler.show(str(printed.text))}."
    return None
