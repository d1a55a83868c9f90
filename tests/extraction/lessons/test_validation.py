"""Whatever is learned can be stored, edited, exported and imported."""

import random
from decimal import Decimal

import msgspec
import pytest
from django.db import transaction

from extraction.capture import capture, figures_on
from extraction.lessons import kinds
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.learn.diagnose import diagnose
from extraction.lessons.learn.explanation import NOWHERE, Pointer
from extraction.lessons.learn.merging import consensus, merged
from extraction.lessons.sentences import describe
from extraction.lessons.validation import validate
from extraction.statements.reading import Reading
from extraction.values import Value, plain
from memory.models import Fact
from memory.upkeep.memory_file import FORMAT, VERSION, FactRecord, read_memory_file
from reviewapp.memory_admin.transfer import exported
from tests.documents import Api
from tests.extraction.lessons.teaching import FIELDS
from tests.filings import Sheet
from tests.reviewapp.memory_admin.test_transfer import imported
from tests.reviewapp.screens.memory.test_fact_editing import submitted
from tests.team import MILLION

LABELS = ["April 2020", "May 2009", "March 31, 2023", "2025", "7", "5.25%", "", "", "(a)", "Total", "Tier 1", "Rent"]
BESIDE = ["", "12 34", "May 2020", "5 million", "(b)", "Ref:", "2,5 Mio", "(Number of holders)", "we had", "x" * 4100]
SCALES = ["", "(in thousands)", "(Rs. in crores)", "(in trillions)", "(in cents)"]
HEADINGS = [("2023", "2022"), ("", ""), ("1", "2"), ("2 weeks ended\nMay 5, 2023", "36 months ended\nMay 5, 2023")]


def odd_pages(chance):
    def figure():
        return chance.choice(["{:,}", "({:,})", "{:,}.25"]).format(chance.randint(101, 99_999))

    def table():
        rows = [(label, figure(), figure()) for label in chance.choices(LABELS, k=chance.randint(1, 4))]
        return Sheet(chance.choice(["", "Maturities"]), chance.choice(HEADINGS), rows, [chance.choice(SCALES)])

    def lines(canvas):
        for y in range(700, 300, -100):
            before, after, under = chance.choices(BESIDE, k=3)
            # A very long word has to be very narrow to fit on the page.
            text = canvas.beginText(50, y)
            for words, ends_line in ((f"{before} ", False), (f"{figure()} ", False), (after, True), (under, True)):
                text.setHorizScale(0.5 if len(words) > 100 else 100)
                (text.textLine if ends_line else text.textOut)(words)
            canvas.drawText(text)

    return [table(), table(), lines]


def lessons_from(document, chance):
    filing, spec = FilingIndex(Reading(document, "annual_report")), FIELDS["money"]
    spots = [each.spot for page in filing.pages for each in figures_on(document, page) if "%" not in each.spot.text]
    for spot in chance.sample(spots, min(len(spots), 10)):
        terms = [spot, *chance.sample([each for each in spots if each.page == spot.page], chance.randint(0, 1))]
        value = capture(document, page=spot.page, boxes=[each.box for each in terms], field=spec)
        text = plain(value.amount * chance.choice([1, 1, -1, 1000, Decimal("0.001")]))
        pointer = chance.choice([Pointer.at(value.evidence), Pointer(spot.page), NOWHERE])
        for corrected, baseline in ((text, Value()), (text, value), (None, value)):
            found = diagnose(filing, spec, corrected, shown=baseline, baseline=baseline, pointer=pointer)
            yield from (lesson for each in found.explanations for lesson in each.lessons)


def assert_survives(lesson):
    spec = FIELDS["money"]
    validate(lesson, spec.type)
    record = FactRecord(spec.name, kinds.lesson_to_json(lesson), None, None, "active", spec.type, describe(lesson, "X"))
    content = msgspec.json.encode({"format": FORMAT, "version": VERSION, "facts": [record]})
    assert kinds.lesson_from_json(read_memory_file(content).facts[0].rule) == lesson
    assert submitted(lesson) == lesson


def test_every_lesson_learned_from_odd_pages_validates_and_survives_the_export_and_the_form(room):
    chance = random.Random(1)
    learned = [lesson for _ in range(20) for lesson in lessons_from(room.open(odd_pages(chance)), chance)]
    assert {"row", "anchor", "formula", "absent"} <= {each.kind for each in learned}
    for kind in {each.kind for each in learned}:
        alike = [each for each in learned if each.kind == kind]
        shared = consensus(list(enumerate(alike * 2)), needed=2)
        for lesson in (*alike, merged(alike), *([shared.lesson] if shared else [])):
            assert_survives(lesson)


@pytest.mark.parametrize(
    "lesson",
    [
        kinds.RowLesson((kinds.RowDescription("April 2020"),)),
        kinds.RowLesson((kinds.RowDescription("", kinds.Place(landmarks=("",)), look_alikes=("",), value_sign=1),)),
        kinds.FormulaLesson((kinds.RowDescription("", below="Thereafter"), kinds.RowDescription("2031"))),
        kinds.AnchorLesson((kinds.Anchor("5 million", "12"),)),
        kinds.AnchorLesson((kinds.Anchor("12 34", caption="(Number of holders)"),)),
        kinds.AnchorLesson((kinds.Anchor("Ref:", "x" * 5000),)),
        kinds.ColumnLesson("Week", position=53, months=36),
    ],
)
def test_an_odd_rule_that_is_already_stored_survives(lesson):
    assert_survives(lesson)


@pytest.mark.parametrize(
    "lesson",
    [
        kinds.RowLesson((kinds.RowDescription("?"),)),
        kinds.FormulaLesson((kinds.RowDescription("Rent"),)),
        kinds.AnchorLesson((kinds.Anchor("12 34"),)),
        kinds.GuidanceLesson("x" * 4001),
    ],
)
def test_a_rule_with_nothing_to_go_by_or_an_overlong_note_is_refused(lesson):
    with pytest.raises(kinds.LessonError):
        validate(lesson)


def test_an_edit_of_a_rule_with_hundreds_of_wordings_loses_none():
    names = [f"Charge for item {chr(97 + a)}{chr(97 + b)}x of the year" for a in range(15) for b in range(15)]
    places = [kinds.Place(title=name, landmarks=(name,)) for name in names]
    rows = tuple(kinds.RowDescription(*each, above="Rent", tentative=True) for each in zip(names, places, strict=True))
    assert submitted(kinds.RowLesson(rows), labels="\n".join(names[1:])).sightings == rows[1:]
    anchors = (*(kinds.Anchor(name, page=7) for name in names), kinds.Anchor("", "x", caption="(Holders)"))
    assert submitted(kinds.AnchorLesson(anchors), before="\n".join(names[1:])).anchors == anchors[1:]


def test_an_edit_of_a_formula_over_two_tables_leaves_each_term_in_its_own():
    terms = tuple(kinds.RowDescription(name, kinds.Place(title=f"{name} note")) for name in ("Rent", "Wages"))
    edited = submitted(kinds.FormulaLesson(terms), terms="Rent\nWages\nInterest")
    assert edited.terms == (*terms, kinds.RowDescription("Interest"))


def test_a_fact_learned_from_a_row_named_by_a_month_can_be_rescoped_exported_and_imported(team):
    team.add_field("bonds")
    with transaction.atomic():
        for year, owed in ((2024, 1386), (2025, 1425)):
            rows = [("April 2020", f"{owed:,}", "1,217"), ("Bank loans", "310", "290")]
            note = Sheet("Bonds issued", [str(year), str(year - 1)], rows, ["(in millions)"])
            team.finish(team.receive(year, extra_pages=[note]), bonds=str(owed * MILLION))
        fact = Fact.objects.get(field="bonds")
        assert fact.lesson.sightings[0].label == "April 2020"
        Api(team.admin).ok("PATCH", f"/facts/{fact.pk}", {"scope": {"issuer": fact.issuer.name, "doc_type": None}})
        content = b"".join(exported(user=team.admin, with_episodes=False))
        transaction.set_rollback(True)

    imported(team.admin, team.run_jobs, content.decode())
    assert Fact.objects.get(field="bonds").lesson == fact.lesson
