"""Executing a brief on one column: which lesson wins, and when the reviewer must look."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType

from extraction.brief import Advice, Reach
from extraction.built_in_tables import read_without_memory
from extraction.fields import FieldSpec, TableSpec
from extraction.funds.share_classes import SHARE_CLASSES
from extraction.lessons.columns.by_class import read_by_class
from extraction.lessons.columns.result import ColumnResult
from extraction.lessons.columns.statements import is_statement, read_statement
from extraction.lessons.columns.taught_tables import read_taught_table
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.influence import FACT_CONFIDENCE, with_influence
from extraction.lessons.keys import lesson_key
from extraction.lessons.kinds import FOR_COLUMNS, ClassLesson, Lesson, StatementLesson, TableLesson, lesson_from_json
from extraction.lessons.result import LessonResult
from extraction.statements.reading import Reading
from extraction.table_values import column_value, matching_rows
from extraction.values import Origin, TableRow, Value


def taught_columns(table: TableSpec) -> list[FieldSpec]:
    """The columns that have lessons. Printed names of rows are learned with each of the other columns, if any."""
    columns = table.column_fields
    if table.built_in and not is_statement(table):
        return columns
    return [each for each in columns if each.column_name not in table.key] or columns[-1:]


def column_baseline(reading: Reading, spec: FieldSpec, values: Mapping[str, Value] = MappingProxyType({})) -> Value:
    """The column as it is read with no memory. `values` are those of the document's fields."""
    assert spec.table
    return column_value(spec, read_without_memory(reading, spec.table, values).rows)


def read_column(
    filing: FilingIndex, spec: FieldSpec, lesson: Lesson, reach: Reach, baseline: Value
) -> ColumnResult | None:
    """What one lesson gives, before any influence is recorded. None if it finds nothing here."""
    assert spec.table
    if isinstance(lesson, TableLesson) and not spec.table.built_in:
        return read_taught_table(filing, spec, lesson, own=reach.is_own)
    if isinstance(lesson, StatementLesson) and is_statement(spec.table):
        return read_statement(filing, spec, lesson, baseline, own=reach.is_own)
    if isinstance(lesson, ClassLesson) and spec.table.name == SHARE_CLASSES:
        return read_by_class(filing, spec, lesson, baseline, own=reach.is_own)
    return None


def advise_column(
    filing: FilingIndex, spec: FieldSpec, baseline: Value, advice: Sequence[Advice]
) -> ColumnResult | None:
    """None if no lesson finds the column. The narrower advice wins, and among equals the earlier."""
    found = list(_results(filing, spec, baseline, sorted(advice, key=lambda each: each.reach)))
    if not found:
        return None
    result, source = max(found, key=lambda pair: _rank(*pair))
    for other, each in found:
        if each is not source and other.sure and result.sure and each.reach == source.reach:
            result = _with_rival(spec, result, other, each)
    return _with_influence(spec, baseline, result, source)


def _results(
    filing: FilingIndex, spec: FieldSpec, baseline: Value, advice: Sequence[Advice]
) -> Iterator[tuple[ColumnResult, Advice]]:
    """Once a lesson is sure, only its rivals among the issuer's own are still tried."""
    is_settled = False
    for each in advice:
        if each.rule["kind"] not in FOR_COLUMNS or (is_settled and each.reach != Reach.ISSUER):
            continue
        if result := read_column(filing, spec, lesson_from_json(each.rule), each.reach, baseline):
            is_settled |= result.sure
            yield result, each


def _rank(result: ColumnResult, advice: Advice) -> tuple[bool, bool, bool, bool, float]:
    """Higher is better. Sure results are not compared by score, so the order of the brief decides among them."""
    is_trusted = result.sure and not advice.influence.suggestion
    return (
        advice.reach.is_own,
        result.sure,
        is_trusted,
        result.sure and not result.doubts,
        0 if result.sure else result.score,
    )


def _with_rival(spec: FieldSpec, result: ColumnResult, rival: ColumnResult, advice: Advice) -> ColumnResult:
    """Flags the cells for which another table, which has so far printed the same, now prints something else."""
    assert spec.table
    name, rows = spec.column_name, list(result.rows)
    doubt = f"Earlier filings also fitted another reading, which now differs: {advice.influence.sentence}"
    for own, theirs in matching_rows(rows, rival.rows, spec.table.key).items():
        cell, other = rows[own].cells[name], rival.rows[theirs].cells[name]
        if other.text is not None and not spec.handler.same(cell.text, other.text):
            rows[own] = replace(rows[own], cells=rows[own].cells | {name: cell.doubted(doubt).with_runners_up([other])})
    return replace(result, rows=tuple(rows))


def _with_influence(spec: FieldSpec, baseline: Value, result: ColumnResult, advice: Advice) -> ColumnResult:
    """Marks each cell that the lesson gave, and the table if the lesson changed which rows it has."""
    assert spec.table
    wording = result.wording or lesson_key(lesson_from_json(advice.rule))

    def shaped(value: Value) -> Value:
        value = with_influence(LessonResult(value, result.sure, result.confirmed, wording=wording), advice)
        return replace(value, origin=Origin.MEMORY, confidence=value.confidence if value.doubts else FACT_CONFIDENCE)

    before = matching_rows(result.rows, baseline.rows, spec.table.key)

    def marked(index: int, row: TableRow) -> TableRow:
        old = baseline.rows[before[index]].cells if index in before else {}
        changed = {name: shaped(cell) for name, cell in row.cells.items() if cell != old.get(name)}
        if not changed and len(result.rows) != len(baseline.rows):
            # The lesson only left other rows out. This is no reason to look at the cell, but a recall must find it.
            cell = row.cells[spec.column_name]
            changed = {spec.column_name: replace(cell, influences=shaped(cell).influences)}
        return replace(row, cells=row.cells | changed)

    has_same_rows = len(before) == len(result.rows) == len(baseline.rows)
    doubts = result.doubts if has_same_rows else shaped(Value(doubts=result.doubts)).doubts
    return replace(result, rows=tuple(marked(*each) for each in enumerate(result.rows)), doubts=doubts)
