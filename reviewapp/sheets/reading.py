"""A CSV or XLSX file, or pasted text, as rows of cells."""

import csv
import io
import math
import zipfile
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal
from functools import partial
from typing import Any
from xml.etree.ElementTree import ParseError

from charset_normalizer import from_bytes
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.reader.excel import ExcelReader

from extraction.pdf.limits import MEGABYTE, megabytes
from extraction.values import plain
from reviewapp.base.errors import InvalidInputError, TooLargeError
from reviewapp.base.text import storable
from reviewapp.sheets.layout import MAX_COLUMNS, SheetLayout, layout_of

MAX_BYTES = 20 * MEGABYTE
MAX_ROWS = 100_000
_UNPACKED_TIMES = 10
_DELIMITERS = ",;\t|"
_ENCODINGS = ["utf_16", "utf_8", "cp1252"]
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True, slots=True)
class Number:
    """A workbook's number, with the format that decides how it is shown."""

    stored: Decimal
    number_format: str

    def __str__(self) -> str:
        return plain(self.stored)


@dataclass(frozen=True, slots=True)
class Unusable:
    """A cell that cannot be taken as a value, and why."""

    reason: str

    def __str__(self) -> str:
        return "?"


SheetCell = str | Number | Unusable | date
# Numbered as a spreadsheet program shows them. Blank rows are left out, and a blank cell is "".
Rows = list[tuple[int, list[SheetCell]]]


@dataclass(frozen=True, slots=True)
class Grid:
    """A workbook's sheet or, with no name, a text file as one delimiter splits it."""

    name: str
    rows: Rows
    hidden: bool = False
    # The row in which a quotation mark opens that is never closed.
    unclosed_quote: int | None = None
    layout: SheetLayout = field(default_factory=SheetLayout)
    delimiter: str = ""

    def covered_cells(self) -> dict[int, dict[int, SheetCell]]:
        """By row and column, the cells that a merged one covers. Those under it show its content, and the rest none."""
        numbers, by_number = [number for number, _ in self.rows], dict(self.rows)
        covered: dict[int, dict[int, SheetCell]] = {}
        for merged in self.layout.merged:
            first = merged.min_col - 1
            content = next(iter(by_number.get(merged.min_row, [])[first:]), "")
            for number in numbers[bisect_left(numbers, merged.min_row) : bisect_right(numbers, merged.max_row)]:
                own = covered.setdefault(number, {})
                own |= dict.fromkeys(range(first + 1, min(merged.max_col, MAX_COLUMNS)), "")
                if number > merged.min_row:
                    own[first] = content
        return covered


def grids_in(content: bytes, *, most_bytes: int = MAX_BYTES, most_rows: int = MAX_ROWS) -> Iterator[Grid]:
    if len(content) > most_bytes:
        raise TooLargeError(f"The file is larger than the limit of {megabytes(most_bytes)}.")
    if not content.strip():
        raise InvalidInputError("The file is empty.")
    if content.startswith(_OLD_EXCEL):
        raise InvalidInputError("The file is an old .xls workbook, or has a password. Save it as XLSX or CSV.")
    if content.startswith(b"PK\x03\x04"):
        yield from _workbook_grids(content, _UNPACKED_TIMES * most_bytes, most_rows)
    else:
        yield from grids_in_text(_decoded(content), most_rows=most_rows)


def grids_in_text(text: str, *, most_rows: int) -> Iterator[Grid]:
    """One for each delimiter."""
    lines = io.StringIO(storable(text), newline="").readlines()
    return (_csv_grid(lines, delimiter, most_rows) for delimiter in _DELIMITERS)


def _decoded(content: bytes) -> str:
    # No sample is scored as prose, which a table of figures is not, so the first encoding that fits is taken.
    decoded = from_bytes(content, cp_isolation=_ENCODINGS, chunk_size=0, threshold=math.inf).best()
    if decoded is None:
        raise InvalidInputError("The file is neither CSV nor XLSX.")
    return str(decoded)


def _csv_grid(lines: list[str], delimiter: str, most_rows: int) -> Grid:
    split = partial(csv.reader, delimiter=delimiter, skipinitialspace=True)
    reader, start, unclosed_quote = split(lines), 0, None
    records: list[list[SheetCell]] = []
    try:
        for record in reader:
            # A stray quotation mark does harm only if it takes in later lines, so only then is the reading strict.
            if reader.line_num > start + 1:
                next(split(lines[start : reader.line_num], strict=True))
            records.append([_without_text_marker(cell.strip()) for cell in record])
            start = reader.line_num
    except csv.Error:
        unclosed_quote = len(records) + 1
    return Grid("", _numbered(records, most_rows), unclosed_quote=unclosed_quote, delimiter=delimiter)


def _without_text_marker(text: str) -> str:
    """Strips the `="..."` or apostrophe that keeps a spreadsheet program from converting text."""
    return text[2:-1] if text.startswith('="') and text.endswith('"') else text.removeprefix("'")


def _workbook_grids(content: bytes, most_unpacked: int, most_rows: int) -> Iterator[Grid]:
    try:
        if sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(content)).infolist()) > most_unpacked:
            raise TooLargeError(f"The workbook unpacks to more than the limit of {megabytes(most_unpacked)}.")
        readers = [ExcelReader(io.BytesIO(content), read_only=True, data_only=only) for only in (True, False)]
        for reader in readers:
            reader.read()
        paths = {sheet.name: relation.target for sheet, relation in reader.parser.find_sheets()}
        for results, formulas in zip(*(each.wb.worksheets for each in readers), strict=True):
            if results.sheet_state != "visible":
                yield Grid(results.title, [], hidden=True)
                continue
            rows = zip(_rows(results), _rows(formulas), strict=True)
            cells = _numbered((list(map(_cell, *row)) for row in rows), most_rows)
            yield Grid(results.title, cells, layout=layout_of(reader.archive.open(paths[results.title])))
    except (zipfile.BadZipFile, KeyError, TypeError, ValueError, OSError, ParseError):
        raise InvalidInputError("The file is damaged, or is not an XLSX workbook. Save it as XLSX or CSV.") from None


def _rows(sheet: Any) -> Iterator[Sequence[ReadOnlyCell]]:
    # Some programs write a wrong size, which would cut the sheet short.
    sheet.reset_dimensions()
    return (row[:MAX_COLUMNS] for row in sheet.iter_rows())


def _cell(result: ReadOnlyCell, formula: ReadOnlyCell) -> SheetCell:
    # Only the formula tells a cell that was saved without its result from a blank one.
    match value := result.value:
        case None if formula.data_type == "f" and result.data_type == "n":
            return Unusable("the formula has no result. Open the file in a spreadsheet program and save it.")
        case None:
            return ""
        case int() | float() if result.font.strike:
            return Unusable("the number is struck out. Delete it, or take the line off.")
        case datetime():
            return value.date()
        case date():
            return value
        case int() | float() if not isinstance(value, bool):
            # A spreadsheet keeps 15 digits; any more are the noise of binary fractions.
            number = Decimal(value) if isinstance(value, int) else Decimal(f"{value:.15g}")
            return Number(number, result.number_format or "General")
    return storable(str(value)).strip()


def _numbered(rows: Iterable[list[SheetCell]], most_rows: int) -> Rows:
    grid: Rows = []
    for number, cells in enumerate(rows, 1):
        if any(cell != "" for cell in cells):
            grid.append((number, cells))
        if len(grid) > most_rows:
            raise TooLargeError(f"There are more than the limit of {most_rows:,} rows.")
    return grid
