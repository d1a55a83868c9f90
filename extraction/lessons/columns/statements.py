"""Reading a column of a built-in statement's lines by a statement lesson."""

from collections.abc import Sequence
from dataclasses import replace

from extraction.built_in_tables import STATEMENTS
from extraction.fields import FieldSpec, TableSpec
from extraction.lessons.columns.result import ColumnResult
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.find.columns import UNSURE_COLUMN, choose_column
from extraction.lessons.find.scales import apply_scale
from extraction.lessons.find.tables import tables_for
from extraction.lessons.kinds import StatementLesson
from extraction.lessons.table_parts import LineChange
from extraction.statements.lines.reader import lines_from
from extraction.statements.lines.source import source_at
from extraction.statements.scale_evidence import without_scale_doubts
from extraction.tables.model import Column, Table
from extraction.text.labels import label_key
from extraction.values import TableRow, Value

AMOUNT = "amount"
UNSURE_TABLE = "No statement is quite like the one that Errata expected, so the nearest was taken."
_SURE_FIT, _LEAST_FIT = 0.75, 0.4


def is_statement(table: TableSpec) -> bool:
    return table.built_in and table.name in STATEMENTS


def read_statement(
    filing: FilingIndex, spec: FieldSpec, lesson: StatementLesson, baseline: Value, *, own: bool
) -> ColumnResult | None:
    """None if the lesson's table or column is not here, or it changes nothing."""
    name, is_moved = spec.column_name, bool(lesson.place or lesson.column)
    result = _elsewhere(filing, spec, lesson, baseline) if is_moved else ColumnResult(baseline.rows)
    if result is None or not (own or result.sure):
        return None
    rows, sure = list(result.rows), result.sure
    for index, row in enumerate(rows):
        cell, change = row.cells[name], _change_of(row, lesson.lines)
        if cell.text is None:
            continue
        if change and change.scale:
            cell = without_scale_doubts(cell.with_scale(change.scale))
        elif (
            lesson.scale and not row.figure_type and (scaled := apply_scale(filing, lesson.scale, cell, None, own=own))
        ):
            cell, sure = scaled.value, sure and scaled.sure
        cell = cell.with_negation(True) if change and change.negated else cell
        rows[index] = replace(row, cells=row.cells | {name: cell})
    kept = _without(
        rows, {i for i, row in enumerate(rows) if (each := _change_of(row, lesson.lines)) and each.left_out}
    )
    return replace(result, rows=kept, sure=sure) if kept != baseline.rows else None


def lines_in(filing: FilingIndex, spec: FieldSpec, table: Table, column: Column) -> ColumnResult:
    """The table's lines, with the column as the one that `spec` names."""
    assert spec.table
    kind, reading = STATEMENTS[spec.table.name], filing.reading
    current = reading.current_column(replace(table, kind=kind))
    if spec.column_name == AMOUNT or current in (None, column):
        read, name = lines_from(kind, reading, source_at(reading, kind, table, column), {}), AMOUNT
    else:
        read = lines_from(kind, reading, source_at(reading, kind, table, current or column, column), {})
        name = spec.column_name
    rows = (
        replace(row, cells=row.only(spec.table.key).cells | {spec.column_name: row.cells[name]}) for row in read.rows
    )
    return ColumnResult(tuple(rows), read.doubts, has_own_rows=True)


def table_of(filing: FilingIndex, spec: FieldSpec, baseline: Value) -> Table | None:
    """The printed statement that the baseline was read from."""
    assert spec.table
    kind = STATEMENTS[spec.table.name]
    found = filing.reading.cell_at(baseline.evidence.figure, kind) if baseline.evidence else None
    return found[0] if found else filing.reading.primary(kind)


def label_of(row: TableRow) -> str:
    return row.text("line") or ""


def _elsewhere(filing: FilingIndex, spec: FieldSpec, lesson: StatementLesson, baseline: Value) -> ColumnResult | None:
    table, fit = table_of(filing, spec, baseline), 1.0
    if lesson.place:
        fitted = tables_for(filing, lesson.place, next(iter(lesson.place.landmarks), ""))
        grid, fit = max(fitted, key=lambda pair: pair[1], default=(None, 0.0))
        table = grid.table if grid and fit >= _LEAST_FIT else None
    if table is None or lesson.column is None or not (chosen := choose_column(filing, table, lesson.column)):
        return None
    result, name = lines_in(filing, spec, table, chosen[0]), spec.column_name
    if doubt := UNSURE_TABLE if fit < _SURE_FIT else None if chosen[1] else UNSURE_COLUMN:
        rows = (replace(row, cells=row.cells | {name: row.cells[name].doubted(doubt)}) for row in result.rows)
        return replace(result, rows=tuple(rows), doubts=(doubt, *result.doubts), sure=False)
    return result


def _change_of(row: TableRow, changes: Sequence[LineChange]) -> LineChange | None:
    label, section = label_key(label_of(row)), label_key("".join(row.section[-1:]))
    same = (each for each in changes if label_key(each.label) == label)
    return next((each for each in same if each.section is None or label_key(each.section) == section), None)


def _without(rows: Sequence[TableRow], left_out: set[int]) -> tuple[TableRow, ...]:
    """A total that loses one of its parts no longer lists any."""
    places = {old: new for new, old in enumerate(index for index in range(len(rows)) if index not in left_out)}

    def parts(row: TableRow) -> tuple[tuple[int, int], ...]:
        return (
            () if any(part in left_out for part, _ in row.parts) else tuple((places[p], sign) for p, sign in row.parts)
        )

    return tuple(replace(rows[index], parts=parts(rows[index])) for index in places)
