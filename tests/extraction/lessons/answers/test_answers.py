"""Mark an answer on one document, and read another with what that taught."""

import io

import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader

from extraction.brief import Advice, Brief, Reach
from extraction.fields import FieldSpec, FieldType
from extraction.geometry import Box
from extraction.lessons.answers.marking import marked_answer
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.kinds import PhraseLesson, PhraseWording, lesson_to_json
from extraction.lessons.learn.explanation import NOWHERE, Pointer
from extraction.lessons.learn.merging import consensus, merged
from extraction.lessons.learn.phrase_lessons import diagnose_answer
from extraction.lessons.sentences import describe
from extraction.ocr.select import read_scan
from extraction.run import extract
from extraction.statements.reading import Reading
from extraction.values import Influence, Origin, Value
from tests.extraction.lessons.teaching import Classroom
from tests.filings import grid

DOUBT = FieldSpec("doubt", "Going concern doubt", FieldType.BOOLEAN)
SHELL = FieldSpec("shell", "Shell company", FieldType.BOOLEAN)
RUSH = FieldSpec("rush", "Rush order", FieldType.BOOLEAN)
METHOD = FieldSpec("method", "Payment method", FieldType.CHOICE, choices=("Cash", "Card", "Prepaid card"))
PHRASE = "substantial doubt about its ability to continue"
GOING_CONCERN = PhraseLesson((PhraseWording(PHRASE, "true"),), "false")
FILLER = "The accounts are prepared on a going concern basis."
ASKED = "Indicate whether the registrant is a shell company (as defined in the Act)."


class Desk(Classroom):
    def teach(self, pages, spec, answer, mark=None, *, click=False):
        document = self.open(pages)
        filing, right, pointer = FilingIndex(Reading(document, "")), Value(answer), NOWHERE
        if mark:
            spot = document.search(mark)[-1]
            box = Box(*spot.box.centre, *spot.box.centre) if click else spot.box
            right, pointer = marked_answer(filing, spec, spot.page, [box], answer), Pointer(spot.page, (box,))
        found = diagnose_answer(filing, spec, right, pointer).explanations
        return found[0].lessons[0] if found else None

    def answer(self, pages, spec, *lessons):
        advice = (
            Advice(spec.name, lesson_to_json(each), Influence("A fact.", False, 1, 1), Reach.ISSUER) for each in lessons
        )
        return extract(self.open(pages), doc_type="form", fields=[spec], brief=Brief(tuple(advice))).values[spec.name]

    def verdict(self, pages, spec, *lessons):
        """The answer, and whether it is a promise."""
        value = self.answer(pages, spec, *lessons)
        return value.text, not value.doubts


@pytest.fixture
def desk(tmp_path):
    with Desk(tmp_path) as desk:
        yield desk


def cover(shell):
    return [["Indicate whether the registrant is a seasoned issuer. Yes [X] No [ ]", f"{ASKED} {shell}"]]


def drawn(label, options, ticked, *, widgets=False):
    def draw(canvas):
        canvas.setFont("Helvetica", 10)
        canvas.drawString(50, 700, label)
        for number, option in enumerate(options):
            left = 200 + 90 * number
            canvas.drawString(left + 15, 700, option)
            if widgets:
                canvas.acroForm.checkbox(name=option, x=left, y=698, size=11, checked=option in ticked)
                continue
            canvas.rect(left, 699, 9, 9)
            if option in ticked:
                canvas.lines([(left, 699, left + 9, 708), (left, 708, left + 9, 699)])

    return [draw]


def test_a_marked_yes_and_an_unmarked_no_add_up_to_one_lesson(desk):
    yes = desk.teach([[FILLER], [f"The losses raise {PHRASE} as a going concern."]], DOUBT, "true", PHRASE)
    no = desk.teach([[FILLER]], DOUBT, "false")

    assert merged([no, yes]) == GOING_CONCERN
    assert describe(GOING_CONCERN, "Doubt") == f"Doubt is Yes where “{PHRASE}” is printed, and otherwise No."
    assert desk.verdict([[FILLER]], DOUBT, yes) == desk.verdict([[FILLER]], DOUBT, no) == ("false", False)
    absent = desk.answer([[FILLER], ["Notes"]], DOUBT, no, yes)
    assert (absent.text, absent.doubts, absent.evidence) == ("false", (), None)
    assert absent.searched.sentence == f"Errata searched all 2 pages, and did not find “{PHRASE}”."


@pytest.mark.parametrize(
    ("pages", "answer", "is_promise"),
    [
        ([["These matters raise substantial doubt about its", "ability to continue in business."]], "true", True),
        ([[f"There is no {PHRASE} trading."]], "false", False),
        ([[f"Losses could raise {PHRASE}."]], "false", False),
        ([[f"We have not found events that, taken together, raise {PHRASE}."]], "true", False),
        ([[f"Losses could raise {PHRASE}.", f"There is {PHRASE}."]], "true", True),
        ([[f"There is {PHRASE}."], [f"There is no longer {PHRASE}."]], "true", False),
        ([["There is substantial doubt as to the ability of Acme to continue."]], "true", False),
        ([["There is significant doubt about the ability to continue."]], "false", False),
        (
            [["The losses raise substantial doubt about", "Page 1"], ["Acme plc", "its ability to continue."]],
            "true",
            False,
        ),
    ],
)
def test_a_phrase_that_is_negated_reworded_or_cut_in_two_is_no_promise(desk, pages, answer, is_promise):
    assert desk.verdict(pages, DOUBT, GOING_CONCERN) == (answer, is_promise)


def test_a_negation_is_learned_with_its_phrase(desk):
    near = [["The company is not a going concern."]]
    far = [["We have not identified any matters that, alone or together, cast doubt on the going concern basis."]]
    yes = PhraseLesson((PhraseWording("going concern", "true"),))
    lesson = merged(
        [desk.teach(near, DOUBT, "false", "going concern"), desk.teach(far, DOUBT, "false", "going concern"), yes]
    )

    assert desk.verdict(near, DOUBT, lesson) == desk.verdict(far, DOUBT, lesson) == ("false", True)
    assert desk.verdict([["The company is a going concern."]], DOUBT, lesson) == ("true", True)


def test_the_phrases_of_two_answers_flag_the_value_and_offer_both(desk):
    lesson = PhraseLesson((PhraseWording("at the till", "Cash"), PhraseWording("ending in", "Card")))
    value = desk.answer([["Paid at the till."], ["Charged to the account ending in 42."]], METHOD, lesson)

    assert (value.text, value.runners_up[0].text) == ("Cash", "Card")
    assert value.doubts == ("Page 2 also has “ending in”, which means Card.",)


def test_absence_is_no_promise_while_a_page_is_an_unread_picture(desk):
    def picture(canvas):
        canvas.drawInlineImage(Image.effect_noise((120, 160), 60), 0, 0, 612, 792)

    value = desk.answer([[FILLER], picture, [FILLER], [FILLER]], DOUBT, GOING_CONCERN)

    assert (value.text, value.doubts) == ("false", ("Page 2 is a picture that has not been read.",))
    assert value.searched.sentence.startswith("Errata searched 3 of the 4 pages")


def test_a_stamp_is_not_the_same_word_in_a_sentence(desk):
    lesson = merged([desk.teach([["PAID", "Thank you."]], RUSH, "true", "PAID", click=True), PhraseLesson((), "false")])

    assert desk.verdict([["To be paid within 30 days."]], RUSH, lesson) == ("false", True)
    assert desk.verdict([["PAID", "To be paid within 30 days."]], RUSH, lesson) == ("true", True)


@pytest.mark.parametrize(
    ("mark", "click"), [("No", True), ("shell company", False), (f"{ASKED} Yes", False), (None, False)]
)
def test_one_ticked_answer_teaches_the_question_however_it_is_marked(desk, mark, click):
    lesson = desk.teach(cover("Yes [ ] No [X]"), SHELL, "false", mark, click=click)

    assert desk.verdict(cover("[X] Yes [ ] No"), SHELL, lesson) == ("true", True)


@pytest.mark.parametrize(
    ("ticks", "answer", "is_promise"),
    [
        ("Yes ¨ No x", "false", True),
        ("o Yes x No", "false", True),
        ("YES ý NO o", "true", True),
        ("Yes X    No", "true", False),
        ("Yes No", None, False),
        ("Yes [ ] No [ ]", None, False),
        ("Yes [X] No [X]", None, False),
        ("", None, False),
    ],
)
def test_a_tick_is_read_on_either_side_and_flagged_if_it_is_unclear(desk, ticks, answer, is_promise):
    lesson = PhraseLesson((PhraseWording(ASKED, boxed=True),))

    assert desk.verdict(cover(ticks), SHELL, lesson) == (answer, is_promise)


def test_options_whose_tick_cannot_be_read_teach_no_phrase(desk):
    assert desk.teach(cover("Yes No"), SHELL, "false", "No", click=True) is None
    assert desk.teach([["Pay by:", "Cash", "Card"]], METHOD, "Card", "Card") is None


@pytest.mark.parametrize("widgets", [False, True])
def test_drawn_boxes_and_form_fields_are_read_from_the_picture(desk, widgets):
    lesson = desk.teach(drawn("Settled by", METHOD.choices, ["Card"], widgets=widgets), METHOD, "Card", "Cash Card")

    for ticked in METHOD.choices:
        assert desk.verdict(drawn("Tender", METHOD.choices, [ticked], widgets=widgets), METHOD, lesson) == (
            ticked,
            True,
        )
    assert desk.verdict(drawn("Tender", METHOD.choices, [], widgets=widgets), METHOD, lesson) == (None, False)


def test_the_boxes_of_a_scan_are_read_from_the_picture(desk):
    picture = ImageReader(io.BytesIO(desk.open(drawn("Settled by", METHOD.choices, ["Card"])).image(1, scale=2.5)))
    scan = desk.open([lambda canvas: canvas.drawImage(picture, 0, 0, 612, 792)])
    read_scan(scan)

    assert extract(scan, doc_type="form", fields=[METHOD]).values["method"].text == "Card"


def test_a_single_box_means_no_when_it_is_empty(desk):
    lesson = desk.teach(drawn("Handling", ["Fragile", "Urgent"], ["Fragile"]), RUSH, "false", "Urgent")

    assert describe(lesson, "Rush") == "Rush is Yes where “Urgent” is ticked."
    assert desk.verdict(drawn("Handling", ["Fragile", "Urgent"], ["Urgent"]), RUSH, lesson) == ("true", True)
    assert desk.verdict([["Urgent"]], RUSH, lesson) == (None, False)


def test_a_tick_under_a_column_of_yes_or_no_answers_its_row(desk):
    def form(*cells):
        return [grid([["", "Yes", "No"], ["Is it insured?", "X", ""], ["Is it a rush order?", *cells]], [50, 200, 240])]

    lesson = desk.teach(form("", "X"), RUSH, "false", "a rush order")

    assert desk.verdict(form("X", ""), RUSH, lesson) == ("true", True)
    assert desk.verdict(form("", "X"), RUSH, lesson) == ("false", True)


def test_a_typed_choice_is_explained_by_its_own_text(desk):
    labelled = desk.teach([["Payment method: Card", "Cash is not accepted by post."]], METHOD, "Card")
    anywhere = desk.teach([["You paid by card today."]], METHOD, "Card")

    assert desk.verdict([["Payment method: Prepaid card", "No cash by post."]], METHOD, labelled) == (
        "Prepaid card",
        True,
    )
    assert desk.verdict([["You paid in cash today."]], METHOD, anywhere) == ("Cash", True)
    assert desk.verdict([["You paid in cash and by card."]], METHOD, anywhere) == ("Cash", False)


def test_a_field_with_no_lesson_starts_from_its_label_and_is_flagged(desk):
    method, shell = desk.answer([["Payment method: Cash"]], METHOD), desk.answer(cover("Yes [ ] No [X]"), SHELL)

    assert [(each.text, each.origin, each.needs_attention) for each in (method, shell)] == [
        ("Cash", Origin.GUESS, True),
        ("false", Origin.GUESS, True),
    ]
    assert desk.answer([["We take cash or card."]], METHOD).text is None


def test_a_lesson_for_a_removed_choice_leaves_a_flagged_blank(desk):
    lesson = PhraseLesson((PhraseWording("drawn on", "Cheque"), PhraseWording("at the till", "CASH")), "Card")
    value = desk.answer([["It is drawn on our bank."]], METHOD, lesson)

    assert (value.text, "no longer one of" in value.doubts[0]) == (None, True)
    assert desk.verdict([["Paid at the till."]], METHOD, lesson) == ("Cash", True)


def test_absence_of_one_other_issuers_phrase_is_no_promise(desk):
    yes, no = PhraseLesson(GOING_CONCERN.wordings), PhraseLesson(otherwise="false")
    of_one, of_two = (consensus([(1, yes), (2, no), *more], needed=2).lesson for more in ([], [(3, yes)]))

    assert desk.verdict([[FILLER]], DOUBT, of_one) == ("false", False)
    assert desk.verdict([[FILLER]], DOUBT, of_two) == ("false", True)
    assert consensus([(1, no), (2, no)], needed=2) is None
