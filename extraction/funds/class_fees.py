"""One share class's fees, checked against each other."""

from decimal import Decimal
from functools import cached_property
from itertools import takewhile

from extraction.funds.cells import CellKind, FeeCell
from extraction.funds.fee_rows import FeeRow
from extraction.funds.fee_table import FeeTable, ShareClass
from extraction.funds.found_values import INAPPLICABLE, NOT_FOUND, NOT_REPORTED, found, missing, value_of
from extraction.text.labels import is_a
from extraction.text.vocabulary import mentions
from extraction.values import Value, plain

NO_SUM = "The class's fees do not add up to its total."
BY_ORDER = "The shareholder fees do not name this share class, and the cost example does not confirm the charge."
_NO_TOTAL = "No total was found that would confirm this fee."
_ROUNDING = Decimal("0.011")


class ClassFees:
    def __init__(self, table: FeeTable, share_class: ShareClass) -> None:
        self._table, self._class, self._block = table, share_class, share_class.block
        self._without_row = NOT_REPORTED if self._block.is_whole else NOT_FOUND

    def values(self) -> dict[str, Value]:
        management = self._rate(self._block.row("management_total", "management"), "management fee")
        gross = self._rate(self._block.row("gross", "ongoing"), "total of annual operating expenses")
        distribution = self._distribution()
        fees = {"management_fee": management, "distribution_fee": distribution, "total_expense_ratio": gross}
        if doubt := self._doubt_of_sum(management, distribution, gross):
            fees = {name: value.doubted(doubt) if value.text else value for name, value in fees.items()}
        return fees | {"net_expense_ratio": self._net(gross), "max_sales_charge": self._sales_charge()}

    @property
    def deferred_charge(self) -> Decimal:
        charge = self._shareholder_fee([row for row in self._near if row.kind == "deferred"])
        return (charge and charge.amount) or Decimal(0)

    def _rate(self, row: FeeRow | None, what: str) -> Value:
        if row is None:
            return missing(f"The fee table's {what} was not found.")
        if cell := self._table.own_cell(row, self._class):
            return value_of(row, cell, self._class.heading)
        return missing(f"The {what} is blank for this share class.").with_runners_up([value_of(row)])

    def _distribution(self) -> Value:
        rows = [row for row in self._block.rows if row.kind == "distribution"]
        rows = [row for row in rows if mentions("fund_cue.distribution", row.label.text)] or rows
        if not rows:
            is_named = any(mentions("fund_cue.distribution", text) for text in self._words_between())
            return missing("A 12b-1 fee is named, but its figure was not found.") if is_named else self._without_row
        values = [self._rate(row, "distribution fee") for row in rows]
        # "N/A" here is a fee that the class does not pay, and the total confirms that.
        first, *others = (value.without_doubts(INAPPLICABLE) for value in values)
        amounts = [value.amount or Decimal(0) for value in (first, *others)]
        if whole := next(
            (each for each in (first, *others) if others and 2 * (each.amount or 0) == sum(amounts)), None
        ):
            return whole
        return first.with_runners_up(others).doubted("The table has more than one such fee.") if others else first

    def _doubt_of_sum(self, management: Value, distribution: Value, gross: Value) -> str | None:
        """Other expenses may be printed with their parts, so any of the other lines may be left out."""
        if gross.amount is None or management.amount is None:
            return _NO_TOTAL
        if management.amount > gross.amount:
            return "The management fee is higher than the total expenses."
        read = [value.evidence.figure.box for value in (management, distribution) if value.evidence]
        others = [cell.amount for cell in self._terms() if cell.token.box not in read]
        sums = {management.amount + (distribution.amount or 0)}
        for amount in others:
            sums |= {each + amount for each in sums}
        # Ongoing charges are printed without their other parts.
        is_open = not self._block.is_whole and min(sums) <= gross.amount
        return None if is_open or any(abs(each - gross.amount) <= _ROUNDING for each in sums) else NO_SUM

    @cached_property
    def _ends(self) -> list[tuple[int, FeeCell]]:
        rows = filter(None, (self._block.start, self._block.row("gross")))
        return [(row.page, cell) for row in rows if (cell := self._table.own_cell(row, self._class))]

    def _terms(self) -> list[FeeCell]:
        """The class's rates between its first fee and its total."""
        if len(ends := self._ends) < 2:
            return []
        (_, first), (last_page, last) = ends
        cells = [(layout.page.number, cell) for layout, cell in self._table.cells() if cell.is_rate and cell.bare]
        if self._block.start.transposed:
            level = (cell for page, cell in cells if page == last_page and cell.token.top < last.token.middle)
            return [cell for cell in level if last.token.middle < cell.token.bottom and cell != last]
        return [
            cell
            for page, cell in cells
            if cell != last
            and any(cell.token.overlap(end.token) > 0 for end in (first, last))
            and self._is_between(page, cell.token.middle, cell.token.overlap(first.token) > 0)
        ]

    def _is_between(self, page: int, middle: float, is_under_first: bool) -> bool:
        (first_page, first), (last_page, last) = self._ends
        is_after, is_before = (
            (page, middle) > (first_page, first.token.top),
            (page, middle) < (last_page, last.token.top),
        )
        if first_page == last_page and last.token.top < first.token.top:  # It runs on in the page's second column.
            return page == first_page and (is_after if is_under_first else is_before)
        return is_after and is_before

    def _words_between(self) -> list[str]:
        if len(self._ends) < 2 or self._block.start.transposed:
            return []
        phrases = ((layout.page.number, each.whole) for layout in self._table.layouts for each in layout.phrases)
        return [whole.text for page, whole in phrases if self._is_between(page, whole.middle, is_under_first=True)]

    def _net(self, gross: Value) -> Value:
        rows, row, waiver = self._block.rows, self._block.row("net"), self._block.row("waiver")
        if row is None and waiver:
            # Some tables repeat the total's label under the waiver.
            row = next((row for row in rows[rows.index(waiver) :][:2] if row.kind == "gross"), None)
        cells = (self._table.own_cell(each, self._class) for each in rows if each.kind == "waiver")
        waived = [cell for cell in cells if cell]
        if row is None or row is self._block.row("gross"):
            is_waived = waiver and any(cell.amount for cell in waiver.cells)
            return self._unlabelled_net(gross, waiver, waived) if waiver and is_waived else self._without_row
        cell = self._table.own_cell(row, self._class)
        if cell is None or (cell.kind is not CellKind.PERCENT and gross.amount):
            return missing("The total after waivers is blank for this share class.").with_runners_up([gross])
        net = value_of(row, cell, self._class.heading)
        amounts = [each.amount for each in waived]
        if gross.amount is not None and amounts:
            difference = abs(gross.amount - cell.amount)
            if all(abs(difference - amount) > _ROUNDING for amount in (sum(amounts), *amounts)):
                return net.doubted("The total less the waiver does not come to this figure.")
        return net

    def _unlabelled_net(self, gross: Value, waiver: FeeRow, waived: list[FeeCell]) -> Value:
        """Finds the total after waivers by arithmetic, where its label is unknown or is cut by the end of a page."""
        wanted = (gross.amount or 0) - sum(cell.amount for cell in waived[:1])
        for layout, cell in self._table.cells():
            is_below = (layout.page.number, cell.token.top) >= (waiver.page, waiver.first.token.top)
            if is_below and cell not in waiver.cells and cell.is_rate and cell.bare and cell.amount == wanted:
                doubt = "This is the total less the waiver, but its label was not recognised."
                return found(plain(cell.amount), cell.token.spot(layout.page.number)).doubted(doubt, confidence=0.8)
        return missing("The table shows a waiver, but no total after it was found.")

    @property
    def _near(self) -> list[FeeRow]:
        """Shareholder fees come first, or stand in a column beside the operating expenses."""
        return [row for row in self._table.rows if row.page <= self._block.start.page]

    def _sales_charge(self) -> Value:
        if loads := [row for row in self._near if row.kind in ("sales_charge", "entry")]:
            # Some tables give the most that is charged in all, and then the part that is charged on purchases.
            loads.sort(key=lambda row: not mentions("fund_cue.on_purchases", row.label.text))
            blank = missing("The sales charge is blank for this share class.").with_runners_up([value_of(loads[0])])
            return self._shareholder_fee(loads) or blank
        none = (row for row in self._near if row.kind == "no_shareholder_fees" and row.first.kind is CellKind.NONE)
        if row := next(none, None):
            blank = missing("The table says that there are no shareholder fees, but has no row for a sales charge.")
            return blank.with_runners_up([value_of(row)])
        if unread := _unread_shareholder_fees(self._table):
            return missing("A row of the shareholder fees was not recognised.").with_runners_up(unread)
        text = " ".join(phrase.whole.text for layout in self._table.layouts[:2] for phrase in layout.phrases)
        if mentions("fund_cue.load", text):
            return missing("A sales charge is named, but its figure was not found.")
        return self._without_row

    def _shareholder_fee(self, rows: list[FeeRow]) -> Value | None:
        """Its table may group the classes, or order them otherwise. Without headings, only the order is left."""
        table, own = self._table, self._class
        for row in rows if own.name else ():
            if cell := table.named_cell(row, own):
                return value_of(row, cell, own.heading)
        for row in rows:
            if len(table.classes) == 1 or not any(table.named_cell(row, each) for each in table.classes):
                place = table.classes.index(own)
                if len(row.cells) in (1, len(table.classes)) or not any(cell.amount for cell in row.cells):
                    value = value_of(row, row.cells[min(place, len(row.cells) - 1)])
                    is_open = len(table.classes) > 1 and any(cell.amount for cell in row.cells)
                    return value.doubted(BY_ORDER) if is_open else value
        return None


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
