"""Made-up filings for tests.

write_filing(path, issuer="Acme Corp", figures={"revenue": 1200})     # a 10-K; `Filing` lists the options
write_pages(path, [Sheet("Title", ["2024", "2023"], [("Revenue", "1,200", "1,100")]), ["A page of prose"]])
"""

from collections.abc import Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from pathlib import Path

from reportlab.pdfgen.canvas import Canvas

from extraction.fields import FieldSpec, FieldType, TableSpec
from extraction.pdf.document import open_document
from extraction.statements.finders import FINDERS
from extraction.text.dates import years_earlier

REPORT_FIELDS = (
    FieldSpec("period_end", "Period end", FieldType.DATE),
    FieldSpec("currency", "Currency", FieldType.TEXT),
    *(FieldSpec(name, name.replace("_", " ").capitalize(), finder.field_type) for name, finder in FINDERS.items()),
)
_LINE_COLUMNS = (
    FieldSpec("line", "Line", FieldType.TEXT),
    FieldSpec("amount", "Amount", FieldType.MONEY),
    FieldSpec("prior_amount", "Prior amount", FieldType.MONEY),
)
STATEMENT_TABLES = tuple(
    TableSpec(name, name.replace("_", " ").capitalize(), _LINE_COLUMNS, ("line",), built_in=True)
    for name in ("income_statement", "balance_sheet", "cash_flow_statement")
)
LABELS = {
    "revenue": "Total revenue",
    "cost": "Cost of revenue",
    "operating_income": "Operating income",
    "interest": "Interest expense",
    "pre_tax": "Income before income taxes",
    "tax": "Provision for income taxes",
    "group_income": "Net income including noncontrolling interests",
    "minority_income": "Net income attributable to noncontrolling interests",
    "net_income": "Net income",
    "eps_diluted": "Diluted earnings per share",
    "shares": "Weighted average diluted shares",
    "cash": "Cash and cash equivalents",
    "inventory": "Inventories",
    "plant": "Property and equipment, net",
    "total_assets": "Total assets",
    "payables": "Accounts payable",
    "debt": "Long-term debt",
    "total_liabilities": "Total liabilities",
    "common_stock": "Common stock",
    "retained": "Retained earnings",
    "total_equity": "Total stockholders' equity",
    "minority_equity": "Noncontrolling interests",
    "group_equity": "Total equity",
    "claims": "Total liabilities and equity",
    "depreciation": "Depreciation and other",
    "operating_cash_flow": "Net cash provided by operating activities",
    "capital_expenditure": "Purchases of property and equipment",
    "acquisitions": "Acquisitions, net of cash acquired",
    "investing": "Net cash used in investing activities",
    "dividends": "Dividends paid",
    "financing": "Net cash used in financing activities",
}
FIGURES = {
    "revenue": 86400,
    "operating_income": 12900,
    "net_income": 8600,
    "eps_diluted": "2.15",
    "tax": 2710,
    "minority_income": 0,
    "cash": 9350,
    "inventory": 5120,
    "total_assets": 64800,
    "total_liabilities": 41300,
    "minority_equity": 0,
    "operating_cash_flow": 13750,
    "capital_expenditure": 4260,
}


@dataclass
class Sheet:
    """A page with one table. A row is a heading, or a label and its cells as printed; leading spaces indent it.

    A column's heading may have several lines. `spans` are headings over equal shares of the columns.
    """

    title: str = ""
    columns: Sequence[str] = ()
    rows: Sequence[str | Sequence[str]] = ()
    captions: Sequence[str] = ()
    footer: str = ""
    spans: Sequence[str] = ()
    column_width: float = 78

    def draw(self, canvas, *, left=50, right=562, top=740):
        canvas.setFont("Helvetica-Bold", 11)
        canvas.drawString(left, top, self.title)
        canvas.setFont("Helvetica", 9)
        y = top - 14
        for caption in self.captions:
            canvas.drawString(left, y, caption)
            y -= 12
        count = len(self.columns) or max((len(row) - 1 for row in self.rows if not isinstance(row, str)), default=0)
        edges = [right - self.column_width * (count - 1 - index) for index in range(count)]
        y = self._draw_headings(canvas, edges, y - 8)
        for row in self.rows:
            label, *cells = [row] if isinstance(row, str) else row
            canvas.drawString(left + 4 * (len(label) - len(label.lstrip())), y, label.strip())
            for edge, cell in zip(edges, cells, strict=False):
                canvas.drawRightString(edge, y, cell)
            y -= 13
        canvas.drawString(left, 40, self.footer)
        return y

    def _draw_headings(self, canvas, edges, y):
        for index, span in enumerate(self.spans):
            share = edges[index * len(edges) // len(self.spans) : (index + 1) * len(edges) // len(self.spans)]
            canvas.drawCentredString((share[0] - 36 + share[-1]) / 2, y, span)
        y -= 11 * bool(self.spans)
        depth = max((heading.count("\n") + 1 for heading in self.columns), default=0)
        for edge, heading in zip(edges, self.columns, strict=False):
            for height, line in enumerate(reversed(heading.split("\n"))):
                canvas.drawRightString(edge, y - 11 * (depth - 1 - height), line)
        return y - 11 * depth - 5


@dataclass
class Filing:
    """Pages: 1 cover, 2 income statement, 3 balance sheet, 4 cash flows, then `extra_pages`.

    `figures` and `prior` (the comparative column; by default nine tenths of this one) override FIGURES, as printed.
    The other rows are worked out so that everything foots. `labels` renames a row of LABELS; "" leaves it
    unlabelled and None drops it. `printed` replaces the text of a row's current figure.
    """

    issuer: str = "Example Corp"
    period_end: date = date(2024, 12, 31)
    form: str = "10-K"
    scale_note: str = "(in millions, except per share data)"
    footer: str = ""
    figures: Mapping[str, object] = field(default_factory=dict)
    prior: Mapping[str, object] | None = None
    labels: Mapping[str, str | None] = field(default_factory=dict)
    printed: Mapping[str, str] = field(default_factory=dict)
    prior_first: bool = False
    currency_sign: str = "$"
    cover_lines: Sequence[str] = ()
    extra_pages: Sequence[object] = ()

    def pages(self):
        return [self.cover(), self.income_statement(), self.balance_sheet(), self.cash_flows(), *self.extra_pages]

    def cover(self):
        period = "quarterly period" if self.form == "10-Q" else "fiscal year"
        return [
            "UNITED STATES SECURITIES AND EXCHANGE COMMISSION",
            "Washington, D.C. 20549",
            f"FORM {self.form}",
            f"For the {period} ended {_long(self.period_end)}",
            self.issuer,
            "(Exact name of registrant as specified in its charter)",
            *self.cover_lines,
        ]

    def income_statement(self):
        minority = ["group_income", "minority_income"] if self._current["minority_income"] else []
        rows = ["revenue", "cost", "operating_income", "interest", "pre_tax", "tax", *minority, "net_income"]
        return self._sheet("Consolidated Statements of Income", [*rows, "eps_diluted", "shares"], self._span)

    def balance_sheet(self):
        minority = ["minority_equity", "group_equity"] if self._current["minority_equity"] else []
        assets = ["Assets", "cash", "inventory", "plant", "total_assets"]
        liabilities = ["Liabilities", "payables", "debt", "total_liabilities"]
        equity = ["Equity", "common_stock", "retained", "total_equity", *minority, "claims"]
        return self._sheet("Consolidated Balance Sheets", [*assets, *liabilities, *equity], "")

    def cash_flows(self):
        income = "group_income" if self._current["minority_income"] else "net_income"
        operating = ["Operating activities:", income, "depreciation", "operating_cash_flow"]
        investing = ["Investing activities:", "capital_expenditure", "acquisitions", "investing"]
        financing = ["Financing activities:", "dividends", "financing"]
        return self._sheet("Consolidated Statements of Cash Flows", [*operating, *investing, *financing], self._span)

    @property
    def _span(self):
        return "Three Months Ended" if self.form == "10-Q" else "Year Ended"

    @property
    def _current(self):
        return _worked_out(FIGURES | dict(self.figures))

    @property
    def _earlier(self):
        if self.prior is not None:
            return _worked_out(FIGURES | dict(self.prior))
        stated = {name: Decimal(str(figure)) for name, figure in (FIGURES | dict(self.figures)).items()}
        return _worked_out({name: (figure * Decimal("0.9")).quantize(figure) for name, figure in stated.items()})

    def _sheet(self, title, keys, span):
        order = slice(None, None, -1 if self.prior_first else 1)
        labels, current, earlier = LABELS | dict(self.labels), self._current, self._earlier
        if current["minority_income"] and "net_income" not in self.labels:
            labels["net_income"] = f"Net income attributable to {self.issuer}"
        rows = []
        for key in keys:
            if key not in labels:
                rows.append(key)
            elif labels[key] is not None:
                sign = self.currency_sign if key in ("revenue", "cash") else ""
                cells = [self.printed.get(key, sign + _printed(current[key])), sign + _printed(earlier[key])]
                rows.append((labels[key], *cells[order]))
        days = [self.period_end, years_earlier(self.period_end, 1)][order]
        columns = [_long(day).replace(", ", ",\n") for day in days]
        return Sheet(title, columns, rows, [self.scale_note], self.footer, [span] if span else ())


def _worked_out(stated):
    f = {name: Decimal(str(figure)) for name, figure in stated.items()}
    f["capital_expenditure"] = -f["capital_expenditure"]
    f["cost"] = f["revenue"] - f["operating_income"]
    f["group_income"] = f["net_income"] + f["minority_income"]
    f["pre_tax"] = f["group_income"] + f["tax"]
    f["interest"] = f["pre_tax"] - f["operating_income"]
    f.setdefault("shares", round(f["net_income"] / f["eps_diluted"], 0))
    if "total_equity" in f:
        f["total_liabilities"] = f["total_assets"] - f["total_equity"] - f["minority_equity"]
    f["total_equity"] = f["total_assets"] - f["total_liabilities"] - f["minority_equity"]
    f["plant"] = f["total_assets"] - f["cash"] - f["inventory"]
    f["payables"] = f["total_liabilities"] // 3
    f["debt"] = f["total_liabilities"] - f["payables"]
    f["common_stock"] = f["total_equity"] // 7
    f["retained"] = f["total_equity"] - f["common_stock"]
    f["group_equity"] = f["total_equity"] + f["minority_equity"]
    f["claims"] = f["total_assets"]
    f["depreciation"] = f["operating_cash_flow"] - f["group_income"]
    f["acquisitions"] = f["capital_expenditure"] // 6
    f["investing"] = f["capital_expenditure"] + f["acquisitions"]
    f["dividends"] = f["financing"] = -abs(f["net_income"] // 4)
    return f


def _printed(amount):
    return f"({-amount:,})" if amount < 0 else f"{amount:,}"


def _long(day):
    return f"{day:%B} {day.day}, {day.year}"


def grid(lines, places, *, top=740, step=14, font="Helvetica"):
    """A page of lines of cells. A negative place is a right edge, and a positive one a left edge."""

    def draw(canvas):
        canvas.setFont(font, 8)
        for number, line in enumerate(lines):
            for place, text in zip(places, [line] if isinstance(line, str) else line, strict=False):
                (canvas.drawRightString if place < 0 else canvas.drawString)(abs(place), top - step * number, text)

    return draw


def write_pages(path, pages, size=(612, 792)) -> Path:
    """Each page is a Sheet, a function that draws on a canvas, or a list of lines and Sheets from the top down."""
    canvas = Canvas(str(path), pagesize=size, invariant=True)
    for page in pages:
        y = size[1] - 52
        for item in page if isinstance(page, list | tuple) else [page]:
            if isinstance(item, Sheet):
                y = item.draw(canvas, right=size[0] - 50, top=y) - 16
            elif callable(item):
                item(canvas)
            else:
                canvas.setFont("Helvetica", 10)
                canvas.drawString(50, y, item)
                y -= 16
        canvas.showPage()
    canvas.save()
    return Path(path)


def write_filing(path, **options) -> Path:
    return write_pages(path, Filing(**options).pages())


@contextmanager
def opened(path):
    """The file as a Document, cached beside it."""
    with open_document(path, cache_dir=path.with_suffix(".cache")) as document:
        yield document
