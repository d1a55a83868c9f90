"""Which printed table, columns and scale a statement's lines are read from: the same as its fields."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

from extraction.statements.candidate_rows import ColumnFigures
from extraction.statements.columns import comparative_columns
from extraction.statements.doubts import column_doubt, statement_doubts
from extraction.statements.finders import CLOSE_RIVAL, FINDERS
from extraction.statements.joining import with_part
from extraction.statements.lines.extent import to_its_end
from extraction.statements.profit_signs import shows_no_outflow
from extraction.statements.reading import Reading
from extraction.statements.second_report import second_report_doubt
from extraction.statements.whole_statements import is_read_whole
from extraction.tables.model import STATEMENT_NAMES, Column, Row, StatementKind, Table
from extraction.text.dates import years_earlier
from extraction.values import Value

_NO_SIGNS = "No figure in this column has a sign, so some may be outflows."
_DISAGREES = "Some fields of this statement were read from another table or column than these lines."
_SAME_DAY = timedelta(days=14)


@dataclass(frozen=True, slots=True)
class FieldCell:
    """A field's value, and where it stands."""

    name: str
    value: Value
    table: Table
    row: Row
    column: Column


@dataclass(frozen=True, slots=True)
class Source:
    # The table as the fields know it, which decides scales and periods, and the same with all its parts.
    table: Table
    whole: Table
    column: Column
    prior: Column | None
    fields: tuple[FieldCell, ...]
    # Those of `fields` whose lessons chose the table or the column, or settled its doubts.
    followed: tuple[FieldCell, ...]
    # These hold for every figure.
    doubts: tuple[str, ...]
    # These say that rows may be missing.
    gaps: tuple[str, ...]


def source_of(reading: Reading, kind: StatementKind, values: Mapping[str, Value]) -> Source | None:
    located = list(_field_cells(reading, kind, values))
    primary = reading.primary(kind)
    usual = reading.current_column(primary) if primary else None
    moved = [each for each in located if (each.table, each.column) != (primary, usual)]
    # One figure that is taken from the notes does not make its note the statement.
    moved = [each for each in moved if each.value.influences and _is_statement(each.table, primary, located)]
    if moved:
        [((table, column), _)] = Counter((each.table, each.column) for each in moved).most_common(1)
    elif primary and usual:
        table, column = primary, usual
    else:
        return None
    parts = [table] if primary else _taught_parts(table, column, moved)
    fields = tuple(each for each in located if each.table in parts and each.column.index == column.index)
    doubts = [] if moved else list(_doubts(reading, kind, table, column))
    is_settled = doubts and fields and all(each.value.influences for each in fields)
    followed = tuple(each for each in fields if each.value.influences) if moved or is_settled else ()
    if followed:
        doubts = [doubt for each in followed for doubt in each.value.doubts]
    if moved and any(each not in fields and (each in moved or each.table is primary) for each in located):
        doubts.append(_DISAGREES)
    whole, gaps = _whole(reading, kind, table, parts, column)
    return Source(table, whole, column, _prior(table, column), fields, followed, tuple(dict.fromkeys(doubts)), gaps)


def source_at(
    reading: Reading, kind: StatementKind, table: Table, column: Column, prior: Column | None = None
) -> Source:
    """For a table and columns that a lesson chose."""
    whole, gaps = _whole(reading, kind, table, [table], column)
    return Source(table, whole, column, prior or _prior(table, column), (), (), (), gaps)


def _field_cells(reading: Reading, kind: StatementKind, values: Mapping[str, Value]) -> Iterator[FieldCell]:
    for name, value in values.items():
        is_own = name in FINDERS and FINDERS[name].kind == kind
        if is_own and value.evidence and (found := reading.cell_at(value.evidence.figure, kind)):
            table, row, cell = found
            yield FieldCell(name, value, table, row, table.columns[cell.column])


def _is_statement(table: Table, primary: Table | None, located: Sequence[FieldCell]) -> bool:
    if primary is None or table.kind == primary.kind:
        return True
    return table.kind is None and 2 * sum(each.table == table for each in located) > max(len(located), 2)


def _taught_parts(table: Table, column: Column, moved: Sequence[FieldCell]) -> list[Table]:
    """A statement that only lessons found may have its fields in several blocks, such as a balance sheet's sides."""
    alike = (each.table for each in moved if each.column.index == column.index)
    near = [t for t in alike if len(t.columns) == len(table.columns) and abs(t.pages[0] - table.pages[0]) <= 1]
    return sorted(set(near), key=lambda part: (part.pages[0], part.rows[0].cells[0].spot.box.top))


def _whole(
    reading: Reading, kind: StatementKind, table: Table, parts: Sequence[Table], column: Column
) -> tuple[Table, tuple[str, ...]]:
    whole = parts[0]
    for part in parts[1:]:
        whole = with_part(whole, part, {each.index: each.index for each in part.columns})
    last = next((each.parts[-1] for each in reading.candidate_tables(kind) if each.table == table), parts[-1])
    whole, doubt = to_its_end(reading.document, replace(whole, kind=kind), last)
    gaps = [doubt] if doubt else []
    if table.kind and not is_read_whole(whole, ColumnFigures(whole, column)):
        gaps.append(f"Part of the {STATEMENT_NAMES[kind]} may not have been read.")
    return whole, tuple(gaps)


def _doubts(reading: Reading, kind: StatementKind, table: Table, column: Column) -> Iterator[str]:
    best, *rivals = reading.candidate_tables(kind)
    figures = ColumnFigures(table, column)
    yield from statement_doubts(reading, best)
    equals = reading.current_columns(table)[1:]
    is_ambiguous = any(ColumnFigures(table, other).amounts != figures.amounts for other in equals)
    yield from filter(None, (column_doubt(table, column, ambiguous=is_ambiguous), second_report_doubt(reading)))
    for rival in rivals[:1]:
        theirs = reading.current_column(rival.table)
        if theirs and theirs.months == column.months and best.score - rival.score < CLOSE_RIVAL:
            amounts = set(ColumnFigures(rival.table, theirs).amounts)
            if 2 * len(amounts & set(figures.amounts)) < len(amounts):
                yield f"Another {STATEMENT_NAMES[kind]}, on page {rival.table.pages[0]}, gives different figures."
    if kind == StatementKind.CASH_FLOW and shows_no_outflow(figures):
        yield _NO_SIGNS


def _prior(table: Table, column: Column) -> Column | None:
    """The same span a year earlier. A balance sheet's comparative is its latest other date."""
    earlier = comparative_columns(table, column)
    if not column.year:
        later = [other for other in table.columns[column.index + 1 :] if not other.variance]
        return later[0] if len(later) == 1 else None
    if table.kind == StatementKind.BALANCE or not (table.kind or column.months):
        return max(earlier, key=lambda other: (other.year, str(other.period_end), other.quarter or 0), default=None)
    year_before = [other for other in earlier if _is_year_before(other, column)]
    # A year whose end was moved has only the period before it to compare with.
    return next(iter(year_before), earlier[0] if len(earlier) == 1 and (column.months or 12) >= 11 else None)


def _is_year_before(other: Column, column: Column) -> bool:
    if other.period_end and column.period_end:
        return abs(years_earlier(column.period_end, 1) - other.period_end) <= _SAME_DAY
    return (other.year or 0) + 1 == column.year and other.quarter == column.quarter
