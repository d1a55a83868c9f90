"""Statements whose signs stand apart from their figures, or whose signs or figures cannot be read at all."""

import pytest

from extraction.run import extract
from tests.extraction.pdf.drawing import open_bytes, pdf_bytes
from tests.filings import REPORT_FIELDS

FLOWS = [
    ("Net income (loss)", "4,300"),
    ("Depreciation", "1,700"),
    ("Changes in working capital", "600"),
    ("Net cash provided by (used in) operating activities", "3,200"),
    ("Purchases of property and equipment", "900"),
    ("Net cash used in investing activities", "900"),
    ("Proceeds from borrowings", "5,000"),
    ("Net cash provided by financing activities", "5,000"),
    ("Cash at end of year", "7,150"),
]
OUTFLOWS = (0, 2, 3, 4, 5)


def operating_cash_flow(folder, *, opening="", closing="", years=("2025", "2024"), columns=(440, 540)):
    def draw(canvas):
        canvas.drawString(60, 740, "Consolidated Statements of Cash Flows")
        canvas.drawString(60, 725, "Years ended March 31")
        for x, year in zip((440, 540), years, strict=True):
            canvas.drawRightString(x, 690, year)
        for row, (label, figure) in enumerate(FLOWS):
            y = 670 - 16 * row
            canvas.drawString(60, y, label)
            for x in columns:
                canvas.drawString(x - 80, y, opening if row in OUTFLOWS else "")
                canvas.drawRightString(x, y, figure + (closing if row in OUTFLOWS else ""))

    document = open_bytes(folder, pdf_bytes(draw))
    return extract(document, doc_type="annual_report", fields=REPORT_FIELDS).values["operating_cash_flow"]


@pytest.mark.parametrize(("opening", "closing"), [("-$", ""), ("-£", ""), ("($", ")"), ("(", ")")])
def test_a_sign_at_the_far_side_of_a_cell_belongs_to_its_figure(tmp_path, opening, closing):
    value = operating_cash_flow(tmp_path, opening=opening, closing=closing)
    assert value.text == "-3200"
    assert not any("may be an outflow" in doubt or "No figures were read" in doubt for doubt in value.doubts)


def test_cash_flow_is_flagged_where_no_figure_has_a_sign(tmp_path):
    assert any("may be an outflow" in doubt for doubt in operating_cash_flow(tmp_path).doubts)


@pytest.mark.parametrize(("years", "x"), [(("2025", "2024"), 540), (("2024", "2025"), 440)])
def test_last_year_s_figure_is_flagged_where_this_year_s_column_is_blank(tmp_path, years, x):
    value = operating_cash_flow(tmp_path, opening="-$", years=years, columns=(x,))
    assert any("No figures were read under 2025" in doubt for doubt in value.doubts)
