"""From a corrected column to the lessons that would have given it. Each is proved by running it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from extraction.brief import Reach
from extraction.fields import FieldSpec
from extraction.funds.share_classes import SHARE_CLASSES
from extraction.lessons.columns.advice import read_column
from extraction.lessons.columns.statements import is_statement
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.keys import lesson_key
from extraction.lessons.kinds import Kind, Lesson
from extraction.lessons.learn.class_lessons import class_lessons, under_read_names
from extraction.lessons.learn.explanation import Diagnosis, Explanation
from extraction.lessons.learn.printings import slips_allowed
from extraction.lessons.learn.statement_lessons import statement_lessons
from extraction.lessons.learn.table_lessons import table_lessons
from extraction.lessons.validation import is_valid
from extraction.table_values import matching_rows
from extraction.values import TableRow, Value

_MOST_RIVALS = 3
_MOST_TRIED = 8


def diagnose_column(
    filing: FilingIndex, spec: FieldSpec, corrected: Value, *, shown: Value, baseline: Value
) -> Diagnosis:
    """All three are column values. The lessons start from `baseline`, so that they hold without the rest of memory."""
    if corrected.text is None:
        return Diagnosis()
    if spec.table and spec.table.name == SHARE_CLASSES:
        corrected = replace(corrected, rows=tuple(under_read_names(spec, corrected.rows, baseline.rows)))
    unaided = _mistakes(spec, baseline.rows, corrected.rows)
    allowed = min(slips_allowed(len(corrected.rows)), unaided - 1)
    proved: dict[str, tuple[tuple[int, bool], Explanation]] = {}
    valid = (lesson for lesson in _hypotheses(filing, spec, corrected, baseline) if is_valid(lesson, spec.type))
    for lesson in islice(valid, _MOST_TRIED):
        if lesson_key(lesson) in proved:
            continue
        # Earlier approvals are left out, in case the reviewer is changing what the column means.
        result = read_column(filing.without_history(), spec, lesson, Reach.ISSUER, baseline)
        if result and (mistakes := _mistakes(spec, result.rows, corrected.rows)) <= allowed:
            explanation = Explanation.of([lesson], result.as_value(spec).evidence)
            proved[lesson_key(lesson)] = (mistakes, not result.sure), explanation
    best = min((faults for faults, _ in proved.values()), default=None)
    explanations = tuple(each for faults, each in proved.values() if faults == best)[:_MOST_RIVALS]
    return Diagnosis(Kind.TABLE, explanations) if explanations else Diagnosis()


def _hypotheses(filing: FilingIndex, spec: FieldSpec, corrected: Value, baseline: Value) -> Iterator[Lesson]:
    """The likeliest first."""
    assert spec.table
    if not spec.table.built_in:
        yield from table_lessons(filing, spec, corrected.rows)
    elif is_statement(spec.table):
        yield from statement_lessons(filing, spec, corrected.rows, baseline)
    elif spec.table.name == SHARE_CLASSES:
        yield from class_lessons(filing, spec, corrected.rows, baseline.rows)


def _mistakes(spec: FieldSpec, rows: Sequence[TableRow], corrected: Sequence[TableRow]) -> int:
    """How many rows differ. A row whose name is mistyped counts once."""
    assert spec.table
    pairs, name = matching_rows(corrected, rows, spec.table.key), spec.column_name
    right = sum(spec.handler.same(corrected[own].text(name), rows[other].text(name)) for own, other in pairs.items())
    return max(len(rows), len(corrected)) - right
