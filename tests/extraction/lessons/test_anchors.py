"""Values in sentences, on forms and under headings."""

import pytest

from extraction.brief import Reach
from extraction.lessons.find.column_totals import ONE_OF_SEVERAL
from extraction.lessons.kinds import Anchor, AnchorLesson, RowDescription, RowLesson
from extraction.lessons.learn.explanation import Pointer
from extraction.lessons.learn.merging import consensus
from extraction.lessons.sentences import describe
from tests.extraction.lessons.teaching import MILLION, report
from tests.filings import Sheet


@pytest.mark.parametrize(
    ("field", "line", "first", "second"),
    [
        ("text", "Auditor: {}", ("Stone & Partners LLP",) * 2, ("Marsh Audit",) * 2),
        ("text", "The shares trade under the symbol {} on the exchange.", ("“EXC”", "EXC"), ("“EXCO”", "EXCO")),
        ("text", "It was signed by {}, who chairs the board.", ("Ann Lee",) * 2, ("Jo van der Berg",) * 2),
        ("date", "The meeting is on {} at noon.", ("May 14, 2024", "2024-05-14"), ("2 June 2025", "2025-06-02")),
        ("date", "Record date: {}", ("03/04/2024", "2024-04-03"), ("05/06/2025", "2025-06-05")),
        ("count", "We had about {} employees at year end.", ("9,300", "9300"), ("10,450", "10450")),
        (
            "money",
            "Our order backlog was {} at year end.",
            ("$950 million", "950000000"),
            ("$1.2 billion", "1200000000"),
        ),
        ("percent", "The turnover rate was {} of the portfolio.", ("45%", "45"), ("112%", "112")),
    ],
)
def test_a_value_is_found_again_by_the_words_around_it(room, field, line, first, second):
    taught = room.correct([["Notice", line.format(first[0]), "Other matters follow."]], field, first[1])
    assert taught.cause == "anchor"
    value = room.read(
        [["Foreword"], ["Notice", "A new paragraph.", line.format(second[0]), "Nothing else."]], field, taught
    )
    assert (value.text, value.evidence.figure.page) == (second[1], 2)


def holders(room, line, count):
    return room.correct([["Market information", line.format(f"{count:,}")]], "count", count).explanations[0].lessons[0]


def test_the_same_words_before_another_subject_are_not_trusted(room):
    taught = holders(room, "As of May 3, 2024, there were {} holders of record.", 2315)
    assert "there were … holders of record" in describe(taught, "Holders")
    cover = ["As of May 2, 2025, there were 4,339 shares outstanding."]
    assert room.read([cover], "count", [taught], reach=Reach.DOC_TYPE).text is None
    value = room.read([cover, ["As of May 2, 2025, there were 2,290 holders of record."]], "count", [taught])
    assert (value.text, value.doubts) == ("2290", ())


def test_two_issuers_sentences_give_a_flagged_guess_at_a_thirds(room):
    taught = [
        holders(room, "At January 31 there were {} shareholders of record.", 76596),
        holders(room, "On October 18 we had {} registered shareholders of record.", 8829),
    ]
    shared = consensus(list(enumerate(taught)), needed=2).lesson
    third = [["Our 12 plants employ 4,100 people.", "The register lists about 3,720 shareholders of record today."]]
    value = room.read(third, "count", [shared], reach=Reach.DOC_TYPE)
    assert (value.text, value.needs_attention) == ("3720", True)


def test_a_value_on_a_form_is_known_by_the_caption_under_it(room):
    def cover(*entries):
        rows = [("", *row) for row in zip(*entries, strict=True)]
        return [Sheet("Annual report", rows=rows, column_width=220)]

    state, number = "(State of incorporation)", "(Employer number)"
    taught = room.correct(cover(("Delaware", state), ("41-0417775", number)), "text", "Delaware")
    value = room.read(cover(("80-0429876", number), ("New York", state)), "text", taught, reach=Reach.DOC_TYPE)
    assert (value.text, value.doubts) == ("New York", ())


def test_a_figure_under_a_heading_is_found_when_its_row_is_named_anew(room):
    def example(*row):
        return [Sheet("Example", ["1 Year", "3 Years", "5 Years"], [row])]

    taught = room.correct(example("Investor Shares", "$28", "$87", "$152"), "money", 87, Pointer(1))
    assert room.read(example("", "$136", "$425", "$734"), "money", taught).text == "425"


def test_the_first_of_several_figures_under_a_heading_is_flagged_and_their_total_offered(room):
    def read(*rows):
        order = [[Sheet("Bill plan", ["Gross Amount"], rows[:-1]), Sheet("Order", ["Gross Amount"], rows)]]
        return room.read(order, "money", [AnchorLesson((Anchor("", heading="Gross Amount"),))])

    alone = read(("May 2024", "$4,310.00"), ("Totals", "$4,310.00"))
    assert (alone.text, alone.doubts) == ("4310", ())
    first = read(("May 2024", "$4,310.00"), ("June 2024", "$1,200.00"), ("Totals", "$5,510.00"))
    assert (first.text, first.doubts, first.runners_up[0].text) == ("4310", (ONE_OF_SEVERAL,), "5510")


def test_a_row_that_is_only_a_date_is_described_as_an_example():
    assert describe(RowLesson((RowDescription("May 2024"),)), "Fee").startswith("Fee is a row such as “May 2024” in")


def test_a_dash_before_a_figure_in_a_sentence_is_no_minus_sign(room):
    taught = room.correct([["Common stock, par value 178,551 shares in issue"]], "count", 178551)
    assert room.read([["Common stock, par value —180,751 shares in issue"]], "count", taught).text == "180751"


def test_a_typed_zero_teaches_nothing_where_any_none_would_do(room):
    fees = [["Purchase fee None", "Redemption fee None"]]
    assert room.correct(fees, "percent", 0, Pointer(1)).explanations == ()
    clicked = room.correct(fees, "percent", 0, lambda pdf: Pointer(1, (pdf.search("None")[1].box,)))
    assert room.read([["Purchase fee None", "Redemption fee 0.25%"]], "percent", clicked).text == "0.25"


def test_a_short_figure_in_a_sentence_is_not_put_down_to_a_row_that_happens_to_equal_it(room):
    def pages(year, advertising, rent):
        leases = Sheet(
            "Leases", [str(year), str(year - 1)], [("Rent", rent, "380"), ("Fees", "12", "11")], ["(in millions)"]
        )
        return report(year, extra_pages=[leases, [f"Advertising costs totaled ${advertising} million in the year."]])

    taught = room.correct(pages(2023, "396", "396"), "money", 396 * MILLION)
    assert room.read(pages(2024, "348", "410"), "money", taught).text == str(348 * MILLION)


def test_words_that_headed_a_name_are_not_trusted_inside_a_sentence(room):
    taught = room.correct([["Investment Adviser", "Quay Street Partners"]], "text", "Quay Street Partners")
    value = room.read([["The fund's investment adviser is Harbour Capital"]], "text", taught, reach=Reach.DOC_TYPE)
    assert value.needs_attention


def test_a_sentence_about_another_tier_is_not_trusted(room):
    sentence = "The bank's Tier {} capital ratio at the year end was {} under the rules.".format
    taught = room.correct([[sentence(2, "3.4%")]], "percent", "3.4")
    assert room.read([[sentence(1, "12.9%"), sentence(2, "3.1%")]], "percent", taught).text == "3.1"
    assert room.read([[sentence(1, "12.9%")]], "percent", taught).needs_attention


@pytest.mark.parametrize(
    ("field", "first", "second"),
    [
        ("text", ("Marsh Audit",) * 2, ("Stone LLP",) * 2),
        ("date", ("3 May 2024", "2024-05-03"), ("9 June 2025", "2025-06-09")),
    ],
)
def test_a_text_or_date_is_found_under_its_label(room, field, first, second):
    def form(*entries):
        return [Sheet("Order", rows=[("", *row) for row in zip(*entries, strict=True)], column_width=150)]

    taught = room.correct(form(("Buyer", "Ann Lee"), ("Checked", first[0]), ("Office", "Leeds")), field, first[1])
    later = form(("Office", "York"), ("Buyer", "Jo Berg"), ("Checked", second[0]))
    assert room.read(later, field, taught).text == second[1]


def test_an_anchor_that_was_taught_on_the_digits_before_a_scale_word_keeps_its_own_scale(room):
    in_millions = AnchorLesson((Anchor("Der Auftragsbestand betrug", after="Mio. € zum Jahresende."),))
    assert room.read([["Der Auftragsbestand betrug 5,1 Mio. € zum Jahresende."]], "money", [in_millions]).text == "5.1"


def test_a_reviewer_can_teach_that_a_scale_word_means_another_scale(room):
    sentence = "La cartera de pedidos asciende a {} mil al cierre.".format
    taught = room.correct([[sentence(452)]], "money", 452_000, Pointer(1))
    assert room.read([[sentence(517)]], "money", taught).text == "517000"


def test_a_length_of_time_in_the_sentence_may_change(room):
    sentence = "We had {} stores with leases averaging {} years at the year end.".format
    value = room.read([[sentence(461, 11)]], "count", room.correct([[sentence(452, 12)]], "count", 452))
    assert (value.text, value.doubts) == ("461", ())


def test_a_reference_of_digits_is_found_under_its_heading(room):
    def order(sender, number):
        return [Sheet("Order", rows=[("", "", "Contract"), ("", f"Box {sender}", number)], column_width=150)]

    taught = room.correct(order("4827", "703858"), "text", "703858")
    assert taught.explanations[0].lessons[0].anchors[0].heading == "Contract"
    assert room.read(order("12, Leeds", "100662"), "text", taught).text == "100662"
