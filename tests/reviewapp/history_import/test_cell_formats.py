from decimal import Decimal

import pytest

from extraction.errors import NotUnderstoodError
from extraction.field_types import UNKNOWN
from extraction.fields import FieldSpec, FieldType
from reviewapp.history_import.cell_formats import read_cell
from reviewapp.sheets.reading import Number

MONEY, PERCENT, TEXT = (FieldSpec("f", "F", each) for each in (FieldType.MONEY, FieldType.PERCENT, FieldType.TEXT))
ACCOUNTING = '_(* #,##0_);_(* (#,##0);_(* "-"??_);_(@_)'


@pytest.mark.parametrize(
    ("field", "stored", "number_format", "meant"),
    [
        (PERCENT, "0.0118", r"0.00%_);\(0.00%\)", "1.18"),
        (PERCENT, "-0.0118", r"0.00%_);\(0.00%\)", "-1.18"),
        (PERCENT, "0.0118", r"0.00\ %", "1.18"),
        (PERCENT, "0.0118", r'0.0%;\(0.0%\);"-"', "1.18"),
        (PERCENT, "0", r'0.0%;\(0.0%\);"-"', "0"),
        (PERCENT, "0.0018", "0%", "0.18"),
        (PERCENT, "1.18", '0.00"%"', "1.18"),
        (PERCENT, "1.18", r"0.00\%", "1.18"),
        (PERCENT, "1.18", "0.00_%", "1.18"),
        (PERCENT, "118", '0" bps"', "1.18"),
        (MONEY, "86400123", "General", "86400123"),
        (MONEY, "86400123", "#,##0,", "86400123"),
        (MONEY, "400", "#,##0,,", "400"),
        (MONEY, "86400123", '$#,##0.0,,"m"', "86400123"),
        (MONEY, "86400", '[>=1000000]0.0,,"M";[>=1000]0.0,"K";0', "86400"),
        (MONEY, "86.4", '0.0" m"', "86400000"),
        (MONEY, "86400123", "0.00E+00", "86400123"),
        (MONEY, "1234.56", "[$€-407] #,##0", "1234.56"),
        (MONEY, "-1234", ACCOUNTING, "-1234"),
        (MONEY, "-1234", "#,##0;[Red]#,##0", "-1234"),
        (MONEY, "1234", "(#,##0);#,##0", "-1234"),
        (TEXT, "320193", "0000000000", "0000320193"),
        (TEXT, "5493001234567", "General", "5493001234567"),
        (TEXT, "2.75", "0", "2.75"),
    ],
)
def test_a_cell_means_what_it_shows_and_keeps_its_stored_digits(field, stored, number_format, meant):
    assert read_cell(Number(Decimal(stored), number_format), field, UNKNOWN) == meant


@pytest.mark.parametrize(
    "cell", ["86,400.5", "86.4005m", Number(Decimal("86400.5"), "#,##0"), Number(Decimal(86400500), "#,##0,")]
)
def test_a_stated_scale_is_applied_once(cell):
    assert read_cell(cell, MONEY, UNKNOWN, Decimal(1000)) == "86400500"


@pytest.mark.parametrize(
    ("stored", "number_format", "cause"),
    [("0.128", "0.0%_)", "“%” has no meaning"), ("0.128", '0.0%" up"', "unclear"), ("1E+300", "0.00", "digits")],
)
def test_a_cell_that_shows_no_amount_is_refused(stored, number_format, cause):
    with pytest.raises(NotUnderstoodError, match=cause):
        read_cell(Number(Decimal(stored), number_format), MONEY, UNKNOWN)


@pytest.mark.parametrize("dash", ["-", "$ -", "–"])
def test_the_accounting_dash_is_zero(dash):
    assert read_cell(dash, MONEY, UNKNOWN) == "0"
