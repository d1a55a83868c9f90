"""The summary prospectus of a made-up fund with three share classes."""

from datetime import date
from decimal import Decimal

from django.utils import dateformat

from extraction.funds.cost_example import Rates
from extraction.values import plain
from reviewapp.demo.reports import DemoFiling
from reviewapp.demo.typeset import Grid, GridRow, Text, typeset

_FUND = "Thistledown Balanced Fund"
_MANAGEMENT, _WAIVER = Decimal("0.62"), Decimal("0.08")
# Each class's ticker, distribution fee and sales charge.
_CLASSES = {"A": ("ZZTBX", "0.25", "4.50"), "C": ("ZZTCX", "1.00", "0"), "I": ("ZZTIX", "0", "0")}
_YEARS = (1, 3, 5, 10)
_OF_THE_FIRST_CLASS = (
    "management_fee",
    "total_expense_ratio",
    "net_expense_ratio",
    "max_sales_charge",
    "expense_example_1y",
)


def prospectus(year: int) -> DemoFiling:
    dated, other, turnover = date(year, 1, 5), Decimal(14 + year % 5) / 100, 31 + year % 7
    figures = {name: _figures(Decimal(fee), Decimal(load), other) for name, (_, fee, load) in _CLASSES.items()}
    headers = [f"Class {name}" for name in _CLASSES]

    def fees(label: str, column: str, *, total: bool = False) -> GridRow:
        return GridRow(label, [f"{each[column]}%" if each[column] else "None" for each in figures.values()], total)

    cover = [
        Text("Thistledown Funds", "title"),
        Text(_FUND, "name"),
        Text("Summary Prospectus", "title"),
        Text(dateformat.format(dated, "F j, Y"), "caption"),
        *(Text(f"Class {name}: {ticker}") for name, (ticker, *_) in _CLASSES.items()),
        Text("Before you invest, you may want to review the fund's prospectus, which says more about its risks."),
    ]
    expenses = [
        fees("Management fees", "management_fee"),
        fees("Distribution and service (12b-1) fees", "distribution_fee"),
        GridRow("Other expenses", [f"{other:.2f}%"] * len(_CLASSES)),
        fees("Total annual fund operating expenses", "total_expense_ratio", total=True),
        GridRow("Fee waiver", [f"({_WAIVER})%"] * len(_CLASSES)),
        fees("Total annual fund operating expenses after fee waiver", "net_expense_ratio", total=True),
    ]
    costs = [
        GridRow(f"Class {name}", [f"${each[f'expense_example_{years}y']:,}" for years in _YEARS])
        for name, each in figures.items()
    ]
    page: list[Text | Grid] = [
        Text("Investment Objective", "heading"),
        Text("The fund seeks income and long-term growth from a mix of shares and bonds."),
        Text("Fees and Expenses of the Fund", "heading"),
        Text("Shareholder Fees (fees paid directly from your investment)", "caption"),
        Grid(headers, [fees("Maximum sales charge (load) imposed on purchases", "max_sales_charge")]),
        Text("Annual Fund Operating Expenses", "heading"),
        Grid(headers, expenses),
        Text("Example", "heading"),
        Text("If you invest $10,000, earn 5% a year and then redeem all of your shares, your costs would be:"),
        Grid(["1 Year", "3 Years", "5 Years", "10 Years"], costs),
        Text("Portfolio Turnover", "heading"),
        Text(f"During the most recent fiscal year, the fund's portfolio turnover rate was {turnover}%."),
    ]
    classes: list[dict[str, str | None]] = [
        {"fund_name": _FUND, "share_class": name, "ticker": _CLASSES[name][0], "isin": None}
        | {column: plain(figure) for column, figure in each.items()}
        for name, each in figures.items()
    ]
    truth = {
        **{name: classes[0][name] for name in ("fund_name", "ticker", "isin", *_OF_THE_FIRST_CLASS)},
        "prospectus_date": dated.isoformat(),
        "portfolio_turnover": str(turnover),
    }
    content = typeset(cover, [page], colour="#5b3f8c")
    return DemoFiling(f"demo-thistledown-{year}.pdf", content, truth, {"share_classes": classes})


def _figures(distribution: Decimal, load: Decimal, other: Decimal) -> dict[str, Decimal]:
    """Of one class, by column."""
    gross = _MANAGEMENT + distribution + other
    rates = Rates(gross, gross - _WAIVER, load, deferred=Decimal(0), cheapest=gross)
    return {
        "management_fee": _MANAGEMENT,
        "distribution_fee": distribution,
        "total_expense_ratio": gross,
        "net_expense_ratio": gross - _WAIVER,
        "max_sales_charge": load,
        **{f"expense_example_{years}y": round(rates.cost(years, gross), 0) for years in _YEARS},
    }
