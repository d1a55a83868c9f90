import pytest

from extraction.checks.formulas import formulas_using, parse_formulas
from extraction.fields import FieldSpec, FieldType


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


def test_only_a_numeric_field_has_a_formula():
    with pytest.raises(ValueError, match="“Name” is not a numeric field"):
        parse_formulas([*fields_with(), FieldSpec("name", "Name", FieldType.TEXT, formula="sales")])
