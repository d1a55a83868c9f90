"""A column of `share_classes` is corrected in one prospectus, and read in another with other funds and classes."""

from dataclasses import replace
from decimal import Decimal

import pytest
from reportlab.platypus import PageBreak

from extraction.brief import Advice, Brief, Reach
from extraction.fields import FieldSpec, FieldType, TableSpec
from extraction.lessons.columns.advice import column_baseline
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.keys import lesson_key
from extraction.lessons.kinds import Anchor, ClassLesson, ClassWording, LessonError, SignRule, lesson_to_json
from extraction.lessons.learn.diagnose_column import diagnose_column
from extraction.lessons.learn.merging import consensus, merged
from extraction.lessons.sentences import describe
from extraction.lessons.validation import validate
from extraction.lessons.wordings import without_wordings, wording_key
from extraction.run import extract
from extraction.statements.reading import Reading
from extraction.table_values import column_value
from extraction.values import Blank, Influence, Value
from tests.extraction.funds import classes as made
from tests.extraction.funds.classes import BOND, CLASSES, GROWTH, rate
from tests.extraction.funds.typesetting import Read, heading, table, text

FOUR, TWO = CLASSES[GROWTH], CLASSES[BOND]
KEY = ("fund_name", "share_class")


def percent(hundredths):
    return str(Decimal(hundredths) / 100)


class Column:
    def __init__(self, folder, name="added", of=FieldType.PERCENT):
        columns = (*(FieldSpec(each, each, FieldType.TEXT) for each in KEY), FieldSpec(name, name, of))
        self.table = TableSpec("share_classes", "Share classes", columns, KEY, built_in=True)
        self.spec, self.name, self._folder = self.table.column_fields[-1], name, folder

    def _open(self, story):
        self._folder /= "next"
        self._folder.mkdir()
        return Read(self._folder, story).document

    def learn(self, story, texts, *, fund=None):
        """The cells are typed, and have no evidence. `fund` renames the fund."""
        filing = FilingIndex(Reading(self._open(story), "fund_prospectus"))
        read, renamed = column_baseline(filing.reading, self.spec), {"fund_name": Value(fund)} if fund else {}
        pairs = zip(read.rows, texts, strict=True)
        rows = [replace(row, cells=row.cells | renamed | {self.name: Value(typed)}) for row, typed in pairs]
        diagnosis = diagnose_column(filing, self.spec, column_value(self.spec, rows), shown=read, baseline=read)
        return [each.lessons[0] for each in diagnosis.explanations]

    def read(self, story, lesson, reach=Reach.ISSUER):
        brief = Brief((Advice(self.spec.name, lesson_to_json(lesson), Influence("", suggestion=False), reach),))
        found = extract(self._open(story), doc_type="fund_prospectus", fields=[], tables=[self.table], brief=brief)
        return [row.cells[self.name] for row in found.tables["share_classes"].rows]


def shown(cells):
    """A flagged cell has a question mark."""
    return [f"{cell.text}?" if cell.needs_attention else cell.text for cell in cells]


def two_funds(more=lambda classes: [], **style):
    sections = {
        fund: [*made.summary(classes, fees=[made.expenses(classes, **style)]), *more(classes)]
        for fund, classes in reversed(CLASSES.items())
    }
    return made.statutory_prospectus(CLASSES, sections)


def returns(classes, label="Return before taxes"):
    """Each class's lines stand under its name. Only the first class has a return after taxes."""
    rows = [["", "1 Year", "5 Years"]]
    for each in classes:
        rows += [[each.title, "", ""], [label, f"({each.other / 10:.2f})%", "4.10%"]]
        rows += [["Return after taxes on distributions", "1.11%", "2.22%"]] * (each is classes[0])
    rows.append(["Broad Market Index", "9.99%", "8.88%"])
    return [PageBreak(), heading("Average Annual Total Returns"), table(rows, [200, 60, 60])]


def returns_by_measure(classes):
    """Each class has a line under each title. The last column's heading names a class too."""
    rows = [["", "Inception", "1 Year", f"Life of {classes[-1].title}"]]
    for title, cut in (("Return after taxes", 1), ("Return before taxes", 0)):
        rows.append([title, "", "", ""])
        rows += [[f"&nbsp;&nbsp;{e.title}", "12/17/2012", rate(10 * e.other - cut), "-"] for e in classes]
    return [PageBreak(), table(rows, [160, 70, 60, 140])]


def limits(classes):
    rates, names = (", ".join(each) for each in zip(*((rate(e.gross - 7), e.title) for e in classes), strict=True))
    return [text(f"The adviser has contractually agreed to limit expenses to {rates} for {names}, respectively.")]


def best_quarter(classes):
    caption = text(f"The chart shows the returns of {classes[-1].title}.")
    return [caption, table([["Best quarter", f"{len(classes)}.75%"], ["Worst quarter", "-9.10%"]], [100, 60])]


TAUGHT = {
    "a line of the fee table": (lambda classes: [], lambda each, classes: percent(each.other)),
    "a waiver without its sign": (lambda classes: [], lambda each, classes: percent(each.waiver)),
    "a column, under each class's name": (returns, lambda each, classes: percent(-10 * each.other)),
    "a column, under a title": (returns_by_measure, lambda each, classes: percent(10 * each.other)),
    "only for some classes": (returns, lambda each, classes: "1.11" if each is classes[0] else None),
    "a sentence that lists the classes": (limits, lambda each, classes: percent(each.gross - 7)),
    "once for all classes": (lambda classes: [], lambda each, classes: "48"),
    "once for the class named before": (best_quarter, lambda each, own: f"{len(own)}.75" if each is own[-1] else None),
}


@pytest.mark.parametrize("case", TAUGHT)
def test_a_typed_column_is_right_for_every_fund_of_the_next_prospectus(tmp_path, case):
    (more, wanted), column, classes = TAUGHT[case], Column(tmp_path), FOUR[:3]
    story = [*made.summary_prospectus(GROWTH, classes), *more(classes)]
    (lesson,) = column.learn(story, [wanted(each, classes) for each in classes])
    cells = column.read(two_funds(more, down=True), lesson)
    assert shown(cells) == [wanted(each, own) for own in (TWO, FOUR) for each in own]
    assert all(cell.evidence if cell.text else cell.blank is Blank.NOT_REPORTED for cell in cells)


def test_another_wording_is_a_flagged_guess_and_a_missing_line_is_none(tmp_path):
    column = Column(tmp_path)
    story = [*made.summary_prospectus(GROWTH, TWO), *returns(TWO)]
    (lesson,) = column.learn(story, ["-2.7", "-1.2"], fund="Growth Fund of Larkspur")
    reworded = [*made.summary_prospectus(GROWTH, FOUR), *returns(FOUR, "Net asset value")]
    assert shown(column.read(reworded, lesson, Reach.DOC_TYPE)) == ["-3.1?", "-3.3?", "-0.9?", "-1.8?"]
    absent = ClassLesson((ClassWording("Acquired fund fees and expenses"),))
    assert shown(column.read(made.summary_prospectus(BOND, TWO), absent)) == ["None?", "None?"]


def test_another_issuer_s_lesson_is_flagged_throughout_if_one_fund_words_it_otherwise(tmp_path):
    column, lesson = Column(tmp_path), ClassLesson((ClassWording("Return before taxes", "1 Year", first_line=True),))
    story = two_funds(lambda classes: returns(classes, "Return before taxes" if classes is TWO else "At net assets"))
    cells = column.read(story, lesson, Reach.DOC_TYPE)
    assert shown(cells) == [f"{percent(-10 * each.other)}?" for each in (*TWO, *FOUR)]


def test_a_built_in_column_that_was_corrected_follows_the_taught_line(tmp_path):
    column = Column(tmp_path, "total_expense_ratio")
    (lesson,) = column.learn(made.summary_prospectus(BOND, TWO), [percent(each.gross - 5) for each in TWO])
    cells = column.read(made.summary_prospectus(GROWTH, FOUR), lesson)
    assert shown(cells) == [percent(each.gross - each.waiver) for each in FOUR]
    assert cells[0].runners_up[0].text == percent(FOUR[0].gross)


def test_the_end_of_a_wider_heading_is_no_part_of_a_column_s(tmp_path):
    rows = [["", "", "taken over a year"], ["Class", "Switch Charge", "Custody"], ["A", "1.00%", "0.03%"]]
    story = [*made.summary_prospectus(BOND, TWO), table([*rows, ["Institutional", "1.00%", "0.01%"]], [90] * 3)]
    assert shown(Column(tmp_path).read(story, ClassLesson((ClassWording("Custody"),)))) == ["0.03", "0.01"]


@pytest.mark.parametrize("others", ["All other classes", "All R share classes"])
def test_a_heading_for_a_group_of_classes_is_no_part_of_a_wording(tmp_path, others):
    loads = [table([["", "Class A", others], ["Redemption fee", "2.00%", "1.00%"]], [200, 70, 110])]
    story = made.summary_prospectus(GROWTH, [FOUR[0], FOUR[2]], loads=loads)
    assert shown(Column(tmp_path).read(story, ClassLesson((ClassWording("Redemption fee"),)))) == ["2", "1"]


def test_the_end_of_a_wrapped_label_is_no_line_of_its_own(tmp_path):
    lines = {"Fee waiver": lambda each: rate(each.waiver)}
    lines["Total Annual Fund Operating Expenses After Contractual<br/>Fee Waiver"] = lambda each: rate(each.gross)
    story = [*made.summary_prospectus(BOND, TWO), made.grid(lines, TWO, stub=260)]
    lesson = ClassLesson((ClassWording("Fee waiver", sign=SignRule.POSITIVE),))
    assert shown(Column(tmp_path).read(story, lesson)) == ["0.05", "0.05"]


def test_a_sentence_that_names_no_class_is_read_for_a_fund_with_one(tmp_path):
    column, sentence = Column(tmp_path), "The adviser has contractually agreed to limit expenses to 1.15%."
    (lesson,) = column.learn([*made.summary_prospectus(BOND, TWO), *limits(TWO)], [percent(e.gross - 7) for e in TWO])
    assert [cell.text for cell in column.read([*made.summary_prospectus(BOND, TWO[:1]), text(sentence)], lesson)] == [
        "1.15"
    ]


def test_a_heading_as_long_as_a_line_of_prose_names_its_column(tmp_path):
    label = "Redemption fee on amounts that are sold or exchanged within sixty days"
    rows = [["", "Account fee", label], ["Class A", "0.10%", "2.00%"], ["Institutional Shares", "0.20%", "1.00%"]]
    story = [*made.summary_prospectus(BOND, TWO), table(rows, [100, 90, 340], align=1)]
    assert shown(Column(tmp_path).read(story, ClassLesson((ClassWording(column=label),)))) == ["2", "1"]


def test_a_column_that_nothing_prints_teaches_nothing(tmp_path):
    assert Column(tmp_path).learn(made.summary_prospectus(BOND, TWO), ["7.77", "6.66"]) == []


def test_wordings_merge_and_widen_and_one_issuer_s_alone_stays_a_guess():
    down, across = ClassWording("Other expenses", zeros=("-",)), ClassWording("", "Other Expenses", for_some=True)
    alike, odd = ClassWording("Total other expenses"), ClassWording("Custody")
    assert lesson_key(ClassLesson((down,))) == lesson_key(ClassLesson((across,)))
    assert merged([ClassLesson((down,)), ClassLesson((across,))]) == ClassLesson((replace(down, for_some=True),))
    agreed = consensus(
        [(issuer, ClassLesson((each,))) for issuer, each in enumerate((odd, down, across, alike))], needed=3
    )
    assert (agreed.lesson.wordings, agreed.behind) == ((down, alike, replace(odd, tentative=True)), (1, 2, 3))
    assert without_wordings(agreed.lesson, [wording_key(odd), wording_key(down)]) == ClassLesson((alike,))


def test_a_lesson_reads_as_a_sentence_and_one_without_words_is_refused():
    wordings = (ClassWording("Return before taxes", "1 Year"), ClassWording(anchor=Anchor("turnover rate was")))
    assert describe(ClassLesson(wordings), "Share classes: Return").endswith(
        "is on the line “Return before taxes” in the column “1 Year”, "
        "or follows “turnover rate was”, for every class of the fund."
    )
    for lesson in (ClassLesson(()), ClassLesson((ClassWording(),))):
        with pytest.raises(LessonError, match="Name the line"):
            validate(lesson)
