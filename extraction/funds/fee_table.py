"""The first fund's fee table and cost example in a US prospectus."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import takewhile

from extraction.funds.cells import CellKind, FeeCell
from extraction.funds.fee_rows import FeeRow, rows_on
from extraction.funds.forms import fee_pages
from extraction.funds.found_values import NOT_FOUND, NOT_REPORTED, found, missing, value_of
from extraction.funds.phrases import TIGHT_GAP, USUAL_GAP, FundPage
from extraction.layout.lines import Token
from extraction.pages import Document, pages_from
from extraction.text.labels import is_a
from extraction.text.vocabulary import mentions
from extraction.values import Value, plain

FEE_FIELDS = ("management_fee", "total_expense_ratio", "net_expense_ratio", "max_sales_charge", "expense_example_1y")
_KINDS = (
    "net",
    "gross",
    "management_total",
    "management",
    "deferred",
    "sales_charge",
    "first_year",
    "no_shareholder_fees",
    "other",
    "waiver",
)
_HIGHEST_RATE = 60
_SECTION_PAGES = 4
_TRIES = 4
# Form N-1A's example invests this much at this return.
_INVESTED, _RETURN = Decimal(10_000), Decimal("0.05")
_ROUNDING = Decimal("0.011")


@dataclass(frozen=True)
class FeeTable:
    """`rows` run from the page before `start`, the management fee or total that opens the first fund's table."""

    start: FeeRow
    rows: list[FeeRow]
    layouts: list[FundPage]

    @cached_property
    def own(self) -> list[FeeRow]:
        """Up to the next table's management fee, which is another fund's or another group of classes'."""
        after = self.rows[self.rows.index(self.start) :]
        closed = next((index for index, row in enumerate(after) if row.kind == "gross"), len(after))
        end = next((index for index, row in enumerate(after) if index > closed and row.kind == "management"), None)
        return after[:end]

    @property
    def without_row(self) -> Value:
        """The blank for a row that it lacks. Only a table that was read from its first fee to its total shows that."""
        return NOT_REPORTED if self.row("management") and self.row("gross") else NOT_FOUND

    def cells(self) -> Iterator[tuple[int, FeeCell]]:
        """Every figure, labelled or not, from the table's page on, with its page."""
        for layout in self.layouts:
            if layout.page.number >= self.start.page:
                yield from ((layout.page.number, cell) for phrase in layout.phrases for cell in phrase.cells)

    def row(self, *kinds: str) -> FeeRow | None:
        # In a transposed table, search the whole page: its headings begin on different lines, in no useful order.
        peers = [row for row in self.rows if row.transposed and row.page == self.start.page]
        rows = [*peers, *self.own] if self.start.transposed else self.own
        return next((row for kind in kinds for row in rows if row.kind == kind), None)


def find_fee_table(document: Document) -> FeeTable | None:
    tables = (
        _table_from(document, page, gap) for page in fee_pages(document)[:_TRIES] for gap in (USUAL_GAP, TIGHT_GAP)
    )
    partial = None
    for table in filter(None, tables):
        if partial and table.start.page > partial.start.page:
            break
        if table.row("gross") and table.row("management"):
            return table
        partial = partial or table
    return partial


def read_fees(table: FeeTable | None) -> dict[str, Value]:
    if table is None:
        return dict.fromkeys(FEE_FIELDS, missing("No fee table was found."))
    management = _rate(table.row("management_total", "management"), "management fee")
    gross = _rate(table.row("gross"), "total of annual operating expenses")
    net, load = _net(table, gross), _sales_charge(table)
    if management.amount and gross.amount is not None and management.amount > gross.amount:
        reason = "The management fee is higher than the total expenses."
        management, gross = management.doubted(reason), gross.doubted(reason)
    expenses = gross.amount if net.amount is None else net.amount
    return dict(zip(FEE_FIELDS, (management, gross, net, load, _example(table, expenses, load.amount)), strict=True))


def _table_from(document: Document, page: int, gap: float) -> FeeTable | None:
    # Long footnotes may put the shareholder fees two pages before the operating expenses.
    back = 2 if page > 2 and mentions("fund_cue.load", document.text(page - 2)) else 1
    numbers = pages_from(document, page - back, _SECTION_PAGES + back)
    layouts = [FundPage(document.page(number), gap) for number in numbers]
    rows = [row for layout in layouts for row in rows_on(layout, _KINDS) if row.kind == "other" or _fits(row)]
    start = next((row for row in rows if row.kind in ("management", "gross") and row.page >= page), None)
    return FeeTable(start, rows, layouts) if start else None


def _fits(row: FeeRow) -> bool:
    cell = row.first
    if row.kind == "first_year":
        return cell.kind is CellKind.AMOUNT
    return cell.bare and cell.is_rate and cell.amount < _HIGHEST_RATE


def _rate(row: FeeRow | None, what: str) -> Value:
    return value_of(row) if row else missing(f"The fee table's {what} was not found.")


def _net(table: FeeTable, gross: Value) -> Value:
    row, waiver = table.row("net"), table.row("waiver")
    if row is None and waiver in table.own:
        # Some tables repeat the total's label under the waiver.
        row = next((row for row in table.own[table.own.index(waiver) :][:2] if row.kind == "gross"), None)
    if row is None:
        return _unlabelled_net(table, gross, waiver) if waiver and waiver.first.amount else table.without_row
    net = value_of(row)
    if row.first.kind is not CellKind.PERCENT and gross.amount:
        return missing("The total after waivers is blank for the first share class.").with_runners_up(net.runners_up)
    waived = [row.first.amount for row in table.own if row.kind == "waiver"]
    if gross.amount is not None and waived:
        difference = abs(gross.amount - row.first.amount)
        if all(abs(difference - amount) > _ROUNDING for amount in (sum(waived), *waived)):
            return net.doubted("The total less the waiver does not come to this figure.")
    return net


def _unlabelled_net(table: FeeTable, gross: Value, waiver: FeeRow) -> Value:
    """Finds the total after waivers by arithmetic, where its label is unknown or is cut by the end of a page."""
    wanted, place = (gross.amount or 0) - waiver.first.amount, (waiver.page, waiver.first.token.top)
    for page, cell in table.cells():
        is_below_waiver = (page, cell.token.top) >= place and cell != waiver.first
        if is_below_waiver and cell.is_rate and cell.bare and cell.amount == wanted:
            value = found(plain(cell.amount), cell.token.spot(page))
            return value.doubted("This is the total less the waiver, but its label was not recognised.", confidence=0.8)
    return missing("The table shows a waiver, but no total after it was found.")


def _sales_charge(table: FeeTable) -> Value:
    """Shareholder fees come first, or stand in a column beside the operating expenses."""
    near = [row for row in table.rows if row.page <= table.start.page]
    if loads := [row for row in near if row.kind == "sales_charge"]:
        # Some tables give the most that is charged in all, and then the part that is charged on purchases.
        own = (row for row in loads[:2] if row.page == loads[0].page)
        load = next((row for row in own if mentions("fund_cue.on_purchases", row.label.text)), loads[0])
        if _skips_first_class(load, table.start):
            return missing("The sales charge is blank for the first share class.").with_runners_up([value_of(load)])
        return value_of(load)
    if row := next((r for r in near if r.kind == "no_shareholder_fees" and r.first.kind is CellKind.NONE), None):
        blank = missing("The table says that there are no shareholder fees, but has no row for a sales charge.")
        return blank.with_runners_up([value_of(row)])
    if unread := _unread_shareholder_fees(table):
        return missing("A row of the shareholder fees was not recognised.").with_runners_up(unread)
    text = " ".join(phrase.whole.text for layout in table.layouts[:2] for phrase in layout.phrases)
    if mentions("fund_cue.load", text):
        return missing("A sales charge is named, but its figure was not found.")
    return table.without_row


def _skips_first_class(row: FeeRow, start: FeeRow) -> bool:
    """Whether the row's first rate stands in a later class's column of the operating expenses."""
    if row.transposed or start.transposed or len(row.cells) >= len(start.cells) or not row.first.amount:
        return False
    later = [cell.token for cell in start.cells[1:]]
    return all(any(_is_aligned(cell.token, other) for other in later) for cell in row.cells)


def _is_aligned(one: Token, other: Token) -> bool:
    return min(abs(one.right - other.right), abs(one.centre - other.centre)) < 1


def _unread_shareholder_fees(table: FeeTable) -> list[Value]:
    """The rates between the heading of the shareholder fees and the operating expenses that no known row has."""
    read = {cell for row in table.rows for cell in row.cells}
    phrases = [(layout.page.number, phrase) for layout in table.layouts for phrase in layout.phrases]
    before = list(takewhile(lambda pair: table.start.first not in pair[1].cells, phrases))
    headings = [at for at, (_, each) in enumerate(before) if is_a("fund_row.no_shareholder_fees", each.whole.text)]
    cells = ((page, cell) for page, each in before[headings[-1] :] for cell in each.cells) if headings else ()
    return [
        found(plain(cell.amount), cell.token.spot(page))
        for page, cell in cells
        if cell.bare and cell.is_rate and cell not in read
    ]


def _example(table: FeeTable, expenses: Decimal | None, load: Decimal | None) -> Value:
    """The cost after one year, checked against what the fees would come to."""
    labelled = [value_of(row) for row in table.rows if row.kind == "first_year" and row.page >= table.start.page]
    if expenses is None:
        return labelled[0] if labelled else missing("The cost example was not found.")
    expected = _first_year_cost(expenses / 100, (load or Decimal(0)) / 100)
    if labelled and _agrees(labelled[0].amount, expected):
        return labelled[0].with_runners_up(labelled[1:])
    fitting = [
        found(plain(cell.amount), cell.token.spot(page))
        for page, cell in table.cells()
        if cell.kind is CellKind.AMOUNT and _agrees(cell.amount, expected)
    ]
    if labelled:
        reason = f"The first share class's fees would come to about ${expected:,.0f} in a year."
        return labelled[0].doubted(reason).with_runners_up(fitting).with_runners_up(labelled[1:])
    if fitting:
        return fitting[0].doubted(
            "This figure fits the fees, but no one-year heading was found for it.", confidence=0.8
        )
    return missing("The cost example was not found.")


def _first_year_cost(expenses: Decimal, load: Decimal) -> Decimal:
    average_balance = _INVESTED * (1 - load) * (1 + (_RETURN - expenses) / 2)
    return _INVESTED * load + average_balance * expenses


def _agrees(printed: Decimal | None, expected: Decimal) -> bool:
    return printed is not None and abs(printed - expected) <= Decimal("1.5")
