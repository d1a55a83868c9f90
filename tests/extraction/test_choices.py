import pytest

from extraction.choices import checked_choices
from extraction.errors import NotUnderstoodError
from extraction.field_types import LITERAL
from extraction.fields import FieldSpec, FieldType

AUDITED = FieldSpec("audited", "Audited", FieldType.BOOLEAN)
METHOD = FieldSpec("method", "Method", FieldType.CHOICE, choices=("Bank transfer", "Bank", "Chèque"))


@pytest.mark.parametrize(
    ("field", "typed", "stored"),
    [
        (AUDITED, "Yes", "true"),
        (AUDITED, "TRUE", "true"),
        (AUDITED, "n", "false"),
        (AUDITED, " no. ", "false"),
        (METHOD, "bank  transfer", "Bank transfer"),
        (METHOD, "cheque", "Chèque"),
    ],
)
def test_a_typed_answer_is_stored_in_one_spelling(field, typed, stored):
    assert field.handler.parse(typed) == stored


@pytest.mark.parametrize(
    ("field", "typed", "cause"),
    [(AUDITED, "maybe", "neither"), (AUDITED, "y", "neither"), (AUDITED, "1", "neither"), (METHOD, "Ban", "“Bank”")],
)
def test_any_other_answer_is_refused(field, typed, cause):
    with pytest.raises(NotUnderstoodError, match=cause):
        field.handler.parse(typed, LITERAL)


def test_a_list_of_choices_is_tidied():
    assert checked_choices(FieldType.CHOICE, [" AA+ ", "", "AA-", "Not  rated"]) == ["AA+", "AA-", "Not rated"]
    assert checked_choices(FieldType.BOOLEAN, [" "]) == []


@pytest.mark.parametrize(
    ("field_type", "choices", "cause"),
    [
        (FieldType.CHOICE, ["Only"], "from 2"),
        (FieldType.CHOICE, ["Cash", "CASH."], "are one choice"),
        (FieldType.CHOICE, ["Cash", "--"], "a letter or a digit"),
        (FieldType.CHOICE, ["Cash", "a\x00"], "cannot be shown"),
        (FieldType.CHOICE, ["Cash", "x" * 121], "longer than"),
        (FieldType.TEXT, ["Cash", "Card"], "Only a field"),
    ],
)
def test_a_bad_list_of_choices_is_refused_with_its_cause(field_type, choices, cause):
    with pytest.raises(NotUnderstoodError, match=cause):
        checked_choices(field_type, choices)
