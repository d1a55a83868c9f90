"""Reading a document's tables, once its fields are settled."""

from collections.abc import Sequence
from dataclasses import replace

from extraction.agent.state import NOT_TAUGHT, WorkingMemory
from extraction.built_in_tables import read_without_memory
from extraction.fields import TableSpec
from extraction.pages import HARD_TO_READ, Document, is_uncertain_at
from extraction.table_values import MOST_ROWS, TableValue
from extraction.values import Value

_TOO_LONG = f"This table has more than {MOST_ROWS:,} rows, which is the most that Errata takes."


def read_tables(memory: WorkingMemory, tables: Sequence[TableSpec]) -> dict[str, TableValue]:
    """Every row has every column."""
    return {table.name: _whole(memory.reading.document, table, _read(memory, table)) for table in tables}


def _read(memory: WorkingMemory, table: TableSpec) -> TableValue:
    return read_without_memory(memory.reading, table, memory.state.values)


def _whole(document: Document, table: TableSpec, value: TableValue) -> TableValue:
    if len(value.rows) > MOST_ROWS:
        return TableValue(doubts=(_TOO_LONG,))
    untaught, names = Value(doubts=(NOT_TAUGHT,)), [column.name for column in table.columns]
    rows = (
        replace(row, cells={name: doubted_if_hard_to_read(document, row.cells.get(name, untaught)) for name in names})
        for row in value.rows
    )
    return replace(value, rows=tuple(rows))


def doubted_if_hard_to_read(document: Document, value: Value) -> Value:
    spots = (value.evidence.figure, *value.evidence.addends) if value.evidence else ()
    return value.doubted(HARD_TO_READ) if any(is_uncertain_at(document, spot) for spot in spots) else value
