"""From a stretch of lines to a printed table."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

from extraction.geometry import Spot
from extraction.layout.lines import Token, joined
from extraction.layout.number_style import NumberStyle, decimal_mark_of, number_style
from extraction.lessons.printed.bands import bands_of, holds_figures, label_band
from extraction.lessons.printed.bodies import Body, CutLine, is_sentence
from extraction.lessons.printed.heads import Head, head_of, opens_rows
from extraction.lessons.printed.model import Figure, PrintedCell, PrintedColumn, PrintedTable, named_row
from extraction.lessons.printed.titles import titles_of
from extraction.lessons.printed.words import is_period
from extraction.lessons.table_parts import Part
from extraction.pages import Document
from extraction.tables.blocks import Band
from extraction.tables.cells import figure_cell
from extraction.tables.headers import column_from
from extraction.tables.model import Cell, Column, Row, ScaleNote, Table
from extraction.tables.reader import table_scale_note, tables_on
from extraction.tables.rows import DraftRow, rows_from
from extraction.text.dates import Period

_CAPTION_LINES, _LINES_OF_MARGIN = 6, 8


def printed_table(document: Document, page: int, body: Body, *, first: bool, last: bool) -> PrintedTable:
    """`first` and `last` say whether it is that on its page."""
    bands = body.bands or bands_of(body.rows)
    head, labels = head_of(body, bands), label_band(bands)
    drafts = _drafts(body, head, bands, labels, _style(document, page, body), page)
    rows = rows_from(_with_years_apart(drafts), page)
    columns = [column_from(index, own, Period(), page, day_first=False) for index, own in enumerate(head.headings)]
    caption = tuple(cell.spot(page) for line in head.caption[-_CAPTION_LINES:] for cell in line.cells)
    corner = tuple(heading.token.spot(page) for heading in head.headings[labels])
    note = table_scale_note(caption + corner, columns, [each.line.whole.spot(page) for each in head.opening])
    numbers = {cell.spot(page) for row in body.rows for cell in row.cells if cell.is_number}
    figures = [replace(row, cells=tuple(cell for cell in row.cells if cell.spot in numbers)) for row in rows]
    note = note or _note_elsewhere(document, page, numbers)
    table = Table((page,), None, None, tuple(columns), tuple(figures), note, caption)
    places = {band: place for place, band in enumerate((i for i in range(len(bands)) if i != labels), 2)}
    printed = [
        named_row(row.label, section, {places[cell.column]: _printed_cell(table, own, cell) for cell in row.cells})
        for row, own, section in zip(rows, figures, _sections(drafts, rows, page), strict=True)
    ]

    def is_stranded(line: CutLine) -> bool:
        is_near = line.line.whole.top - body.lines[-1].line.whole.bottom < 2 * line.line.whole.height
        text = line.cells[0].text
        return is_near and opens_rows(line, bands) and text[0].isupper() and not is_sentence(text)

    opens_page = first and len(head.caption) <= _LINES_OF_MARGIN
    return PrintedTable(
        (page,),
        titles_of(document, page, head.caption[-_CAPTION_LINES:], corner, opens_page=opens_page),
        (
            PrintedColumn(Part.LABEL, corner),
            PrintedColumn(Part.SECTION),
            *(_printed_column(head, columns[band], page) for band in places),
        ),
        tuple(printed),
        opens_page=opens_page,
        stranded=next((each.line.whole.spot(page) for each in body.after[:1] if is_stranded(each)), None),
        ends_page=last and len(body.after) <= _LINES_OF_MARGIN,
    )


def _style(document: Document, page: int, body: Body) -> NumberStyle:
    figures = [figure for row in body.rows for figure in row.figures]
    style = number_style(figures, [each.line for each in (*body.before, *body.lines, *body.after)])
    mark = None if style.certain else decimal_mark_of(document, page)
    return NumberStyle(mark, certain=True) if mark else style


def _drafts(
    body: Body, head: Head, bands: Sequence[Band], labels: int, style: NumberStyle, page: int
) -> list[DraftRow]:
    """A cell of text is given as a `Cell` of no amount, so that rows and sections are told apart as in a statement."""
    band_of = {id(cell): index for index, band in enumerate(bands) for cell in band.figures}
    lines, is_row = [*head.opening, *body.lines, *body.after[:2]], set(map(id, body.rows))
    entries: list[tuple[dict[int, list[Token]], CutLine]] = []
    for index, line in enumerate(lines):
        if id(line) in is_row:
            entries.append(({}, line))
            for cell in (cell for cell in line.cells if id(cell) in band_of):
                entries[-1][0].setdefault(band_of[id(cell)], []).append(cell)
        elif entries and id(entries[-1][1]) in is_row and (ends := _wrapped_ends(lines, index, bands, labels)):
            for band, cell in ends.items():
                entries[-1][0].setdefault(band, []).append(cell)
        elif index < len(head.opening) + len(body.lines):
            entries.append(({labels: [joined(line.cells)]}, line))
        elif not line.cells[0].text[0].islower() or _bands_under(line.cells[0], bands) != [labels]:
            break
        else:
            entries.append(({labels: [line.cells[0]]}, line))
    return [
        DraftRow(
            [joined(own[labels])] if labels in own else [],
            tuple(_cell(band, own[band], style, page) for band in sorted(own) if band != labels),
            line.line.whole.middle,
        )
        for own, line in entries
        if own
    ]


def _with_years_apart(drafts: Sequence[DraftRow]) -> Sequence[DraftRow]:
    """Closes a heading such as "Years ending June 30," over a list of years, so that it is no part of the first."""
    for heading, first, second in zip(drafts, drafts[1:], drafts[2:], strict=False):
        if not heading.cells and is_period(first.text) and is_period(second.text):
            heading.label[-1] = replace(heading.label[-1], text=heading.label[-1].text.rstrip(",:") + ":")
    return drafts


def _bands_under(cell: Token, bands: Sequence[Band]) -> list[int]:
    return [index for index, band in enumerate(bands) if band.overlap(cell) > 0]


def _wrapped_ends(lines: Sequence[CutLine], index: int, bands: Sequence[Band], labels: int) -> dict[int, Token]:
    """The line's cells by band, if they end cells of the row above."""
    line, under = lines[index].line.whole, [_bands_under(cell, bands) for cell in lines[index].cells]
    gap = line.top - lines[index - 1].line.whole.bottom
    if gap > line.height or any(len(own) != 1 for own in under):
        return {}
    ends = {own[0]: cell for own, cell in zip(under, lines[index].cells, strict=True)}
    if set(ends) != {labels}:
        return ends if not any(holds_figures(bands[band]) for band in ends) else {}
    # A lone label may head the next rows, unless it is set closer than rows are, or further in than either row.
    gaps = (lower.line.whole.top - upper.line.whole.bottom for upper, lower in pairwise(lines) if lower.is_row)
    near = [cell for each in lines[index - 1 : index + 2 : 2] for cell in each.cells if cell in bands[labels].figures]
    is_hanging = len(near) == 2 and near[0].left + 2 < line.left > near[1].left + 2 and not line.bold
    is_hanging = is_hanging and abs(near[0].left - near[1].left) < 2 and line.left < near[0].left + 3 * line.height
    return ends if is_hanging or gap < min(gaps, default=0) - 0.15 * line.height else {}


def _cell(band: int, tokens: Sequence[Token], style: NumberStyle, page: int) -> Cell:
    if tokens[0].is_number:
        return figure_cell(band, tokens[0], style, page)
    return Cell(band, Decimal(0), joined(tokens).spot(page))


def _printed_cell(table: Table, row: Row, cell: Cell) -> PrintedCell:
    return PrintedCell(cell.spot, Figure(table, row, table.columns[cell.column], cell) if cell in row.cells else None)


def _printed_column(head: Head, column: Column, page: int) -> PrintedColumn:
    uses = Counter(heading.token for own in head.headings for heading in own)
    tokens = [heading.token for heading in head.headings[column.index]]
    end = column.period_end
    return PrintedColumn(
        headings=tuple(token.spot(page) for token in tokens if uses[token] == 1),
        spanning=tuple(token.spot(page) for token in tokens if uses[token] > 1),
        period=Period(column.year, end.month if end else None, end.day if end else None, column.months, column.quarter),
    )


def _sections(drafts: Sequence[DraftRow], rows: Sequence[Row], page: int) -> list[tuple[Spot, ...]]:
    """Each row's headings. One that is a period holds until the next such, however the lines are indented."""
    waiting, spots, period = list(rows), dict[str, Spot](), None
    sections: list[tuple[Spot, ...]] = []
    for draft in drafts:
        if waiting and draft.cells is waiting[0].cells:
            own = tuple(spots[text] for text in waiting.pop(0).section if text in spots and not is_period(text))
            sections.append((period, *own) if period else own)
        elif not draft.cells:
            spot = spots[draft.text] = joined(draft.label).spot(page)
            period = spot if is_period(spot.text) else period
    return sections + [()] * len(waiting)


def _note_elsewhere(document: Document, page: int, figures: set[Spot]) -> ScaleNote | None:
    """The note that the reader of statements finds for these figures, which may stand anywhere on the page."""
    for table in tables_on(document, page):
        if any(cell.spot in figures for row in table.rows for cell in row.cells):
            return table.scale_note and replace(table.scale_note, distant=True)
    return None
