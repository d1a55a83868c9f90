"""The scale that each figure of a statement is given."""

import pytest

from extraction.fields import FieldType
from extraction.statements.reading import Reading
from tests.extraction.reports import statement
from tests.filings import opened, write_filing


def test_a_scale_note_in_the_footer_scales_money_but_not_earnings_per_share(read_filing):
    values = read_filing(scale_note="", footer="Amounts are in millions, except per share.")

    assert (values["revenue"].text, values["eps_diluted"].text) == ("86400000000", "2.15")
    assert values["revenue"].evidence.scale_note.text == "Amounts are in millions, except per share."
    assert not values["revenue"].needs_attention


@pytest.mark.parametrize("note", ["", "(amounts in myriads)"])
def test_a_scale_that_is_missing_or_not_understood_is_flagged(read_filing, note):
    values = read_filing(scale_note=note)

    assert values["revenue"].text == "86400"
    assert "taken as printed" in values["revenue"].doubts[0]
    assert not values["eps_diluted"].needs_attention


def test_money_and_shares_each_get_their_own_scale(tmp_path):
    note = "(in millions, except shares, which are in thousands)"
    with opened(write_filing(tmp_path / "f.pdf", scale_note=note, figures={"shares": 4000000})) as document:
        reading = Reading(document, "annual_report")
        (table,) = reading.tables_on(2)
        column = reading.current_column(table)

        assert reading.value_at(table, table.rows[0], column, FieldType.MONEY).text == "86400000000"
        assert reading.value_at(table, table.rows[-1], column, FieldType.COUNT).text == "4000000000"
        assert reading.value_at(table, table.rows[-2], column, FieldType.PER_SHARE).text == "2.15"


def test_a_share_count_that_the_note_leaves_open_is_scaled_to_fit_earnings_per_share(tmp_path):
    with opened(
        write_filing(tmp_path / "f.pdf", scale_note="(dollars in millions)", figures={"shares": 4000123456})
    ) as document:
        reading = Reading(document, "annual_report")
        (table,) = reading.tables_on(2)

        assert reading.value_at(table, table.rows[-1], table.columns[0], FieldType.COUNT).text == "4000123456"


def test_scaling_is_exact(read_pages):
    assert read_pages(statement(("Revenue", "1.005", "0.998")))["revenue"].text == "1005"


@pytest.mark.parametrize("label", ["Diluted earnings per share (c)", "Diluted earnings per share of 25 cents each"])
def test_a_footnote_letter_or_a_par_value_is_not_a_unit(read_filing, label):
    assert read_filing(labels={"eps_diluted": label})["eps_diluted"].text == "2.15"
