"""Each kind of lesson is diagnosed from one filing and holds on the next."""

from dataclasses import replace
from decimal import Decimal

import pytest

from extraction.lessons import kinds
from extraction.lessons.learn.explanation import Pointer
from extraction.lessons.sentences import describe
from extraction.lessons.validation import validate
from extraction.tables.model import StatementKind
from tests.extraction.lessons.teaching import MILLION, approved, report
from tests.filings import Sheet


def kinds_of(diagnosis):
    return [lesson.kind for lesson in diagnosis.explanations[0].lessons]


def test_place(room):
    def pages(year, cash):
        company = replace(report(year, figures={"cash": cash})[2], title="Parent Company Balance Sheets")
        return report(year, extra_pages=[company])

    taught = room.correct(pages(2023, 1742), "cash", 1742 * MILLION)
    assert (taught.cause, kinds_of(taught)) == ("place", ["place"])
    assert room.read(pages(2024, 1893), "cash", taught).text == str(1893 * MILLION)


def test_column_is_known_by_its_header_not_its_position(room):
    def pages(year, company_cash, order):
        entities = [("Group", ["9,350", "64,800"]), ("Company", [company_cash, "20,100"])][::order]
        rows = [
            (label, *(cells[at] for _, cells in entities))
            for at, label in enumerate(["Cash and cash equivalents", "Total assets"])
        ]
        rows += [("Total liabilities", "100", "100"), ("Total equity", "200", "200")]
        filing = report(year)
        filing[2] = Sheet(
            "Consolidated Balance Sheets", [f"{name}\n{year}" for name, _ in entities], rows, ["(in millions)"]
        )
        return filing

    taught = room.correct(pages(2023, "1,742", 1), "cash", 1742 * MILLION)
    assert (taught.cause, kinds_of(taught)) == ("column", ["column"])
    value = room.read(pages(2024, "1,893", -1), "cash", taught)
    assert (value.text, value.doubts) == (str(1893 * MILLION), ())


def test_scale_follows_the_comparative_when_its_odd_note_changes(room):
    taught = room.correct(report(scale_note="", footer="Sums tally in K"), "revenue", 86_400_000)
    assert (taught.cause, kinds_of(taught)) == ("scale", ["scale"])
    later = report(
        2024,
        scale_note="",
        footer="Sums tally in units",
        figures={"revenue": 91_000_000},
        prior={"revenue": 86_400_000},
    )
    value = room.read(later, "revenue", taught, approved("revenue", 86_400_000))
    assert (value.text, value.needs_attention) == ("91000000", True)


def test_sign_as_a_definition_holds_however_it_is_printed(room):
    taught = room.correct(report(), "capital_expenditure", -4260 * MILLION)
    assert (taught.cause, kinds_of(taught)) == ("sign", ["sign"])
    plain = report(2024, printed={"capital_expenditure": "4,260"})
    assert room.read(plain, "capital_expenditure", taught).text == str(-4260 * MILLION)


def test_a_comparative_that_happens_to_be_equal_is_no_rival_to_the_figure_itself(room):
    taught = room.correct(report(prior={}), "capital_expenditure", -4260 * MILLION)
    assert {lesson.kind for each in taught.explanations for lesson in each.lessons} == {"sign"}


def test_scale_and_sign_are_diagnosed_together(room):
    assert kinds_of(room.correct(report(scale_note=""), "capital_expenditure", -4_260_000)) == ["scale", "sign"]


def test_absent_drops_the_mistaken_row_but_yields_to_a_new_one(room):
    mistaken = {"operating_income": "Operating result"}
    taught = room.correct(report(labels=mistaken), "operating_income", None)
    assert taught.cause == "absent"
    assert room.read(report(2024, labels=mistaken), "operating_income", taught).text is None
    printed = room.read(report(2024, labels={"operating_income": "EBIT"}), "operating_income", taught)
    assert (printed.text, printed.needs_attention) == (str(12900 * MILLION), True)


@pytest.mark.parametrize("clicked", [False, True])
def test_formula(room, clicked):
    def click(pdf):
        return Pointer(3, tuple(pdf.search(text)[0].box for text in ("13,766", "27,534")) if clicked else ())

    no_total = {"total_liabilities": None}
    taught = room.correct(report(labels=no_total), "total_liabilities", 41300 * MILLION, click)
    sentence = describe(taught.explanations[0].lessons[0], "Total")
    assert sentence == "Total is “Accounts payable” plus “Long-term debt” in the balance sheet."
    value = room.read(report(2024, labels=no_total, figures={"total_liabilities": 43110}), "total_liabilities", taught)
    assert (value.text, len(value.evidence.addends)) == (str(43110 * MILLION), 1)


@pytest.mark.parametrize("typo", [86_401 * MILLION, 864_000 * MILLION, 8_640_012_345, 7, (9350 + 5120) * MILLION])
def test_a_typo_teaches_nothing(room, typo):
    assert room.correct(report(), "revenue", typo).explanations == ()


def test_an_ambiguous_currency_sign_is_learned_but_another_sign_is_not_overruled(room):
    taught = room.correct(report(), "currency", "CAD")
    assert room.read(report(2024), "currency", taught).text == "CAD"
    assert room.read(report(2024, currency_sign="€"), "currency", taught).text == "EUR"


@pytest.mark.parametrize(
    ("lesson", "field", "expected"),
    [
        (kinds.ColumnLesson(position=2), "revenue", 77760),
        (kinds.RowLesson((kinds.RowDescription("dividends paid", negated=True),)), "money", 2150),
        (
            kinds.FormulaLesson(
                (kinds.RowDescription("Total assets"), kinds.RowDescription("Inventories", negated=True))
            ),
            "money",
            59680,
        ),
        (kinds.SignLesson(kinds.SignRule.REVERSED), "revenue", -86400),
    ],
)
def test_a_lesson_written_by_hand_needs_only_what_a_person_would_say(room, lesson, field, expected):
    value = room.read(report(), field, [lesson])
    assert (value.text, value.doubts) == (str(expected * MILLION), ())


@pytest.mark.parametrize(
    "lesson",
    [
        kinds.RowLesson(
            (kinds.RowDescription("Sales", scale=kinds.ScaleLesson(Decimal(1000)), column=kinds.ColumnLesson()),)
        ),
        kinds.PlaceLesson(kinds.Place(StatementKind.BALANCE, "Company")),
        kinds.AbsentLesson(),
        kinds.AnchorLesson((kinds.Anchor("Auditor:"),)),
        kinds.IdentityLesson("Acme", issuer="Acme Holdings"),
        kinds.GuidanceLesson("Check the restatement."),
    ],
)
def test_a_lesson_survives_storage_and_reads_as_a_sentence(lesson):
    validate(lesson)
    assert kinds.lesson_from_json(kinds.lesson_to_json(lesson)) == lesson
    assert describe(lesson, "Revenue").rstrip("”").endswith(".")


@pytest.mark.parametrize("stored", [{}, {"kind": "spell"}, {"kind": "scale", "scale": "many"}, {"kind": "row"}])
def test_malformed_json_is_refused_in_words(stored):
    with pytest.raises(kinds.LessonError):
        kinds.lesson_from_json(stored)
