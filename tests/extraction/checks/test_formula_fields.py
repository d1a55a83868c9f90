from datetime import date
from decimal import Decimal

import pytest

from extraction.checks.formulas import formulas_using, parse_formulas, worked_out
from extraction.fields import FieldSpec, FieldType
from extraction.values import Blank, Comparative, Value


def fields_with(**formulas):
    read = [FieldSpec(name, name.title(), FieldType.MONEY) for name in ("sales", "costs", "yield")]
    worked_out = [FieldSpec(name, name.title(), FieldType.MONEY, formula=text) for name, text in formulas.items()]
    return [*worked_out, *read, FieldSpec("day", "Day", FieldType.DATE)]


def test_a_formula_comes_after_those_that_it_names():
    fields = fields_with(margin="=Profit ÷ sales * 100", profit="sales - abs(costs) + yield - costs")

    terms = [(name, formula.terms) for name, formula in parse_formulas(fields).items()]

    assert terms == [("profit", ("sales", "costs", "yield")), ("margin", ("profit", "sales"))]
    assert [field.name for field in formulas_using("sales", fields)] == ["margin", "profit"]


@pytest.mark.parametrize(
    ("formulas", "cause"),
    [
        ({"a": "a + sales"}, "circular: “A” needs “A”"),
        ({"a": "b", "b": "c", "c": "a + sales"}, "circular: “A” needs “B”, which needs “C”, which needs “A”"),
        ({"a": "1 + 2"}, "A: The formula names no field"),
        ({"a": "sale"}, "“sale” is not a numeric field of this type. Choose from: costs, sales, yield."),
        ({"a": "day + 1"}, "“day” is not a numeric field"),
        ({"a": "sales +"}, "cannot be read"),
        ({"a": "sales\x00"}, "cannot be read"),
        ({"a": "sales > costs"}, "formulas cannot"),
        ({"a": "sales * '2'"}, "formulas cannot"),
        ({"a": "sales ** 2"}, "formulas cannot"),
    ],
)
def test_a_bad_formula_is_refused_with_its_cause(formulas, cause):
    with pytest.raises(ValueError, match=cause):
        parse_formulas(fields_with(**formulas))


def result(formula, sales, costs=Value("1")):  # noqa: B008
    values = {"sales": sales, "costs": costs, "yield": Value(), "day": Value()}
    return worked_out(values, fields_with(a="b", b=formula))["a"]


@pytest.mark.parametrize(
    ("formula", "sales", "costs", "text"),
    [
        ("sales + costs", "0.1", "0.2", "0.3"),
        ("sales - costs", "99999999999999999999.99999999", "0.00000001", "99999999999999999999.99999998"),
        ("sales * 1.00000000000000000001", "1000000000000", "1", "1000000000000.00000001"),
        ("sales / costs", "2", "3", "0.66666667"),
        ("sales / costs * costs", "10000000000000000000", "3", "10000000000000000000"),
        ("-sales / costs", "0.00000001", "2", "-0.00000001"),
        ("-sales / costs", "0.00000001", "3", "0"),
        ("sales / costs", "2", "0", None),
        ("sales * costs", "10000000000", "10000000000", None),
    ],
)
def test_a_result_is_exact_and_is_rounded_once(formula, sales, costs, text):
    assert result(formula, Value(sales), Value(costs)).text == text


def test_a_blank_term_gives_a_blank_that_claims_no_more_than_the_terms_do():
    absent = Value(absent=True)
    others = (Value("1"), absent, Value(), Value(unreadable=True))

    blanks = [result("sales + costs", absent, other).blank for other in others]

    assert blanks == [Blank.NOT_REPORTED, Blank.NOT_REPORTED, Blank.NOT_FOUND, Blank.UNREADABLE]


def test_a_result_has_the_doubts_and_the_comparatives_of_its_terms():
    def with_prior(text, prior):
        return Value(text, comparatives=(Comparative(date(2023, 12, 31), 12, Decimal(prior)),))

    value = result("sales - costs", with_prior("9", "7").doubted("Which year?"), with_prior("4", "3"))

    assert (value.text, value.needs_attention, value.comparatives[0].amount) == ("5", True, 4)


def test_only_a_numeric_field_has_a_formula():
    with pytest.raises(ValueError, match="“Name” is not a numeric field"):
        parse_formulas([*fields_with(), FieldSpec("name", "Name", FieldType.TEXT, formula="sales")])
