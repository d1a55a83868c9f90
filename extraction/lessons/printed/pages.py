"""The printed tables that have a part on a page, each whole."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise

from extraction.geometry import Spot
from extraction.layout.lines import Line, at_usual_size, lines_of, upright_tokens
from extraction.layout.page import panels_on
from extraction.lessons.printed.bodies import CutLine, bodies_in, is_sentence
from extraction.lessons.printed.building import printed_table
from extraction.lessons.printed.model import LABEL, SECTION, PrintedCell, PrintedRow, PrintedTable, named_row
from extraction.lessons.printed.records import records_in
from extraction.lessons.printed.words import is_period, topic
from extraction.pages import Document, pages_from
from extraction.tables.blocks import is_page_number
from extraction.text.labels import label_key, letters
from extraction.text.likeness import is_running_head
from extraction.text.vocabulary import has_word

_MOST_PAGES = 150
_FOOT = 0.9


class PrintedPages:
    """A page is laid out when it is first asked for, and its neighbour only if a table reaches the page's edge."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._parts = cache(partial(_parts_on, document))
        self._wholes: dict[PrintedTable, PrintedTable] = {}
        self.tables_on = cache(self._tables_on)

    def _tables_on(self, page: int) -> list[PrintedTable]:
        """Tables with the same headings are also given as one, since a table may repeat its headings for each part."""
        wholes = [self._whole(part) for part in self._parts(page)]
        groups: list[list[PrintedTable]] = []
        for table in wholes:
            if groups and _has_headings(table) and _headings(groups[-1][-1]) == _headings(table):
                groups[-1].append(table)
            else:
                groups.append([table])
        return wholes + [_joined(list(map(_under_title, group))) for group in groups if len(group) > 1]

    def _whole(self, part: PrintedTable) -> PrintedTable:
        if part not in self._wholes:
            parts = [part]
            while len(parts) < _MOST_PAGES and (earlier := self._neighbour(parts[0], -1)):
                parts.insert(0, earlier)
            while len(parts) < _MOST_PAGES and (later := self._neighbour(parts[-1], 1)):
                parts.append(later)
            self._wholes |= dict.fromkeys(parts, _joined(parts, carries_on=True))
        return self._wholes[part]

    def _neighbour(self, part: PrintedTable, step: int) -> PrintedTable | None:
        page = part.pages[0] + step
        may_go_on = part.ends_page if step > 0 else part.opens_page and not self._has_own_title(part)
        others = self._parts(page) if may_go_on and 1 <= page <= self._document.page_count else []
        others = sorted(others, key=lambda other: _headings(other) != _headings(part))
        pairs = ((other, (part, other)[::step]) for other in others)
        return next((other for other, pair in pairs if _continues(*pair) and not self._has_own_title(pair[1])), None)

    def _has_own_title(self, part: PrintedTable) -> bool:
        """A later part may repeat the title or a running head, which the pages before it then print too."""
        earlier = letters(" ".join(map(self._document.text, pages_from(self._document, part.pages[0] - 2, 2))))
        corner = " ".join(part.columns[LABEL].heading_texts)
        titles = [title for title in part.titles if topic(title) and title != corner][:1]
        return any(letters(each) not in earlier and not has_word("page.continued", each) for each in titles)


def tables_in(document: Document, page: int, lines: Sequence[Line]) -> list[PrintedTable]:
    cut = (CutLine(line) for index, line in enumerate(lines) if not _is_in_margin(lines, index))
    kept = [line for line in cut if line.cells]
    bodies = bodies_in(kept)
    # The figures of a form's head or foot make small tables before the first real one and after the last.
    large = [index for index, body in enumerate(bodies) if len(body.rows) > 2] or [len(bodies) - 1, 0]
    tables = (
        printed_table(document, page, body, first=index <= large[0], last=index >= large[-1])
        for index, body in enumerate(bodies)
    )
    # Items come first, so that they win over a piece of them that fits a lesson as well.
    records = (printed_table(document, page, body, first=True, last=True) for body in records_in(kept, bodies))
    return [table for table in (*records, *tables) if table.rows and table.value_columns]


def _is_in_margin(lines: Sequence[Line], index: int) -> bool:
    """Whether the line is the page's number, or a link such as "Table of Contents" at its top."""
    line = lines[index]
    in_margin = index == len(lines) - 1 or not 1 - _FOOT < line.whole.box.top < _FOOT
    return (in_margin and is_page_number(lines, index)) or (index == 0 and is_running_head(line.whole.text))


def _parts_on(document: Document, number: int) -> list[PrintedTable]:
    """Columns of text can be taken for panels, so a page that has panels is also read straight across."""
    page = document.page(number)
    panels, directions = panels_on(page), upright_tokens(page)
    across = [lines_of(at_usual_size(each)) for each in directions] if len(panels) > len(directions) else []
    layouts = [panel.lines for panel in panels] + across
    tables = [table for lines in layouts for table in tables_in(document, number, lines)]
    return list(
        {tuple(cell.spot for row in each.rows for cell in row.cells.values()): each for each in tables}.values()
    )


def _has_headings(table: PrintedTable) -> bool:
    return any(table.columns[index].heading_texts for index in table.value_columns)


def _headings(table: PrintedTable) -> list[tuple[str, int | None]]:
    columns = (table.columns[index] for index in table.value_columns)
    return [(label_key(" ".join(map(topic, each.heading_texts))), each.period.year) for each in columns]


def _continues(first: PrintedTable, second: PrintedTable) -> bool:
    if not (first.ends_page and second.opens_page):
        return False
    if _has_headings(first) and _headings(first) == _headings(second):
        return True
    # What stands over a later part without headings is the page's running head.
    is_bare = sum(bool(second.columns[index].headings) for index in second.value_columns) * 2 < len(
        second.value_columns
    )
    return (
        (is_bare or not _has_headings(second)) and len(first.columns) == len(second.columns) and _in_line(first, second)
    )


def _in_line(first: PrintedTable, second: PrintedTable) -> bool:
    """Left-hand and right-hand pages may have different margins."""

    def edges(table: PrintedTable) -> list[float]:
        cells = ([row.cells[i] for row in table.rows if i in row.cells] for i in table.value_columns)
        return [own[0].spot.box.right if own[0].figure else own[0].spot.box.left for own in cells if own]

    shifts = [mine - theirs for mine, theirs in zip(edges(first), edges(second), strict=False)]
    return max(shifts) - min(shifts) < 0.04 and abs(shifts[0]) < 0.08


def _under_title(table: PrintedTable) -> PrintedTable:
    """With the heading over its labels, or else its title, as the outermost section."""
    figure = next((cell.figure for row in table.rows for cell in row.cells.values() if cell.figure), None)
    spots = [*(figure.table.caption if figure else ()), *table.columns[LABEL].headings]
    title = next((spot for spot in reversed(spots) if topic(spot.text) or is_period(spot.text)), None)
    if not title or is_sentence(title.text) or title.text[0].islower():
        return table
    return replace(table, rows=tuple(_with_section(row, (title, *row.section)) for row in table.rows))


def _with_section(row: PrintedRow, section: tuple[Spot, ...]) -> PrintedRow:
    return named_row(None, section, {index: cell for index, cell in row.cells.items() if index != SECTION})


def _joined(parts: Sequence[PrintedTable], *, carries_on: bool = False) -> PrintedTable:
    """With `carries_on`, a part's first rows are in the section that the part before ended in."""
    first, rows = parts[0], list(parts[0].rows)
    model = next((cell for row in rows for cell in row.cells.values() if cell.figure), None)
    for earlier, part in pairwise(parts):
        section = _open_section(rows[-1], earlier.stranded) if carries_on else ()
        for row in part.rows:
            section = () if row.section else section
            cells = {index: _scaled_as(model, cell) for index, cell in row.cells.items()} if carries_on else row.cells
            rows.append(_with_section(replace(row, cells=cells), row.section or section))
    pages = tuple(dict.fromkeys(page for part in parts for page in part.pages))
    return replace(first, pages=pages, rows=tuple(rows), ends_page=parts[-1].ends_page) if parts[1:] else first


def _open_section(last: PrintedRow, stranded: Spot | None) -> tuple[Spot, ...]:
    if stranded:
        return (*last.section[:-1], stranded)
    return () if has_word("row.total", last.label) else last.section


def _scaled_as(model: PrintedCell | None, cell: PrintedCell) -> PrintedCell:
    """A later part has the first part's scale note and headings, unless it prints its own."""
    if not (model and model.figure and (figure := cell.figure)):
        return cell
    own, first = figure.table, model.figure.table
    note = own.scale_note if own.scale_note and not own.scale_note.distant else first.scale_note or own.scale_note
    column = figure.column if figure.column.header else first.columns[figure.column.index]
    return PrintedCell(cell.spot, replace(figure, table=replace(own, scale_note=note), column=column))
