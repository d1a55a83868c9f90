import pytest

from extraction.classify import classify
from tests.filings import Filing, opened, write_pages

STATEMENTS = Filing().pages()[1:]


@pytest.fixture
def classified(tmp_path):
    def classified(*pages):
        with opened(write_pages(tmp_path / "annual_report_10K.pdf", pages)) as document:
            return classify(document)

    return classified


@pytest.mark.parametrize(
    ("form", "doc_type"),
    [
        ("10-K", "annual_report"),
        ("10-K/A", "annual_report"),
        ("20-F", "annual_report"),
        ("10-Q", "quarterly_report"),
        ("8-K", "other"),
    ],
)
def test_a_form_s_cover_decides_its_type_and_issuer(classified, form, doc_type):
    found = classified(*Filing(form=form, issuer="Quill & Ink, Inc.").pages())

    assert (found.doc_type, found.issuer) == (doc_type, "Quill & Ink, Inc.")


def test_a_form_is_found_behind_a_glossy_wrap(classified):
    wrap = [["Dear shareholders", "Our partner Other Holdings Inc. had a fine year."]] * 12

    found = classified(*wrap, *Filing().pages())

    assert (found.doc_type, found.issuer) == ("annual_report", "Example Corp")


def test_a_combined_filing_belongs_to_its_first_registrant(classified):
    cover = [
        *Filing().cover()[:4],
        "Exact Name of Registrant as Specified in its Charter",
        "BAY POWER CORPORATION",
        "BAY GAS COMPANY",
    ]

    assert classified(cover).issuer == "BAY POWER CORPORATION"


def test_a_renamed_issuer_gives_its_former_name_and_its_numbers(classified):
    lines = [
        "Commission File Number 001-04321",
        "Delaware 12-3456789",
        "Common Stock, no par value NEW New York Stock Exchange",
        "Newname, Inc. (formerly Oldname, Inc.) owns Child Ltd (formerly Infant Ltd).",
    ]

    found = classified(*Filing(issuer="Newname, Inc.", cover_lines=lines).pages())

    assert found.former_names == ("Oldname, Inc.",)
    assert found.identifiers == {"ein": "12-3456789", "file_number": "1-4321", "ticker": "NEW"}


@pytest.mark.parametrize(
    "opening",
    [
        ["NEWS RELEASE", "Example Corp has had a good quarter."],
        ["Example Corp Reports Fourth-Quarter and Annual Results"],
        ["Fellow shareholders,", "Three months ended June 30", "Free cash flow is a non-GAAP measure."],
    ],
)
def test_an_announcement_is_other_even_with_full_statements(classified, opening):
    assert classified(opening, *STATEMENTS).doc_type == "other"


@pytest.mark.parametrize(
    ("cover", "doc_type", "issuer"),
    [
        (["Larkfield Group plc", "Annual Report 2024"], "annual_report", "Larkfield Group plc"),
        (
            ["Q3 BIRCH GROUP", "Press release", "Interim report", "Published by AB Birch"],
            "quarterly_report",
            "AB Birch",
        ),
        (["Halbjahresfinanzbericht 2024 der Eichenwerk AG"], "quarterly_report", "Eichenwerk AG"),
        (["Harbour Lights Limited", "Audited by KPMG LLP"], "annual_report", "Harbour Lights Limited"),
        (
            ["Financial statements of Kiln (UK) Limited", "We read the IASB's press releases."],
            "annual_report",
            "Kiln (UK) Limited",
        ),
        (
            ["To the National Stock Exchange of India Limited", "For Indus Looms Limited"],
            "annual_report",
            "Indus Looms Limited",
        ),
        (["Commercial Bank of Ruritania PLC"], "annual_report", "Commercial Bank of Ruritania PLC"),
        (
            ["Subsidiary: Samudra Bank", "Nama entitas PT Sinar Laut Tbk Entity name"],
            "annual_report",
            "PT Sinar Laut Tbk",
        ),
        (["Parent: Alpha S.p.A.", "Denominazione: Beta S.r.l."], "annual_report", "Beta S.r.l."),
        (["Bank of Ruritania"], "annual_report", "Bank of Ruritania"),
        (["easyGlide plc"], "annual_report", "easyGlide plc"),
        (["AKRON, Ohio--(BUSINESS WIRE)-- Balm & Bandage (“Balm”) (NYSE: BNB) said"], "other", "Balm & Bandage"),
    ],
)
def test_a_report_is_typed_by_its_title_or_else_by_its_columns(classified, cover, doc_type, issuer):
    found = classified(cover, *STATEMENTS)

    assert (found.doc_type, found.issuer) == (doc_type, issuer)


@pytest.mark.parametrize(
    "page", [[], ["Minutes of the garden club", "We discussed the annual report of the treasurer."]]
)
def test_a_file_without_statements_is_other_and_nobody_s(classified, page):
    found = classified(page)

    assert (found.doc_type, found.issuer) == ("other", None)


def test_an_untitled_report_that_gives_the_quarter_beside_the_year_is_quarterly(classified):
    assert (
        classified(["Harbour Lights"], Filing(form="10-Q").income_statement(), *STATEMENTS).doc_type
        == "quarterly_report"
    )


@pytest.mark.parametrize(
    ("heading", "doc_type"),
    [
        ("Bilancio di esercizio al 30-06-2024", "annual_report"),
        ("Resoconto intermedio di gestione al 30 settembre 2024", "quarterly_report"),
        ("Comunicato stampa", "other"),
        ("DFP - Demonstrações Financeiras Padronizadas - 31/12/2024", "annual_report"),
        ("Relatório e Contas do 1.º semestre de 2024", "quarterly_report"),
        ("Release de resultados 3T24", "other"),
        ("Års- och hållbarhetsredovisning 2024", "annual_report"),
        ("Bokslutskommuniké 2024", "quarterly_report"),
        ("Periode penyampaian laporan keuangan Tahunan / Annual", "annual_report"),
        ("Periode penyampaian laporan keuangan Kuartal III / Third Quarter", "quarterly_report"),
        ("Siaran pers", "other"),
    ],
)
def test_a_report_is_typed_by_its_title_in_its_own_language(classified, heading, doc_type):
    assert classified([heading], *STATEMENTS).doc_type == doc_type
