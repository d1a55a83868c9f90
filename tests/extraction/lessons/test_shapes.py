import pytest

from extraction.fields import FieldSpec, FieldType
from extraction.lessons.shapes import learn_shape, misfit
from extraction.values import Value


def verdict(field_type, approved, text):
    spec = FieldSpec("field", "Field", field_type)
    shape = learn_shape(spec, [spec], [{"field": each} for each in approved])
    return misfit(spec, shape, {"field": Value(text)}, {"field": "Field"})


@pytest.mark.parametrize(
    ("field_type", "approved", "text", "objection"),
    [
        (FieldType.TEXT, ["386136", "2479130"], "26588159", None),
        (FieldType.TEXT, ["386136", "2479130"], "386136-1", "not written like"),
        (FieldType.TEXT, ["386136", "2479130"], "Please confirm", "not written like"),
        (FieldType.TEXT, ["Quay Motors", "Summit Dairy"], "O'Neil & Sons, Ltd.", None),
        (FieldType.TEXT, ["Quay Motors", "Summit Dairy"], "Lake Glass (1348)", "not written like"),
        (FieldType.TEXT, ["Quay Motors", "Summit Dairy"], "All orders are subject to our terms", "much longer"),
        (FieldType.TEXT, ["Quay Motors", "Summit Dairy"], "All", "much shorter"),
        (FieldType.MONEY, ["4180", "72650"], "-310", None),
        (FieldType.MONEY, ["4180", "72650"], "0", None),
        (FieldType.MONEY, ["4180", "72650"], None, None),
        (FieldType.MONEY, ["4180", "72650"], "18", "much smaller"),
        (FieldType.MONEY, ["4180", "72650"], "4180000", "much larger"),
        (FieldType.MONEY, ["0", "0"], "4180000", None),
    ],
)
def test_a_value_is_compared_with_the_pattern_and_size_of_approved_ones(field_type, approved, text, objection):
    found = verdict(field_type, approved, text)
    assert found is None if objection is None else objection in found
