"""Reading a document's tables, once its fields are settled."""

import time
from collections.abc import Sequence
from dataclasses import replace

from extraction.agent.state import NOT_TAUGHT, Step, WorkingMemory
from extraction.agent.tools import READ_TABLE
from extraction.built_in_tables import read_without_memory
from extraction.fields import TableSpec
from extraction.lessons.columns.guidance import with_guidance
from extraction.lessons.columns.joining import advise_table
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.kinds import Kind
from extraction.pages import HARD_TO_READ, Document, is_uncertain_at
from extraction.table_values import MOST_ROWS, TableValue
from extraction.values import Value

_TOO_LONG = f"This table has more than {MOST_ROWS:,} rows, which is the most that Errata takes."


def read_tables(memory: WorkingMemory, tables: Sequence[TableSpec]) -> dict[str, TableValue]:
    """Every row has every column. Each table leaves a line in the trace."""
    filing, found = FilingIndex(memory.reading, memory.history, memory.brief.labels), {}
    guidance = [each for each in memory.brief.advice if each.rule["kind"] == Kind.GUIDANCE]
    lessons = [each for each in memory.brief.advice if each.rule["kind"] != Kind.GUIDANCE]
    for table in tables:
        started = time.perf_counter()
        baseline = read_without_memory(memory.reading, table, memory.state.values)
        value = _whole(filing.document, table, advise_table(filing, table, baseline, lessons))
        found[table.name] = value = with_guidance(table, value, guidance)
        seconds, key = round(time.perf_counter() - started, 4), f"{READ_TABLE}:{table.name}"
        step = Step(READ_TABLE, {"table": table.name}, key, _summary(table, value), seconds, len(value.rows))
        memory.state.trace.append(step)
    return found


def _summary(table: TableSpec, value: TableValue) -> str:
    if not value.rows:
        return f"Found no rows of “{table.label}”."
    cells = [cell for row in value.rows for cell in row.cells.values()]
    shaped, flagged = sum(bool(cell.influences) for cell in cells), sum(cell.needs_attention for cell in cells)
    rows = f"{len(value.rows)} row{'s' * (len(value.rows) > 1)}"
    return f"Read {rows} of “{table.label}”. Of {len(cells)} cells, memory shaped {shaped}, and {flagged} are flagged."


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
