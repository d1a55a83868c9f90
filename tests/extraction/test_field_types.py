from contextlib import suppress
from datetime import date
from decimal import Decimal

import pytest
from babel.dates import format_date
from babel.numbers import format_decimal
from hypothesis import given
from hypothesis import strategies as st

from extraction.errors import NotUnderstoodError
from extraction.field_types import LITERAL
from extraction.fields import FieldSpec, FieldType

MONEY, PER_SHARE, COUNT, PERCENT, DATE, TEXT, BOOLEAN, _ = (FieldSpec("any", "Any", kind) for kind in FieldType)
CURRENCY = FieldSpec("currency", "Currency", FieldType.TEXT)


def understand(typed, field):
    return field.handler.parse(typed)


@pytest.mark.parametrize(
    ("field", "typed", "meant"),
    [
        (MONEY, "0", "0"),
        (MONEY, "-0.00", "0"),
        (MONEY, "312.50", "312.5"),
        (MONEY, "(12)", "-12"),
        (MONEY, "1.2bn", "1200000000"),
        (MONEY, "450k", "450000"),
        (MONEY, "$1,234", "1234"),
        (MONEY, "1.234,50", "1234.5"),
        (MONEY, " 1 234 ", "1234"),
        (MONEY, "1\u202f234\u00a0567", "1234567"),
        (MONEY, "−7,215", "-7215"),
        (MONEY, "7,215-", "-7215"),
        (MONEY, "$(7,215)", "-7215"),
        (MONEY, "(7,215) million", "-7215000000"),
        (MONEY, "-US$ 3.5 M", "-3500000"),
        (MONEY, "1.234bn", "1234000000"),
        (MONEY, "86,400m", "86400000000"),
        (MONEY, "1,5 Mio. €", "1500000"),
        (MONEY, "CHF 12’480.50", "12480.5"),
        (MONEY, "Rs. 1,23,456 lakhs", "12345600000"),
        (MONEY, "１２３", "123"),
        (MONEY, "Rs.500", "500"),
        (MONEY, "TEUR 450", "450000"),
        (COUNT, "1.234.567 shares", "1234567"),
        (PER_SHARE, "12.5p", "0.125"),
        (PER_SHARE, "0,434", "0.434"),
        (PER_SHARE, "1.234", "1.234"),
        (PER_SHARE, ".52", "0.52"),
        (PER_SHARE, "USD.50", "0.5"),
        (PER_SHARE, "$.52", "0.52"),
        (PERCENT, "0,45 %", "0.45"),
        (PERCENT, "45 bps", "0.45"),
        (DATE, "31 Dec 2024", "2024-12-31"),
        (DATE, "Dec. 31, 2024", "2024-12-31"),
        (DATE, "31. Dezember 2024", "2024-12-31"),
        (DATE, "31-Dec-24", "2024-12-31"),
        (DATE, "12/31/2024", "2024-12-31"),
        (DATE, "31/12/2024", "2024-12-31"),
        (DATE, "3/31/12", "2012-03-31"),
        (DATE, "31.3.99", "1999-03-31"),
        (DATE, "04/04/2024", "2024-04-04"),
        (DATE, "03.04.2024", "2024-04-03"),
        (DATE, "2024-03-04", "2024-03-04"),
        (DATE, "20240304", "2024-03-04"),
        (TEXT, "  Société   Générale ", "Société Générale"),
        (TEXT, "0000123456", "0000123456"),
        (CURRENCY, "usd", "USD"),
        (CURRENCY, "€", "EUR"),
    ],
)
def test_a_value_is_understood_as_the_person_meant_it(field, typed, meant):
    assert understand(typed, field) == meant


@pytest.mark.parametrize(
    ("field", "typed", "cause"),
    [
        (DATE, "03/04/2024", "could be 4 Mar 2024 or 3 Apr 2024"),
        (DATE, "31/02/2024", "no such day"),
        (DATE, "31-12-24", "four digits"),
        (DATE, "3/4/12", "could be 4 Mar 2012 or 3 Apr 2012"),
        (DATE, "December 2024", "not a whole"),
        (DATE, "yesterday", "not a whole"),
        (DATE, "1 May 2023 and 1 May 2024", "not a whole"),
        (DATE, "0024-12-31", "year"),
        (MONEY, "12abc", "“abc” has no meaning"),
        (MONEY, "NaN", "not a number"),
        (MONEY, "Infinity", "not a number"),
        (MONEY, "1e999", "not a number"),
        (MONEY, "", "nothing was typed"),
        (MONEY, "1,23,4", "not grouped"),
        (MONEY, "1,234,56", "not grouped"),
        (MONEY, "18.000", "Type 18000 or 18.0000"),
        (MONEY, "(12", "sign"),
        (MONEY, "-(12)", "sign"),
        (MONEY, "1k m", "more than one unit"),
        (MONEY, "5 (m)", "sign"),
        (MONEY, "12*", "has no meaning"),
        (MONEY, "TEUR 1.234", "two things"),
        (MONEY, "12.500 T€", "two things"),
        (MONEY, "1.234 Mio.", "two things"),
        (CURRENCY, "EUR or USD", "three-letter"),
        (CURRENCY, "Q£", "three-letter"),
        (MONEY, "5%", "“%” has no meaning"),
        (MONEY, "120²", "not a digit"),
        (MONEY, "9" * 25, "more than 20 digits"),
        (PER_SHARE, "1,234", "two things"),
        (PERCENT, "$5", "no meaning"),
        (CURRENCY, "$", "three-letter"),
        (TEXT, "x" * 1001, "too many"),
    ],
)
def test_a_value_that_is_unclear_is_refused_with_its_cause(field, typed, cause):
    with pytest.raises(NotUnderstoodError, match=cause):
        understand(typed, field)


def test_a_plain_decimal_from_a_program_is_taken_literally():
    assert MONEY.handler.parse("18.000", LITERAL) == "18"


@given(
    st.decimals(-(10**15), 10**15, places=2),
    st.sampled_from(["en_US", "de_DE", "fr_FR", "en_IN", "sv_SE", "es_ES"]),
)
def test_an_amount_reads_the_same_in_any_locale(amount, locale):
    pattern = "#,##,##0.00" if locale == "en_IN" else "#,##0.00"
    assert Decimal(understand(format_decimal(amount, pattern, locale), MONEY)) == amount
    assert Decimal(understand(f"{amount:,}".replace(",", "'"), MONEY)) == amount


@given(st.dates(date(1950, 1, 1), date(2099, 12, 31)), st.sampled_from(["en_US", "en_GB", "de", "fr", "es", "nl"]))
def test_a_written_date_reads_the_same_in_any_locale(day, locale):
    assert understand(format_date(day, "long", locale), DATE) == day.isoformat()


@given(st.text("0123456789.,' -()$kme%/²٣", max_size=14) | st.text(max_size=8), st.sampled_from([MONEY, PERCENT, DATE]))
def test_whatever_is_understood_is_understood_again_unchanged(typed, field):
    with suppress(NotUnderstoodError):
        once = understand(typed, field)
        try:
            again = field.handler.parse(once, LITERAL)
        except NotUnderstoodError:
            again = None
        assert again == once


def test_an_isin_must_have_its_form_and_check_digit():
    handler = FieldSpec("isin", "ISIN", FieldType.TEXT).handler

    assert handler.parse("xs 0000 0000 09") == handler.example
    for typed in ("not an isin", "XS0000000008"):
        with pytest.raises(NotUnderstoodError, match="is not an ISIN"):
            handler.parse(typed)
