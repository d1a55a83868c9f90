"""The one grammar of dates and reporting periods, printed or typed."""

import calendar
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache, lru_cache

from extraction.errors import NotUnderstoodError
from extraction.text.folding import fold, spaced
from extraction.text.vocabulary import alternatives, has_word, word_pattern

_YEAR = r"(?:19|20)\d\d"
# A date in digits may be a bond's maturity, a century away.
_FAR_YEAR = r"(?:19|2[01])\d\d"
_DAY = r"(?<![\d])(?P<day>[0-3]?\d)(?:\s?(?:st|nd|rd|th|er|o))?"
_NUMERIC = re.compile(rf"(?<![\d.,/])(\d\d?)([./-]) ?(\d\d?)\2 ?({_FAR_YEAR}|\d\d)(?![\d/]|[.,]\d)")
_YEAR_FIRST = re.compile(rf"(?<!\d)({_FAR_YEAR})([./-])(\d\d?)\2(\d\d?)(?!\d)")
_DAY_AND_MONTH = re.compile(r"(?<![\d.,/])([0-3]?\d)[./]([01]?\d)(?:\.|(?![\d/,]))(?!\d)")
_YEARS = re.compile(rf"(?<![\d,])({_YEAR})(?:\s?[/–-]\s?({_YEAR}|\d\d)(?![\d./-]))?(?!\d)")
# Nordic reports number their months: "4-6/2023".
_NUMBERED_MONTHS = re.compile(
    rf"(?<![\w./–-])(?:(0?1|0?4|0?7|10) ?[–-] ?(?=\d\d?[/ ]))?(0?[369]|12)(?(1)[/ ]|/){_YEAR}"
)
_SHORT_YEAR = re.compile(r"\b(?:fy|[qh][1-4]|[1-4][qht]|[12]s|[369]m)\s?['’/-]?(\d\d)\b")
_TYPED_IN_DIGITS = re.compile(r"([0-9]{1,4}) ?([-/. ]) ?([0-9]{1,2}) ?\2 ?([0-9]{1,4})\.?(?:[T ]00:00(?::00)?)?")
_LONGEST_DATE = 5
_QUARTER = re.compile(r"\b(?:[qt] ([1-4])|(?<!q )([1-4]) [qt])\b")


@dataclass(frozen=True, slots=True)
class PrintedDate:
    """`start` and `end` index the folded text. `ambiguous` is true of 03/04/2024."""

    day: date
    start: int
    end: int
    ambiguous: bool = False


@dataclass(frozen=True, slots=True)
class Period:
    """As much as a heading says about a period's last day and its length."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    months: int | None = None
    quarter: int | None = None

    @property
    def end(self) -> date | None:
        if self.year is None or self.month is None:
            return None
        last = calendar.monthrange(self.year, self.month)[1]
        return date(self.year, self.month, min(self.day or last, last))

    def completed_by(self, other: "Period") -> "Period":
        dated = self if self.month else other
        return Period(
            self.year or other.year, dated.month, dated.day, self.months or other.months, self.quarter or other.quarter
        )


def find_dates(text: str, *, day_first: bool = True) -> list[PrintedDate]:
    """Every complete date in the text, in order. `day_first` settles only dates that could be read either way."""
    text = fold(text)
    found = [_dated(m, int(m[1]), int(m[3]), int(m[4])) for m in _YEAR_FIRST.finditer(text)]
    found += [_numeric(match, day_first) for match in _NUMERIC.finditer(text)]
    for pattern in _worded_dates():
        found += [_dated(m, _full_year(m["year"]), _month(m["month"]), int(m["day"])) for m in pattern.finditer(text)]
    dates: list[PrintedDate] = []
    for printed in sorted(filter(None, found), key=lambda printed: printed.start):
        if not dates or printed.start >= dates[-1].end:
            dates.append(printed)
    return dates


def date_in_sentence(words: Sequence[str], index: int, *, day_first: bool) -> tuple[PrintedDate, int] | None:
    """The date that starts at this word, and the index after its last word."""
    if not any(map(str.isdigit, "".join(words[index : index + 2]))):
        return None
    # A label may be glued to the date's first word, but no other number.
    first = words[index].lstrip('([“"').rstrip()
    latest_start = min(len(re.split(r"\d", first)[0]), len(first) - 1)
    for end in range(index + 1, min(index + _LONGEST_DATE, len(words)) + 1):
        if dates := find_dates(" ".join((first, *words[index + 1 : end])), day_first=day_first):
            return (dates[0], end) if dates[0].start <= latest_start else None
    return None


def typed_date(typed: str, day_first: bool | None) -> date:
    """Stricter than `find_dates`: the text must be one whole date that has one meaning. Raises `NotUnderstoodError`."""
    text = re.sub(r"^([0-9]{4})([0-9]{2})([0-9]{2})$", r"\1-\2-\3", typed)
    if in_digits := _TYPED_IN_DIGITS.fullmatch(text):
        first, mark, middle, last = in_digits.groups()
        # A short year comes last, as in 3/31/12. With hyphens it may as well come first.
        if mark in "/." and len(first) <= 2 == len(last):
            last = str(_full_year(last))
        if not re.fullmatch(_FAR_YEAR, max(first, last, key=len)):
            raise NotUnderstoodError(f"“{typed}” needs a year of four digits, between 1900 and 2199.")
        text = mark.replace(" ", "/").join((first, middle, last))
    orders = (True, False) if day_first is None else (day_first,)
    is_whole = in_digits or len(re.findall("[0-9]+", text)) == 2
    days = sorted({printed.day for order in orders for printed in find_dates(text, day_first=order) if is_whole})
    if len(days) > 1:
        choices = " or ".join(f"{day.day} {day:%b %Y}" for day in days)
        raise NotUnderstoodError(f"“{typed}” could be {choices}. Name the month.")
    if days:
        return days[0]
    if in_digits:
        raise NotUnderstoodError(f"there is no such day as “{typed}”.")
    raise NotUnderstoodError(f"“{typed}” is not a whole, real date. Type one such as 31 Dec 2024 or 2024-12-31.")


def day_first_shown_by(typed: str) -> bool | None:
    """Whether the writer puts the day first, if this date gives it away, as 31/12/2024 does."""
    parts = _NUMERIC.match(typed)
    return int(parts[1]) > 12 if parts and parts[2] != "." and (int(parts[1]) > 12) != (int(parts[3]) > 12) else None


@lru_cache(maxsize=2048)
def parse_period(text: str, *, day_first: bool = True) -> Period:
    """Read a heading such as "Three months ended June 30, 2023", "Jan–Sep 2024", "Q3" or "2023/24"."""
    folded = fold(text)
    dates = find_dates(text, day_first=day_first)
    number = max((int(first or second) for first, second in _QUARTER.findall(spaced(text))), default=None)
    days = _days_of_year(folded, dates)
    stated = months_in(text)
    # In "Q3 FY24" the year only says which quarter.
    months = (None if number and stated == 12 else stated) or _span(days, dates) or _up_to_quarter(text, number)
    if dates:
        last = max(printed.day for printed in dates)
        return Period(last.year, last.month, last.day, months, number)
    if short := _month_and_short_year().search(folded):
        return Period(_full_year(short["year"]), _month(short["month"]), int(short["day"] or 0) or None, months, number)
    month, day = days[-1] if days else (None, None)
    return Period(_last_year(folded), month, day, months, number)


def months_in(text: str) -> int | None:
    """The length that the text gives a period, unless it gives several."""
    words = spaced(text)
    if has_word("period.several", text):
        return None
    if counted := _counted_length().search(words):
        if counted["weeks"]:
            return round(int(counted["count"]) / 4.345) or None
        return int(counted["count"]) or None
    lengths = [months for months in (9, 6, 3) if word_pattern(f"period.months_{months}").search(words)]
    if lengths:
        # A "cumulative quarter" is the year to date.
        return None if lengths == [3] and has_word("period.cumulative", text) and "month" not in words else lengths[0]
    return 12 if has_word("period.months_12", text) and not has_word("period.to_date", text) else None


def years_earlier(day: date, years: int) -> date:
    """The same day of an earlier year. A month's last day stays its last day."""
    last = calendar.monthrange(day.year - years, day.month)[1]
    at_month_end = day.day == calendar.monthrange(day.year, day.month)[1]
    return date(day.year - years, day.month, last if at_month_end else min(day.day, last))


def _up_to_quarter(text: str, number: int | None) -> int | None:
    if has_word("period.four_quarters", text):
        return 12
    return number and (3 * number if has_word("period.cumulative", text) else 3)


def _span(days: list[tuple[int, int | None]], dates: list[PrintedDate]) -> int | None:
    """The months from the first to the second day of "1 April to 30 June"."""
    if len(dates) == 2:
        first, last = dates[0].day, dates[1].day
        if first.day == 1 or (first.month, first.day) != (last.month, last.day):
            months = round((last - first).days / 30.44)
            return months if 0 < months <= 18 else None
    elif len(days) == 2 and days[0][1] in (None, 1) and days[0] != days[1]:
        return (days[1][0] - days[0][0]) % 12 + 1
    return None


def _days_of_year(folded: str, dates: list[PrintedDate]) -> list[tuple[int, int | None]]:
    """Each month that is named, with its day if one stands beside it."""
    days: list[tuple[int, int | None]] = []
    for match in _month_and_day().finditer(folded):
        day = int(match["day"] or match["late_day"] or 0)
        days.append((_month(match["month"]), day if 0 < day <= 31 else None))
    if not days and not dates and (numbered := _NUMBERED_MONTHS.search(folded)):
        return [(int(month), None) for month in numbered.groups() if month]
    if not days:
        numeric = [(int(match[2]), int(match[1])) for match in _DAY_AND_MONTH.finditer(folded)]
        days = [(month, day) for month, day in numeric if 0 < month <= 12 and day in (1, 28, 29, 30, 31)]
        days += [(printed.day.month, printed.day.day) for printed in dates]
    return list(dict.fromkeys(days))


def _last_year(folded: str) -> int | None:
    years = []
    for first, second in _YEARS.findall(folded):
        follows = second and _full_year(second) == int(first) + 1
        years.append(int(first) + 1 if follows else int(first))
    return max(years or [_full_year(year) for year in _SHORT_YEAR.findall(folded)], default=None)


def _numeric(match: re.Match[str], day_first: bool) -> PrintedDate | None:
    first, second, year = int(match[1]), int(match[3]), _full_year(match[4])
    if len(match[4]) == 2 and (len(match[3]) == 1 and match[2] == "."):
        return None  # a section's number, such as 3.1.12
    if second > 12 or (first <= 12 and not day_first and match[2] != "."):
        first, second = second, first
    return _dated(match, year, second, first, ambiguous=first <= 12 and first != second and match[2] != ".")


def _dated(match: re.Match[str], year: int, month: int, day: int, *, ambiguous: bool = False) -> PrintedDate | None:
    try:
        return PrintedDate(date(year, month, day), match.start(), match.end(), ambiguous)
    except ValueError:
        return None


def _full_year(digits: str) -> int:
    year = int(digits.strip("-"))
    return year if year > 99 else year + (2000 if year < 70 else 1900)


@cache
def _month(name: str) -> int:
    return next(number for number in range(1, 13) if re.fullmatch(alternatives(f"month.{number}"), name))


def _month_names() -> str:
    names = "|".join(alternatives(f"month.{number}") for number in range(1, 13))
    return rf"(?<![a-z])(?P<month>{names})(?![a-z])"


@cache
def _worded_dates() -> tuple[re.Pattern[str], ...]:
    month, gap = _month_names(), r"[\s.,-]*(?:(?:of|del?)\s+)?"
    return (
        re.compile(rf"{_DAY}{gap}{month}{gap}(?P<year>{_YEAR}|(?<=[a-z]-)\d\d)(?!\d)"),
        re.compile(rf"{month}[\s.]*{_DAY}[\s,.]+(?P<year>{_YEAR})(?!\d)"),
    )


@cache
def _month_and_day() -> re.Pattern[str]:
    before = rf"(?:{_DAY}[\s.-]*(?:(?:of|de)\s+)?)?"
    return re.compile(rf"{before}{_month_names()}(?(day)|(?:[\s.]*(?P<late_day>[0-3]?\d)(?!\d))?)")


@cache
def _month_and_short_year() -> re.Pattern[str]:
    """ "Mar-24", "Mar '24" and "30 June 24"."""
    year = r"(?(day)\s['’]?|(?:-|\s?['’]))(?P<year>\d\d)(?!\d|.*\d{4})"
    return re.compile(rf"(?:{_DAY}\s)?{_month_names()}{year}")


@cache
def _counted_length() -> re.Pattern[str]:
    units = rf"(?:{alternatives('period.month')}|(?P<weeks>{alternatives('period.week')}))"
    return re.compile(rf"(?<!\S)(?<![$£€] )(?P<count>\d\d?) {units}(?!\S)")
