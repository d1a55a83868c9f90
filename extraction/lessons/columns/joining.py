"""Executing a brief on a whole table: each column is read by itself, and the columns are joined by their key."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from extraction.brief import Advice
from extraction.fields import TableSpec
from extraction.lessons.columns.advice import advise_column, taught_columns
from extraction.lessons.columns.result import ColumnResult
from extraction.lessons.filing_index import FilingIndex
from extraction.table_values import RowKey, TableValue, column_value, row_keys
from extraction.values import TableRow, Value

NOT_FOUND = "Errata did not find this where earlier filings printed it."
COLUMNS_DISAGREE = "The table's columns were not all found for the same rows."
NO_SUCH_ROW = "This row was not found where the rest of this column is printed."


def advise_table(filing: FilingIndex, table: TableSpec, baseline: TableValue, advice: Sequence[Advice]) -> TableValue:
    """`baseline` is the table as read with no memory. A row lacks the cells that nothing gives."""
    found: dict[str, ColumnResult] = {}
    missed = []
    for spec in taught_columns(table):
        own = [each for each in advice if each.field == spec.name]
        if own and (result := advise_column(filing, spec, column_value(spec, baseline.rows), own)):
            found[spec.column_name] = result
        elif any(each.reach.is_own for each in own):
            missed.append(spec.column_name)
    if not found and not baseline.rows:
        return TableValue(doubts=(NOT_FOUND,)) if missed else baseline
    value = _joined(table, baseline, found) if found else baseline
    lost = {name: Value(doubts=(NOT_FOUND,)) for name in missed}
    return replace(value, rows=tuple(replace(row, cells=lost | row.cells) for row in value.rows))


def _joined(table: TableSpec, baseline: TableValue, found: Mapping[str, ColumnResult]) -> TableValue:
    columns = {name: _by_key(table, result.rows) for name, result in found.items()}
    before = _by_key(table, baseline.rows)
    # A lesson that keeps a built-in table's rows as they are has no say against one that changes them.
    deciding = [list(rows) for rows in columns.values() if list(rows) != list(before)] or [list(before)]
    order = _in_order(deciding)
    places = {key: index for index, key in enumerate(order)}
    rows = []
    for key in order:
        source = next(own for own in (*columns.values(), before) if key in own)
        cells = (before[key].cells if key in before else {}) | source[key].cells
        for name, own in columns.items():
            cells[name] = own[key].cells[name] if key in own else Value(doubts=(NO_SUCH_ROW,))
        rows.append(replace(source[key], cells=cells, parts=_parts(source, key, places)))
    doubts = [*_doubts_left(baseline, found, rows), *(doubt for each in found.values() for doubt in each.doubts)]
    doubts += [COLUMNS_DISAGREE] * any(len(keys) != len(order) for keys in deciding)
    return TableValue(tuple(rows), tuple(dict.fromkeys(doubts)))


def _doubts_left(baseline: TableValue, found: Mapping[str, ColumnResult], rows: Sequence[TableRow]) -> list[str]:
    """The baseline's doubts, without those that came from its cells and that lessons have settled."""
    if not baseline.rows or any(each.has_own_rows for each in found.values()):
        return []
    before, now = (
        {d for row in own for cell in row.cells.values() for d in cell.doubts} for own in (baseline.rows, rows)
    )
    return [doubt for doubt in baseline.doubts if doubt in now or doubt not in before]


def _by_key(table: TableSpec, rows: Sequence[TableRow]) -> dict[RowKey, TableRow]:
    return dict(zip(row_keys(rows, table.key), rows, strict=True))


def _in_order(columns: Sequence[Sequence[RowKey]]) -> list[RowKey]:
    """Every column's rows. One that an earlier column lacks goes after the row that it follows."""
    order, seen = list(columns[0]), set(columns[0])
    for keys in columns[1:]:
        for index, key in enumerate(keys):
            if key not in seen:
                order.insert(order.index(keys[index - 1]) + 1 if index else 0, key)
                seen.add(key)
    return order


def _parts(rows: Mapping[RowKey, TableRow], key: RowKey, places: Mapping[RowKey, int]) -> tuple[tuple[int, int], ...]:
    """The row's parts at their new places. It has none if one of them was left out."""
    keys = list(rows) if rows[key].parts else []
    parts = [(keys[index], sign) for index, sign in rows[key].parts]
    return tuple((places[part], sign) for part, sign in parts) if all(part in places for part, _ in parts) else ()
