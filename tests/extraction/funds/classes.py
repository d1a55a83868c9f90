"""Made-up funds with several share classes, and the ways in which prospectuses set them out."""

from dataclasses import dataclass
from decimal import Decimal

from reportlab.platypus import PageBreak

from tests.extraction.funds.typesetting import EXAMPLE, heading, table, text, turnover

LOAD = "Maximum sales charge (load) imposed on purchases (as a percentage of offering price)"
DEFERRED = "Maximum deferred sales charge (load) (as a percentage of the amount redeemed)"
OPERATING = "Annual Fund Operating Expenses (expenses that you pay each year as a percentage of your investment)"
PERIODS = {1: "1 Year", 3: "3 Years", 5: "5 Years", 10: "10 Years"}


@dataclass(frozen=True)
class Class:
    """Rates are in hundredths of a per cent."""

    name: str
    ticker: str
    management: int = 60
    distribution: int = 0
    other: int = 20
    waiver: int = 5
    load: int = 0
    deferred: int = 0

    @property
    def title(self):
        return f"Class {self.name}" if len(self.name) < 6 else f"{self.name} Shares"

    @property
    def gross(self):
        return self.management + self.distribution + self.other

    def cost(self, years, *, sold=True):
        balance = 10_000 - self.load
        cost = self.load + self.deferred * (sold and years == 1)
        for year in range(years):
            rate = (self.gross - self.waiver * (year == 0)) / 10_000
            cost += rate * (balance + (balance := balance * (1.05 - rate))) / 2
        return round(cost)

    def row(self, fund):
        rates = (self.management, self.distribution, self.gross, self.gross - self.waiver, self.load)
        costs = (str(self.cost(years)) for years in PERIODS)
        return (fund, self.name, self.ticker, *(str(Decimal(rate) / 100) for rate in rates), *costs)


COLUMNS = (
    "fund_name",
    "share_class",
    "ticker",
    "management_fee",
    "distribution_fee",
    "total_expense_ratio",
    "net_expense_ratio",
    "max_sales_charge",
    *(f"expense_example_{years}y" for years in PERIODS),
)
GROWTH, BOND = "Larkspur Growth Fund", "Larkspur Bond Fund"
CLASSES = {
    GROWTH: [
        Class("A", "LKGAX", distribution=25, other=31, load=575),
        Class("C", "LKGCX", distribution=100, other=33, deferred=100),
        Class("R6", "LKGRX", other=9, waiver=2),
        Class("Institutional", "LKGIX", other=18),
    ],
    BOND: [
        Class("A", "LKBAX", 40, distribution=25, other=27, load=375),
        Class("Institutional", "LKBIX", 40, other=12),
    ],
}


def rate(hundredths):
    return f"{hundredths / 100:.2f}%" if hundredths else "None"


def grid(lines, classes, *, down=False, stub=190, column=62, **style):
    """`lines` give each class's cell by label. The classes run across, or down."""
    rows = [["", *(each.title for each in classes)], *([label, *map(cell, classes)] for label, cell in lines.items())]
    if down:
        rows, stub, column = [list(row) for row in zip(*rows, strict=True)], 85, 450 / max(len(lines), 4)
    return table(rows, [stub, *[column] * (len(rows[0]) - 1)], **style)


def cover(fund, tickers):
    notice = "Before you invest, you may want to review the prospectus at www.larkspurfunds.com."
    return [heading("Summary Prospectus March 1, 2024"), heading(fund, 18), tickers, text(notice)]


def listed(classes):
    return text(", ".join(f"{each.title} ({each.ticker})" for each in classes))


def objective():
    return [heading("Investment Objective"), text("The fund seeks a high total return.")]


def shareholder_fees(classes, **style):
    lines = {LOAD: lambda each: rate(each.load), DEFERRED: lambda each: rate(each.deferred)}
    return [heading("Shareholder Fees (fees paid directly from your investment)", 9), grid(lines, classes, **style)]


def expenses(classes, other="Other expenses", **style):
    lines = {
        "Management fees": lambda each: rate(each.management),
        "Distribution and service (12b-1) fees": lambda each: rate(each.distribution),
        other: lambda each: rate(each.other),
        "Total annual fund operating expenses": lambda each: rate(each.gross),
        "Fee waiver": lambda each: f"({rate(each.waiver)[:-1]})%",
        "Total annual fund operating expenses after fee waiver": lambda each: rate(each.gross - each.waiver),
    }
    return grid(lines, classes, **style)


def costs(classes, *, sold=True, down=True, **style):
    lines = {label: lambda each, years=years: f"${each.cost(years, sold=sold):,}" for years, label in PERIODS.items()}
    return grid(lines, classes, down=down, **style)


def summary(classes, *, loads=None, fees=None, example=None):
    return [
        *objective(),
        *(loads or shareholder_fees(classes)),
        heading(OPERATING, 9),
        *(fees or [expenses(classes)]),
        heading("Example"),
        text(EXAMPLE),
        *(example or [costs(classes)]),
        *turnover("48%"),
    ]


def summary_prospectus(fund, classes, tickers=None, **parts):
    return [*cover(fund, tickers or listed(classes)), *summary(classes, **parts)]


def statutory_prospectus(funds, sections=None):
    """One cover for all the funds, and a section for each under its name without the brand."""
    names = list({each.name: each.title for classes in funds.values() for each in classes}.items())
    rows = [
        [fund, *(next((each.ticker for each in classes if each.name == name), "—") for name, _ in names)]
        for fund, classes in funds.items()
    ]
    story = [
        heading("Prospectus", 20),
        text("March 1, 2024", 12),
        table([["", *(title for _, title in names)], *rows], [170, *[85] * len(names)], size=11),
    ]
    for fund, section in (sections or {fund: summary(classes) for fund, classes in funds.items()}).items():
        story += [PageBreak(), heading(fund.partition(" ")[2], 14), *section]
    return story
