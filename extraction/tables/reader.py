"""The tables on a page."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain, pairwise

from extraction.geometry import Spot
from extraction.layout.lines import Line, joined
from extraction.layout.number_style import NumberStyle, decimal_mark_of, number_style
from extraction.layout.page import panels_on
from extraction.pages import Document, Page
from extraction.tables.bilingual import halves_of, in_one_language
from extraction.tables.blocks import Band, Block, blocks_of, has_figures
from extraction.tables.cells import draft_rows
from extraction.tables.column_signs import with_currency_signs
from extraction.tables.date_order import with_date_order
from extraction.tables.headers import (
    column_from,
    headings_over,
    reads_day_first,
    with_fiscal_years,
    without_wrapped_ends,
)
from extraction.tables.model import Column, ScaleNote, StatementKind, Table
from extraction.tables.overleaf import MOST_PAGES, columns_in_line, is_commentary, may_continue, stranded_lines
from extraction.tables.relative_years import reported_year, with_relative_years
from extraction.tables.rows import rows_from
from extraction.tables.scale_notes import governing_note, scale_notes_in, whole_units_note
from extraction.tables.titles import kind_of_title
from extraction.tables.value_columns import value_bands, with_inner_columns_joined
from extraction.text.dates import Period, parse_period
from extraction.text.vocabulary import has_word

_CAPTION_LINES = 8
_LINES_OF_NARROW_LABEL = 6
_FOOTER = 0.85


def tables_on(document: Document, page_number: int) -> tuple[Table, ...]:
    """In reading order. A table that runs on from an earlier page, with no headings, takes those it had there."""
    tables = _dated_tables(document, page_number)
    first = _first_of(tables)
    if first is None or not _lacks_headings(first):
        return tables
    part = first
    for earlier in range(page_number - 1, max(page_number - MOST_PAGES, 0), -1):
        previous = _dated_tables(document, earlier)
        if not previous or not may_continue(document, part, last := previous[-1]):
            break
        if len(last.columns) != len(first.columns) or not (last.kind or columns_in_line(part, last)):
            break
        if any(column.year for column in last.columns):
            carried = replace(first, columns=last.columns, scale_note=first.scale_note or last.scale_note)
            return tuple(carried if table is first else table for table in tables)
        if last is not _first_of(previous):
            break
        part = last
    return tables


def _first_of(tables: Sequence[Table]) -> Table | None:
    """The figures of a form's running head make a small table before the page's first real one."""
    return next((table for table in tables[:2] if len(table.rows) > 2), tables[0] if tables else None)


def _lacks_headings(table: Table) -> bool:
    is_whole = table.kind and table.scale_note and any(column.header for column in table.columns)
    return not is_whole and len(table.rows) > 1 and not any(column.year for column in table.columns)


def _dated_tables(document: Document, number: int) -> tuple[Table, ...]:
    """The page's tables, with what the rest of the document shows about their title, decimal mark and years."""
    page = document.page(number)
    tables = _tables(page)
    stranded: tuple[Line, ...] = ()
    if tables and not tables[0].kind and (stranded := stranded_lines(document, number)):
        tables = _tables(page, stranded)
    if any(cell.ambiguous for table in tables for row in table.rows for cell in row.cells):
        tables = _tables(page, stranded, mark) if (mark := decimal_mark_of(document, number)) else tables
    return tuple(_with_years(document, with_date_order(document, table)) for table in tables)


def _with_years(document: Document, table: Table) -> Table:
    def reported() -> Period:
        period = _caption_period(table.caption, table.title)
        return period if period.year else Period(reported_year(document, table.pages[0]))

    columns = with_relative_years(table.columns, reported)
    return table if columns == table.columns else replace(table, columns=columns)


@lru_cache(maxsize=64)
def _tables(page: Page, stranded: tuple[Line, ...] = (), decimal_mark: str | None = None) -> tuple[Table, ...]:
    """`decimal_mark` is for the tables that do not show their own."""
    panels = panels_on(page)
    blocks = [block for panel in panels for block in blocks_of(panel)]
    blocks[:1] = [replace(block, before=[*stranded, *block.before]) for block in blocks[:1]]
    layouts = [(block, *value_bands(block)) for block in blocks]
    lines = [line for panel in panels for line in panel.lines]
    tables = [
        _table(block, bands, header, lines, page.number, decimal_mark) for block, bands, header in layouts if bands
    ]
    if not all(map(_has_note_on_money, tables)):
        notes = _page_notes(lines, page.number)
        tables = [_with_page_note(table, notes, tables[index + 1 :]) for index, table in enumerate(tables)]
    return tuple(table for table in tables if table.rows)


def _table(block: Block, bands: list[Band], header: range, lines: Sequence[Line], page: int, mark: str | None) -> Table:
    headed = [block.before[index] for index in header]
    opening = block.before if _opens_with_blank_rows(block, bands, header) else _opening_lines(block, header)
    above = block.before[: len(block.before) - len(opening)][-_CAPTION_LINES - len(header) :]
    others = [line for line in above if line not in headed]
    title, kind = _statement_title(above, page) or (_heading(others, page), None)
    headings = headings_over(headed, bands)
    own = {heading.token for stack in headings for heading in stack}
    caption = tuple(phrase.spot(page) for line in above for phrase in line.phrases if phrase not in own)
    if title:
        caption = tuple(spot for spot in caption if _is_in_caption(spot, title, caption))
    period, day_first = _caption_period(caption, title), reads_day_first(above)
    columns = [column_from(index, stack, period, page, day_first=day_first) for index, stack in enumerate(headings)]
    columns = with_fiscal_years(columns, period)
    bands, columns = with_inner_columns_joined(bands, columns)
    columns = with_currency_signs(columns, bands, block.body, page)
    style = number_style([figure for band in bands for figure in band.figures], lines)
    # Some reports write English in their text and keep their own country's marks in their tables.
    if mark and not style.certain and (mark == "," or (mark == style.decimal_mark and not kind)):
        style = NumberStyle(mark, certain=True)
    # With a label on either side of the figures, each is narrow and takes many lines.
    after = block.after[: _LINES_OF_NARROW_LABEL if bands[-1].before_labels else 2]
    drafts = in_one_language(draft_rows([*opening, *block.body], after, bands, style, page))
    note = table_scale_note(caption, columns, [line.whole.spot(page) for line in opening])
    return Table((page,), title, kind, tuple(columns), rows_from(drafts, page), note, caption)


def _opens_with_blank_rows(block: Block, bands: Sequence[Band], header: range) -> bool:
    """On a later page of a bilingual form, what stands above the first figures is more of its rows, and no caption."""
    if header or not bands[-1].before_labels:
        return False
    phrases = (phrase for line in block.before for phrase in line.phrases)
    return not any(
        kind_of_title(each.text) or is_commentary(each.text) or bands[-1].overlap(each) > 1 for each in phrases
    )


def _opening_lines(block: Block, header: range) -> Sequence[Line]:
    """The headings and the start of a wrapped label, between the columns' headings and the first figures."""
    if header:
        return block.before[header.stop :]
    opening: list[Line] = []
    for line in reversed(block.before[-3:]):
        below = (opening[0] if opening else block.body[0]).whole
        text = line.whole.text
        if kind_of_title(text) or len(text) > 70 or below.top - line.whole.bottom > 1.5 * below.height:
            break
        opening.insert(0, line)
    return opening


def _statement_title(above: Sequence[Line], page: int) -> tuple[Spot, StatementKind] | None:
    """The nearest statement title, which may take two lines."""
    for index in range(len(above) - 1, -1, -1):
        upper = [line.phrases[0] for line in above[max(index - 1, 0) : index]]
        for phrase in (*above[index].phrases, above[index].whole):
            wrapped = [joined([first, phrase]) for first in upper if _runs_on(first.text, phrase.text)]
            for candidate in (*wrapped, phrase, *halves_of(phrase)):
                if kind := kind_of_title(candidate.text):
                    return candidate.spot(page), kind
    return None


def _heading(above: Sequence[Line], page: int) -> Spot | None:
    """The nearest line that reads as a heading."""
    headings = (line.whole for line in reversed(above) if len(line.phrases) <= 2 and line.whole.is_wordy)
    emphasised = (line for line in headings if line.bold or line.text.isupper())
    return next((line.spot(page) for line in emphasised if len(line.text) < 80 and line.text[0] != "("), None)


def _runs_on(upper: str, lower: str) -> bool:
    """Whether two lines could be one title: not a whole title and its caption, nor a name and a whole title."""
    if kind_of_title(lower):
        return len(upper.split()) <= 2 and not has_word("entity.name_ending", upper)
    return not kind_of_title(upper)


def _is_in_caption(spot: Spot, title: Spot, caption: Sequence[Spot]) -> bool:
    """Whether a line belongs to the caption. A long line above the title is prose about something else."""
    return len(spot.text) < 90 or (spot.page, spot.box.top) >= (title.page, title.box.top) or spot is caption[-1]


def _caption_period(caption: Sequence[Spot], title: Spot | None) -> Period:
    """A date in a running head may be the day of printing, so one above the title must say what ends on it."""
    period = Period()
    for spot in reversed(caption):
        own = replace(parse_period(spot.text), quarter=None)
        if title and (spot.page, spot.box.bottom) > (title.page, title.box.top):
            period = period.completed_by(own)
        elif len(spot.text) < 70:
            trusted = own.year is None or has_word("period.ending", spot.text)
            period = period.completed_by(own if trusted else Period(months=own.months))
        elif title is None:
            break
    return period


def table_scale_note(caption: Sequence[Spot], columns: Sequence[Column], opening: Sequence[Spot]) -> ScaleNote | None:
    nearest_first = caption[::-1]
    wrapped = [
        Spot(upper.page, upper.box, f"{upper.text} {lower.text}")
        for upper, lower in pairwise(caption)
        if upper.text.count("(") > upper.text.count(")")
    ]
    in_columns = [column.scale_note for column in columns if column.scale_note]
    short = (spot for spot in nearest_first if len(spot.text) < 60 and not _ends_sentence(spot.text))
    return governing_note(
        chain(
            scale_notes_in(wrapped[::-1], in_prose=True),
            scale_notes_in(short),
            scale_notes_in(nearest_first, in_prose=True),
            in_columns,
            scale_notes_in(opening, in_prose=True),
            map(whole_units_note, without_wrapped_ends(caption)[::-1]),
        )
    )


def _ends_sentence(text: str) -> bool:
    """Whether it is a paragraph's last line, whose "billion" may belong to an amount on the line before."""
    return text[0].islower() and text.endswith(".")


def _page_notes(lines: Sequence[Line], page: int) -> list[ScaleNote]:
    spots = [phrase.spot(page) for line in lines if not has_figures(line) for phrase in line.phrases]
    notes = scale_notes_in((spot for spot in spots if len(spot.text) > 3), in_prose=True)
    return [replace(note, distant=True) for note in notes if note.money_stated]


def _with_page_note(table: Table, notes: Sequence[ScaleNote], later: Sequence[Table]) -> Table:
    """A note in the page's header or footer, or over an earlier table, holds unless the page's notes disagree."""
    if _has_note_on_money(table) or len({note.money for note in notes}) != 1:
        return table
    headings = [spot.box for other in later for spot in (*other.caption, *(c.header for c in other.columns)) if spot]
    free = (note for note in notes if note.spot.box.top > _FOOTER or not any(map(note.spot.box.hits, headings)))
    return replace(table, scale_note=governing_note(chain([table.scale_note], free)))


def _has_note_on_money(table: Table) -> bool:
    return table.scale_note is not None and table.scale_note.money_stated
