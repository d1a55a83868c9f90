"""A figure has one value, whether it is read, clicked, typed, taught or cited by a model."""

from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from extraction.agent.driver.citations import Citation, cited_value
from extraction.capture import capture, figures_on
from extraction.field_types import Conventions
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.learn.explanation import Pointer
from extraction.locate import locate
from extraction.run import extract
from extraction.statements.reading import Reading
from tests.extraction.lessons.teaching import FIELDS, Classroom, report
from tests.filings import Sheet

MONEY = FIELDS["money"]
# A table's note, the words that follow a figure in a sentence, the writer's decimal mark, and the power of ten.
SCALES = [
    ("(in dollars)", "", ".", 0),
    ("(in thousands)", " thousand", ".", 3),
    ("$'000", "k", ".", 3),
    ("(Rs. in lakhs)", " lakhs", ".", 5),
    ("(in millions)", " million", ".", 6),
    ("$m", "m", ".", 6),
    ("(Rs. in crores)", " crore", ".", 7),
    ("(in hundreds of millions)", " hundred million", ".", 8),
    ("(in billions)", "bn", ".", 9),
    ("(in trillions)", " trillion", ".", 12),
    ("in TEUR", " TEUR", ",", 3),
    ("in Mio. €", " Mio. €", ",", 6),
    ("in Mrd. €", " Mrd.", ",", 9),
    ("(en milliers d'euros)", " milliers", ",", 3),
    ("(en millones de euros)", " millones", ",", 6),
    ("(en miles de millones de euros)", " mil millones", ",", 9),
    ("(in miljoenen euro's)", " miljoen", ",", 6),
]
SIGNS = {"{}": 1, "({})": -1, "-{}": -1}
figures = st.builds(
    lambda digits, places: Decimal(digits).scaleb(-places), st.integers(101, 9_999_999), st.integers(1, 2)
)
cases = given(figures, figures, st.sampled_from(SCALES), st.sampled_from(sorted(SIGNS)))
quick = settings(max_examples=40)


@contextmanager
def classroom():
    with TemporaryDirectory() as folder, Classroom(Path(folder)) as room:
        yield room


def spelt(figure, sign, mark):
    return sign.format(f"{figure:,}".translate(str.maketrans(".,", ",.") if mark == "," else {}))


def every_way(room, pages, page, printed, typed, field, taught, mark):
    """The amounts that clicking, typing, a lesson and a model's citation give for the printed figure."""
    document = room.open(pages)
    box = next(each.spot.box for each in figures_on(document, page) if printed in each.spot.text)
    text = field.handler.parse(typed, Conventions(mark))
    found = locate(document, text, field, first_pages=[page])
    assert found.evidence.figure.box == box
    index = FilingIndex(Reading(document, "annual_report"))
    return {
        "clicked": capture(document, page=page, boxes=[box], field=field).amount,
        "typed": found.amount,
        "taught": room.read(pages, field.name, taught).amount,
        "cited": cited_value(index, field, Citation(page, printed)).amount,
    }


@quick
@cases
def test_a_figure_in_a_table_has_one_value(first, second, scale, sign):
    note, words, mark, power = scale
    amounts = [SIGNS[sign] * figure.scaleb(power) for figure in (first, second)]

    def pages(year, figure):
        return report(year, scale_note=note, printed={"operating_income": spelt(figure, sign, mark)})

    with classroom() as room:
        taught = room.correct(pages(2023, first), "money", MONEY.handler.parse(f"{amounts[0]:.2f}"), Pointer(2))
        later, printed = pages(2024, second), spelt(second, sign, mark)
        ways = every_way(room, later, 2, printed, printed + words, MONEY, taught, mark)
        values = extract(room.open(later), doc_type="annual_report", fields=[FIELDS["operating_income"]]).values
    assert ways | {"read": values["operating_income"].amount} == dict.fromkeys([*ways, "read"], amounts[1])


@quick
@cases
@example(Decimal("4.5"), Decimal("5.1"), SCALES[8], "{}")
@example(Decimal("4.1"), Decimal("4.5"), SCALES[9], "{}")
@example(Decimal("4.5"), Decimal("5.1"), SCALES[11], "{}")
def test_a_figure_in_a_sentence_has_one_value(first, second, scale, sign):
    _, words, mark, power = scale
    amounts = [SIGNS[sign] * figure.scaleb(power) for figure in (first, second)]
    currency = "$" if mark == "." else ""

    def phrase(figure):
        return f"{currency}{spelt(figure, sign, mark)}{words}"

    def pages(figure):
        return [[f"Our order backlog changed by {phrase(figure)} during the year."]]

    with classroom() as room:
        taught = room.correct(pages(first), "money", MONEY.handler.parse(f"{amounts[0]:.2f}"))
        ways = every_way(room, pages(second), 1, spelt(second, sign, mark), phrase(second), MONEY, taught, mark)
    assert ways == dict.fromkeys(ways, amounts[1])


@pytest.mark.parametrize(("printed", "words"), [("12.5p", ""), ("12.5", " cents")])
def test_cents_in_a_sentence_have_one_value(printed, words):
    field = FIELDS["per_share"]
    pages = [[f"The board proposes a final dividend of {printed}{words} for each share."]]
    with classroom() as room:
        ways = every_way(room, pages, 1, printed, printed + words, field, room.correct(pages, field.name, "0.125"), ".")
    assert ways == dict.fromkeys(ways, Decimal("0.125"))


def test_a_sum_has_one_value_whether_it_is_clicked_or_taught():
    pages = [
        Sheet("Debt", ["2024", "2023"], [("Bonds", "1,250", "900"), ("Loans", "(375)", "(80)")], ["(in thousands)"])
    ]
    with classroom() as room:
        document = room.open(pages)
        boxes = tuple(each.spot.box for each in figures_on(document, 1) if each.spot.text in ("1,250", "(375)"))
        clicked = capture(document, page=1, boxes=boxes, field=MONEY)
        taught = room.read(pages, "money", room.correct(pages, "money", clicked.text, Pointer(1, boxes)))
    assert clicked.text == "875000"
    assert (taught.text, taught.evidence, taught.comparatives) == (clicked.text, clicked.evidence, clicked.comparatives)


@pytest.mark.parametrize("aside", ["(${} million)", "(${} million last year)", "(${}m)"])
def test_brackets_round_an_aside_in_a_sentence_are_never_a_minus_sign(aside):
    def pages(figure):
        return [[f"Our spending on research {aside.format(figure)} was in line with the plan."]]

    with classroom() as room:
        taught = room.correct(pages("4.1"), "money", 4_100_000)
        ways = every_way(room, pages("4.5"), 1, "4.5", "4.5 million", MONEY, taught, ".")
    assert ways == dict.fromkeys(ways, 4_500_000)
