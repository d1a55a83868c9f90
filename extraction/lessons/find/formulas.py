"""Formula lessons: finding each term's row again, and adding them up."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from extraction.fields import FieldSpec
from extraction.lessons.filing_index import CellPosition, FilingIndex
from extraction.lessons.find.row_match import RowMatch
from extraction.lessons.find.rows import RowSearch
from extraction.lessons.kinds import FormulaLesson, RowDescription
from extraction.lessons.result import LessonResult
from extraction.text.labels import label_key
from extraction.values import Value, total

MIXED_PERIODS = "The figures of this sum are not all for the same period."


def apply_formula(filing: FilingIndex, spec: FieldSpec, lesson: FormulaLesson, *, own: bool) -> LessonResult | None:
    search = RowSearch(filing, spec, own=own, use_history=False)
    matches: list[RowMatch] = []
    for term in lesson.terms:
        taken = [each.position for each in matches]
        free = [each for each in search.ranked([term]) if each.position not in taken]
        if not free:
            return None
        matches.append(free[0])
    results = [search.result(match) for match in matches]
    values = [each.value for each in results]
    inserted = list(_inserted(matches))
    for position in inserted:
        added = filing.value_at(position, spec.type)
        values.append(added.doubted(f"“{position.name}” is new among the rows of the sum, and was added in."))
    value, mixed = total(values), _mixes_periods(lesson.terms, values)
    sure = all(each.sure for each in results) and not inserted and not mixed
    return LessonResult(value.doubted(MIXED_PERIODS) if mixed else value, sure=sure, score=1.0)


def _mixes_periods(terms: Sequence[RowDescription], values: Sequence[Value]) -> bool:
    """As when a quarter's income meets the cash flows of the year to date. A term may be taught another year."""
    ends = (value.period_end for term, value in zip(terms, values, strict=False) if not term.column)
    return any(len(set(each) - {None}) > 1 for each in (ends, (value.months for value in values)))


def _inserted(matches: Sequence[RowMatch]) -> Iterator[CellPosition]:
    """Rows that now stand between two added terms which used to be neighbours."""
    if len(matches) < 3:
        return
    for upper, lower in pairwise(matches):
        first, last = upper.position, lower.position
        if first.grid is last.grid and _were_neighbours(upper.description, lower.description):
            between = (each for each in first.grid.figures_in(first.column) if first.index < each.index < last.index)
            yield from (position for position in between if position.number)


def _were_neighbours(upper: RowDescription, lower: RowDescription) -> bool:
    return label_key(upper.below) == label_key(lower.label) and not upper.negated and not lower.negated
