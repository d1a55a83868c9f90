"""Reading a sheet's cells in the way that the sheet as a whole writes numbers and dates."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from extraction.fields import FieldSpec, FieldType
from extraction.text.typed import NotUnderstoodError, decimal_mark_shown, understand
from extraction.values import plain
from reviewapp.history_import.sheets import Percentage, SheetCell, Uncalculated

_NOT_REPORTED = frozenset({"", "not reported", "n/a", "n.a.", "na", "null"})
_DAY_AND_MONTH = re.compile(r"([0-9]{1,2})[-/]([0-9]{1,2})[-/][0-9]{4}")
_SPREADSHEET_ERROR = re.compile(r"#(?:N/?[AV]|[A-Z/0]+[!?]|#+)")
_SCIENTIFIC = re.compile(r"-?[0-9](?:[.,](?P<decimals>[0-9]{1,20}))?E(?P<power>[-+]?[0-9]{1,2})", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class CellFormats:
    """Either is None when the sheet gives no clue, or clues both ways."""

    decimal_mark: str | None
    day_first: bool | None

    @classmethod
    def of(cls, cells: Iterable[tuple[FieldType, SheetCell]]) -> "CellFormats":
        marks, orders = set(), set()
        for field_type, cell in cells:
            if not isinstance(cell, str):
                continue
            if field_type.is_numeric and (mark := decimal_mark_shown(cell)):
                marks.add(mark)
            elif field_type is FieldType.DATE and (parts := _DAY_AND_MONTH.match(cell)):
                orders |= {day_first for day_first, day in ((True, parts[1]), (False, parts[2])) if int(day) > 12}
        return cls(marks.pop() if len(marks) == 1 else None, orders.pop() if len(orders) == 1 else None)

    def read(self, cell: SheetCell, field: FieldSpec) -> str | None:
        """The text of a `Value`. Raises `NotUnderstoodError`."""
        match cell:
            case Uncalculated():
                raise NotUnderstoodError(
                    "the formula has no result. Open the file in a spreadsheet program and save it."
                )
            case Percentage() if field.type is FieldType.PERCENT:
                return understand(plain(cell.shown), field, decimal_mark=".")
            case Percentage():
                raise NotUnderstoodError("the cell is formatted as a percentage.")
            case Decimal():
                return understand(plain(cell), field, decimal_mark=".")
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
            return self.read(Decimal(cell.replace(",", ".")), field)
        return understand(cell, field, decimal_mark=self.decimal_mark, day_first=self.day_first)
