from decimal import Decimal

import pytest
from babel.numbers import format_decimal
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.text.numbers import Unit, cell_number, decimal_mark_shown_by, digits_in

seeded = settings(derandomize=True, deadline=None, max_examples=200, database=None)
DECIMAL_MARKS = {"en_US": ".", "en_IN": ".", "de_CH": ".", "de_DE": ",", "fr_FR": ",", "nl_NL": ",", "sv_SE": ","}
amounts = st.builds(lambda digits, places: Decimal(digits).scaleb(-places), st.integers(1, 10**15), st.integers(0, 4))


def spelt(amount, locale):
    if locale == "de_CH":
        return spelt(amount, "en_US").replace(",", "’")
    return format_decimal(amount, "#,##,##0.####" if locale == "en_IN" else "#,##0.####", locale)


@seeded
@given(amounts, st.sampled_from(sorted(DECIMAL_MARKS)), st.sampled_from(["{}", "({})", "-{}", "−{}", "{}-", "$ ({})"]))
def test_any_amount_is_read_back_from_any_country_s_spelling(amount, locale, form):
    printed = form.format(spelt(amount, locale))

    assert cell_number(printed, DECIMAL_MARKS[locale]).amount == (amount if form == "{}" else -amount)


@seeded
@given(amounts, st.sampled_from(sorted(DECIMAL_MARKS)))
def test_a_spelling_either_has_one_reading_or_says_that_it_has_two(amount, locale):
    printed = spelt(amount, locale)
    with_point, with_comma = cell_number(printed, "."), cell_number(printed, ",")

    assert with_point.depends_on_mark == (with_point.amount != with_comma.amount)


@seeded
@given(st.text("0123456789.,'()-−$%e ²٣", max_size=12))
def test_any_text_gives_a_finite_number_or_none(text):
    number = cell_number(text)

    assert number is None or number.amount.is_finite()


@pytest.mark.parametrize(
    ("printed", "amount", "unit"),
    [
        ("—", "0", None),
        ("Nil", "0", None),
        ("(12.5)p", "-12.5", Unit.CENTS),
        ("4.1 %", "4.1", Unit.PERCENT),
        ("1,200(a)", "1200", None),
        ("(5)", "-5", None),
        ("HK124.0 cents", "124", Unit.CENTS),
        ("1.5pp", "1.5", Unit.PERCENT),
        (".75", "0.75", None),
        ("△1,200", "-1200", None),
    ],
)
def test_dashes_units_and_other_signs(printed, amount, unit):
    number = cell_number(printed)

    assert (number.amount, number.unit) == (Decimal(amount), unit)


@pytest.mark.parametrize(
    "printed", ["", "12abc", "NaN", "1e9", "31.12.2023", "12/16", "1,23,45", "5,16,34", "12)", "1 2"]
)
def test_dates_and_lists_of_notes_are_not_numbers(printed):
    assert cell_number(printed) is None


def test_only_numbers_with_one_reading_show_the_decimal_mark():
    assert decimal_mark_shown_by(["18.000", "2.345,60"]) == ","
    assert decimal_mark_shown_by(["18.000", "1,234,567"]) == "."
    assert decimal_mark_shown_by(["18.000", "412"]) is None


def test_a_number_that_starts_a_line_is_no_part_of_the_one_that_ends_the_line_before():
    assert [each[0] for each in digits_in("Bolts 45,333\n3,435 Nuts 93,435", Decimal(3435))] == ["3,435"]
