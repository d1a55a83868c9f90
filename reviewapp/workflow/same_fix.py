"""After a scale or column correction: the same fix for the other values that came from that table."""

from collections.abc import Collection
from dataclasses import dataclass

from extraction.capture import figures_on
from extraction.geometry import Box, Spot
from extraction.values import Evidence
from reviewapp.documents.models import Document, FieldState, FieldValue
from reviewapp.documents.originals import open_original
from reviewapp.workflow.entered_values import EnteredValue, chosen_value, clicked_value


@dataclass(frozen=True, slots=True)
class SameFix:
    """`column` is the heading of the column to move to, or None when the fix is to the scale."""

    model: FieldValue
    rows: tuple[FieldValue, ...]
    column: Spot | None


def same_fix_for(model: FieldValue, rows: Collection[FieldValue]) -> SameFix | None:
    if model.state != FieldState.CORRECTED:
        return None
    before, after = model.proposed, model.current
    was, now = before.evidence, after.evidence
    if was is None or now is None:
        return None
    others = [
        row
        for row in rows
        if row.state != FieldState.CORRECTED and row.spec.type.is_numeric and _in_column_of(row, was)
    ]
    if _same_place(was.figure, now.figure) and before.scale != after.scale:
        alike = (row for row in others if row.field.type == model.field.type and row.current.scale == before.scale)
        fix = SameFix(model, tuple(alike), None)
    elif _in_line(was.figure, now.figure) and now.column and not _same_place(was.column, now.column):
        fix = SameFix(model, tuple(others), now.column)
    else:
        return None
    return fix if fix.rows else None


def fixed_values(fix: SameFix, document: Document) -> list[EnteredValue]:
    """A row that has no figure in the new column is left out."""
    if fix.column is None:
        scale = fix.model.current.scale
        return [chosen_value(row.field_id, row.current.with_scale(scale)) for row in fix.rows]
    return [moved for row in fix.rows if (moved := _moved(document, row, fix.column))]


def _moved(document: Document, row: FieldValue, column: Spot) -> EnteredValue | None:
    value = row.current
    if value.evidence is None:
        return None
    terms = (value.evidence.figure, *value.evidence.addends)
    page = terms[0].page
    with open_original(document) as source:
        under = [figure.spot for figure in figures_on(source, page) if _same_place(figure.column, column)]
    boxes: list[Box] = [spot.box for term in terms for spot in under if _in_line(term, spot)]
    if len(boxes) != len(terms):
        return None
    moved = clicked_value(document, row.field_id, page=page, boxes=boxes).value.with_scale(value.scale)
    # If the old figure's sign was reversed, so is the new one's.
    return chosen_value(row.field_id, moved.with_negation(value.negated))


def _in_column_of(row: FieldValue, other: Evidence) -> bool:
    evidence = row.current.evidence
    if evidence is None:
        return False
    if evidence.column or other.column:
        return _same_place(evidence.column, other.column)
    return evidence.figure.page == other.figure.page


def _same_place(one: Spot | None, other: Spot | None) -> bool:
    return one is not None and other is not None and one.page == other.page and one.box == other.box


def _in_line(one: Spot, other: Spot) -> bool:
    """Whether two figures of different columns share a row, which runs down the page in a sideways table."""
    x, y = other.box.centre
    return one.page == other.page and (one.box.top <= y <= one.box.bottom or one.box.left <= x <= one.box.right)
