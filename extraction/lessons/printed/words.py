"""The words of headings and labels, without what changes from one filing to the next."""

import re
from functools import lru_cache

from extraction.geometry import WHOLE_PAGE, Spot
from extraction.tables.scale_notes import scale_note_in
from extraction.text.dates import Period, parse_period
from extraction.text.labels import YEAR_MARK, is_a, label_key, label_words, letters, spelling_key
from extraction.text.vocabulary import has_word, words_of

YEAR = re.compile(r"(?<![\d,.])(?:19|20)\d\d(?![,.]?\d)")
_MARKS = re.compile(r"(?:\s*(?:\((?:\d{1,2}|[a-z])(?:, ?(?:\d{1,2}|[a-z]))*\),?|[*†‡:¹²³]))+$")
_BRACKETED = re.compile(r"\s*\([^()]*\)")
_YEARS_AROUND = 9
# Any year will do to count from, where it does not matter which.
SOME_YEAR = 2000


def without_marks(label: str) -> str:
    """Without the footnote marks and the colon at its end, or a "(continued)"."""
    label = _BRACKETED.sub(lambda aside: "" if has_word("page.continued", aside[0]) else aside[0], label)
    return _MARKS.sub("", label) or label


@lru_cache(maxsize=20_000)
def topic(text: str) -> str:
    """What a heading says besides its period and scale. It is empty for "Year ended June 30, 2024 (in millions)"."""
    text = without_marks(
        _BRACKETED.sub(lambda aside: "" if _is_scale(aside[0]) else aside[0], with_years(text, SOME_YEAR))
    )
    words = text.split()
    if parse_period(text) != Period() or all(map(_is_time_word, filter(letters, words))):
        words = [word for word in words if not _is_time_word(word) and not _is_part_of_date(word)]
    text = " ".join(words).strip(" ,")
    return text if label_key(text) and not (_is_scale(text) and len(words) < 5) else ""


@lru_cache(maxsize=4096)
def title_subject(title: str) -> str:
    """What a table's title says that it is about: "Rents" for "The following table shows rents for 2024:"."""
    return " ".join(word for word in label_words(topic(title)) if word not in words_of("label.introducing"))


def is_period(text: str) -> bool:
    """Whether it gives a year, and says nothing else."""
    return parse_period(text).year is not None and not topic(text)


def with_relative_years(text: str, year: int | None) -> str:
    """As `relative_years`, but as far ahead as a table of maturities goes."""

    def relative(match: re.Match[str]) -> str:
        offset = int(match[0]) - (year or 0)
        return match[0] if abs(offset) > _YEARS_AROUND else f"[year{offset:+d}]" if offset else "[year]"

    return YEAR.sub(relative, text)


def with_years(text: str, year: int) -> str:
    return YEAR_MARK.sub(lambda mark: str(year + int(mark[0][5:-1] or 0)), text)


@lru_cache(maxsize=50_000)
def name_key(label: str) -> str:
    """For a label with relative years. One that is only a code or a number keeps its digits."""
    return label_key(label) or spelling_key(label)


@lru_cache(maxsize=50_000)
def name_key_of_any_year(label: str) -> str:
    return name_key(YEAR.sub("[year]", YEAR_MARK.sub("[year]", label)))


def _is_scale(text: str) -> bool:
    return scale_note_in(Spot(0, WHOLE_PAGE, text)) is not None


def _is_part_of_date(word: str) -> bool:
    return (
        YEAR.search(word) is not None
        or re.fullmatch(r"\W*[\d./-]+(?:st|nd|rd|th)?\W*|[A-Z]{1,2}\d{1,2}", word) is not None
    )


def _is_time_word(word: str) -> bool:
    keys = ("period.word", "period.month", "period.week", "period.months_12", *(f"month.{n}" for n in range(1, 13)))
    return any(is_a(key, word) for key in keys)
