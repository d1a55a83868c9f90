"""Reading a column of an admin's own table by a table lesson."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import reduce

from extraction.fields import FieldSpec
from extraction.lessons.columns.choosing_rows import label_of
from extraction.lessons.columns.lining_up import RENAMED
from extraction.lessons.columns.matching import Match, year_of
from extraction.lessons.columns.naming import named_as_others, renamed
from extraction.lessons.columns.result import ColumnResult
from extraction.lessons.columns.search import find_matches
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.find.periods import OTHER_PERIOD
from extraction.lessons.find.scales import apply_scale
from extraction.lessons.find.signs import CONVENTION_CHANGED
from extraction.lessons.kinds import ScaleLesson, SignRule, TableLesson
from extraction.lessons.printed.cells import cell_value
from extraction.lessons.printed.model import SECTION
from extraction.lessons.printed.words import without_marks
from extraction.lessons.table_parts import Direction
from extraction.pages import pages_from
from extraction.statements.scale_evidence import has_guessed_scale, without_scale_doubts
from extraction.table_values import amounts_in
from extraction.text.numbers import is_nil
from extraction.values import Evidence, TableRow, Value, plain

NOT_QUITE = "No table is quite like the one that Errata learned from, so the nearest was taken."
BY_COMPARATIVE = "The table has changed. This one was taken because it prints the figures that were last approved."
RIVAL_TABLE = "Another table, on page {}, fits as well and prints other figures."
DOES_NOT_FOOT = "The rows do not add up to a printed total, as they did before. Some may be missing or too many."
MAY_RUN_ON = "The table reaches the foot of its page, and may go on."
MORE_LINES = "Page {} has lines like these rows that were not read as part of the table."
REPRINTED = "These figures were approved for an earlier filing too, so this may be its table printed again."
NO_CELL = "The table prints nothing here for this row."
_AS_GOOD = 0.04
_IN_LINE = 0.85
_MOST_NAMED = 3


def read_taught_table(filing: FilingIndex, spec: FieldSpec, lesson: TableLesson, *, own: bool) -> ColumnResult | None:
    assert spec.table
    if len(lesson.names) != len(spec.table.key):
        return None
    if not own:
        # Another issuer's names and scale say nothing about this one's.
        lesson = replace(lesson, rows=tuple(replace(row, called=()) for row in lesson.rows), scale=None)
    if not (matches := find_matches(filing, spec, lesson, own=own)):
        return None
    best = matches[0]
    doubts, rows = list(_doubts_about_place(matches, lesson, own=own)), _rows_of(best, spec)
    unusual = list(_doubts_about_figures(filing, spec, lesson, rows))
    rows = [_doubted(_doubted(row, row.cells, doubts), [spec.column_name], unusual) for row in rows]
    about_rows = (*doubts, *_doubts_about_rows(best))
    return ColumnResult(tuple(rows), about_rows, sure=not doubts, confirmed=best.ties and not doubts, score=best.score)


def _rows_of(found: Match, spec: FieldSpec) -> list[TableRow]:
    assert spec.table
    keys = spec.table.key_columns
    rows = []
    for index in found.choice.taken:
        cells = {spec.column_name: _cell(found, index, spec)}
        cells |= {column.name: _name(found, index, column, place) for place, column in enumerate(keys)}
        section = tuple(without_marks(spot.text) for spot in found.table.rows[index].section)
        rows.append(TableRow(cells, () if found.lesson.section else section))
    return rows


def with_sign(value: Value, rule: SignRule) -> Value:
    if rule in (SignRule.POSITIVE, SignRule.NEGATIVE):
        return value.with_sign(negative=rule == SignRule.NEGATIVE)
    return value.with_negation(rule == SignRule.REVERSED)


def _with_taught_scale(filing: FilingIndex, scale: ScaleLesson | None, value: Value) -> Value:
    if scale is None or value.text is None:
        return value
    if has_guessed_scale(value) and value.scale == scale.scale:
        return without_scale_doubts(value)
    # Where the page was right before, it is followed, even if it now gives another scale.
    result = apply_scale(filing, scale, value, None, own=True) if scale.misread != scale.scale else None
    return result.value if result else value


def _cell(found: Match, index: int, spec: FieldSpec) -> Value:
    row, lesson = found.table.rows[index], found.lesson
    if lesson.dash_is_blank and is_nil(row.text(found.column)):
        return Value(confidence=1.0, absent=True)
    value = cell_value(found.filing.reading, row, found.column, spec, lesson.day_first)
    if found.column not in row.cells and not (lesson.has_blanks or found.foots):
        return value.doubted(NO_CELL)
    if not spec.type.is_numeric:
        return value
    return with_sign(_with_taught_scale(found.filing, lesson.scale, value), lesson.sign)


def _name(found: Match, index: int, spec: FieldSpec, place: int) -> Value:
    row, year = found.table.rows[index], year_of(found.filing)
    value = cell_value(found.filing.reading, row, found.names[place], spec, found.lesson.day_first)
    taught, fit = found.choice.known.get(index, (None, 0.0))
    if taught and taught.called and fit > RENAMED:
        shown = next(row.cells[each] for each in (found.names[place], *row.cells) if each in row.cells)
        value = value if value.evidence else Value(evidence=Evidence(shown.spot), confidence=1.0)
        return renamed(value, spec, taught, label_of(found.table, row, year), taught.called[place], year)
    value = value if fit > RENAMED else named_as_others(value, spec, found.lesson.rows, place)
    if taught and taught.called:
        return value.doubted(f"This row is like “{taught.label}”, which reviewers called “{taught.called[place]}”.")
    return value if value.text is not None or value.doubts else value.doubted(NO_CELL)


def _doubted(row: TableRow, columns: Iterable[str], doubts: Sequence[str]) -> TableRow:
    return replace(row, cells=row.cells | {name: reduce(Value.doubted, doubts, row.cells[name]) for name in columns})


def _figures(found: Match) -> list[str]:
    return [found.table.rows[index].text(found.column) for index in found.choice.taken]


def _doubts_about_place(matches: Sequence[Match], lesson: TableLesson, *, own: bool) -> Iterator[str]:
    best, figures = matches[0], set(_figures(matches[0]))
    rivals = (each for each in matches if best.score - each.score < _AS_GOOD and not _is_part(_figures(each), figures))
    if best.is_other_period:
        yield OTHER_PERIOD
    elif best.lesson is not lesson or not best.is_sure or not (own or best.has_same_rows_or_title):
        yield BY_COMPARATIVE if best.ties else NOT_QUITE
    elif rival := next(rivals, None):
        yield RIVAL_TABLE.format(rival.table.pages[0])


def _is_part(figures: Sequence[str], others: set[str]) -> bool:
    return set(figures) <= others or others <= set(figures)


def _doubts_about_figures(
    filing: FilingIndex, spec: FieldSpec, lesson: TableLesson, rows: Sequence[TableRow]
) -> Iterator[str]:
    """A scale that was lost or gained, or a new way of printing signs, shows against the last approved figures."""
    earlier = (list(filter(None, amounts_in(each.values.get(spec.name)))) for each in filing.history)
    amounts = [amount for row in rows if (amount := spec.handler.amount(row.text(spec.column_name)))]
    if not amounts or not (last := next(filter(None, earlier), None)):
        return
    if lesson.earlier_period and set(amounts) <= set(last):
        yield REPRINTED
    if spec.handler.is_large and (doubt := spec.handler.check(*(plain(max(map(abs, own))) for own in (amounts, last)))):
        yield f"The column's largest figure {doubt}"
    if len(amounts) > 1 and {each < 0 for each in amounts}.isdisjoint(each < 0 for each in last):
        yield CONVENTION_CHANGED


def _doubts_about_rows(found: Match) -> Iterator[str]:
    table, choice, lesson = found.table, found.choice, found.lesson
    if choice.unclear:
        names = _listed([table.rows[index].label for index in choice.unclear])
        yield f"Check whether to include what is new here: {names}."
    if found.foots:
        return
    seen = {taught for taught, _ in choice.known.values()}
    gone = [row.label for row in lesson.rows if row.taken and row not in seen]
    if lesson.foots:
        yield DOES_NOT_FOOT
    elif page := _page_with_more(found):
        yield MORE_LINES.format(page)
    elif gone and found.rows_fit >= 0.5 and len(choice.taken) < sum(row.taken for row in lesson.rows):
        yield f"No total confirms the rows, and earlier filings also listed {_listed(gone)}."
    elif _may_run_on(found) and (gone or not lesson.rows[-1].taken):
        yield MAY_RUN_ON


def _page_with_more(found: Match) -> int | None:
    """For a list with columns of text, which a line of another shape may have cut short."""
    table = found.table
    model = next(row for index in found.choice.taken if found.column in (row := table.rows[index]).cells)
    spots = [cell.spot for index, cell in model.cells.items() if index != SECTION]
    if table.direction != Direction.DOWN or sum(not model.cells[i].figure for i in model.cells if i != SECTION) < 2:
        return None
    own = {(cell.spot.page, round(cell.spot.box.top, 2)) for row in table.rows for cell in row.cells.values()}
    for page in pages_from(found.filing.document, table.pages[0] - 1, len(table.pages) + 2):
        for row in (row for other in found.filing.printed.tables_on(page) for row in other.rows):
            theirs = [cell.spot for index, cell in row.cells.items() if index != SECTION]
            in_line = sum(any(a.box.left < b.box.right and b.box.left < a.box.right for b in theirs) for a in spots)
            is_new = own.isdisjoint((spot.page, round(spot.box.top, 2)) for spot in theirs)
            if is_new and len(theirs) > len(spots) / 2 and in_line >= _IN_LINE * len(spots):
                return theirs[0].page
    return None


def _may_run_on(found: Match) -> bool:
    table = found.table
    is_at_foot = table.ends_page and found.choice.taken[-1] == len(table.rows) - 1
    return is_at_foot and table.pages[-1] < len(found.filing.pages) and table.direction != Direction.ACROSS


def _listed(labels: Sequence[str]) -> str:
    named = ", ".join(f"“{without_marks(label)}”" for label in labels[:_MOST_NAMED])
    return named + " and others" * (len(labels) > _MOST_NAMED)
