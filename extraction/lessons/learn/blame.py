"""Whether a reviewer's value shows a lesson to be wrong."""

from decimal import Decimal

from extraction.brief import Reach
from extraction.fields import FieldSpec
from extraction.lessons.apply_lesson import ADJUSTING, adjust, find_value, position_of, rules_out
from extraction.lessons.columns.advice import read_column
from extraction.lessons.filing_index import FilingIndex, sign_of
from extraction.lessons.kinds import AbsentLesson, Kind, Lesson
from extraction.lessons.result import LessonResult
from extraction.table_values import column_cells_in
from extraction.text.equality import same_text
from extraction.text.numbers import significant_digits
from extraction.values import Value


def wrong_result(
    filing: FilingIndex,
    spec: FieldSpec,
    lesson: Lesson,
    reach: Reach,
    approved: str | None,
    *,
    shown: Value,
    baseline: Value,
) -> LessonResult | None:
    """What the lesson gives, if that is wrong. Only its own part counts: a wrong row is no fault of a scale lesson."""
    if spec.table:
        column = read_column(filing, spec, lesson, reach, baseline)
        value = column and column.as_value(spec)
        is_wrong = (
            value and not same_text(value.text, approved) and not _only_rows_differ(spec, value, approved, baseline)
        )
        return LessonResult(value, column.sure) if column and value and is_wrong else None
    if isinstance(lesson, AbsentLesson):
        left_blank = rules_out(filing, lesson, baseline) if baseline.text is not None else reach.is_own
        return LessonResult(Value()) if approved is not None and left_blank else None
    if lesson.kind in ADJUSTING:
        result = adjust(filing, spec, lesson, reach, shown)
        return result if result and approved and _is_to_blame(filing, lesson, result.value, approved) else None
    result = find_value(filing, spec, lesson, reach, baseline)
    return result if result and not spec.handler.same(result.value.text, approved) else None


def _only_rows_differ(spec: FieldSpec, value: Value, approved: str | None, baseline: Value) -> bool:
    """Whether the lesson filled a built-in table's own rows rightly, and the reviewer only added or removed some."""
    if not (baseline.rows and len(value.rows) == len(baseline.rows) and value.text and approved):
        return False
    shorter, longer = sorted((column_cells_in(spec, text) for text in (value.text, approved)), key=len)
    rest = iter(longer)
    return len(shorter) < len(longer) and all(any(same_text(cell, other) for _, other in rest) for _, cell in shorter)


def _is_to_blame(filing: FilingIndex, lesson: Lesson, value: Value, approved: str) -> bool:
    right, given = Decimal(approved), value.amount or Decimal(0)
    same_figure = significant_digits(right) == significant_digits(given)
    if lesson.kind == Kind.SIGN:
        return same_figure and sign_of(right) != sign_of(given)
    if lesson.kind == Kind.SCALE:
        return same_figure and abs(right) != abs(given)
    position = position_of(filing, value)
    in_row = {significant_digits(cell.number) for cell in position.row.cells} if position else set()
    return not same_figure and significant_digits(right) in in_row
