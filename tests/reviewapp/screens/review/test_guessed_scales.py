import pytest

from memory.models import Episode, EpisodeStatus
from reviewapp.workflow import decisions
from tests.filings import Sheet
from tests.reviewapp.screens.filings import address, box_of, post, save, value_of

UNSCALED = Sheet("Summary", ["2024", "2023"], [("Spending", "3,333", "11"), ("Other", "77", "12")])


def pick(document, page, printed):
    return {"kind": "picked", "picks": [{"page": page, "box": box_of(document, page, printed)}]}


def flags(document):
    document.refresh_from_db()
    return document.open_flags


@pytest.fixture
def guessed(filed, as_reviewer):
    document = filed(extra_pages=[UNSCALED])
    save(as_reviewer, document, "capital_expenditure", **pick(document, 5, "3,333"))
    return document


def test_a_click_whose_scale_is_a_guess_stays_flagged_until_it_is_accepted(guessed, as_reviewer):
    assert (value_of(guessed, "capital_expenditure"), flags(guessed)) == ("3333000000", 1)
    assert "The scale is a guess" in as_reviewer.get(address(guessed)).text
    save(as_reviewer, guessed, "capital_expenditure", kind="note", note="From the summary")
    save(as_reviewer, guessed, "capital_expenditure", kind="signed", negative=True)
    assert flags(guessed) == 1

    post(as_reviewer, guessed, "accept", "capital_expenditure")
    assert (value_of(guessed, "capital_expenditure"), flags(guessed)) == ("-3333000000", 0)
    post(as_reviewer, guessed, "undo")
    assert flags(guessed) == 1


def test_choosing_a_scale_settles_the_guess(guessed, as_reviewer):
    save(as_reviewer, guessed, "capital_expenditure", kind="scaled", scale="1000")

    assert (value_of(guessed, "capital_expenditure"), flags(guessed)) == ("3333000", 0)


def test_a_click_on_spending_in_brackets_saves_the_field_s_sign(filed, as_reviewer):
    document = filed()
    save(as_reviewer, document, "capital_expenditure", **pick(document, 4, "(3,834)"))

    assert (value_of(document, "capital_expenditure"), flags(document)) == ("3834000000", 0)


def test_a_figure_typed_as_printed_into_a_blank_is_offered_in_its_table_s_scale(filed, as_reviewer):
    document = filed(labels={"total_liabilities": None})
    typed = {"kind": "typed", "text": "5,120"}

    offer = save(as_reviewer, document, "total_liabilities", route="preview", **typed).json()["preview"]
    assert "The table is in millions" in offer and "5,120,000,000" in offer
    save(as_reviewer, document, "total_liabilities", **typed)
    assert (value_of(document, "total_liabilities"), flags(document)) == ("5120", 1)
    save(as_reviewer, document, "total_liabilities", **typed, in_table_scale=True)
    assert (value_of(document, "total_liabilities"), flags(document)) == ("5120000000", 0)


def test_a_figure_typed_with_three_zeros_too_few_is_flagged(filed, as_reviewer):
    document = filed()
    save(as_reviewer, document, "cash", kind="typed", text="5,120,000")

    assert document.field_values.get(field="cash").entered_doubts == (
        "Check the scale: “5,120” on page 3 seems to be in millions, which makes it 5,120,000,000.",
    )


def test_a_control_character_between_digits_is_refused(filed, as_reviewer):
    document = filed()

    assert save(as_reviewer, document, "cash", kind="typed", text="12\x0034").status_code == 422
    assert value_of(document, "cash") == "9350000000"


def test_a_comparative_with_decimals_is_shown_with_its_own_digits(filed, as_reviewer):
    document = filed(figures={"revenue": "16865.2"}, prior={"revenue": "15740.4"})

    assert ">15,740,400,000<" in as_reviewer.get(address(document)).text


@pytest.mark.parametrize("is_accepted", [True, False])
def test_a_guess_teaches_only_once_it_is_accepted(guessed, as_reviewer, reviewer, is_accepted):
    if is_accepted:
        post(as_reviewer, guessed, "accept", "capital_expenditure")
    decisions.approve(guessed.pk, user=reviewer, override_reason="In a hurry")

    taught = Episode.objects.filter(field="capital_expenditure", status=EpisodeStatus.ADMITTED)
    assert taught.exists() == is_accepted
