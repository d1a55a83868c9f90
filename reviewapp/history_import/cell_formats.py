"""Reading a sheet's cells in the way that the sheet as a whole writes numbers and dates."""

import re
from collections.abc import Iterable
from datetime import date
from decimal import Decimal

from extraction.errors import NotUnderstoodError
from extraction.field_types import LITERAL, Conventions
from extraction.fields import FieldSpec, FieldType
from extraction.values import plain
from reviewapp.history_import.sheets import Percentage, SheetCell, Uncalculated

_NOT_REPORTED = frozenset({"", "not reported", "n/a", "n.a.", "na", "null"})
_SPREADSHEET_ERROR = re.compile(r"#(?:N/?[AV]|[A-Z/0]+[!?]|#+)")
_SCIENTIFIC = re.compile(r"-?[0-9](?:[.,](?P<decimals>[0-9]{1,20}))?E(?P<power>[-+]?[0-9]{1,2})", re.IGNORECASE)


def conventions_of(cells: Iterable[tuple[FieldSpec, SheetCell]]) -> Conventions:
    """A convention stays unknown if the sheet gives no clue to it, or clues both ways."""
    shown = [field.handler.conventions_shown(cell) for field, cell in cells if isinstance(cell, str)]
    marks, orders = {each.decimal_mark for each in shown} - {None}, {each.day_first for each in shown} - {None}
    return Conventions(marks.pop() if len(marks) == 1 else None, orders.pop() if len(orders) == 1 else None)


def read_cell(cell: SheetCell, field: FieldSpec, conventions: Conventions) -> str | None:
    """The text of a `Value`. Raises `NotUnderstoodError`."""
    match cell:
        case Uncalculated():
            raise NotUnderstoodError("the formula has no result. Open the file in a spreadsheet program and save it.")
        case Percentage() if field.type is FieldType.PERCENT:
            return field.handler.parse(plain(cell.shown), LITERAL)
        case Percentage():
            raise NotUnderstoodError("the cell is formatted as a percentage.")
        case Decimal():
            return field.handler.parse(plain(cell), LITERAL)
        case date() if field.type.is_numeric:
            raise NotUnderstoodError(f"the cell holds the date {cell}. A spreadsheet may have converted a number.")
        case date():
            return cell.isoformat()
    if _SPREADSHEET_ERROR.fullmatch(cell):
        raise NotUnderstoodError(f"the cell holds the spreadsheet error {cell}.")
    if " ".join(cell.casefold().split()) in _NOT_REPORTED:
        return None
    if field.type.is_numeric and (scientific := _SCIENTIFIC.fullmatch(cell)):
        if int(scientific["power"]) > len(scientific["decimals"] or ""):
            raise NotUnderstoodError(f"a spreadsheet has rounded the number to “{cell}”. Save the file as XLSX.")
        return field.handler.parse(plain(Decimal(cell.replace(",", "."))), LITERAL)
    return field.handler.parse(cell, conventions)
