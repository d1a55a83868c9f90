"""The summary prospectus of a made-up fund."""

from datetime import date
from decimal import Decimal

from django.utils import dateformat

from extraction.values import plain
from reviewapp.demo.reports import DemoFiling
from reviewapp.demo.typeset import Grid, GridRow, Text, typeset

_FUND, _TICKER = "Thistledown Balanced Fund", "ZZTBX"
_MANAGEMENT, _DISTRIBUTION, _WAIVER, _LOAD = map(Decimal, ("0.62", "0.25", "0.08", "4.50"))


def prospectus(year: int) -> DemoFiling:
    dated, other, turnover = date(year, 1, 5), Decimal(14 + year % 5) / 100, 31 + year % 7
    gross = _MANAGEMENT + _DISTRIBUTION + other
    net = gross - _WAIVER
    example = round(100 * _LOAD + 98 * net)
    cover = [
        Text("Thistledown Funds", "title"),
        Text(_FUND, "name"),
        Text("Summary Prospectus", "title"),
        Text(dateformat.format(dated, "F j, Y"), "caption"),
        Text(f"Class A: {_TICKER}"),
        Text("Before you invest, you may want to review the fund's prospectus, which says more about its risks."),
    ]
    expenses = [
        GridRow("Management fees", [f"{_MANAGEMENT}%"]),
        GridRow("Distribution and service (12b-1) fees", [f"{_DISTRIBUTION}%"]),
        GridRow("Other expenses", [f"{other:.2f}%"]),
        GridRow("Total annual fund operating expenses", [f"{gross}%"], total=True),
        GridRow("Fee waiver", [f"({_WAIVER})%"]),
        GridRow("Total annual fund operating expenses after fee waiver", [f"{net}%"], total=True),
    ]
    costs = [f"${example + round(104 * gross * more):,}" for more in (0, 2, 4, 10)]
    page: list[Text | Grid] = [
        Text("Investment Objective", "heading"),
        Text("The fund seeks income and long-term growth from a mix of shares and bonds."),
        Text("Fees and Expenses of the Fund", "heading"),
        Text("Shareholder Fees (fees paid directly from your investment)", "caption"),
        Grid(["Class A"], [GridRow("Maximum sales charge (load) imposed on purchases", [f"{_LOAD}%"])]),
        Text("Annual Fund Operating Expenses", "heading"),
        Grid(["Class A"], expenses),
        Text("Example", "heading"),
        Text("If you invest $10,000, earn 5% a year and then redeem all of your shares, your costs would be:"),
        Grid(["1 Year", "3 Years", "5 Years", "10 Years"], [GridRow("Class A", costs)]),
        Text("Portfolio Turnover", "heading"),
        Text(f"During the most recent fiscal year, the fund's portfolio turnover rate was {turnover}%."),
    ]
    truth = {
        "fund_name": _FUND,
        "prospectus_date": dated.isoformat(),
        "ticker": _TICKER,
        "isin": None,
        "management_fee": plain(_MANAGEMENT),
        "total_expense_ratio": plain(gross),
        "net_expense_ratio": plain(net),
        "max_sales_charge": plain(_LOAD),
        "portfolio_turnover": str(turnover),
        "expense_example_1y": str(example),
    }
    return DemoFiling(f"demo-thistledown-{year}.pdf", typeset(cover, [page], colour="#5b3f8c"), truth)
