"""The checks on a document's tables: totals still add up, and a field agrees with the cell that prints it."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

import msgspec
from django.db.models import Q

from extraction.checks.result import CheckResult
from extraction.checks.table_sums import RowSum, sums_of
from extraction.geometry import Box, Spot
from extraction.text.equality import same_text
from extraction.values import TableRow, as_amount
from reviewapp.documents.models import CellName, FieldState, FieldValue, StoredCell, StoredTable

_Texts = dict[tuple[int, str], str | None]


class _Figure(NamedTuple):
    row: int
    column: str
    text: str
    box: Box


def index_for_checks(table: StoredTable, rows: Mapping[int, TableRow]) -> None:
    """Keeps on the table what the checks need of a reading, so that they never load it whole."""
    figures = defaultdict(list)
    for row_id, row in rows.items():
        for column, cell in row.cells.items():
            if cell.evidence and cell.text is not None and not cell.evidence.addends:
                figure = cell.evidence.figure
                figures[_page_key(figure.page)].append(_Figure(row_id, column, cell.text, figure.box))
    table.figures_json = msgspec.to_builtins(figures)
    table.sums_json = msgspec.to_builtins(list(sums_of(table.definition, rows)))


def linked_cells(tables: Collection[StoredTable], fields: Collection[FieldValue]) -> dict[str, CellName]:
    """By field, the cell that was read from the same figure."""
    links: dict[str, CellName] = {}
    for table in filter(lambda each: each.pk, tables):
        for field, figure, _ in _links(table, fields):
            links.setdefault(field.name, CellName(table.name, figure.row, figure.column))
    return links


def totals_of(table: StoredTable, failed: Collection[CheckResult]) -> dict[int, bool]:
    """Whether each total's row adds up in every column. One that rests on an unchecked cell is not judged."""
    standing = set(table.row_ids)
    sums = [each for each in _sums(table) if each.row in standing] if standing and not table.unchecked else []
    if not sums:
        return {}
    touched = table.cells.filter(Q(state=FieldState.CORRECTED) | Q(unchecked=True))
    unchecked = {(row, column): mark for row, column, mark in touched.values_list("row", "column", "unchecked")}
    broken = {check.fields[0] for check in failed if check.name == "table_sum"}
    totals: dict[int, bool] = {}
    unjudged = set()
    for each in sums:
        marks = [unchecked[row, each.column] for row in each.rows if (row, each.column) in unchecked]
        # The checks judge a sum only once somebody has changed it.
        holds = (each.holds_as_read or bool(marks)) and str(CellName(table.name, each.row, each.column)) not in broken
        totals[each.row] = totals.get(each.row, True) and holds
        if any(marks):
            unjudged.add(each.row)
    return {row: holds for row, holds in totals.items() if row not in unjudged}


def failed_table_checks(tables: Collection[StoredTable], fields: Collection[FieldValue]) -> Iterator[CheckResult]:
    for table in (each for each in tables if each.pk and each.row_ids and not each.unchecked):
        cells = list(StoredCell.objects.filter(table=table).values_list("row", "column", "text", "unchecked"))
        texts = {(row, column): text for row, column, text, _ in cells}
        unchecked = {(row, column) for row, column, _, is_unchecked in cells if is_unchecked}
        if texts or table.rows_edited:
            yield from _failed_sums(table, texts, unchecked)
        for field, figure, others in _links(table, fields):
            place = (figure.row, figure.column)
            text = texts.get(place, figure.text)
            if not (field.unchecked or place in unchecked or _agree(field, text) or _is_sum(field, text, others)):
                yield _disagreement(table, field, figure, text)


def _failed_sums(table: StoredTable, texts: _Texts, unchecked: set[tuple[int, str]]) -> Iterator[CheckResult]:
    standing = set(table.row_ids)
    for each in _sums(table):
        message = each.failure(texts, standing)
        if message and unchecked.isdisjoint((row, each.column) for row in each.rows):
            names = tuple(str(CellName(table.name, row, each.column)) for row in each.rows if row in standing)
            yield CheckResult("table_sum", False, message, names)


def _sums(table: StoredTable) -> list[RowSum]:
    return msgspec.convert(_stored(table, "sums_json")[0], list[RowSum])


def _links(table: StoredTable, fields: Collection[FieldValue]) -> Iterator[tuple[FieldValue, _Figure, list[_Figure]]]:
    """Each field, its figure, and the rest of that column on the page. A figure of several rows is the first row's."""
    spots = [(field, spot) for field in fields if (spot := _spot_of(field))]
    pages = sorted({spot.page for _, spot in spots})
    printed = _stored(table, *(f"figures_json__{_page_key(page)}" for page in pages)) if pages else ()
    figures = {page: msgspec.convert(each or [], list[_Figure]) for page, each in zip(pages, printed, strict=True)}
    standing = set(table.row_ids)
    for field, spot in spots:
        at_spot = (each for each in figures[spot.page] if each.box.hits(spot.box) and each.row in standing)
        if figure := next((each for each in at_spot if _are_alike(table, each.column, field)), None):
            yield (
                field,
                figure,
                [each for each in figures[spot.page] if each.column == figure.column and each != figure],
            )


def _spot_of(field: FieldValue) -> Spot | None:
    """A typed value that is printed nowhere stands in place of the figure that was proposed."""
    evidence = (field.current.evidence or field.proposed.evidence) if field.text is not None else None
    return evidence.figure if evidence and not (evidence.addends or field.formula) else None


def _are_alike(table: StoredTable, column: str, field: FieldValue) -> bool:
    spec = table.definition.column(column)
    return column == field.name or bool(spec and spec.type.is_numeric and field.spec.type.is_numeric)


def _agree(field: FieldValue, text: str | None) -> bool:
    """A cell has its printed sign, and a field the sign of its definition."""
    ours, theirs = as_amount(field.text), as_amount(text)
    return abs(ours) == abs(theirs) if ours is not None and theirs is not None else same_text(field.text, text)


def _is_sum(field: FieldValue, text: str | None, others: list[_Figure]) -> bool:
    """Whether a person typed the line's figure with one other line added or taken away."""
    ours, theirs = as_amount(field.text), as_amount(text)
    if ours is None or theirs is None or field.current.evidence:
        return False
    return abs(abs(ours) - abs(theirs)) in {abs(as_amount(each.text) or 0) for each in others}


def _disagreement(table: StoredTable, field: FieldValue, figure: _Figure, text: str | None) -> CheckResult:
    spec, position = field.spec, table.row_ids.index(figure.row) + 1
    ours, theirs = (spec.handler.show(each) if each else "blank" for each in (field.text, text))
    message = f"{spec.label} is {ours}, but the same figure is {theirs} in row {position} of “{table.spec.label}”."
    return CheckResult("field_and_cell", False, message, (field.name, str(CellName(table.name, *figure[:2]))))


def _stored(table: StoredTable, *paths: str) -> tuple[object, ...]:
    return tuple(StoredTable.objects.filter(pk=table.pk).values_list(*paths).get())


def _page_key(page: int) -> str:
    # In a JSON path, digits alone would be an index.
    return f"p{page}"
