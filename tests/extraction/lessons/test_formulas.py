import re
from dataclasses import replace

from django.urls import reverse

from extraction.capture import figures_on
from extraction.lessons.find.formulas import MIXED_PERIODS
from extraction.lessons.learn.explanation import Pointer
from extraction.lessons.sentences import describe_all
from extraction.values import Evidence
from memory.models import Episode
from tests.documents import Api
from tests.extraction.lessons.teaching import MILLION, report
from tests.filings import Sheet
from tests.reviewapp.screens.filings import box_of, save
from tests.team import amount, figures, own_fact, proposed

EBITDA = (
    "Ebitda is “Operating income” in the income statement, plus “Depreciation and other” in the cash flow statement."
)


def clicks(*printed):
    """Each is a page and the text of a figure on it."""

    def pointer(pdf):
        spots = [next(f.spot for f in figures_on(pdf, page) if f.spot.text == text) for page, text in printed]
        return Pointer.at(Evidence(spots[0], addends=tuple(spots[1:])))

    return pointer


def note(title, year, rows, scale):
    return Sheet(title, [str(year), str(year - 1)], rows, [f"(in {scale})"])


def leases(year, rent, scale="thousands"):
    return note("Leases", year, [("Rent paid", rent, "(390)"), ("Sublet income", "75", "60")], scale)


def teach_ebitda(room):
    return room.correct(report(), "money", (12900 + 5150) * MILLION, clicks((4, "5,150"), (2, "12,900")))


def test_figures_clicked_in_two_statements_teach_a_formula_that_names_both(room):
    taught = teach_ebitda(room)
    assert describe_all(taught.explanations[0].lessons, "Ebitda") == EBITDA
    later = report(2024, figures={"operating_income": 13410, "operating_cash_flow": 14100})
    value = room.read([later[0], ["A letter"], *later[1:]], "money", taught)
    assert (value.amount, value.doubts) == ((13410 + 5500) * MILLION, ())
    assert [spot.page for spot in (value.evidence.figure, *value.evidence.addends)] == [3, 5]


def test_each_term_has_its_own_tables_scale_and_its_own_sign(room):
    pages = report(extra_pages=[leases(2023, "(412)")])
    taught = room.correct(pages, "money", 12900 * MILLION + 412_000, clicks((2, "12,900"), (5, "(412)")))
    value = room.read(report(2024, extra_pages=[leases(2024, "(437)")]), "money", taught)
    assert (value.amount, value.doubts) == (12900 * MILLION + 437_000, ())
    rescaled = room.read(report(2024, extra_pages=[leases(2024, "(3)", "millions")]), "money", taught)
    assert rescaled.amount == 12903 * MILLION


def test_two_columns_of_one_row_can_be_terms(room):
    taught = room.correct(report(), "money", (12900 - 11610) * MILLION, clicks((2, "12,900"), (2, "11,610")))
    later = report(2024, figures={"operating_income": 13410}, prior={"operating_income": 12900})
    value = room.read(later, "money", taught)
    assert (value.amount, value.doubts) == (510 * MILLION, ())


def test_a_sum_of_a_quarter_and_a_half_year_is_flagged(room):
    taught = teach_ebitda(room)
    pages = report(2024, form="10-Q")
    pages[3] = replace(pages[3], spans=["Six Months Ended"])
    assert room.read(pages, "money", taught).doubts == (MIXED_PERIODS,)


def test_a_sum_is_not_found_when_one_of_its_tables_lacks_its_row(room):
    assert room.read(report(2024, labels={"depreciation": None}), "money", teach_ebitda(room)).text is None


def terms_of(document, year):
    stated = figures(year)
    amounts = {2: stated["operating_income"], 4: stated["operating_cash_flow"] - stated["net_income"]}
    picks = [{"page": page, "box": box_of(document, page, f"{each:,}")} for page, each in amounts.items()]
    return picks, sum(amounts.values()) * MILLION


def test_a_sum_shift_clicked_across_pages_fills_the_next_filing_and_becomes_a_fact(team, client_for):
    team.add_field("ebitda")
    reviewer, first = client_for(team.reviewer), team.receive(2021)
    save(reviewer, first, "ebitda", kind="picked", picks=terms_of(first, 2021)[0])
    team.finish(first)

    second = team.receive(2022)
    suggested = proposed(second, "ebitda")
    assert (suggested.amount, suggested.influences[0].sentence) == (terms_of(second, 2022)[1], EBITDA)
    Api(team.reviewer).ok("POST", f"/documents/{second.pk}/fields/ebitda/accept")
    team.finish(second)
    assert (own_fact("ebitda").sentence, own_fact("ebitda").support) == (EBITDA, 2)


def taught_through_the_api(team):
    team.add_field("ebitda")
    first = team.receive(2021)
    (income, depreciation), _ = terms_of(first, 2021)
    body = {"page": 2, "boxes": [income["box"]], "elsewhere": [depreciation]}
    Api(team.reviewer).ok("POST", f"/documents/{first.pk}/fields/ebitda/capture", body)
    team.finish(first)
    return team.receive(2022)


def test_the_api_sums_and_teaches_across_pages(team):
    second = taught_through_the_api(team)
    assert proposed(second, "ebitda").amount == terms_of(second, 2022)[1]


def test_a_sum_corrected_to_its_first_term_is_a_wrong_row_and_not_a_wrong_scale(team):
    team.finish(taught_through_the_api(team), ebitda=amount("operating_income", 2022))
    assert Episode.objects.filter(field="ebitda").latest("pk").cause == "row"


def test_the_evidence_for_a_sum_pictures_each_page_that_has_a_term(team, client_for):
    team.finish(taught_through_the_api(team))
    page = client_for(team.admin).get(reverse("memory:fact", args=[own_fact("ebitda").pk]))
    assert re.findall(r'<img class="crop" [^>]*alt="Page (\d)', page.text) == ["2", "4", "2", "4"]
