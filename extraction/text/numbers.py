"""The one grammar of numbers, for a table's cell, a figure in a sentence and what a person types."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum, auto
from functools import lru_cache

from extraction.errors import NotUnderstoodError
from extraction.text.currencies import CURRENCY_SIGN, is_currency_word
from extraction.text.folding import spaced
from extraction.text.scales import HUNDREDTH, scale_named
from extraction.text.vocabulary import alternatives, has_word, whole_pattern, words_of

_SIGNS = str.maketrans(dict.fromkeys("−–—‐‑‒―－△▲", "-") | dict.fromkeys("’‘`´ʼ", "'") | {"（": "(", "）": ")"})
_DIGIT = re.compile("[0-9]")
_DIGITS = r"(?:[0-9](?:[0-9.,' ]*[0-9])?|(?:(?<![^\W\d])|(?<=[A-Z]{3}))[.,][0-9]+)"
_FOOTNOTE = re.compile(r"(\d\D*?) ?(?:[*†‡]+|\([a-z1-9]\))$")
_NUMBER = re.compile(rf"(?P<before>[^0-9]*?)(?P<digits>{_DIGITS})(?P<after>[^0-9]*)")
# The hyphen of "450-million" is no minus sign.
_HYPHEN = re.compile(r"(?<=\w)-(?=[^\W\d]{3})")
_WORD = re.compile(rf"{CURRENCY_SIGN}(?![^\W\d])|[^\W\d_]+|[^-+().\s]", re.IGNORECASE)
# What may stand round the digits of a table's cell. Anything more is a label, or part of a sentence.
_CELL = re.compile(
    rf"(?:{CURRENCY_SIGN}|(?:HK|US)(?=.*[a-z]{{3}}$))? ?\(? ?-?\+? ?{CURRENCY_SIGN}? ?-?(?!,){_DIGITS}"
    rf" ?(?:(?:pp|[%pc¢])(?![a-z]))? ?\)? ?(?:(?P<word>[a-z]{{3,}})|(?:pp|[%pc¢])?-? ?[€$]?)"
)
_NIL = re.compile(rf"{CURRENCY_SIGN}?\s*(?:-{{1,3}}|[Nn]il)\s*[%pc¢]?")
_NOT_A_SIGN = re.compile(r"[^-+()_]")
_GROUPED = re.compile(r"\d+|[1-9]\d{0,2}(?:_\d{3})+|[1-9]\d?(?:_\d{2})+_\d{3}")
_STRAY_SPACE = re.compile(r" (?=[.,'])|(?<=[.,']) ")
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
# In a sentence these are names, not amounts: "4th", "3M", "10-K".
_NAME = re.compile(r"\d+(?:th|[A-Z]|-[A-Za-z])")
# In a sentence, brackets round a figure with its scale, "(€450m)", are an aside and no minus sign.
_ASIDE = re.compile(r"^\((.*\d(?:k|m|[bmt]n))\)$")
_UNIT_WORD = re.compile(r"(?:\((?=\w{3}))?([$£€]?[^\W\d_]+[$£€]?)")
# At the start of a line, "million" and "Mio" carry a sentence on, while "Millions" heads something else.
# So does "TEUR", unless the figure follows a word of a sentence.
_RUNS_ON = re.compile(r"[a-z]{2,}|[A-Z][a-z]+[a-rt-z]")
_DEBITS = words_of("unit.debit")
SIDE_WORDS = _DEBITS | words_of("unit.credit")
_SIDE = rf"\(?({alternatives('unit.debit')}|{alternatives('unit.credit')})\.?\)?"
_SIDE_MARK = re.compile(rf"^{_SIDE} ?(?=\d)|(?<=\d) ?{_SIDE}$", re.IGNORECASE)
_LONGEST_SCALE = 3
LONGEST_NUMBER = 60
# A number with fewer significant digits is printed on almost any page, at some scale or other.
TELLING_DIGITS = 3


class Unit(Enum):
    """What a word or sign beside the digits says."""

    CURRENCY = auto()
    SCALE = auto()
    CENTS = auto()
    PERCENT = auto()
    SHARES = auto()


# Vocabulary entries, with what their words multiply the digits by.
_UNIT_WORDS = (
    ("scale.hundredths", Unit.CENTS, HUNDREDTH),
    ("unit.cents", Unit.CENTS, HUNDREDTH),
    ("unit.percent", Unit.PERCENT, None),
    ("unit.basis_points", Unit.PERCENT, HUNDREDTH),
    ("scale.shares", Unit.SHARES, None),
)


@dataclass(frozen=True, slots=True)
class PrintedNumber:
    """`amount` is signed and not scaled. `scale` is what its own words, such as "bn" or "p", multiply it by."""

    amount: Decimal
    digits: str = ""
    scale: Decimal | None = None
    units: tuple[tuple[Unit, str], ...] = ()
    # The signs and brackets round it, with "_" for the digits: "(_)" or "-_".
    signs: str = "_"

    def has(self, unit: Unit) -> bool:
        return any(unit is own for own, _ in self.units)

    @property
    def unit(self) -> Unit | None:
        """Per cent or cents, if it is printed with either."""
        return next((unit for unit, _ in self.units if unit in (Unit.PERCENT, Unit.CENTS)), None)

    @property
    def depends_on_mark(self) -> bool:
        """True of "18.000" and "18,000", which mean different numbers in different countries."""
        return _EITHER_WAY.fullmatch(self.digits) is not None

    @property
    def shown_mark(self) -> str | None:
        """The writer's decimal mark, if this number gives it away."""
        return _own_mark(self.digits) if re.search("[.,]", self.digits) and not self.depends_on_mark else None


def read_number(text: str, decimal_mark: str = ".") -> PrintedNumber:
    """The number that the whole text prints, such as "(1.2bn)" or "4,5 Mio. €". Raises `NotUnderstoodError`.

    `decimal_mark` settles only the spellings that could be read either way.
    """
    if not (parts := _NUMBER.fullmatch(_HYPHEN.sub(" ", _cleaned(text)))):
        raise NotUnderstoodError(f"“{text}” is not a number. Type one such as 1,234.5, (12) or 1.2bn.")
    units = [*_units(text, parts["before"], leading=True), *_units(text, parts["after"], leading=False)]
    scales = [scale for _, _, scale in units if scale]
    if len(scales) > 1:
        raise NotUnderstoodError(f"“{text}” has more than one unit.")
    digits = _STRAY_SPACE.sub("", parts["digits"])
    amount = _amount(digits, decimal_mark if _EITHER_WAY.fullmatch(digits) else _own_mark(digits))
    signs = _NOT_A_SIGN.sub("", f"{parts['before']}_{parts['after']}")
    negative = amount and ("(" in signs or "-" in signs)
    return PrintedNumber(
        amount.copy_negate() if negative else amount,
        digits,
        scales[0] if scales else None,
        tuple((unit, word) for unit, word, _ in units),
        signs,
    )


def number_or_none(text: str, decimal_mark: str = ".") -> PrintedNumber | None:
    try:
        return read_number(text, decimal_mark) if len(text) <= LONGEST_NUMBER else None
    except NotUnderstoodError:
        return None


def cell_number(text: str, decimal_mark: str = ".") -> PrintedNumber | None:
    """The number, if the text could be a table's cell. A dash is zero, and a debit is negative."""
    return _cell_number(text, decimal_mark)


@lru_cache(maxsize=8192)
def _cell_number(text: str, decimal_mark: str) -> PrintedNumber | None:
    """Apart from `cell_number`, so that a call with the default mark and one that names it share the cache."""
    text = _cleaned(text)
    if _NIL.fullmatch(text):
        return PrintedNumber(Decimal(0))
    if (debit := is_debit(text)) is not None:
        number = _cell_number(_SIDE_MARK.sub("", text), decimal_mark)
        return replace(number, amount=-number.amount) if number and debit else number
    text = _FOOTNOTE.sub(r"\1", text) if text.endswith(("*", "†", "‡", ")")) else text
    cell = _CELL.fullmatch(text)
    if not cell or (cell["word"] and not whole_pattern("scale.hundredths").fullmatch(cell["word"])):
        return None
    number = number_or_none(text, decimal_mark)
    return number if number and ("(" in number.signs or ")" not in number.signs) else None


def number_in_sentence(words: Sequence[str], index: int, decimal_mark: str) -> tuple[PrintedNumber, int] | None:
    """The number at this word, with the scale that the words beside it name, and the index after its last word.

    A word that ends its line, or stands before a wide gap, ends in a newline.
    """
    if not _DIGIT.search(words[index]):
        return None
    word = _FOOTNOTE.sub(r"\1", _ASIDE.sub(r"\1", words[index].rstrip(".,;:\n")))
    word = word.removesuffix(")") if "(" not in word else word
    # A bracket that stays open, as in "($4.5 million)", starts an aside too.
    is_closed = ")" in words[index] or "".join(words[index + 1 : index + 2]).startswith((")", "%)"))
    word = word if is_closed else word.lstrip("(")
    number = None if _NAME.fullmatch(word) else number_or_none(word, decimal_mark)
    if not number or number.scale:
        return (number, index + 1) if number else None
    before = words[index - 1].lstrip("(") if index and not words[index - 1].islower() else ""
    is_money = number.has(Unit.CURRENCY) or (bool(before.strip()) and is_currency_word(before))
    in_sentence = index > 0 and words[index - 1].isalpha() and words[index - 1].islower()
    for count in range(_LONGEST_SCALE, 0, -1) if words[index].rstrip().endswith(word) else ():
        unit = _unit_after(words[index : index + count + 1], count, is_money=is_money, in_sentence=in_sentence)
        if unit and (scaled := number_or_none(f"{word} {unit}", decimal_mark)):
            return scaled, index + count + 1
    # The scale may come first, joined to its currency: "TEUR 450".
    leads = before.isalpha() and before[1:].isupper() and is_currency_word(before[1:]) and scale_named(before)
    return (leads and number_or_none(f"{before} {word}", decimal_mark)) or number, index + 1


def _unit_after(words: Sequence[str], count: int, *, is_money: bool, in_sentence: bool) -> str | None:
    """The words after the first, if there are so many and they name a scale or cents: "million" of "million(1)"."""
    heads = [head[1] for word in words[1:] if (head := _UNIT_WORD.match(word))]
    if len(heads) != count:
        return None
    runs_on = _RUNS_ON.fullmatch(heads[0]) or (in_sentence and len(heads[0]) == 4 and heads[0].isupper())
    if words[0].endswith("\n") and not runs_on:
        return None
    unit = " ".join(heads)
    # "5 m" may be metres, but "$5 m" is money. A letter with a point may be an initial, or number a list.
    may_abbreviate = is_money and (len(unit) > 1 or re.fullmatch(r"(?:[kmKM][,;]?|m\.)\n?", words[1]) is not None)
    is_cents = (len(unit) > 1 or words[1].rstrip() == "p") and whole_pattern("scale.hundredths").fullmatch(spaced(unit))
    return unit if is_cents or scale_named(unit, or_abbreviated=may_abbreviate) else None


def is_debit(text: str) -> bool | None:
    """True of "1,234 Dr" and false of "1,234 Cr". None of a figure with neither mark, or in crores of rupees."""
    if not (mark := _SIDE_MARK.search(text)):
        return None
    debit = (mark[1] or mark[2]).lower() in _DEBITS
    return debit if debit or not has_word("unit.rupees", text) else None


def is_nil(text: str) -> bool:
    return _NIL.fullmatch(_cleaned(text)) is not None


def decimal_mark_shown_by(texts: Iterable[str]) -> str | None:
    """The decimal mark of most of the numbers that can be read only one way."""
    votes: Counter[str] = Counter()
    for number in map(cell_number, texts):
        if number and number.shown_mark:
            # "1,234.5" is surer than "3.1", which may be a note's number.
            votes[number.shown_mark] += 3 if len(number.digits) > 6 else 1
    return None if votes["."] == votes[","] else max(votes, key=lambda mark: votes[mark])


def significant_digits(amount: Decimal) -> str:
    """The digits that stay the same at any scale: "45" for 4.5 and for 4,500."""
    return "".join(map(str, amount.as_tuple().digits)).strip("0")


def digits_in(page_text: str, amount: Decimal) -> Iterator[re.Match[str]]:
    """Each number in a page's plain text that has the amount's significant digits, however they are grouped."""
    digits = r"[\s,.'’]{0,2}".join(significant_digits(amount) or "0")
    for match in re.finditer(rf"{digits}(?:[,.'’]?0)*(?![,.'’]?\d)", page_text):
        if not re.search(r"[1-9][,.'’]?0*\Z", page_text[max(match.start() - 4, 0) : match.start()]):
            yield match


def _cleaned(text: str) -> str:
    return " ".join(text.translate(_SIGNS).split())


def _units(text: str, side: str, *, leading: bool) -> list[tuple[Unit, str, Decimal | None]]:
    """What the words on one side of the digits say. Before the digits, only a currency or a scale may stand."""
    words = _WORD.findall(side)
    units: list[tuple[Unit, str, Decimal | None]] = []
    while words:
        phrases = (" ".join(words[:count]) for count in range(len(words), 0, -1))
        found = next(filter(None, (_unit(phrase, leading=leading) for phrase in phrases)), None)
        if not found:
            raise NotUnderstoodError(f"“{text}” is not a number: “{words[0]}” has no meaning in this field.")
        units.append(found)
        words = words[len(found[1].split()) :]
    return units


@lru_cache(maxsize=1024)
def _unit(phrase: str, *, leading: bool) -> tuple[Unit, str, Decimal | None] | None:
    text = spaced(phrase)
    if len(text.split()) < len(phrase.split()):  # it holds punctuation
        return (Unit.CURRENCY, phrase, None) if " " not in phrase and is_currency_word(phrase) else None
    for entry, unit, scale in () if leading else _UNIT_WORDS:
        if whole_pattern(entry).fullmatch(text):
            return unit, phrase, scale
    if " " not in phrase and is_currency_word(phrase):
        return Unit.CURRENCY, phrase, None
    scale = scale_named(phrase, or_abbreviated=not leading)
    return (Unit.SCALE, phrase, scale) if scale else None


def _own_mark(digits: str) -> str:
    """The last separator is the decimal mark, unless it is repeated."""
    last = "," if digits.rfind(",") > digits.rfind(".") else "."
    if digits.count(last) > 1:
        return "." if last == "," else ","
    return last


def _amount(digits: str, mark: str) -> Decimal:
    whole, _, fraction = digits.partition(mark)
    groups = re.sub(r"\D", "_", whole or "0")
    if not _GROUPED.fullmatch(groups) or (fraction and not fraction.isdigit()):
        raise NotUnderstoodError(f"the digits of “{digits}” are not grouped in thousands, so one may be missing.")
    return Decimal(groups.replace("_", "") + (f".{fraction}" if fraction else ""))
