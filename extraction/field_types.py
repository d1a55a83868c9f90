"""What each type of field means: how its values are typed, read from a page, shown, compared and checked.

A value is stored as text in one spelling. To add a type, write its class here and name it in `fields.FieldType`.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal, localcontext
from typing import ClassVar

from babel.numbers import is_currency

from extraction.errors import NotUnderstoodError
from extraction.text.currencies import currency_named_in
from extraction.text.dates import date_in_sentence, day_first_shown_by, find_dates, typed_date
from extraction.text.equality import same_text, text_key, without_punctuation
from extraction.text.folding import spaced, squashed
from extraction.text.isin import is_isin
from extraction.text.numbers import (
    LONGEST_NUMBER,
    PrintedNumber,
    Unit,
    digits_in,
    number_in_sentence,
    number_or_none,
    read_number,
)
from extraction.text.scales import AMOUNT_SCALES, HUNDREDTH, ONE
from extraction.text.vocabulary import whole_pattern
from extraction.values import Value, as_amount, grouped, plain

# Together they stay within the 28 digits that Decimal computes exactly.
MAX_WHOLE_DIGITS, MAX_DECIMALS = 20, 8
# A value this many times the last approved one, or this much smaller, has probably lost or gained a scale.
_SCALE_JUMP = 400
_ENGLISH_SCALE = re.compile(r"[a-z]+|[A-Za-z]{1,2}|[A-Za-z]+illion", re.ASCII)
_CLEAR_SIGNS = ("_", "+_", "-_", "_-", "(_)")
_CHOICES_LISTED = 12
YES, NO = "true", "false"


@dataclass(frozen=True, slots=True)
class Conventions:
    """How a writer spells numbers and dates. Each settles only what could be read either way; None is unknown."""

    decimal_mark: str | None = None
    day_first: bool | None = None
    # For a program's input: a plain decimal, such as 18.000, is exactly that.
    literal: bool = False


UNKNOWN, LITERAL = Conventions(), Conventions(literal=True)


@dataclass(frozen=True, slots=True)
class Printed:
    """A value read from a page's words. `end` is the index after its last word."""

    text: str
    end: int
    # For a number: the number as printed, before any scale.
    number: PrintedNumber | None = None
    # For a date: whether the day and the month could be the other way round.
    ambiguous: bool = False


class TypeHandler:
    """What it does by default is right for text. Each type changes what differs for it."""

    label: ClassVar[str]
    # Shown in the empty box in which a value is typed.
    example: ClassVar[str] = "The text as printed"
    longest: ClassVar[int] = 1000
    is_numeric: ClassVar[bool] = False
    # Whether a value shows by its own form where it ends, as a number and a date do.
    has_own_form: ClassVar[bool] = False
    has_currency: ClassVar[bool] = False
    # Whether the review screen shows the issuer's last value beside this one.
    is_compared: ClassVar[bool] = True
    # Whether values run to thousands and more. In a type whose values do not, a typed "1.234" has decimals.
    is_large: ClassVar[bool] = False
    # Whether a value stands for printed text without being that text, as "USD" stands for "$".
    is_code: ClassVar[bool] = False
    # Whether a value is one of a few answers. A phrase decides it, so a table's column cannot be of this type.
    is_answer: ClassVar[bool] = False
    # Those answers, as they are stored.
    answers: tuple[str, ...] = ()
    # The scales in which a value may be printed, commonest first.
    scales: ClassVar[tuple[Decimal, ...]] = (ONE,)

    def parse(self, typed: str, conventions: Conventions = UNKNOWN) -> str:
        """The stored text for what a person typed. What could mean two things raises `NotUnderstoodError`."""
        text = " ".join(typed.split())
        if not text:
            raise NotUnderstoodError("nothing was typed. If the document does not print it, mark it as not reported.")
        if len(text) > self.longest:
            raise NotUnderstoodError(f"{len(text):,} characters are too many for this field.")
        return self._parse(text, conventions)

    def _parse(self, text: str, conventions: Conventions) -> str:
        return unicodedata.normalize("NFC", text)

    def scales_for(self, value: Value) -> tuple[Decimal, ...]:
        """The scales that a reviewer can choose among for this value. There are none if the type has only one."""
        return tuple(dict.fromkeys((*self.scales, value.scale))) if value.text and len(self.scales) > 1 else ()

    def conventions_shown(self, typed: str) -> Conventions:
        """What one typed value gives away about its writer's conventions."""
        return UNKNOWN

    def read(self, words: Sequence[str], index: int, conventions: Conventions) -> Printed | None:
        """The value that starts at this word. A type without a form of its own takes all the remaining words."""
        text = without_punctuation(" ".join(words[index:]))
        return Printed(text, len(words)) if text else None

    def read_whole(self, printed: str, page_text: str = "") -> str:
        """The one value in the words that somebody pointed at on a page. Raises `NotUnderstoodError`."""
        if not (found := self.read(printed.split(), 0, UNKNOWN)):
            raise NotUnderstoodError(f"“{printed[:80]}” is no value for this field. Point at other words, or type it.")
        return found.text

    def may_be_in(self, page_text: str, text: str) -> bool:
        """A quick test of a page's plain text, which saves laying out most pages."""
        return squashed(text) in squashed(page_text)

    def show(self, text: str) -> str:
        return text

    def as_python(self, text: str) -> str | Decimal | date | bool:
        """The value for a spreadsheet's cell."""
        return text

    def same(self, one: str | None, other: str | None) -> bool:
        return same_text(one, other)

    def amount(self, text: str | None) -> Decimal | None:
        """The number to calculate with. Text is never one, even if it is all digits."""
        return None

    def check(self, text: str, last_approved: str) -> str | None:
        """What is suspect about a value beside the issuer's last one, as the end of a sentence about it."""
        return None


class Text(TypeHandler):
    label = "Text"


class Currency(Text):
    is_code = True

    def _parse(self, text: str, conventions: Conventions) -> str:
        code = text.upper() if is_currency(text.upper()) else currency_named_in(text, whole=True)
        if not code:
            raise NotUnderstoodError(f"“{text[:20]}” is not a three-letter currency code, such as USD or EUR.")
        return code

    def read(self, words: Sequence[str], index: int, conventions: Conventions) -> Printed | None:
        text = without_punctuation(" ".join(words[index:]))
        code = text if is_currency(text) else currency_named_in(text)
        return Printed(code, len(words)) if code else None


class Isin(Text):
    example = "XS0000000009"

    def _parse(self, text: str, conventions: Conventions) -> str:
        if not is_isin(code := text.replace(" ", "").upper()):
            raise NotUnderstoodError(
                f"“{text[:40]}” is not an ISIN, which has two letters, nine letters or digits, and a check digit "
                "that fits them."
            )
        return code


class Choice(TypeHandler):
    label = "Choice"
    example = "One of the choices"
    has_own_form = True
    is_answer = True

    def __init__(self, answers: tuple[str, ...] = ()) -> None:
        self.answers = answers

    def _parse(self, text: str, conventions: Conventions) -> str:
        if answer := self.answer_named(text):
            return answer
        listed = ", ".join(f"“{each}”" for each in self.answers[:_CHOICES_LISTED])
        more = f" and {left} more" if (left := len(self.answers[_CHOICES_LISTED:])) else ""
        raise NotUnderstoodError(f"“{text[:80]}” is not one of this field's choices: {listed}{more}.")

    def answer_named(self, text: str) -> str | None:
        return next((answer for answer in self.answers if same_text(answer, text)), None)

    def read(self, words: Sequence[str], index: int, conventions: Conventions) -> Printed | None:
        """The longest answer that is printed from this word on."""
        longest = max((len(self.show(answer).split()) for answer in self.answers), default=0)
        for end in range(min(index + longest, len(words)), index, -1):
            if answer := self.answer_named(" ".join(words[index:end])):
                return Printed(answer, end)
        return None

    def may_be_in(self, page_text: str, text: str) -> bool:
        return super().may_be_in(page_text, self.show(text))


class Boolean(Choice):
    label = "Yes or no"
    example = "Yes or no"

    def __init__(self) -> None:
        super().__init__((YES, NO))

    def _parse(self, text: str, conventions: Conventions) -> str:
        initial = None if conventions.literal else {"y": YES, "n": NO}.get(text.lower())
        if answer := initial or self.answer_named(text):
            return answer
        raise NotUnderstoodError(f"“{text[:80]}” is neither yes nor no.")

    def answer_named(self, text: str) -> str | None:
        return {"yes": YES, "true": YES, "no": NO, "false": NO}.get(text_key(text))

    def show(self, text: str) -> str:
        return {YES: "Yes", NO: "No"}.get(text, text)

    def as_python(self, text: str) -> bool:
        return text == YES


class Date(TypeHandler):
    label = "Date"
    example = "31 Dec 2024"
    is_compared = False
    longest = 60
    has_own_form = True

    def _parse(self, text: str, conventions: Conventions) -> str:
        return typed_date(unicodedata.normalize("NFKC", text), conventions.day_first).isoformat()

    def conventions_shown(self, typed: str) -> Conventions:
        return Conventions(day_first=day_first_shown_by(typed))

    def read(self, words: Sequence[str], index: int, conventions: Conventions) -> Printed | None:
        found = date_in_sentence(words, index, day_first=bool(conventions.day_first))
        return found and Printed(found[0].day.isoformat(), found[1], ambiguous=found[0].ambiguous)

    def read_whole(self, printed: str, page_text: str = "") -> str:
        """The page's other dates may show whether the day comes first."""
        orders = {day_first_shown_by(word) for word in re.split(r"[^\d/.]+", page_text)} - {None}
        dates, quoted = find_dates(printed, day_first=orders != {False}), f"“{printed[:80]}”"
        if len({each.day for each in dates}) != 1:
            raise NotUnderstoodError(f"{quoted} is not one complete date. Drag a box round the day, month and year.")
        if dates[0].ambiguous and len(orders) != 1:
            raise NotUnderstoodError(f"{quoted} could be day first or month first. Type it with its month's name.")
        return dates[0].day.isoformat()

    def may_be_in(self, page_text: str, text: str) -> bool:
        dates = (each for order in (True, False) for each in find_dates(page_text, day_first=order))
        return text[2:4] in page_text and any(each.day.isoformat() == text for each in dates)

    def show(self, text: str) -> str:
        day = self.as_python(text)
        return f"{day.day} {day:%b %Y}"

    def as_python(self, text: str) -> date:
        return date.fromisoformat(text)


class Number(TypeHandler):
    example = "1,234.5 or (12) or 1.2bn"
    longest = LONGEST_NUMBER
    is_numeric = True
    has_own_form = True
    # What the words beside its digits may say.
    units: ClassVar[frozenset[Unit]]

    def _parse(self, text: str, conventions: Conventions) -> str:
        with localcontext(prec=2 * self.longest):
            amount = as_amount(text) if conventions.literal else None
            stored = plain(self._typed_amount(text, conventions.decimal_mark) if amount is None else amount)
        whole, _, decimals = stored.lstrip("-").partition(".")
        if len(whole) > MAX_WHOLE_DIGITS or len(decimals) > MAX_DECIMALS:
            raise NotUnderstoodError(
                f"“{text}” has more than {MAX_WHOLE_DIGITS} digits before the point or {MAX_DECIMALS} after it."
            )
        return stored

    def _typed_amount(self, text: str, decimal_mark: str | None) -> Decimal:
        if footnote := next((mark for mark in text if unicodedata.category(mark) == "No"), None):
            raise NotUnderstoodError(f"“{text}” holds “{footnote}”, which is not a digit.")
        number = read_number(unicodedata.normalize("NFKC", text), decimal_mark or ".")
        if stray := next((word for unit, word in number.units if unit not in self.units), None):
            raise NotUnderstoodError(f"“{text}” is not a number: “{stray}” has no meaning in this field.")
        if number.signs not in _CLEAR_SIGNS:
            raise NotUnderstoodError(f"the sign of “{text}” is unclear. Use one minus or one pair of brackets.")
        if number.depends_on_mark and not decimal_mark:
            # "1.234bn" has decimals, but those who write "1.234 Mio." or "TEUR 1.234" group thousands with points.
            is_english = any(unit is Unit.SCALE and _ENGLISH_SCALE.fullmatch(word) for unit, word in number.units)
            is_clear = (not self.is_large or is_english) if "." in number.digits else self.is_large
            if not is_clear:
                thousands, fraction = re.sub("[.,]", "", number.digits), number.digits.replace(",", ".")
                raise NotUnderstoodError(f"“{number.digits}” could mean two things. Type {thousands} or {fraction}0.")
        return number.amount * (number.scale or ONE)

    def conventions_shown(self, typed: str) -> Conventions:
        number = number_or_none(typed)
        return Conventions(decimal_mark=number.shown_mark if number else None)

    def read(self, words: Sequence[str], index: int, conventions: Conventions) -> Printed | None:
        if whole_pattern("unit.none").fullmatch(spaced(words[index])):
            return Printed("0", index + 1, PrintedNumber(Decimal(0)))
        if not (found := number_in_sentence(words, index, conventions.decimal_mark or ".")):
            return None
        number, end = found
        # "5 million" is no percentage, and "12 cents" no count.
        fits = not number.scale or any(unit in self.units - {Unit.CURRENCY} for unit, _ in number.units)
        return Printed(plain(number.amount * (number.scale or ONE)), end, number) if fits else None

    def may_be_in(self, page_text: str, text: str) -> bool:
        return any(digits_in(page_text, Decimal(text)))

    def show(self, text: str) -> str:
        # Cents come in pairs: 4.50, never 4.5.
        shown = grouped(self.as_python(text)).replace("-", "−")
        return shown + "0" * (shown[-2:-1] == ".")

    def as_python(self, text: str) -> Decimal:
        return Decimal(text)

    def same(self, one: str | None, other: str | None) -> bool:
        return one == other or (self.amount(one) is not None and self.amount(one) == self.amount(other))

    def amount(self, text: str | None) -> Decimal | None:
        return as_amount(text)

    def check(self, text: str, last_approved: str) -> str | None:
        amount, last = self.amount(text), self.amount(last_approved)
        if not amount or not last or (times := max(abs(amount / last), abs(last / amount))) < _SCALE_JUMP:
            return None
        direction = "larger" if abs(amount) > abs(last) else "smaller"
        return (
            f"is about {grouped(round(times, 0))} times {direction} than the last approved one, {grouped(last)}. "
            "Is the scale right?"
        )


class Money(Number):
    label = "Amount of money"
    has_currency = True
    is_large = True
    scales = AMOUNT_SCALES
    units = frozenset({Unit.CURRENCY, Unit.SCALE, Unit.CENTS})


class PerShare(Number):
    label = "Amount per share"
    example = "2.15 or (0.40)"
    has_currency = True
    scales = (ONE, HUNDREDTH)
    units = frozenset({Unit.CURRENCY, Unit.CENTS})


class Count(Number):
    label = "Count"
    is_large = True
    scales = AMOUNT_SCALES
    units = frozenset({Unit.SCALE, Unit.SHARES})

    def show(self, text: str) -> str:
        return grouped(self.as_python(text)).replace("-", "−")


class Percent(Number):
    label = "Percentage"
    example = "0.45"
    units = frozenset({Unit.PERCENT})

    def show(self, text: str) -> str:
        return f"{super().show(text)}%"
