from dataclasses import replace
from datetime import date
from decimal import Decimal

import msgspec
import pytest

from extraction.checks.admin_rules import parse_rule
from extraction.checks.run import run_checks
from extraction.checks.supporting_figures import SupportingFigures
from extraction.fields import FieldSpec, FieldType
from extraction.run import extract
from extraction.values import ApprovedFiling, Value, plain
from tests.filings import REPORT_FIELDS, Filing, opened, write_pages

MINORITIES = {"minority_income": 120, "minority_equity": 300}
LAST_YEAR = date(2023, 12, 31)


@pytest.fixture
def read(tmp_path):
    def read(pages=None, **options):
        with opened(write_pages(tmp_path / "filing.pdf", pages or Filing(**options).pages())) as document:
            return extract(document, doc_type="annual_report", fields=REPORT_FIELDS)

    return read


def failures(extraction, corrections=None, **options):
    values = extraction.values | {name: Value(text) for name, text in (corrections or {}).items()}
    stored = msgspec.convert(msgspec.to_builtins(extraction.witnesses), SupportingFigures)
    checks = run_checks(values, fields=REPORT_FIELDS, doc_type="annual_report", supporting=stored, **options)
    return {check.name: check.message for check in checks if not check.passed}


def test_a_sound_filing_passes_every_kind_of_check_and_is_trusted_more_for_it(read):
    extraction = read(figures=MINORITIES)

    checks = run_checks(
        extraction.values, fields=REPORT_FIELDS, doc_type="annual_report", supporting=extraction.witnesses
    )

    assert all(check.passed for check in checks)
    assert {"total_assets_foots", "assets_equal_claims", "balance", "eps_fits", "net_income_agrees"} <= {
        c.name for c in checks
    }
    assert extraction.values["total_assets"].confidence == 0.99


def test_a_row_that_breaks_its_subtotal_fails_until_it_is_corrected(read):
    extraction = read(printed={"cash": "9,850"})

    assert failures(extraction)["cash_foots"] == "The rows do not add up to “Total assets”: they are 500,000,000 out."
    assert extraction.values["cash"].confidence <= 0.6
    assert failures(extraction, {"cash": "9350000000"}) == {}


def test_rounding_does_not_fail_a_subtotal(read):
    assert failures(read(printed={"cash": "9,351"})) == {}


@pytest.mark.parametrize(
    ("correction", "check"),
    [
        ({"total_equity": "20000000000"}, "balance"),
        ({"total_assets": "64000000000"}, "assets_equal_claims"),
        ({"eps_diluted": "215"}, "eps_fits"),
        ({"net_income": "8700000000"}, "net_income_agrees"),
        ({"cash": "70000000000"}, "cash_within_assets"),
    ],
)
def test_a_wrong_value_fails_its_check(read, correction, check):
    assert check in failures(read(), correction)


def test_earnings_per_share_that_are_printed_in_millions_fail_without_a_count_of_shares(read):
    extraction = read(labels={"shares": None})

    assert "eps_fits" not in failures(extraction)
    assert "far too small" in failures(extraction, {"eps_diluted": "0.00000215"})["eps_fits"]


def test_a_team_s_own_definitions_fail_nothing(read):
    theirs = {"capital_expenditure": "-4260000000", "net_income": "8720000000", "total_equity": "23500000000"}

    assert failures(read(figures=MINORITIES), theirs) == {}


def test_the_supporting_figures_follow_a_corrected_scale(read):
    extraction = read(scale_note="")
    money = [spec.name for spec in REPORT_FIELDS if spec.type == "money"]
    rescaled = {name: plain(extraction.values[name].amount * 1000) for name in money}

    assert failures(extraction, rescaled) == {}
    assert "balance" in failures(extraction, {"total_assets": rescaled["total_assets"]})


def test_a_check_chooses_the_runner_up_that_passes_it(read):
    cover, income, *others = Filing().pages()
    income.rows.append(("Diluted earnings per share", "2.15", "1.94"))
    income.rows[-3] = ("Diluted earnings per share", "9.40", "8.10")

    eps = read([cover, income, *others]).values["eps_diluted"]

    assert (eps.text, eps.runners_up[0].text) == ("2.15", "9.4")
    assert eps.doubts[0].startswith("Chosen over 9.4, which fails a check")


@pytest.mark.parametrize(
    ("approved", "restated"), [("77760000000", False), ("77760412000", False), ("77100000000", True)]
)
def test_the_comparative_must_tie_to_last_year_s_approved_value(read, approved, restated):
    history = [ApprovedFiling("annual_report", LAST_YEAR, {"revenue": approved})]

    assert failures(read(), history=history).get("revenue_ties", "").endswith("Restated?") == restated


def test_a_year_s_comparative_is_not_held_against_a_quarter_but_a_balance_is(read):
    history = [ApprovedFiling("quarterly_report", LAST_YEAR, {"revenue": "20000000000", "cash": "8000000000"})]

    assert list(failures(read(), history=history)) == ["cash_ties"]


def test_a_thousandfold_jump_is_a_scale_alarm(read):
    history = [ApprovedFiling("annual_report", date(2021, 12, 31), {"revenue": "80000000", "cash": "900000000"})]

    assert failures(read(), history=history) == {
        "revenue_scale": "Revenue is about 1,080 times larger than the last approved one, 80,000,000. "
        "Is the scale right?"
    }


def test_differences_from_an_upload_s_expected_values_fail(read):
    expected = {"revenue": "86400000000.00", "currency": "usd", "cash": "1", "eps_diluted": None, "unknown": "1"}

    assert list(failures(read(), expected=expected)) == ["cash_expected", "eps_diluted_expected"]


@pytest.mark.parametrize(("net", "passed"), [("0.45", True), ("0.5", True), ("0.55", False)])
def test_net_expenses_may_not_exceed_gross(net, passed):
    values = {"total_expense_ratio": Value("0.5"), "net_expense_ratio": Value(net)}

    (check,) = run_checks(
        values,
        fields=[FieldSpec(name, name, FieldType.PERCENT) for name in values],
        doc_type="fund_prospectus",
        supporting=SupportingFigures(),
    )

    assert check.passed == passed


@pytest.mark.parametrize(
    ("rule", "passed"),
    [
        ("cash <= total_assets", True),
        ("Cash ≥ total_assets", False),
        ("0 < abs(yield) / cash = 0.1", True),
        ("cash * 0.1 + 0.2 = 3.2", True),
    ],
)
def test_an_admin_s_rule_is_checked_exactly(rule, passed):
    amounts = {"cash": Decimal(30), "total_assets": Decimal(100), "yield": Decimal(-3)}

    assert parse_rule(rule, amounts).check(amounts, {name: name for name in amounts}).passed == passed


def test_a_rule_says_nothing_about_blanks_or_a_zero_divisor(read):
    rules = [parse_rule("revenue / cash < 1", ["revenue", "cash"])]
    extraction = read()
    blank = replace(extraction, values=extraction.values | {"cash": Value()})

    assert "rule: revenue / cash < 1" in failures(extraction, rules=rules)
    assert failures(blank, rules=rules) == failures(extraction, {"cash": "0"}, rules=rules) == {}


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("cash", "compares nothing"),
        ("cash <=", "cannot be read"),
        ("", "cannot be read"),
        ("cash < revenu", "“revenu” is not"),
        ("1 < 2", "names no field"),
        ("cash < 1,000", "without separators"),
        ("cash ** 9 > 1", "rules cannot"),
        ("cash < 1e999", "rules cannot"),
        ("open('x') > cash", "rules cannot"),
        ("cash + " * 60 + "1 > 0", "at most 300"),
    ],
)
def test_a_bad_rule_is_refused_with_its_cause(rule, cause):
    with pytest.raises(ValueError, match=cause):
        parse_rule(rule, ["cash"])


def test_a_text_of_digits_is_not_checked_as_an_amount():
    def names(field_type):
        checks = run_checks(
            {"reference": Value("900123")},
            fields=[FieldSpec("reference", "Reference", field_type)],
            doc_type="order",
            supporting=SupportingFigures(),
            history=[ApprovedFiling("order", date(2023, 12, 31), {"reference": "1200"})],
        )
        return [check.name for check in checks]

    assert (names(FieldType.TEXT), names(FieldType.COUNT)) == ([], ["reference_scale"])


@pytest.mark.parametrize(("found", "passed"), [("AA+", False), ("aa-", True)])
def test_an_expected_text_is_compared_with_its_signs(found, passed):
    (check,) = run_checks(
        {"rating": Value(found)},
        fields=[FieldSpec("rating", "Rating", FieldType.TEXT)],
        doc_type="order",
        supporting=SupportingFigures(),
        expected={"rating": "AA-"},
    )
    assert check.passed is passed


def test_a_check_calls_a_field_by_its_label():
    fields = [FieldSpec("sg_and_a", "SG&A", FieldType.MONEY)]
    history = [ApprovedFiling("annual_report", LAST_YEAR, {"sg_and_a": "5"})]
    options = {"doc_type": "annual_report", "supporting": SupportingFigures(), "expected": {"sg_and_a": "5"}}

    checks = run_checks({"sg_and_a": Value("5000")}, fields=fields, history=history, **options)

    assert ["SG&A" in check.message for check in checks] == [True, True]
