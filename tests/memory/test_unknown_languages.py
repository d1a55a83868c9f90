"""In a language that has no vocabulary, one reviewed filing makes the issuer's next one right."""

from dataclasses import replace

import pytest

from extraction.statements.finders import FINDERS
from reviewapp.workflow import corrections
from reviewapp.workflow.entered_values import typed_value
from reviewapp.workflow.type_and_issuer import identify_as
from tests.documents import approve, row, type_in, values
from tests.filings import Sheet
from tests.unknown_languages import CZECH, FINNISH, POLISH, TURKISH, Report

pytestmark = pytest.mark.django_db
LANGUAGES = pytest.mark.parametrize("language", [FINNISH, POLISH, TURKISH, CZECH], ids=lambda each: each.currency)


def review(team, report, how="typed with its page"):
    document = team.receive_pages(report.pages())
    identify_as(document.pk, user=team.reviewer, doc_type=report.doc_type, issuer=report.language.issuer)
    document = team.settled(document)
    for name, (text, page) in report.right().items():
        if row(document, name).text != text:
            place = {} if how == "typed" else {"page": page}
            if how == "clicked" and name in FINDERS:
                # The click gives the digits, and the reviewer then gives the scale.
                place["box"] = typed_value(document, name, text, page=page, literal=True).value.evidence.figure.box
            type_in(document, name, text, team.reviewer, literal=True, **place)
        elif row(document, name).needs_attention:
            corrections.accept(document.pk, [name], user=team.reviewer)
    approve(document, team.reviewer)
    team.settled()


def assert_read_rightly(team, report):
    document, right = team.receive_pages(report.pages()), report.right()
    assert (document.doc_type_id, document.issuer and document.issuer.name) == (report.doc_type, report.language.issuer)
    assert {name: text for name, text in values(document).items() if name in right} == {
        name: text for name, (text, _) in right.items()
    }
    revenue = row(document, "revenue").proposed
    assert (revenue.currency, revenue.period_end) == (report.language.currency, document.period_end)


@LANGUAGES
def test_an_annual_report_teaches_the_next_quarters_and_the_next_year(team, language):
    review(team, Report(language, 2023))
    for report in (Report(language, 2024, 1, loss=True), Report(language, 2024, 2), Report(language, 2024)):
        assert_read_rightly(team, report)


@LANGUAGES
def test_a_quarterly_report_teaches_the_next_quarter_and_the_year(team, language):
    review(team, Report(language, 2024, 2), "typed")
    for report in (Report(language, 2024, 3), Report(language, 2024)):
        assert_read_rightly(team, report)


def test_a_report_of_a_loss_does_not_make_a_later_profit_negative(team):
    review(team, Report(POLISH, 2024, 1, loss=True), "clicked")
    assert_read_rightly(team, Report(POLISH, 2024, 2))


def test_a_report_that_names_no_known_currency_has_the_last_ones(team):
    review(team, Report(replace(POLISH, scale_note="w tys. PLN"), 2023))
    assert_read_rightly(team, Report(POLISH, 2024))


def test_a_subsidiary_in_the_notes_is_not_taken_for_the_issuer(team):
    review(team, Report(TURKISH, 2023))
    pages = [*Report(TURKISH, 2024).pages(), [TURKISH.issuer], [TURKISH.issuer, "Bagli ortaklik: Pappel Stahl GmbH"]]
    document = team.receive_pages(pages)
    assert (document.doc_type_id, document.issuer.name) == ("annual_report", TURKISH.issuer)


def test_the_quarter_is_told_from_the_year_to_date_in_columns_with_no_headings(team):
    bare = replace(POLISH, span="", note="")
    review(team, Report(bare, 2023))
    assert_read_rightly(team, Report(bare, 2024, 2))


def test_another_paper_of_the_issuer_is_not_taken_for_a_report(team):
    review(team, Report(POLISH, 2023))
    votes = Sheet("Wyniki glosowania", ["31.03.2024"], [("Glosy za", "1 200"), ("Glosy przeciw", "310")])
    assert team.receive_pages([["Walne zgromadzenie", POLISH.issuer], votes]).doc_type_id == "other"


def test_a_cover_without_the_issuers_name_is_not_taken_for_its_own(team):
    review(team, Report(TURKISH, 2023))
    assert team.receive_pages(Report(replace(TURKISH, issuer="Ceviz Gida Sanayi"), 2024).pages()).issuer is None
