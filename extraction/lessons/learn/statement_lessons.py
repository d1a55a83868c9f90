"""From a corrected column of a built-in statement to the table, column, scale and lines that give it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from extraction.fields import FieldSpec
from extraction.lessons.columns.comparatives import pages_printing
from extraction.lessons.columns.statements import label_of, lines_in, table_of
from extraction.lessons.filing_index import CellPosition, FilingIndex
from extraction.lessons.find.columns import learn_column
from extraction.lessons.find.tables import place_of
from extraction.lessons.kinds import StatementLesson
from extraction.lessons.learn.table_lessons import scale_lesson
from extraction.lessons.table_parts import LineChange
from extraction.text.labels import label_key
from extraction.text.numbers import significant_digits
from extraction.text.scales import AMOUNT_SCALES, HUNDREDTH
from extraction.values import TableRow, Value, plain

_MOST_PAGES = 3
_SHARE_PRINTED = 0.7


def statement_lessons(
    filing: FilingIndex, spec: FieldSpec, rows: Sequence[TableRow], baseline: Value
) -> Iterator[StatementLesson]:
    """The likeliest first. They are not yet proved."""
    amounts = [amount for row in rows if (amount := _amount(spec, row))]
    wanted = set(map(significant_digits, amounts))

    def prints_them(numbers: Sequence[Decimal | None]) -> bool:
        return len(wanted & {significant_digits(each) for each in numbers if each}) >= _SHARE_PRINTED * len(wanted)

    if prints_them([_amount(spec, row) for row in baseline.rows]):
        yield _with_changes(filing, spec, StatementLesson(), baseline.rows, rows)
        return
    own = table_of(filing, spec, baseline)
    pages = [*(own.pages if own else ()), *pages_printing(filing, amounts)[:_MOST_PAGES]]
    for grid in dict.fromkeys(grid for page in pages for grid in filing.grids_on(page)):
        for column in grid.table.columns:
            if prints_them([each.number for each in grid.figures_in(column)]):
                place = None if grid.table == own else place_of(filing, grid, "")
                lesson = StatementLesson(place, learn_column(filing, CellPosition(grid, 0, column)))
                yield _with_changes(filing, spec, lesson, lines_in(filing, spec, grid.table, column).rows, rows)


def _amount(spec: FieldSpec, row: TableRow) -> Decimal | None:
    return spec.handler.amount(row.text(spec.column_name))


def _with_changes(
    filing: FilingIndex,
    spec: FieldSpec,
    lesson: StatementLesson,
    read: Sequence[TableRow],
    corrected: Sequence[TableRow],
) -> StatementLesson:
    """With the scale of most lines, and what else it takes to turn the lines as read into the corrected ones."""
    name, pairs = spec.column_name, _paired(spec, read, corrected)
    wanted = {index: amount for index, other in pairs.items() if (amount := _amount(spec, corrected[other]))}
    money = [(read[index].cells[name], amount) for index, amount in wanted.items() if not read[index].figure_type]
    scale = scale_lesson(filing, spec, money)
    scale = scale if scale and scale.scale != scale.misread else None
    labels = Counter(label_key(label_of(row)) for row in read)
    changes = []
    for index, row in enumerate(read):
        cell, section = (
            row.cells[name],
            "".join(row.section[-1:]) if labels[label_key(label_of(row))] > 1 or not label_of(row) else None,
        )
        same = change = LineChange(label_of(row), section)
        if index not in pairs:
            change = replace(same, left_out=True)
        elif cell.amount and index in wanted:
            usual = scale.scale if scale and not row.figure_type else cell.scale
            own = abs(wanted[index] / cell.amount) * cell.scale
            if own in (*AMOUNT_SCALES, HUNDREDTH):
                is_reversed = (wanted[index] < 0) != (cell.amount < 0)
                change = replace(same, scale=None if own == usual else Decimal(plain(own)), negated=is_reversed)
        changes += [change] * (change != same)
    return replace(lesson, scale=scale, lines=tuple(changes))


def _paired(spec: FieldSpec, read: Sequence[TableRow], corrected: Sequence[TableRow]) -> dict[int, int]:
    """By label and figure, else by figure alone, as for a line whose label was corrected, else by label alone."""

    def digits(row: TableRow) -> str | None:
        return None if (amount := _amount(spec, row)) is None else significant_digits(amount)

    pairs: dict[int, int] = {}
    for key in (lambda row: (label_key(label_of(row)), digits(row)), digits, lambda row: label_key(label_of(row))):
        free = {index: key(row) for index, row in enumerate(corrected) if index not in pairs.values()}
        for index in (index for index in range(len(read)) if index not in pairs):
            own = key(read[index])
            if own and (other := next((each for each, theirs in free.items() if theirs == own), None)) is not None:
                pairs[index] = other
                del free[other]
    return pairs
