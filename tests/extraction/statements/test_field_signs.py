import pytest

from extraction.fields import FieldSpec, FieldType
from extraction.geometry import WHOLE_PAGE, Spot
from extraction.statements.field_signs import with_field_sign
from extraction.values import Evidence, Origin, Value


def printed(text, *, page=1, row="Other", **more):
    return Value(text, evidence=Evidence(Spot(page, WHOLE_PAGE, text), Spot(page, WHOLE_PAGE, row)), **more)


REVERSED = printed("30", negated=True, origin=Origin.MEMORY)


@pytest.mark.parametrize(
    ("name", "description", "clicked", "replaced", "signed"),
    [
        ("capital_expenditure", "", printed("-10"), Value(), "10"),
        ("capital_expenditure", "", printed("10"), printed("-7", origin=Origin.MEMORY), "-10"),
        ("buybacks", "Cash spent on own shares, as a positive amount.", printed("-10"), Value(), "10"),
        ("profit", "Negative for a loss.", printed("10"), Value(), "10"),
        ("net_income", "", printed("-10"), printed("7"), "-10"),
        ("net_income", "", printed("10", row="Net loss"), Value(), "-10"),
        ("tax", "", printed("-10"), REVERSED, "10"),
        ("tax", "", printed("-30", page=9), REVERSED, "30"),
        ("tax", "", printed("-10", page=9), REVERSED, "-10"),
    ],
)
def test_a_clicked_figure_takes_the_field_s_sign(name, description, clicked, replaced, signed):
    assert with_field_sign(clicked, FieldSpec(name, name, FieldType.MONEY, description), replaced).text == signed
