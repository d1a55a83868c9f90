"""Whether a reviewer's value shows a lesson to be wrong."""

from decimal import Decimal
from enum import Enum, auto

from extraction.brief import Reach
from extraction.fields import FieldSpec
from extraction.lessons.apply_lesson import ADJUSTING, adjust, find_value, position_of, rules_out
from extraction.lessons.filing_index import FilingIndex, sign_of
from extraction.lessons.kinds import AbsentLesson, Kind, Lesson
from extraction.text.numbers import significant_digits
from extraction.values import Value


class Blame(Enum):
    NOT_WRONG = auto()
    # It found nothing that it knew, and the nearest thing was not the answer.
    WRONG_GUESS = auto()
    WRONG = auto()


def blame_for(
    filing: FilingIndex,
    spec: FieldSpec,
    lesson: Lesson,
    reach: Reach,
    approved: str | None,
    *,
    shown: Value,
    baseline: Value,
) -> Blame:
    """A lesson answers only for its own part: a wrong row is no fault of the scale."""
    if isinstance(lesson, AbsentLesson):
        silenced = rules_out(filing, lesson, baseline) if baseline.text is not None else reach.is_own
        return Blame.WRONG if approved is not None and silenced else Blame.NOT_WRONG
    if lesson.kind in ADJUSTING:
        result = adjust(filing, spec, lesson, reach, shown)
        wrong = result is not None and approved is not None and _is_to_blame(filing, lesson, result.value, approved)
    else:
        result = find_value(filing, spec, lesson, reach, baseline)
        wrong = result is not None and not spec.handler.same(result.value.text, approved)
    if not result or not wrong:
        return Blame.NOT_WRONG
    return Blame.WRONG if result.sure else Blame.WRONG_GUESS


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
