"""Reading a cell as the spreadsheet shows it, and as the sheet as a whole writes numbers and dates."""

import re
from collections.abc import Iterable
from datetime import date
from decimal import Decimal, InvalidOperation

from xlfmt import format_value

from extraction.errors import NotUnderstoodError
from extraction.field_types import LITERAL, NO, YES, Conventions
from extraction.fields import FieldSpec, FieldType
from extraction.text.equality import same_text
from extraction.text.numbers import PrintedNumber, is_nil, number_or_none, significant_digits
from extraction.text.scales import ONE
from extraction.values import plain
from reviewapp.sheets.reading import Number, SheetCell, Unusable

# xlfmt writes every number with a decimal point.
_AS_SHOWN = Conventions(decimal_mark=".")
_NOT_REPORTED = frozenset({"", "not reported", "n/a", "n.a.", "na", "null"})
_SPREADSHEET_ERROR = re.compile(r"#(?:N/?[AV]|[A-Z/0]+[!?]|#+)")
_DAY_COUNT = re.compile(r"[0-9]{5}")
_SCIENTIFIC = re.compile(r"-?[0-9](?:[.,](?P<decimals>[0-9]{1,20}))?E(?P<power>[-+]?[0-9]{1,2})", re.IGNORECASE)


def conventions_of(cells: Iterable[tuple[FieldSpec, SheetCell]]) -> Conventions:
    """A convention stays unknown if the sheet gives no clue to it, or clues both ways."""
    shown = [field.handler.conventions_shown(cell) for field, cell in cells if isinstance(cell, str)]
    marks, orders = {each.decimal_mark for each in shown} - {None}, {each.day_first for each in shown} - {None}
    return Conventions(marks.pop() if len(marks) == 1 else None, orders.pop() if len(orders) == 1 else None)


def read_cell(cell: SheetCell, field: FieldSpec, conventions: Conventions, scale: Decimal | None = None) -> str | None:
    """The text of a `Value`. `scale` is for a number that shows none of its own. Raises `NotUnderstoodError`."""
    if field.type is FieldType.DATE and _DAY_COUNT.fullmatch(str(cell)):
        raise NotUnderstoodError(f"“{cell}” is a spreadsheet's count of days. Format the cell as a date.")
    match cell:
        case Unusable():
            raise NotUnderstoodError(cell.reason)
        case Number() if field.type is FieldType.BOOLEAN and cell.stored in (0, 1):
            return YES if cell.stored else NO
        case "0" | "1" if field.type is FieldType.BOOLEAN:
            return YES if cell == "1" else NO
        case date() if field.handler.is_answer:
            return field.handler.parse(cell.isoformat())
        # A choice may be called "N/A".
        case str() if any(same_text(cell, each) for each in field.choices):
            return field.handler.parse(cell)
        case Number() if field.type.is_numeric:
            return field.handler.parse(plain(_amount_shown(cell, field, scale)), LITERAL)
        case Number():
            # A code keeps the leading zeros that its format gives it.
            shown = _shown(cell.stored, cell.number_format).strip()
            is_whole = significant_digits(cell.stored) in re.sub(r"\D", "", shown)
            return field.handler.parse(shown if shown and is_whole else str(cell), LITERAL)
        case date() if field.type.is_numeric:
            raise NotUnderstoodError(f"the cell holds the date {cell}. A spreadsheet may have converted a number.")
        case date():
            return cell.isoformat()
    if _SPREADSHEET_ERROR.fullmatch(cell):
        raise NotUnderstoodError(f"the cell holds the spreadsheet error {cell}.")
    if " ".join(cell.casefold().split()) in _NOT_REPORTED:
        return None
    if field.type.is_numeric:
        return field.handler.parse(plain(_amount_typed(cell, field, conventions, scale)), LITERAL)
    return field.handler.parse(cell, conventions) if cell.strip("-–—") else None


def _amount_typed(cell: str, field: FieldSpec, conventions: Conventions, scale: Decimal | None) -> Decimal:
    if is_nil(cell):
        return Decimal(0)
    if scientific := _SCIENTIFIC.fullmatch(cell):
        if int(scientific["power"]) > len(scientific["decimals"] or ""):
            raise NotUnderstoodError(f"a spreadsheet has rounded the number to “{cell}”. Save the file as XLSX.")
        return Decimal(cell.replace(",", ".")) * (scale or ONE)
    amount, number = Decimal(field.handler.parse(cell, conventions)), number_or_none(cell)
    return amount if number and number.scale else amount * (scale or ONE)


def _amount_shown(cell: Number, field: FieldSpec, scale: Decimal | None) -> Decimal:
    """Every stored digit, with the size, sign and unit that the format shows."""
    if not cell.stored:
        return cell.stored
    probe, shown, number = _first_digits_shown(cell)
    if not number:
        # A fraction, an exponent or a word of the writer's own changes nothing, but a per cent sign might.
        if "%" in shown:
            raise NotUnderstoodError(f"it is unclear what the format {cell.number_format} shows. Choose a plainer one.")
        return cell.stored * (scale or ONE)
    field.handler.parse(shown, _AS_SHOWN)  # refuses a unit that the field cannot have
    # The format moves the point: two places for a percentage, and three back for each scaling comma.
    shift = Decimal(10) ** round(abs(number.amount / probe).log10())
    # Colour may be all that marks a negative number.
    is_negative = number.amount < 0 or (cell.stored < 0 and bool(format_value(probe, cell.number_format).color))
    # Where nothing names the scale that scaling commas took off, the amount is the stored one.
    amount = abs(cell.stored) * shift * (number.scale or scale or max(ONE, 1 / shift))
    return -amount if is_negative else amount


def _first_digits_shown(cell: Number) -> tuple[Decimal, str, PrintedNumber | None]:
    """What the format shows for the cell's number or, if that rounds to zero, for ten times as much, and so on."""
    for power in range(16):
        probe = cell.stored.scaleb(power)
        shown = _shown(probe, cell.number_format)
        if not (number := number_or_none(shown.strip())) or number.amount:
            return probe, shown, number
    return probe, shown, None


def _shown(number: Decimal, number_format: str) -> str:
    try:
        return str(format_value(number, number_format))
    except InvalidOperation:
        raise NotUnderstoodError("the number has too many digits.") from None
