"""From where a corrected column is printed to the lessons that would read it there."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from rapidfuzz.distance import OSA

from extraction.fields import FieldSpec
from extraction.lessons.columns.describing import describe_table
from extraction.lessons.columns.search import with_look_alikes
from extraction.lessons.columns.taught_tables import with_sign
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.find.scales import learn_scale, noted_scale
from extraction.lessons.kinds import ScaleLesson, SignRule, TableLesson
from extraction.lessons.learn.printings import Printing, find_printings, printed_keys, value_key
from extraction.lessons.printed.cells import cell_value
from extraction.lessons.printed.model import PrintedRow
from extraction.lessons.printed.words import without_marks
from extraction.text.dates import day_first_shown_by, find_dates
from extraction.text.equality import text_key
from extraction.text.numbers import is_nil
from extraction.values import TableRow, Value

# In a name of this length, one wrong letter is a slip of the typist, and no renaming.
_SHORTEST_MISTYPED = 5
_MOST_WEIGHED = 40
_SIGN_RULES = (SignRule.AS_PRINTED, SignRule.REVERSED, SignRule.POSITIVE, SignRule.NEGATIVE)


def table_lessons(filing: FilingIndex, spec: FieldSpec, rows: Sequence[TableRow]) -> Iterator[TableLesson]:
    """The likeliest first. They are not yet proved."""
    lessons = ((found, _lesson(filing, spec, rows, found)) for found in find_printings(filing, spec, rows))
    ranked = [(_rank(spec, rows, found, lesson), lesson) for found, lesson in lessons]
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


def _lesson(filing: FilingIndex, spec: FieldSpec, rows: Sequence[TableRow], found: Printing) -> TableLesson:
    assert spec.table
    table, name = found.table, spec.column_name
    pairs = [(rows[index], table.rows[place]) for index, place in found.places.items()]
    keys = list(zip(spec.table.key_columns, found.names, strict=True))
    columns = [(name, found.column), *((column.name, at) for column, at in keys)]
    day_first = _day_first([(row.text(each), own.text(at)) for row, own in pairs for each, at in columns])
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
    texts = (
        (cell_value(filing.reading, own, found.column, spec), row.text(name)) for row, own in pairs[:_MOST_WEIGHED]
    )
    figures = [(value, Decimal(text)) for value, text in texts if text and value.amount]
    return replace(lesson, scale=scale_lesson(filing, spec, figures), sign=sign_rule(figures))


def _is_renamed(spec: FieldSpec, name: str | None, row: PrintedRow, column: int) -> bool:
    if name is None or value_key(spec, name) in printed_keys(spec, row, column):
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


def _rank(spec: FieldSpec, rows: Sequence[TableRow], found: Printing, lesson: TableLesson) -> tuple[float, ...]:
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
    wrong = sum(
        value_key(spec, cell.text if cell else None) not in printed_keys(spec, own, found.column) for cell, own in cells
    )
    renamed = sum(bool(row.called) for row in lesson.rows) / len(rows)
    left_out = sum(not (row.taken or row.total) for row in lesson.rows)
    is_old = lesson.earlier_period or bool(lesson.column.periods_back)
    return (
        wrong + len(rows) - len(cells),
        renamed >= 0.5,
        is_old,
        pointed < 0.9,
        on_page < 0.5,
        renamed,
        not lesson.foots,
        left_out,
    )
