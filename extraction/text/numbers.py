"""Numbers as filings print them."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

_SIGNS = str.maketrans(dict.fromkeys("−–—‐‑‒―－△▲", "-") | dict.fromkeys("’‘`´ʼ", "'") | {"（": "(", "）": ")"})
CURRENCY_SIGN = r"(?:(?:US|AU?|CA?|HK|NZ|S|R|NT)?\$|[£€¥￥₹₩₦₱₺₪฿]|Rs\.?|RMB?)"
_NUMBER = re.compile(
    rf"{CURRENCY_SIGN}?\s*(?P<open>\()?\s*(?P<minus>-)?\+?\s*{CURRENCY_SIGN}?\s*(?P<late_minus>-)?"
    r"(?P<digits>\d(?:[\d.,'\s]*\d)?|\.\d+)\s*(?P<unit>[%pc¢])?\s*(?P<close>\))?\s*"
    r"(?P<late_unit>[%pc¢])?(?P<trailing_minus>-)?\s*[€$]?(?:\s*[*†‡]+|\s*\([a-z1-9]\))?",
    re.ASCII,
)
_NIL = re.compile(rf"{CURRENCY_SIGN}?\s*(?:-{{1,3}}|[Nn]il)\s*[%pc¢]?")
_GROUPED = re.compile(r"\d+|[1-9]\d{0,2}(?:_\d{3})+|[1-9]\d?(?:_\d{2})+_\d{3}")
_IN_CENTS = re.compile(r"(?:HK|US)?(.*[\d)]) ?(?:cents?|pence|sen|fen)")
_STRAY_SPACE = re.compile(r" ?([.,']) ?")
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


@dataclass(frozen=True, slots=True)
class PrintedNumber:
    """`amount` is signed and not scaled. `unit` is "%", "p", "c" or empty."""

    amount: Decimal
    unit: str = ""
    # True of "18.000" and "18,000", which mean different numbers in different countries.
    depends_on_mark: bool = False


@lru_cache(maxsize=8192)
def parse_number(text: str, decimal_mark: str = ".") -> PrintedNumber | None:
    """The number that the whole text prints, if any. A dash is zero.

    `decimal_mark` settles only the spellings that could be read either way.
    """
    text = _cleaned(text)
    if _NIL.fullmatch(text):
        return PrintedNumber(Decimal(0))
    match = _NUMBER.fullmatch(text)
    if not match or (match["close"] and not match["open"]):
        return None
    digits = _STRAY_SPACE.sub(r"\1", match["digits"])
    either_way = _EITHER_WAY.fullmatch(digits) is not None
    amount = _amount(digits, decimal_mark if either_way else _own_mark(digits))
    if amount is None:
        return None
    negative = match["open"] or match["minus"] or match["late_minus"] or match["trailing_minus"]
    unit = (match["unit"] or match["late_unit"] or "").replace("¢", "c")
    return PrintedNumber(amount.copy_negate() if negative and amount else amount, unit, either_way)


def is_nil(text: str) -> bool:
    return _NIL.fullmatch(_cleaned(text)) is not None


def decimal_mark_shown_by(texts: Iterable[str]) -> str | None:
    """The decimal mark that most of the numbers which can be read only one way show."""
    votes: Counter[str] = Counter()
    for text in texts:
        match = _NUMBER.fullmatch(_cleaned(text))
        if not match or parse_number(text) is None:
            continue
        digits = _STRAY_SPACE.sub(r"\1", match["digits"])
        if not _EITHER_WAY.fullmatch(digits) and ("." in digits or "," in digits):
            # "1,234.5" is surer than "3.1", which may be a note's number.
            votes[_own_mark(digits)] += 3 if len(digits) > 6 else 1
    return None if votes["."] == votes[","] else max(votes, key=lambda mark: votes[mark])


def _cleaned(text: str) -> str:
    text = " ".join(text.translate(_SIGNS).split())
    return f"{cents[1]}c" if (cents := _IN_CENTS.fullmatch(text)) else text


def _own_mark(digits: str) -> str:
    """The last separator is the decimal mark, unless it is repeated."""
    last = "," if digits.rfind(",") > digits.rfind(".") else "."
    if digits.count(last) > 1:
        return "." if last == "," else ","
    return last


def _amount(digits: str, mark: str) -> Decimal | None:
    whole, _, fraction = digits.partition(mark)
    groups = re.sub(r"\D", "_", whole or "0")
    if not _GROUPED.fullmatch(groups) or (fraction and not fraction.isdigit()):
        return None
    return Decimal(groups.replace("_", "") + (f".{fraction}" if fraction else ""))
