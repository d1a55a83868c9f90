"""What a run gives for a whole filing."""

from datetime import date

from extraction.fields import FieldSpec, FieldType
from tests.extraction.reports import values_in
from tests.filings import write_filing


def test_a_plain_filing_gives_every_field_with_its_evidence_and_comparative(read_filing):
    values = read_filing()
    revenue = values["revenue"]

    assert [name for name, value in values.items() if value.text is None or value.needs_attention] == []
    assert (revenue.text, revenue.currency, revenue.period_end, revenue.months) == (
        "86400000000",
        "USD",
        date(2024, 12, 31),
        12,
    )
    assert (revenue.evidence.figure.page, revenue.evidence.row.text) == (2, "Total revenue")
    assert revenue.evidence.column.text == "Year Ended December 31, 2024"
    assert [(earlier.period_end, earlier.amount) for earlier in revenue.comparatives] == [
        (date(2023, 12, 31), 77760000000)
    ]


def test_an_admin_s_type_gets_built_in_fields_and_flagged_blanks_for_its_own(tmp_path):
    fields = [FieldSpec("revenue", "Revenue", FieldType.MONEY), FieldSpec("custom_1", "Custom", FieldType.MONEY)]

    values = values_in(write_filing(tmp_path / "f.pdf"), "loan_review", fields)

    assert (values["revenue"].text, values["custom_1"].text, values["custom_1"].needs_attention) == (
        "86400000000",
        None,
        True,
    )
