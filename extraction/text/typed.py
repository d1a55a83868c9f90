"""Understanding a value as a person types it. What could mean two things is refused, never guessed."""

import re
import unicodedata
from datetime import date
from decimal import Decimal, localcontext

from babel.numbers import is_currency

from extraction.fields import FieldSpec, FieldType
from extraction.text.dates import parse_date
from extraction.values import plain

MAX_TEXT_LENGTH = 1000
_MAX_NUMBER_LENGTH = 60
# Together they stay within the 28 digits that Decimal computes exactly.
_MAX_WHOLE_DIGITS, _MAX_DECIMALS = 20, 8
_YEARS = range(1900, 2200)

_MAGNITUDES = {
    word: Decimal(10) ** power
    for power, words in {
        3: "k th thousand thousands tsd",
        5: "lakh lakhs lac lacs",
        6: "m mm mn mio mln mil million millions",
        7: "cr crore crores",
        9: "b bn bln mrd mld billion billions",
        12: "tn trn trillion trillions",
    }.items()
    for word in words.split()
}
_MINOR_UNITS = dict.fromkeys(["p", "pence", "c", "ct", "cent", "cents", "¢"], Decimal("0.01"))
_UNITS = {
    FieldType.MONEY: _MAGNITUDES,
    FieldType.COUNT: _MAGNITUDES | {"shares": Decimal(1)},
    FieldType.PER_SHARE: _MINOR_UNITS,
    FieldType.PERCENT: {"%": Decimal(1), "percent": Decimal(1), "bp": Decimal("0.01"), "bps": Decimal("0.01")},
}
_CURRENCY_WORDS = frozenset({"rs", "kr", "fr", "us", "a", "c", "hk", "nz", "s", "r"})
_CURRENCY_SIGNS = {"€": "EUR", "£": "GBP", "₹": "INR", "US$": "USD"}

_OTHER_MARK = {".": ",", ",": "."}

_PLAIN = re.compile(r"-?[0-9]+(\.[0-9]+)?")
_AMOUNT = re.compile(r"(?P<before>[^0-9]*?)(?P<digits>[.,]?[0-9](?:[0-9 .,']*[0-9])?)(?P<after>[^0-9]*)")
_THREE_AFTER_ONE_MARK = re.compile(r"[1-9][0-9]{0,2}([.,])[0-9]{3}")
_GROUPED = re.compile(r"[0-9]*|[1-9][0-9]{0,2}(?:_[0-9]{3})+|[1-9][0-9]?(?:_[0-9]{2})+_[0-9]{3}")
_NUMERIC_DATE = re.compile(r"([0-9]{1,4})\s*([-/. ])\s*([0-9]{1,2})\s*\2\s*([0-9]{1,4})\.?(?:[T ]00:00(?::00)?)?")


class NotUnderstoodError(ValueError):
    """The message names the cause."""


def understand(
    typed: str,
    field: FieldSpec,
    *,
    literal: bool = False,
    decimal_mark: str | None = None,
    day_first: bool | None = None,
) -> str:
    """Returns the text of a `Value`.

    With `literal`, a plain decimal such as 18.000 is never ambiguous. `decimal_mark` and `day_first` say how the
    writer spells numbers and dates, and settle only what could be read either way.
    """
    text = " ".join(typed.split())
    if not text:
        raise NotUnderstoodError("nothing was typed. If the document does not print it, mark it as not reported.")
    if len(text) > (MAX_TEXT_LENGTH if field.type is FieldType.TEXT else _MAX_NUMBER_LENGTH):
        raise NotUnderstoodError(f"{len(text):,} characters are too many for this field.")
    if field.type is FieldType.TEXT:
        return _currency(text) if field.name == "currency" else unicodedata.normalize("NFC", text)
    if field.type is FieldType.DATE:
        return _date(unicodedata.normalize("NFKC", text), day_first).isoformat()
    with localcontext(prec=2 * _MAX_NUMBER_LENGTH):
        amount = Decimal(text) if literal and _PLAIN.fullmatch(text) else _amount(text, field.type, decimal_mark)
    whole, _, decimals = plain(amount).lstrip("-").partition(".")
    if len(whole) > _MAX_WHOLE_DIGITS or len(decimals) > _MAX_DECIMALS:
        raise NotUnderstoodError(
            f"“{text}” has more than {_MAX_WHOLE_DIGITS} digits before the point or {_MAX_DECIMALS} after it."
        )
    return plain(amount)


def decimal_mark_shown(typed: str) -> str | None:
    """Whether the writer's decimal mark is a point or a comma, if this number gives it away."""
    digits = parts["digits"] if (parts := _AMOUNT.fullmatch(typed)) else ""
    marks = re.findall("[.,]", digits)
    if not marks or _THREE_AFTER_ONE_MARK.fullmatch(digits):
        return None
    return marks[-1] if marks.count(marks[-1]) == 1 else _OTHER_MARK[marks[-1]]


def _amount(typed: str, field_type: FieldType, decimal_mark: str | None) -> Decimal:
    if footnote := next((mark for mark in typed if unicodedata.category(mark) == "No"), None):
        raise NotUnderstoodError(f"“{typed}” holds “{footnote}”, which is not a digit.")
    text = re.sub("[−–—‐‑‒]", "-", re.sub("[’‘`]", "'", unicodedata.normalize("NFKC", typed)))
    parts = _AMOUNT.fullmatch(text)
    if parts is None:
        raise NotUnderstoodError(f"“{typed}” is not a number. Type one such as 1,234.5, (12) or 1.2bn.")
    unit = _unit(typed, parts["before"], parts["after"], field_type)
    point = _point_in(parts["digits"], field_type, decimal_mark, has_unit=unit > 1)
    return _number(parts["digits"], point) * unit * _sign(typed, parts["before"], parts["after"])


def _sign(typed: str, before: str, after: str) -> int:
    opening, closing = (re.sub(r"[^-+()]", "", side) for side in (before, after))
    if (opening, closing) in (("", ""), ("+", "")):
        return 1
    if (opening, closing) in (("-", ""), ("", "-"), ("(", ")")):
        return -1
    raise NotUnderstoodError(f"the sign of “{typed}” is unclear. Use one minus or one pair of brackets.")


def _unit(typed: str, before: str, after: str, field_type: FieldType) -> Decimal:
    """What the words round the digits multiply them by. A currency counts for nothing."""
    units = _UNITS[field_type]
    leading, trailing = (re.findall(r"[^\W\d]+|[^-+().\s]", side.casefold()) for side in (before, after))
    multipliers = [units[word] for word in trailing if word in units]
    for word in (*leading, *(word for word in trailing if word not in units)):
        if field_type not in (FieldType.MONEY, FieldType.PER_SHARE) or not _names_currency(word):
            raise NotUnderstoodError(f"“{typed}” is not a number: “{word}” has no meaning in this field.")
    if sum(multiplier != 1 for multiplier in multipliers) > 1:
        raise NotUnderstoodError(f"“{typed}” has more than one unit.")
    return next((multiplier for multiplier in multipliers if multiplier != 1), Decimal(1))


def _names_currency(word: str) -> bool:
    return word in _CURRENCY_WORDS or is_currency(word.upper()) or unicodedata.category(word[0]) == "Sc"


def _number(digits: str, point: str | None) -> Decimal:
    whole, _, decimals = digits.rpartition(point) if point else (digits, "", "0")
    if not decimals.isdigit() or not _GROUPED.fullmatch(re.sub(r"[ .,']", "_", whole)):
        raise NotUnderstoodError(f"the digits of “{digits}” are not grouped in thousands, so one may be missing.")
    return Decimal(f"{re.sub(r'[^0-9]', '', whole)}.{decimals}")


def _point_in(digits: str, field_type: FieldType, decimal_mark: str | None, *, has_unit: bool) -> str | None:
    if doubtful := _THREE_AFTER_ONE_MARK.fullmatch(digits):
        mark, small = doubtful[1], field_type in (FieldType.PER_SHARE, FieldType.PERCENT)
        if decimal_mark:
            return mark if mark == decimal_mark else None
        if mark == "." and (small or has_unit):
            return mark
        if mark == "," and not small:
            return None
        thousands, fraction = digits.replace(mark, ""), digits.replace(mark, ".")
        raise NotUnderstoodError(f"“{digits}” could mean two things. Type {thousands} or {fraction}0.")
    marks = re.findall("[.,]", digits)
    return marks[-1] if marks and marks.count(marks[-1]) == 1 else None


def _currency(text: str) -> str:
    code = _CURRENCY_SIGNS.get(text.upper(), text.upper())
    if not is_currency(code):
        raise NotUnderstoodError(f"“{text[:20]}” is not a three-letter currency code, such as USD or EUR.")
    return code


def _date(text: str, day_first: bool | None) -> date:
    text = re.sub(r"^([0-9]{4})([0-9]{2})([0-9]{2})$", r"\1-\2-\3", text)
    numeric = _NUMERIC_DATE.fullmatch(text)
    day = _numeric_date(text, day_first, *numeric.groups()) if numeric else _worded_date(text)
    if day.year not in _YEARS:
        raise NotUnderstoodError(f"the year of “{text}” is not between {_YEARS[0]} and {_YEARS[-1]}.")
    return day


def _numeric_date(text: str, day_first: bool | None, first: str, mark: str, middle: str, last: str) -> date:
    if len(first) == 4:
        orders = [(first, middle, last)]
    elif len(last) != 4:
        raise NotUnderstoodError(f"“{text}” needs a year of four digits.")
    elif mark == "." or day_first:  # those who write dates with points put the day first
        orders = [(last, middle, first)]
    else:
        orders = [(last, first, middle)] if day_first is False else [(last, first, middle), (last, middle, first)]
    readings = sorted({day for order in orders if (day := _calendar_day(*map(int, order)))})
    if not readings:
        raise NotUnderstoodError(f"there is no such day as “{text}”.")
    if len(readings) > 1:
        choices = " or ".join(f"{day.day} {day:%b %Y}" for day in readings)
        raise NotUnderstoodError(f"“{text}” could be {choices}. Name the month.")
    return readings[0]


def _calendar_day(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None


def _worded_date(text: str) -> date:
    day = parse_date(text) if len(re.findall("[0-9]+", text)) == 2 else None
    if day is None:
        raise NotUnderstoodError(f"“{text}” is not a whole, real date. Type one such as 31 Dec 2024 or 2024-12-31.")
    return day
