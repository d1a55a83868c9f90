"""CSV and XLSX in which numbers stay numbers and text stays text."""

import codecs
import csv
import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from itertools import chain
from types import SimpleNamespace
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

Cell = str | Decimal | int | float | bool | date | None

PIECE_BYTES = 64 * 1024
# A spreadsheet keeps only this many digits of a number. Longer numbers are written as text.
EXACT_DIGITS = 15
_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
# Identifiers that a spreadsheet would read as numbers and spoil: 0000123456, 5493001234567890, 12345E10.
_IDENTIFIER = re.compile(r"(0\d+|\d{12,}|\d+[eE]\d+)\Z")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass(frozen=True, slots=True)
class Sheet:
    title: str
    header: Sequence[str]
    rows: Iterable[Sequence[Cell]]


def csv_pieces(header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> Iterator[bytes]:
    # Without a byte-order mark, Excel reads UTF-8 as the local code page.
    yield codecs.BOM_UTF8
    # `writerow` returns what `write` does, which here is the line as bytes.
    writer = csv.writer(SimpleNamespace(write=str.encode))
    for row in chain([header], rows):
        yield writer.writerow(map(_csv_text, row))


def _csv_text(cell: Cell) -> str:
    match cell:
        case None:
            return ""
        case str():
            return f"'{cell}" if _FORMULA.match(cell) or _IDENTIFIER.match(cell) else cell
        case bool():
            return str(cell).lower()
        case date():
            return cell.isoformat()
    return f"{Decimal(str(cell)):f}"


def xlsx_pieces(sheets: Iterable[Sheet]) -> Iterator[bytes]:
    """A workbook is a ZIP, so it is built on disk before its first byte can be sent."""
    workbook = Workbook(write_only=True)
    for sheet in sheets:
        _fill(workbook.create_sheet(sheet.title), sheet.header, sheet.rows)
    with tempfile.TemporaryFile() as file:
        workbook.save(file)
        file.seek(0)
        yield from iter(lambda: file.read(PIECE_BYTES), b"")


def _fill(sheet: Any, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    sheet.freeze_panes = "A2"
    for number in range(1, len(header) + 1):
        sheet.column_dimensions[get_column_letter(number)].width = 21
    titles = [_xlsx_cell(sheet, title) for title in header]
    for title in titles:
        title.font = Font(bold=True)
    sheet.append(titles)
    written = 1
    for row in rows:
        sheet.append([_xlsx_cell(sheet, cell) for cell in row])
        written += 1
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(header))}{written}"


def _xlsx_cell(sheet: Any, content: Cell) -> Any:
    match content:
        case None | "":
            return None
        case str():
            cell = WriteOnlyCell(sheet, _NOT_IN_XML.sub("", content))
            # Force text. Otherwise a leading "=" makes a formula, and "#N/A" an error.
            cell.data_type = "s"
            return cell
        case Decimal():
            return _xlsx_number(sheet, content)
        case datetime():
            return content.replace(tzinfo=None)
        case date() if content.year < 1900:
            return content.isoformat()
    return content


def _xlsx_number(sheet: Any, number: Decimal) -> Any:
    whole, _, decimals = f"{number:f}".partition(".")
    if len((whole + decimals).strip("-0")) > EXACT_DIGITS:
        return f"{number:f}"
    cell = WriteOnlyCell(sheet, float(number))
    cell.number_format = f"#,##0.{'0' * len(decimals)}" if decimals else "#,##0"
    return cell
