import pytest

from extraction.locate import locate
from tests.extraction.lessons.teaching import FIELDS
from tests.filings import opened, write_pages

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
