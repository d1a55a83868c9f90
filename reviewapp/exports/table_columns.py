"""A table's row as one line of an export, in every format."""

from collections.abc import Callable

from extraction.fields import TableSpec
from extraction.values import Blank
from reviewapp.exports.columns import typed
from reviewapp.exports.spreadsheets import Cell
from reviewapp.exports.table_records import ExportedCell, ExportedRow

# A list is one text in a spreadsheet.
_Detail = Callable[[ExportedRow], Cell | list[str]]


def _columns_where(applies: Callable[[ExportedCell], bool]) -> _Detail:
    return lambda row: [name for name, cell in row.cells.items() if applies(cell)]


def _currency(row: ExportedRow) -> str | None:
    return ", ".join(dict.fromkeys(cell.currency for cell in row.cells.values() if cell.currency)) or None


def _sum_of(row: ExportedRow) -> str | None:
    return " ".join(f"{'+' if sign > 0 else '-'} row {part}" for part, sign in row.parts).removeprefix("+ ") or None


_BEFORE: dict[str, _Detail] = {
    "document_id": lambda row: str(row.document_id),
    "issuer": lambda row: row.issuer,
    "doc_type": lambda row: row.doc_type,
    "period_end": lambda row: row.period_end,
    "row_id": lambda row: row.row_id,
    "position": lambda row: row.position,
    "section": lambda row: " > ".join(row.section) or None,
}
_AFTER: dict[str, _Detail] = {
    "currency": _currency,
    "page": lambda row: row.page,
    "sum_of": _sum_of,
    "unchecked": _columns_where(lambda cell: cell.unchecked),
    "not_reported": _columns_where(lambda cell: cell.blank == Blank.NOT_REPORTED),
    "not_found": _columns_where(lambda cell: cell.blank == Blank.NOT_FOUND),
    "unreadable": _columns_where(lambda cell: cell.blank == Blank.UNREADABLE),
    "corrected": _columns_where(lambda cell: cell.corrected),
    "approved_by": lambda row: row.approved_by,
    "approved_at": lambda row: row.approved_at,
    "file_name": lambda row: row.file_name,
    "sha256": lambda row: row.sha256,
}


class TableLayout:
    """A column keeps its name. A detail of the same name gets an underscore, which no column starts with."""

    def __init__(self, table: TableSpec) -> None:
        self._columns = [column.name for column in table.columns]
        self.header = [*map(self._heading, _BEFORE), *self._columns, *map(self._heading, _AFTER)]

    def cells(self, row: ExportedRow) -> list[Cell]:
        values = (typed(cell.value, cell.type) if (cell := row.cells.get(name)) else None for name in self._columns)
        return [", ".join(each) if isinstance(each, list) else each for each in _with_details(row, *values)]

    def item(self, row: ExportedRow) -> dict[str, object]:
        values = (cell.value if (cell := row.cells.get(name)) else None for name in self._columns)
        return dict(zip(self.header, _with_details(row, *values), strict=True)) | {self._heading("cells"): row.cells}

    def _heading(self, detail: str) -> str:
        return f"_{detail}" if detail in self._columns else detail


def _with_details(row: ExportedRow, *values: Cell) -> list[Cell | list[str]]:
    return [*(detail(row) for detail in _BEFORE.values()), *values, *(detail(row) for detail in _AFTER.values())]
