import pytest

from extraction.locate import locate
from tests.extraction.lessons.teaching import FIELDS
from tests.filings import Sheet, opened, write_pages

PAGE = [
    "Rated AA- and BBB+ under rule 15",
    "Class C–AUUCX; Zeitraum 01.01.2024-31.12.2024",
    "The fee is $450 (b) a year.",
]


@pytest.mark.parametrize(
    ("field", "text", "printed"),
    [
        ("text", "AA-", "AA-"),
        ("text", "AUUCX", "C–AUUCX;"),
        ("date", "2024-12-31", "01.01.2024-31.12.2024"),
        ("money", "450", "$450"),
        ("text", "AA+", None),
        ("text", "BBB", None),
        ("text", "1.5", None),
        ("text", "Rate", None),
    ],
)
def test_a_typed_value_is_found_only_where_it_is_printed(tmp_path, field, text, printed):
    with opened(write_pages(tmp_path / "f.pdf", [PAGE])) as document:
        found = locate(document, text, FIELDS[field])
    assert (found and found.evidence.figure.text) == printed


def test_a_figure_whose_scale_is_a_guess_does_not_hide_the_table_that_states_one(tmp_path):
    table = Sheet("Kassa", ["2024", "2023"], [("Likvida medel", "1,109", "925"), ("Annat", "7", "8")], ["MSEK"])
    with opened(write_pages(tmp_path / "f.pdf", [["Vi har 1,109 i kassan."], table])) as document:
        found = locate(document, "1109", FIELDS["money"])

    assert found.evidence.figure.page == 2
