"""Which cells of a worksheet are hidden or merged. openpyxl does not say so when it streams a workbook."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import IO

from openpyxl.worksheet.cell_range import CellRange
from openpyxl.xml.functions import iterparse

MAX_COLUMNS = 500


@dataclass(frozen=True, slots=True)
class SheetLayout:
    """Rows are counted from 1, as a spreadsheet program shows them, and columns from 0."""

    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    merged: list[CellRange] = field(default_factory=list)


def layout_of(worksheet_xml: IO[bytes]) -> SheetLayout:
    layout, row = SheetLayout(), 0
    for _, element in iterparse(worksheet_xml):
        match element.tag.rpartition("}")[2]:
            case "row":
                row = int(float(element.get("r", row + 1)))
                if _is_hidden(element.attrib):
                    layout.hidden_rows.add(row)
                element.clear()
            case "col" if _is_hidden(element.attrib):
                first, last = int(element.attrib["min"]), int(element.attrib["max"])
                layout.hidden_columns.update(range(max(first, 1) - 1, min(last, MAX_COLUMNS)))
            case "mergeCell":
                layout.merged.append(CellRange(element.attrib["ref"]))
    return layout


def _is_hidden(attributes: Mapping[str, str]) -> bool:
    return attributes.get("hidden") in ("1", "true")
