"""A made-up summary prospectus whose cover and shareholder fees vary."""

from tests.extraction.funds.typesetting import example, heading, table, text, turnover

LOAD = "Maximum Sales Charge (Load) Imposed on Purchases (as a percentage of offering price)"
DEFERRED = (
    "Maximum Deferred Sales Charge (Load) (as a percentage of the lower of purchase price or redemption proceeds)"
)
NAME = "Blue Heron Income Fund"


def title():
    return [text("Summary Prospectus", 12), text("May 1, 2025")]


def prospectus(
    cover=None, fees=((LOAD, "5.75%", "None"),), *, width=260, valign="BOTTOM", between=(), back=(), classes=2
):
    """`fees` are the rows of the shareholder fees, and `between` parts them from the operating expenses."""
    names, widths = ["", "Class A", "Class C"][: classes + 1], [60] * classes
    expenses = {"Management Fees": "0.60%", "Other Expenses": "0.40%", "Total Annual Fund Operating Expenses": "1.00%"}
    return [
        *(cover or [*title(), heading(NAME, 18), text("Class A: BHIAX Class C: BHICX")]),
        text("Before you invest, you may want to review the full prospectus, which is at www.blueheronfunds.com."),
        text("Blue Heron Advisors, LLC is the adviser."),
        heading("Investment Objective"),
        text("The Fund seeks income."),
        heading("Shareholder Fees (fees paid directly from your investment)", 9),
        table([names, *(row[: classes + 1] for row in fees)], [width, *widths], valign=valign),
        *between,
        heading("Annual Fund Operating Expenses (expenses that you pay each year)", 9),
        table([names, *([label, *[rate] * classes] for label, rate in expenses.items())], [260, *widths]),
        *example("$671"),
        *turnover("34%"),
        *back,
    ]
