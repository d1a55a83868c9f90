from datetime import date

import pytest
from babel.dates import format_date
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.text.dates import find_dates, parse_period, years_earlier

seeded = settings(derandomize=True, deadline=None, max_examples=300, database=None)
days = st.dates(date(1990, 1, 1), date(2060, 12, 31))


def days_in(text, **options):
    return [printed.day for printed in find_dates(text, **options)]


@seeded
@given(
    days, st.sampled_from(["en_US", "en_GB", "de_DE", "fr_FR", "es_ES", "nl_NL"]), st.sampled_from(["medium", "long"])
)
def test_any_day_is_read_back_from_any_language(day, locale, length):
    assert days_in(f"Year ended {format_date(day, length, locale)} (audited)") == [day]


@seeded
@given(days, st.sampled_from(["%d/%m/%Y", "%d-%m-%Y", "%d.%m.%Y", "%Y-%m-%d", "%d-%b-%y"]))
def test_any_day_is_read_back_from_digits(day, pattern):
    assert days_in(day.strftime(pattern)) == [day]


@seeded
@given(st.text("0123456789./-, QHFYMarchJune²", max_size=24))
def test_any_heading_gives_a_real_day_or_none(text):
    end = parse_period(text).end

    assert end is None or 1900 <= end.year < 2200


def test_a_date_that_reads_either_way_says_so():
    assert [printed.ambiguous for printed in find_dates("03/04/2024, 13/04/2024 and 03.04.2024")] == [
        True,
        False,
        False,
    ]
    assert days_in("03/04/2024", day_first=False) == [date(2024, 3, 4)]


@pytest.mark.parametrize("text", ["31 February 2024", "March 2024", "Note 3.1.12"])
def test_text_without_a_whole_real_date_has_none(text):
    assert days_in(text) == []


@pytest.mark.parametrize(
    ("heading", "year", "end", "months"),
    [
        ("Three Months Ended June 30, 2023", 2023, date(2023, 6, 30), 3),
        ("53 Weeks Ended September 3, 2017", 2017, date(2017, 9, 3), 12),
        ("13 weeks to 2nd May 2020", 2020, date(2020, 5, 2), 3),
        ("FY2024 (January 1, 2024 to December 31, 2024)", 2024, date(2024, 12, 31), 12),
        ("Jan–Sep 2024", 2024, date(2024, 9, 30), 9),
        ("1.4.–30.6.2024", 2024, date(2024, 6, 30), 3),
        ("01.01.2024 - 30.06.2024", 2024, date(2024, 6, 30), 6),
        ("2023/24 £m", 2024, None, None),
        ("Q3 FY24", 2024, None, 3),
        ("9M 2024", 2024, None, 9),
        ("3T24", 2024, None, 3),
        ("1S24", 2024, None, 6),
        ("jan-set 2024", 2024, date(2024, 9, 30), 9),
        ("as set out 2024", 2024, None, None),
        ("YTD Q3 2024", 2024, None, 9),
        ("Q1–2 2024", 2024, None, 6),
        ("Q1-Q4 2024", 2024, None, 12),
        ("1H24", 2024, None, 6),
        ("4-6/2024", 2024, date(2024, 6, 30), 3),
        ("1. Halbjahr 2024", 2024, None, 6),
        ("Note 12 £m", None, None, None),
    ],
)
def test_a_heading_gives_what_it_can_of_its_period(heading, year, end, months):
    period = parse_period(heading)

    assert (period.year, period.end, period.months) == (year, end, months)


def test_the_end_of_february_stays_the_end_of_february():
    assert years_earlier(date(2025, 2, 28), 1) == date(2024, 2, 29)
