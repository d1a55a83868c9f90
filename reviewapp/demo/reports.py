"""Annual and quarterly reports of made-up companies, each with the values that a careful reviewer would approve."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

from django.utils import dateformat
from django.utils.text import slugify

from extraction.values import plain
from reviewapp.demo.financials import Amounts, Financials, last_day
from reviewapp.demo.typeset import Grid, GridRow, Page, Text, typeset

# A row's key and its usual label. No key makes a heading; "=" marks a total, and "-" an amount printed as an outflow.
_INCOME = (
    ("=revenue", "Revenue"),
    ("", "Operating expenses"),
    ("cost", "Cost of sales"),
    ("research", "Research and development"),
    ("selling", "Selling, general and administrative"),
    ("=expenses", "Total operating expenses"),
    ("=operating_income", "Operating income"),
    ("-interest", "Interest expense"),
    ("=before_tax", "Income before income taxes"),
    ("-tax", "Income tax expense"),
    ("=net_income", "Net income"),
)
_BALANCE = (
    ("", "Assets"),
    ("cash", "Cash and cash equivalents"),
    ("receivables", "Accounts receivable"),
    ("inventories", "Inventories"),
    ("=current_assets", "Total current assets"),
    ("property", "Property, plant and equipment, net"),
    ("goodwill", "Goodwill"),
    ("=total_assets", "Total assets"),
    ("", "Liabilities"),
    ("payables", "Accounts payable"),
    ("accrued", "Accrued expenses"),
    ("=current_liabilities", "Total current liabilities"),
    ("debt", "Long-term debt"),
    ("deferred_tax", "Deferred income taxes"),
    ("=total_liabilities", "Total liabilities"),
    ("", "Shareholders' equity"),
    ("stock", "Common stock and paid-in capital"),
    ("retained", "Retained earnings"),
    ("=total_equity", "Total shareholders' equity"),
    ("=total_assets", "Total liabilities and shareholders' equity"),
)
_CASH_FLOW = (
    ("", "Operating activities"),
    ("net_income", "Net income"),
    ("depreciation", "Depreciation and amortization"),
    ("working_capital", "Changes in working capital"),
    ("=operating_cash_flow", "Net cash provided by operating activities"),
    ("", "Investing activities"),
    ("-capital", "Purchases of property, plant and equipment"),
    ("disposals", "Proceeds from disposals"),
    ("=investing", "Net cash used in investing activities"),
    ("", "Financing activities"),
    ("borrowing", "Net borrowings (repayments)"),
    ("-dividends", "Dividends paid"),
    ("=financing", "Net cash provided by (used in) financing activities"),
    ("change", "Net change in cash and cash equivalents"),
    ("opening", "Cash and cash equivalents, beginning of period"),
    ("=closing", "Cash and cash equivalents, end of period"),
)
_SPANS = ("Three months", "Six months", "Nine months", "Year")
_ODD_DOLLARS = 137
_SEE_NOTES = Text("See the accompanying notes.", "footnote")


@dataclass(frozen=True, slots=True)
class DemoFiling:
    file_name: str
    content: bytes
    truth: Mapping[str, str | None]
    # The rows that a careful reviewer would approve, by table.
    tables: Mapping[str, Sequence[Mapping[str, str | None]]]


@dataclass(frozen=True, slots=True)
class Company:
    name: str
    business: str
    colour: str
    size: int
    # Its own words for some rows, by key.
    wording: Mapping[str, str] = field(default_factory=dict)
    # With this footer in place of a scale note, the income statement alone is in thousands.
    scale_footer: str = ""
    # A second row of capital expenditure, which takes a share of the first.
    second_capital_row: str = ""


def report(company: Company, quarter: int) -> DemoFiling:
    """The report for a year's last quarter is its annual report."""
    financials, is_annual = Financials(company.name, company.size), quarter % 4 == 3
    start, end = quarter - quarter % 4, last_day(quarter)
    first = start if is_annual else quarter
    income = [financials.flows(first - back, quarter - back) for back in (0, 4)]
    cash = [financials.flows(start - back, quarter - back) for back in (0, 4)]
    balances = [financials.balances(quarter), financials.balances(start - 1)]
    cover = [
        Text(company.name, "name"),
        Text(f"Annual Report {end.year}" if is_annual else "Quarterly Report", "title"),
        Text(f"For the {_SPANS[quarter - first].lower()} ended {dateformat.format(end, 'F j, Y')}", "caption"),
    ]
    scale = 1000 // _unit(company)[1]
    statements = {
        "income_statement": (_income_statement(company, income, financials.shares, _ended(first, quarter), end), 1000),
        "balance_sheet": (_balance_sheet(company, balances, (end, last_day(start - 1))), scale),
        "cash_flow_statement": (_cash_flows(company, cash, _ended(start, quarter), end), scale),
    }
    pages = [_letter(company, *income), *(page for page, _ in statements.values()), _notes(company)]
    name = f"demo-{slugify(company.name.split()[0])}-{end.year}{'' if is_annual else f'-q{quarter % 4 + 1}'}.pdf"
    truth = _truth(income[0], balances[0], cash[0], financials.shares, end)
    tables = {table: _true_lines(*statement) for table, statement in statements.items()}
    return DemoFiling(name, typeset(cover, pages, colour=company.colour), truth, tables)


def _true_lines(statement: Page, scale: int) -> list[dict[str, str | None]]:
    """Only figures per share have decimals."""

    def amount(printed: str) -> str:
        number = Decimal(printed.strip("$ ()").replace(",", "")) * (-1 if "(" in printed else 1)
        return plain(number if "." in printed else number * scale)

    lines = (line for block in statement if isinstance(block, Grid) for line in block.lines if line.figures)
    return [
        {"line": each.label, "amount": amount(each.figures[0]), "prior_amount": amount(each.figures[1])}
        for each in lines
    ]


def _truth(income: Amounts, balances: Amounts, cash: Amounts, shares: int, end: date) -> dict[str, str | None]:
    thousands = {
        **{name: income[name] for name in ("revenue", "operating_income", "net_income")},
        **{name: balances[name] for name in ("total_assets", "total_liabilities", "total_equity", "cash")},
        "operating_cash_flow": cash["operating_cash_flow"],
        "capital_expenditure": cash["capital"],
        "research_and_development": income["research"],
    }
    return {
        "period_end": end.isoformat(),
        "currency": "USD",
        "eps_diluted": plain(_per_share(income, shares)),
        **{name: str(amount * 1000) for name, amount in thousands.items()},
    }


def _income_statement(company: Company, years: Sequence[Amounts], shares: int, spanning: str, end: date) -> Page:
    lines = _lines(_INCOME, years, company.wording)
    lines.append(GridRow("Earnings per share, basic and diluted", [f"$ {_per_share(each, shares)}" for each in years]))
    grid = Grid([str(end.year), str(end.year - 1)], lines, spanning)
    title = Text("Consolidated Statements of Income", "title")
    if company.scale_footer:
        return [title, grid, Text(company.scale_footer, "footnote")]
    return [title, Text("(In thousands of US dollars, except per share data)", "caption"), grid, _SEE_NOTES]


def _balance_sheet(company: Company, balances: Sequence[Amounts], days: Sequence[date]) -> Page:
    caption, unit = _unit(company)
    grid = Grid([dateformat.format(day, "M j, Y") for day in days], _lines(_BALANCE, balances, company.wording, unit))
    return [Text("Consolidated Balance Sheets", "title"), caption, grid, _SEE_NOTES]


def _cash_flows(company: Company, years: Sequence[Amounts], spanning: str, end: date) -> Page:
    layout, (caption, unit) = list(_CASH_FLOW), _unit(company)
    if company.second_capital_row:
        layout.insert([key for key, _ in layout].index("-capital") + 1, ("-more_capital", company.second_capital_row))
        years = [
            each | {"more_capital": (third := each["capital"] // 3), "capital": each["capital"] - third}
            for each in years
        ]
    years = [{key: amount * unit for key, amount in each.items()} for each in years]
    if company.scale_footer:
        # The same digits in both statements would give the income statement's scale away.
        odd = {"net_income": _ODD_DOLLARS, "depreciation": -_ODD_DOLLARS}
        years = [{key: amount + odd.get(key, 0) for key, amount in each.items()} for each in years]
    grid = Grid([str(end.year), str(end.year - 1)], _lines(layout, years, company.wording), spanning)
    return [Text("Consolidated Statements of Cash Flows", "title"), caption, grid, _SEE_NOTES]


def _unit(company: Company) -> tuple[Text, int]:
    if company.scale_footer:
        return Text("(In US dollars)", "caption"), 1000
    return Text("(In thousands of US dollars)", "caption"), 1


def _lines(
    layout: Sequence[tuple[str, str]], columns: Sequence[Amounts], wording: Mapping[str, str], unit: int = 1
) -> list[GridRow]:
    lines: list[GridRow] = []
    for marked, label in layout:
        key, sign = marked.lstrip("=-"), -1 if marked.startswith("-") else 1
        figures = [_printed(sign * unit * column[key]) for column in columns] if key else []
        if not any(line.figures for line in lines):
            figures = [f"$ {figure}" for figure in figures]
        lines.append(GridRow(wording.get(key, label), figures, total=marked.startswith("=")))
    return lines


def _letter(company: Company, now: Amounts, before: Amounts) -> Page:
    growth = now["revenue"] / before["revenue"] - 1
    return [
        Text("To our shareholders", "title"),
        Text(f"{company.name} {company.business}.", "caption"),
        Text(
            f"Our customers spent {abs(growth):.0%} {'more' if growth > 0 else 'less'} with us than a year earlier. "
            "We kept our prices steady, paid our suppliers on time and went on renewing our plant out of what we earn."
        ),
        Text("The board has declared the usual dividend, and thanks our staff for their work."),
    ]


def _notes(company: Company) -> Page:
    return [
        Text("Notes to the Consolidated Financial Statements", "title"),
        Text("1. The business", "heading"),
        Text(f"{company.name} {company.business}. It has one segment, and owns all of its subsidiaries outright."),
        Text("2. Basis of preparation", "heading"),
        Text("The statements are presented in US dollars, at historical cost. No policy changed during the period."),
    ]


def _per_share(income: Amounts, shares: int) -> Decimal:
    return round(Decimal(income["net_income"]) / shares, 2)


def _printed(amount: int) -> str:
    return f"({-amount:,})" if amount < 0 else f"{amount:,}"


def _ended(first: int, last: int) -> str:
    return f"{_SPANS[last - first]} ended {dateformat.format(last_day(last), 'F j')},"
