"""Where a filing prints the cells of a corrected column, and the names of their rows."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import product

from extraction.fields import FieldSpec
from extraction.lessons.columns.comparatives import pages_printing
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.printed.model import LABEL, PrintedRow, PrintedTable
from extraction.lessons.printed.turning import turned
from extraction.lessons.printed.words import without_marks
from extraction.lessons.table_parts import Direction, Part
from extraction.text.dates import find_dates
from extraction.text.equality import text_key
from extraction.text.labels import letters
from extraction.text.numbers import is_nil, number_or_none, significant_digits
from extraction.values import TableRow

_MOST_PAGES, _MOST_TEXTS = 6, 6
_ROWS_TO_A_SLIP = 10
_NEAR = 20


@dataclass(frozen=True, slots=True)
class Printing:
    """Where the corrected rows are printed. `places` has the printed row of each that was found."""

    table: PrintedTable
    column: int
    names: tuple[int, ...]
    places: dict[int, int]


def slips_allowed(cells: int) -> int:
    """How many of a column's cells may be mistyped."""
    return max(cells // _ROWS_TO_A_SLIP, 1) if cells > 1 else 0


def find_printings(filing: FilingIndex, spec: FieldSpec, rows: Sequence[TableRow]) -> Iterator[Printing]:
    """In every table on the likely pages, turned every way."""
    tables = dict.fromkeys(table for page in _pages(filing, spec, rows) for table in filing.printed.tables_on(page))
    for table, direction in product(tables, Direction):
        yield from _printings(turned(table, direction), spec, rows)


def _pages(filing: FilingIndex, spec: FieldSpec, rows: Sequence[TableRow]) -> list[int]:
    """The pages that the cells' evidence is on, and those that print most of the cells."""
    assert spec.table
    cells = [cell for row in rows if (cell := row.cells.get(spec.column_name)) and cell.text is not None]
    cited = Counter(cell.evidence.figure.page for cell in cells if cell.evidence)
    texts = [text for row in rows[:_MOST_TEXTS] for name in spec.table.key if (text := row.text(name))]
    if spec.type.is_numeric:
        pages = pages_printing(filing, [cell.amount for cell in cells if cell.amount])
    else:
        pages, texts = list(filing.pages), texts + [cell.text for cell in cells[:_MOST_TEXTS] if cell.text]
    if len(pages) > _MOST_PAGES:
        pages.sort(key=lambda page: -sum(letters(text) in filing.page_letters[page] for text in texts))
    hinted = [page for page, _ in cited.most_common(2) if page in filing.pages]
    return list(dict.fromkeys([*hinted, *pages]))[:_MOST_PAGES]


def value_key(spec: FieldSpec, text: str | None) -> str | None:
    """What a value's text has in common with its printing."""
    if text is None:
        return None
    return significant_digits(Decimal(text)) if spec.type.is_numeric else text_key(text)


def printed_keys(spec: FieldSpec, row: PrintedRow, column: int) -> set[str | None]:
    text = without_marks(row.text(column))
    if not text or is_nil(text):
        return {None, ""} if text else {None}
    if spec.type.is_numeric:
        number = row.number(column)
        number = printed.amount if number is None and (printed := number_or_none(text)) else number
        return {None, ""} if number is None else {significant_digits(number)}
    if spec.handler.has_own_form:
        return {text_key(each.day.isoformat()) for order in (True, False) for each in find_dates(text, day_first=order)}
    return {text_key(text)}


def _printings(table: PrintedTable, spec: FieldSpec, rows: Sequence[TableRow]) -> Iterator[Printing]:
    assert spec.table
    wanted = [value_key(spec, row.text(spec.column_name)) for row in rows]
    telling = [key for key in wanted if key]
    keys = spec.table.key_columns
    for column in table.value_columns if spec.type.is_numeric else range(len(table.columns)):
        where: dict[str | None, list[int]] = defaultdict(list)
        for index, row in enumerate(table.rows):
            for key in printed_keys(spec, row, column):
                where[key].append(index)
        found = sum(key in where for key in telling)
        if len(table.rows) < len(rows) - 1 or not found or found < len(telling) - slips_allowed(len(telling)):
            continue
        names = tuple(_naming_column(table, each, rows) for each in keys)
        if _suits(table, names):
            places = _places(table, keys, names, rows, [where.get(key, []) for key in wanted])
            yield Printing(table, column, names, places)


def _suits(table: PrintedTable, names: Sequence[int]) -> bool:
    """Whether the table is turned the simplest way in which these columns name its rows."""
    parts = {table.columns[each].part for each in names}
    if table.direction == Direction.FIGURES:
        return Part.HEADING in parts and len(parts) > 1
    return parts != {Part.SECTION} or table.direction != Direction.DOWN or not turned(table, Direction.BLOCKS).rows


def _naming_column(table: PrintedTable, spec: FieldSpec, rows: Sequence[TableRow]) -> int:
    """The column that prints most of the names, whole or in part. If none does, the reviewer renamed the labels."""
    wanted = {key for row in rows if (key := value_key(spec, row.text(spec.name)))}

    def printed(column: int) -> float:
        keys = {key for row in table.rows for key in printed_keys(spec, row, column) if key}
        whole = " ".join(keys) if not spec.handler.has_own_form else ""
        share = sum(1 if key in keys else 0.5 * (key in whole and len(key) > 2) for key in wanted) / (len(wanted) or 1)
        return share if share > 0.4 else 0.0

    return max(range(len(table.columns)), key=lambda column: (printed(column), column == LABEL))


def _places(
    table: PrintedTable,
    keys: Sequence[FieldSpec],
    names: Sequence[int],
    rows: Sequence[TableRow],
    options: Sequence[list[int]],
) -> dict[int, int]:
    """`options` are the printed rows that have each row's value. The name and then nearness decide among them."""
    printed = [
        [printed_keys(spec, row, column) for spec, column in zip(keys, names, strict=True)] for row in table.rows
    ]

    names_of = [[value_key(spec, row.text(spec.name)) for spec in keys] for row in rows]

    def named(index: int, place: int) -> int:
        return sum(name in own for name, own in zip(names_of[index], printed[place], strict=True))

    places: dict[int, int] = {}
    free = set(range(len(table.rows)))
    # The rows that can only be in one place go first, and show where the others are.
    for index in sorted(range(len(rows)), key=lambda index: len(options[index]) or len(table.rows) + 1):
        nearest = (other for step in range(1, _NEAR) for other in (index - step, index + step) if other in places)
        expected = next((places[other] + index - other for other in nearest), index)
        own = [place for place in options[index] if place in free]
        if not any(named(index, place) for place in own):
            # A row whose value is mistyped goes by its name or, where the reviewer renamed them all, by its place.
            near = [place for place in range(expected - 2, expected + 3) if place in free]
            is_renamed = not any(named(*pair) for pair in places.items())
            same_name = [place for place in near if named(index, place) == len(keys)]
            own = same_name or own or [expected] * (is_renamed and expected in free and len(places) > 1)
        if own:
            places[index] = max(own, key=lambda place: (named(index, place), -abs(place - expected)))
            free.remove(places[index])
    return places
