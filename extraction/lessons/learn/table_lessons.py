"""From a corrected column to the printed tables that hold it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from rapidfuzz.distance import OSA

from extraction.fields import FieldSpec
from extraction.lessons.columns.comparatives import pages_printing
from extraction.lessons.columns.describing import describe_table
from extraction.lessons.columns.search import with_look_alikes
from extraction.lessons.columns.taught_tables import with_sign
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.find.scales import learn_scale, noted_scale
from extraction.lessons.kinds import ScaleLesson, SignRule, TableLesson
from extraction.lessons.printed.cells import cell_value
from extraction.lessons.printed.model import LABEL, PrintedRow, PrintedTable
from extraction.lessons.printed.turning import turned
from extraction.lessons.printed.words import without_marks
from extraction.lessons.table_parts import Direction, Part
from extraction.text.dates import day_first_shown_by, find_dates
from extraction.text.equality import text_key
from extraction.text.labels import letters
from extraction.text.numbers import is_nil, number_or_none, significant_digits
from extraction.values import TableRow, Value

_MOST_PAGES, _MOST_TEXTS = 6, 6
# In a name of this length, one wrong letter is a slip of the typist, and no renaming.
_SHORTEST_MISTYPED = 5
_ROWS_TO_A_SLIP = 10
_SIGN_RULES = (SignRule.AS_PRINTED, SignRule.REVERSED, SignRule.POSITIVE, SignRule.NEGATIVE)


@dataclass(frozen=True, slots=True)
class _Printing:
    """Where the corrected rows are printed. `places` has the printed row of each that was found."""

    table: PrintedTable
    column: int
    names: tuple[int, ...]
    places: dict[int, int]


def slips_allowed(cells: int) -> int:
    """How many of a column's cells may be mistyped."""
    return max(cells // _ROWS_TO_A_SLIP, 1) if cells > 1 else 0


def table_lessons(filing: FilingIndex, spec: FieldSpec, rows: Sequence[TableRow]) -> Iterator[TableLesson]:
    """The likeliest first. They are not yet proved."""
    pages = _pages(filing, spec, rows)
    tables = dict.fromkeys(table for page in pages for table in filing.printed.tables_on(page))
    turnings = [turned(table, direction) for table in tables for direction in Direction]
    ranked = []
    for found in (each for table in turnings for each in _printings(table, spec, rows)):
        lesson = _lesson(filing, spec, rows, found)
        ranked.append((_rank(spec, rows, found, lesson), lesson))
    ranked.sort(key=lambda pair: pair[0])
    # A table that has other names for the rows, or is for an earlier period, is no rival to one that needs neither.
    figures = [amount for row in rows if (amount := spec.handler.amount(row.text(spec.column_name)))]
    for lesson in (lesson for rank, lesson in ranked if rank[:3] == ranked[0][0][:3]):
        yield with_look_alikes(filing, lesson, figures) if figures else lesson


def sign_rule(pairs: Sequence[tuple[Value, Decimal]]) -> SignRule:
    """The simplest rule that gives most of the values the sign of their amounts."""

    def right(rule: SignRule) -> int:
        return sum(((with_sign(value, rule).amount or 0) < 0) == (amount < 0) for value, amount in pairs)

    best = max(_SIGN_RULES, key=right)
    # One minus that was forgotten is no rule.
    return best if right(best) - right(SignRule.AS_PRINTED) > (best != SignRule.REVERSED) else SignRule.AS_PRINTED


def scale_lesson(filing: FilingIndex, spec: FieldSpec, pairs: Sequence[tuple[Value, Decimal]]) -> ScaleLesson | None:
    """The scale that gives most of the values the size of their amounts."""
    scales = [(abs(amount / value.amount) * value.scale, value) for value, amount in pairs if value.amount and amount]
    counts = Counter(scale for scale, _ in scales if scale in spec.handler.scales)
    if not counts or len(spec.handler.scales) == 1:
        return None
    scale = next(each for each in spec.handler.scales if counts[each] == max(counts.values()))
    value = next(value for each, value in scales if each == scale)
    return ScaleLesson(scale, noted_scale(value)) if value.scale == scale else learn_scale(filing, value, scale)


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


def _key(spec: FieldSpec, text: str | None) -> str | None:
    """What a value's text has in common with its printing."""
    if text is None:
        return None
    return significant_digits(Decimal(text)) if spec.type.is_numeric else text_key(text)


def _printed_keys(spec: FieldSpec, row: PrintedRow, column: int) -> set[str | None]:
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


def _printings(table: PrintedTable, spec: FieldSpec, rows: Sequence[TableRow]) -> Iterator[_Printing]:
    assert spec.table
    wanted = [_key(spec, row.text(spec.column_name)) for row in rows]
    telling = [key for key in wanted if key]
    keys = [column for name in spec.table.key if (column := spec.table.column(name))]
    for column in table.value_columns if spec.type.is_numeric else range(len(table.columns)):
        where: dict[str | None, list[int]] = defaultdict(list)
        for index, row in enumerate(table.rows):
            for key in _printed_keys(spec, row, column):
                where[key].append(index)
        found = sum(key in where for key in telling)
        if len(table.rows) < len(rows) - 1 or not found or found < len(telling) - slips_allowed(len(telling)):
            continue
        names = tuple(_naming_column(table, each, rows) for each in keys)
        if _suits(table, names):
            places = _places(table, keys, names, rows, [where.get(key, []) for key in wanted])
            yield _Printing(table, column, names, places)


def _suits(table: PrintedTable, names: Sequence[int]) -> bool:
    """Whether the table is turned the simplest way in which these columns name its rows."""
    parts = {table.columns[each].part for each in names}
    if table.direction == Direction.FIGURES:
        return Part.HEADING in parts and len(parts) > 1
    return parts != {Part.SECTION} or table.direction != Direction.DOWN or not turned(table, Direction.BLOCKS).rows


def _naming_column(table: PrintedTable, spec: FieldSpec, rows: Sequence[TableRow]) -> int:
    """The column that prints most of the names, whole or in part. If none does, the reviewer renamed the labels."""
    wanted = {key for row in rows if (key := _key(spec, row.text(spec.name)))}

    def printed(column: int) -> float:
        keys = {key for row in table.rows for key in _printed_keys(spec, row, column) if key}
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
        [_printed_keys(spec, row, column) for spec, column in zip(keys, names, strict=True)] for row in table.rows
    ]

    def named(index: int, place: int) -> int:
        return sum(
            _key(spec, rows[index].text(spec.name)) in own for spec, own in zip(keys, printed[place], strict=True)
        )

    places: dict[int, int] = {}
    free = set(range(len(table.rows)))
    # The rows that can only be in one place go first, and show where the others are. A mistyped one goes by its name.
    for index in sorted(range(len(rows)), key=lambda index: len(options[index]) or len(table.rows) + 1):
        near = min(places, key=lambda other: abs(other - index), default=None)
        expected = index if near is None else places[near] + index - near
        own = [place for place in options[index] if place in free]
        if not any(named(index, place) for place in own):
            same_name = [place for place in free if named(index, place) == len(keys) and abs(place - expected) < 3]
            own = own if own and not same_name else same_name or [expected] * (expected in free)
        if own:
            places[index] = max(own, key=lambda place: (named(index, place), -abs(place - expected)))
            free.remove(places[index])
    return places


def _lesson(filing: FilingIndex, spec: FieldSpec, rows: Sequence[TableRow], found: _Printing) -> TableLesson:
    assert spec.table
    table, name = found.table, spec.column_name
    pairs = [(rows[index], table.rows[place]) for index, place in found.places.items()]
    keys = [
        (column, at) for key, at in zip(spec.table.key, found.names, strict=True) if (column := spec.table.column(key))
    ]
    day_first = _day_first(
        [
            (row.text(c), own.text(at))
            for row, own in pairs
            for c, at in ((name, found.column), *((k.name, a) for k, a in keys))
        ]
    )
    called = {
        place: tuple(rows[index].text(column.name) or "" for column, _ in keys)
        for index, place in found.places.items()
        if any(_is_renamed(column, rows[index].text(column.name), table.rows[place], at) for column, at in keys)
    }
    lesson = describe_table(filing, table, found.column, found.names, set(found.places.values()), called)
    dashes = [row.text(name) is None for row, own in pairs if is_nil(own.text(found.column))]
    lesson = replace(lesson, day_first=day_first, dash_is_blank=bool(dashes) and all(dashes))
    if not spec.type.is_numeric:
        return lesson
    texts = ((cell_value(filing.reading, own, found.column, spec), row.text(name)) for row, own in pairs[:40])
    figures = [(value, Decimal(text)) for value, text in texts if text and value.amount]
    return replace(lesson, scale=scale_lesson(filing, spec, figures), sign=sign_rule(figures))


def _is_renamed(spec: FieldSpec, name: str | None, row: PrintedRow, column: int) -> bool:
    if name is None or _key(spec, name) in _printed_keys(spec, row, column):
        return False
    typed, printed = text_key(name), text_key(without_marks(row.text(column)))
    is_slip = len(printed) >= _SHORTEST_MISTYPED and OSA.distance(typed, printed) == 1
    return spec.handler.has_own_form or not is_slip or any(map(str.isdigit, set(typed) ^ set(printed)))


def _day_first(pairs: Sequence[tuple[str | None, str]]) -> bool | None:
    """The order in which printed dates give the typed ones, if only one does."""
    orders = set()
    for typed, printed in pairs:
        fitting = [
            o for o in (True, False) if any(d.day.isoformat() == typed for d in find_dates(printed, day_first=o))
        ]
        orders.add(fitting[0] if len(fitting) == 1 else day_first_shown_by(printed) if fitting else None)
    orders.discard(None)
    return orders.pop() if len(orders) == 1 else None


def _rank(spec: FieldSpec, rows: Sequence[TableRow], found: _Printing, lesson: TableLesson) -> tuple[float, ...]:
    """Lower is better: the printed names, this period's column, where the reviewer pointed, and a total."""
    cells = [
        (rows[index].cells.get(spec.column_name), found.table.rows[place]) for index, place in found.places.items()
    ]
    spots = [
        (cell.evidence.figure, own.cells[found.column].spot)
        for cell, own in cells
        if cell and cell.evidence and found.column in own.cells
    ]
    pointed = sum(mine.page == theirs.page and mine.box.hits(theirs.box) for mine, theirs in spots) / len(rows)
    on_page = sum(mine.page == theirs.page for mine, theirs in spots) / len(rows)
    wrong = sum(_key(spec, cell and cell.text) not in _printed_keys(spec, own, found.column) for cell, own in cells)
    renamed = sum(bool(row.called) for row in lesson.rows) / len(rows)
    left_out = sum(not (row.taken or row.total) for row in lesson.rows)
    is_old = lesson.earlier_period or bool(lesson.column.periods_back)
    return (
        wrong + len(rows) - len(cells),
        renamed > 0.5,
        is_old,
        pointed < 0.9,
        on_page < 0.5,
        renamed,
        not lesson.foots,
        left_out,
    )
