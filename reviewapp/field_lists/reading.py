"""Pasted text, or a CSV or XLSX file, as the lines of a list of fields."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import IO

from extraction.pdf.limits import MEGABYTE, megabytes
from reviewapp.base.errors import InvalidInputError, TooLargeError
from reviewapp.field_lists.columns import Columns, are_types, headed_columns, lacks_only_a_label, unheaded_columns
from reviewapp.field_lists.types_of_value import HEADING, is_heading
from reviewapp.sheets.reading import Grid, Unusable, grids_in, grids_in_text

MOST_FIELDS = 200
MOST_BYTES = MEGABYTE
_MOST_ROWS = 1000
_ROWS_ABOVE_HEADINGS = 10
# As in "# Totals" and "[Totals]". "# of pages" is a label.
_MARKED_HEADING = re.compile(r"#+ +(?!of )(.+)|\[(.+)\]")
_BULLET = re.compile(r"\A(?:[-–*•·]|\d{1,3}[.)]) +")
# Excel's hint at the delimiter, and the fence round text that is copied from a chat.
_NO_LINE = re.compile(r"sep=.?|```\w*")
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|[A-Z/0]+[!?])")

_Row = tuple[int, list[str]]


@dataclass(slots=True)
class Line:
    """What the list says on one line, unchecked. A group's heading has the type "heading"."""

    number: int
    label: str = ""
    type: str = ""
    group: str = ""
    description: str = ""
    choices: str = ""
    formula: str = ""
    name: str = ""
    problem: str = ""


@dataclass(frozen=True, slots=True)
class FieldList:
    lines: list[Line]
    # How it was read, and what was left out.
    notes: list[str] = field(default_factory=list)


def pasted_list(text: str) -> FieldList:
    if len(text) > MOST_BYTES:
        raise TooLargeError(f"The list is larger than the limit of {megabytes(MOST_BYTES)}.")
    return _list_in(grids_in_text(text, most_rows=_MOST_ROWS), is_file=False)


def uploaded_list(file: IO[bytes]) -> FieldList:
    return _list_in(grids_in(file.read(MOST_BYTES + 1), most_bytes=MOST_BYTES, most_rows=_MOST_ROWS), is_file=True)


def _list_in(grids: Iterable[Grid], *, is_file: bool) -> FieldList:
    grid = _likeliest(grids, is_file=is_file)
    if grid.unclosed_quote:
        raise InvalidInputError(f"Line {grid.unclosed_quote}: a quotation mark is never closed.")
    rows, notes = _rows_of(grid), [f"The list is on the sheet “{grid.name}”."] if grid.name else []
    if headed := _heading_row(rows):
        at, columns = headed
        headings, above = rows[at][1], rows[:at]
        rows = [(number, cells) for number, cells in rows[at + 1 :] if cells != headings]
        notes += [f"Line {number} is above the heading row, and is left out." for number, _ in above]
        left_out = [each for index, each in enumerate(headings) if each and index not in columns.values()]
        notes += [f"The column “{each[:80]}” is left out." for each in left_out]
    elif rows and lacks_only_a_label(rows[0][1]):
        raise InvalidInputError(f"Line {rows[0][0]} is a heading row, but no column has the heading “Label”.")
    else:
        # A group's heading says nothing of the columns.
        columns = unheaded_columns([cells for _, cells in rows if not _is_lone_heading(cells)])
        if len(columns) > 1:
            notes.append(
                f"With no heading row, the columns are taken as {', '.join(sorted(columns, key=columns.__getitem__))}."
            )
    lines = [_line(number, cells, columns, grid) for number, cells in rows]
    _mark_headings(lines)
    count = sum(line.type != HEADING for line in lines)
    if count > MOST_FIELDS:
        raise TooLargeError(f"The list has {count} fields, which is more than the limit of {MOST_FIELDS}.")
    if not count:
        raise InvalidInputError("The list has no fields. Give one label on each line.")
    return FieldList(lines, notes)


def _likeliest(grids: Iterable[Grid], *, is_file: bool) -> Grid:
    """The sheet or the delimiter that gives a heading row. Labels hold commas, so a comma needs some such proof."""
    seen = []
    for grid in grids:
        if (headed := _heading_row(_rows_of(grid))) and len(headed[1]) > 1:
            return grid
        seen.append(grid)
    filled = [grid for grid in seen if grid.rows] or seen
    if not filled:
        raise InvalidInputError("The workbook has no sheets.")
    by_tabs = next((grid for grid in seen if grid.delimiter == "\t"), None)
    if by_tabs is None:
        return next((grid for grid in filled if _heading_row(_rows_of(grid))), filled[0])
    return next((grid for grid in (by_tabs, *seen) if _has_columns(grid, is_file=is_file)), by_tabs)


def _has_columns(grid: Grid, *, is_file: bool) -> bool:
    rows = [cells for _, cells in _rows_of(grid) if not _is_lone_heading(cells)]
    split = [cells for cells in rows if len(cells) > 1]
    if not split or grid.delimiter == "\t":
        return 2 * len(split) > len(rows)
    if is_file and len(split) == len(rows) > 1 and len(set(map(len, split))) == 1:
        return True
    columns = ([cell for cells in split for cell in cells[at : at + 1] if cell] for at in (1, 2))
    return 2 * len(split) > len(rows) and any(map(are_types, columns))


def _rows_of(grid: Grid) -> list[_Row]:
    rows = []
    covered = grid.covered_cells()
    for number, cells in grid.rows:
        own = dict(enumerate(cells)) | covered.get(number, {})
        if not _NO_LINE.fullmatch(str(cells[0])):
            rows.append((number, [str(own.get(index, "")) for index in range(max(own) + 1)]))
    return rows


def _heading_row(rows: Sequence[_Row]) -> tuple[int, Columns] | None:
    """Its index, and its columns. One that names several columns comes before a title such as "Fields"."""
    top = enumerate(rows[:_ROWS_ABOVE_HEADINGS])
    found = [(at, columns) for at, (_, cells) in top if (columns := headed_columns(cells, is_first=not at))]
    return min(found, key=lambda each: len(each[1]) == 1, default=None)


def _is_lone_heading(cells: Sequence[str]) -> bool:
    return not any(cells[1:]) and bool(cells[0].endswith(":") or _MARKED_HEADING.fullmatch(cells[0]))


def _line(number: int, cells: Sequence[str], columns: Columns, grid: Grid) -> Line:
    line = Line(number, **{part: cells[index] for part, index in columns.items() if index < len(cells)})
    line.label = " ".join(line.label.split())
    # No tab can be typed in a page's box, so a formula may follow its label.
    if list(columns) == ["label"] and " = " in line.label:
        line.label, _, line.formula = line.label.partition(" = ")
    if _CONTROL.search(line.label):
        line.problem = "The label holds an invisible control character. Type it again."
    stored = dict(grid.rows)[number]
    for part, index in columns.items():
        cell = stored[index] if index < len(stored) else ""
        if isinstance(cell, Unusable) or _SPREADSHEET_ERROR.fullmatch(str(cell)):
            line.problem = f"The spreadsheet has no usable text for the {part}. Type it there without a leading “=”."
    return line


def _mark_headings(lines: Sequence[Line]) -> None:
    """Labels that are copied from a form mostly end with a colon. Where few do, those are headings."""
    colons_are_headings = 2 * sum(line.label.endswith(":") for line in lines) <= len(lines)
    for line in lines:
        says_no_more = not any((line.type, line.description, line.choices, line.formula, line.name))
        if is_heading(line.type):
            line.type = HEADING
        elif says_no_more and not line.label and line.group:
            line.label, line.type = line.group, HEADING
        elif says_no_more and not line.group:
            if marked := _MARKED_HEADING.fullmatch(line.label):
                line.label, line.type = marked[1] or marked[2], HEADING
            elif colons_are_headings and line.label.endswith(":"):
                line.type = HEADING
        if not line.name:
            line.label = _BULLET.sub("", line.label).removesuffix(":").strip()
