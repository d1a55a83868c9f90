"""From a box that a reviewer drags round a printed table to rows of values."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from extraction.fields import FieldSpec, FieldType, TableSpec
from extraction.geometry import Box
from extraction.layout.lines import at_usual_size, lines_of, upright_tokens
from extraction.lessons.columns.choosing_columns import descriptions_of, words_of
from extraction.lessons.printed.cells import cell_value
from extraction.lessons.printed.model import LABEL, SECTION, PrintedRow, PrintedTable
from extraction.lessons.printed.pages import PrintedPages, tables_in
from extraction.lessons.printed.totals import is_elimination, totals_in
from extraction.lessons.printed.turning import turned
from extraction.lessons.printed.words import is_period
from extraction.lessons.table_parts import Direction, Part
from extraction.pages import Document
from extraction.statements.reading import Reading
from extraction.table_values import MOST_ROWS
from extraction.text.dates import find_dates
from extraction.text.likeness import likeness
from extraction.text.numbers import Unit
from extraction.values import TableRow

_PART_NAMES = {Part.LABEL: "Name", Part.SECTION: "Heading above", Part.HEADING: "Column heading"}
_USUAL_ORDER = (Direction.DOWN, Direction.BLOCKS, Direction.ACROSS, Direction.FIGURES)
_ALIKE = 0.6


@dataclass(frozen=True, slots=True)
class DraggedColumn:
    heading: str
    # What each row prints in it, or "".
    cells: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Layout:
    """The printed table, read one way round."""

    direction: Direction
    columns: tuple[DraggedColumn, ...]
    # The rows that look like totals or eliminations.
    totals: tuple[int, ...]
    # For some of the table's columns, by name, the index of the printed column that is likeliest to be it.
    guess: dict[str, int]


@dataclass(frozen=True, slots=True)
class DraggedTable:
    """The likeliest layout is first."""

    layouts: tuple[Layout, ...]


def dragged_table(document: Document, page: int, box: Box, table: TableSpec) -> DraggedTable:
    """Raises ValueError in plain words. A table that runs on beyond the box's page is given with its other pages."""
    printed = _in_box(document, page, box)
    directions = [each for each in Direction if each != Direction.FIGURES or len(table.key) > 1]
    turnings = [each for direction in directions if (each := turned(printed, direction)).rows]
    turnings.sort(key=lambda each: _likelihood(each, table), reverse=True)
    return DraggedTable(tuple(_layout(each, table) for each in turnings))


def dragged_rows(
    document: Document,
    doc_type: str,
    page: int,
    box: Box,
    table: TableSpec,
    direction: str,
    naming: Mapping[str, int],
    left_out: Collection[int] | None = None,
) -> list[TableRow]:
    """`naming` is as `Layout.guess`, and `left_out` as `Layout.totals`. Raises ValueError in plain words."""
    printed = _in_box(document, page, box)
    if direction not in set(Direction) or not (printed := turned(printed, Direction(direction))).rows:
        raise ValueError("The table in the box cannot be read that way round.")
    shown = _shown(printed)
    named = [(spec, shown[naming[spec.name]]) for spec in table.columns if naming.get(spec.name) in range(len(shown))]
    if len(named) != len(naming):
        raise ValueError("One of the columns that were named is not in the table, or not in the box.")
    if missing := [spec.label for spec in table.columns if spec.name in table.key and spec.name not in naming]:
        raise ValueError(f"Say which printed column is {missing[0]}, since it names the rows.")
    reading, left_out = Reading(document, doc_type), _totals(printed) if left_out is None else left_out
    rows = [row for index, row in enumerate(printed.rows) if index not in left_out]
    rows = [row for row in rows if any(column in row.cells for _, column in named)]
    if not 0 < len(rows) <= MOST_ROWS:
        raise ValueError(f"A table takes from 1 to {MOST_ROWS:,} rows, and this would have {len(rows):,}.")
    return [TableRow({spec.name: cell_value(reading, row, column, spec) for spec, column in named}) for row in rows]


def _in_box(document: Document, page: int, box: Box) -> PrintedTable:
    """The part of the page's table that is inside the box or, if it has none there, what the box's words make alone."""
    if not 1 <= page <= document.page_count:
        raise ValueError(f"The document has no page {page}.")

    def size(table: PrintedTable) -> int:
        return sum(len(_inside(row, page, box)) for row in table.rows)

    tables = [each for each in PrintedPages(document).tables_on(page) if size(each)]
    for tokens in () if tables else upright_tokens(document.page(page)):
        if inside := [token for token in tokens if box.contains(*token.box.centre)]:
            tables += tables_in(document, page, lines_of(at_usual_size(inside)))
    if not tables or not (cropped := _cropped(max(tables, key=size), page, box)).value_columns:
        raise ValueError("There is no table in that box. Drag it round the rows, with their names and their values.")
    return cropped


def _inside(row: PrintedRow, page: int, box: Box) -> list[int]:
    cells = ((index, cell.spot) for index, cell in row.cells.items() if index != SECTION)
    return [index for index, spot in cells if spot.page == page and box.contains(*spot.box.centre)]


def _cropped(table: PrintedTable, page: int, box: Box) -> PrintedTable:
    on_page = [
        i for i, row in enumerate(table.rows) if any(c.spot.page == page for k, c in row.cells.items() if k != SECTION)
    ]
    inside = [index for index in on_page if _inside(table.rows[index], page, box)]
    first = 0 if inside[0] == on_page[0] else inside[0]
    end = len(table.rows) if inside[-1] == on_page[-1] else inside[-1] + 1
    used = {column for index in inside for column in _inside(table.rows[index], page, box)}
    places = {old: new for new, old in enumerate(sorted(used | {LABEL, SECTION}))}
    rows = (
        replace(row, cells={places[index]: cell for index, cell in row.cells.items() if index in places})
        for row in table.rows[first:end]
    )
    return replace(table, columns=tuple(table.columns[index] for index in places), rows=tuple(rows))


def _shown(table: PrintedTable) -> list[int]:
    return [index for index in range(len(table.columns)) if any(index in row.cells for row in table.rows)]


def _totals(table: PrintedTable) -> tuple[int, ...]:
    """If every row is a total, they are what the reviewer wants."""
    sums, rows = totals_in(table), table.rows
    # A lone row between two totals only leads from one to the other.
    between = {i + 1 for i in sums if i + 2 in sums and rows[i + 1].section in ((), rows[i].section)}
    totals = tuple(index for index, row in enumerate(rows) if index in sums or index in between or is_elimination(row))
    return totals if len(totals) < len(table.rows) else ()


def _ordinary_rows(table: PrintedTable) -> list[PrintedRow]:
    totals = set(_totals(table))
    return [row for index, row in enumerate(table.rows) if index not in totals]


def _layout(printed: PrintedTable, table: TableSpec) -> Layout:
    shown = _shown(printed)
    headings = (
        printed.columns[i].name or _PART_NAMES.get(printed.columns[i].part, f"Column {n}")
        for n, i in enumerate(shown, 1)
    )
    cells = (tuple(row.text(index) for row in printed.rows) for index in shown)
    guess = {name: shown.index(column) for name, column in _guess(printed, table).items()}
    return Layout(printed.direction, tuple(map(DraggedColumn, headings, cells)), _totals(printed), guess)


def _guess(printed: PrintedTable, table: TableSpec) -> dict[str, int]:
    """By the headings' words; then the key by what names the rows, and the others by type, the latest period first."""
    rows = _ordinary_rows(printed)
    described, guess = descriptions_of(printed), dict[str, int]()
    free = sorted(_shown(printed), key=lambda index: (index == SECTION, described[index].periods_back or 0))
    pairs = [(_named_alike(printed, index, spec), spec, index) for spec in table.columns for index in free]
    by_words = [(spec, index) for fit, spec, index in sorted(pairs, key=lambda each: -each[0]) if fit >= _ALIKE]
    names = [index for index in free if printed.columns[index].part != Part.COLUMN]
    names = sorted(names[: len(table.key)], key=lambda index: index != SECTION)
    by_part = zip((spec for spec in table.columns if spec.name in table.key), names, strict=False)
    by_type = ((spec, index) for spec in table.columns for index in free if index != SECTION)
    for spec, index in (*by_words, *by_part, *by_type):
        if spec.name not in guess and index not in guess.values() and _holds(rows, index, spec):
            guess[spec.name] = index
    return guess


def _named_alike(printed: PrintedTable, index: int, spec: FieldSpec) -> float:
    column = descriptions_of(printed)[index]
    texts = (words_of(column), column.line, " ".join(printed.columns[index].heading_texts))
    return max((likeness(spec.label, text) for text in texts if text), default=0.0)


def _holds(rows: Sequence[PrintedRow], index: int, spec: FieldSpec) -> bool:
    """Whether most of the printed column's cells are of the field's type."""
    cells = [row.cells[index] for row in rows if index in row.cells]
    if spec.type.is_numeric:
        fitting = [
            c for c in cells if c.figure and (c.figure.cell.unit is not Unit.PERCENT or spec.type is FieldType.PERCENT)
        ]
    else:
        fitting = [c for c in cells if (find_dates(c.spot.text) if spec.handler.has_own_form else not c.figure)]
    return 2 * len(fitting) > len(cells)


def _likelihood(printed: PrintedTable, table: TableSpec) -> tuple[int, bool, bool, int]:
    """Higher is better: headings that are the columns' labels, several rows with names of their own, years to come."""
    guess = _guess(printed, table)
    named = sum(_named_alike(printed, guess[spec.name], spec) >= _ALIKE for spec in table.columns if spec.name in guess)
    rows = _ordinary_rows(printed)
    keys = {tuple(row.text(guess.get(name, LABEL)) for name in table.key) for row in rows}
    lists_years = sum(is_period(row.label) for row in rows) > 3
    return named, 1 < len(rows) == len(keys), lists_years, -_USUAL_ORDER.index(printed.direction)
