"""What each share class costs over the years, checked against what its fees would come to."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from decimal import Decimal

from extraction.funds.cells import CellKind
from extraction.funds.class_names import mention_in, names_in_heading
from extraction.funds.fee_table import FeeTable, ShareClass
from extraction.funds.found_values import NOT_REPORTED, found, missing
from extraction.funds.headings import Headings, spot_over, years_in
from extraction.text.labels import is_a
from extraction.values import Value, plain

YEARS = {f"expense_example_{years}y": years for years in (1, 3, 5, 10)}
# Form N-1A's example invests this much at this return.
_INVESTED, _RETURN = Decimal(10_000), Decimal("0.05")
# A class may convert to a cheaper one after so many years.
_EARLIEST_CONVERSION = 5


@dataclass(frozen=True, slots=True)
class Rates:
    """In percent. `cheapest` is the lowest expense ratio of the fund's classes."""

    gross: Decimal
    net: Decimal
    load: Decimal
    deferred: Decimal
    cheapest: Decimal

    def cost(self, years: int, later: Decimal, *, converts: bool = False) -> Decimal:
        """Without a deferred charge. `later` is the expense ratio after the first year."""
        balance = _INVESTED * (1 - self.load / 100)
        cost = _INVESTED - balance
        for year in range(years):
            rate = (self.cheapest if converts and year >= _EARLIEST_CONVERSION else later if year else self.net) / 100
            cost += balance * (1 + (_RETURN - rate) / 2) * rate
            balance *= 1 + _RETURN - rate
        return cost

    def allow(self, printed: Decimal | None, years: int) -> bool:
        """A waiver lasts for one year or for all, and a deferred charge may have run out."""
        if printed is None:
            return False
        costs = [self.cost(years, later) for later in (self.net, self.gross)]
        slack = Decimal("1.5") + (costs[0] / 200 if years > 1 else 0)
        if years == 1:
            charges = (Decimal(0), *(self.deferred * base for base in range(94, 106)))
            return any(abs(printed - costs[0] - charge) <= slack for charge in charges)
        lowest = min(*costs, self.cost(years, self.net, converts=self.deferred > 0))
        return lowest - slack <= printed <= max(costs) + self.deferred * 105 + slack


class CostExample:
    def __init__(self, table: FeeTable) -> None:
        self._table = table
        self._costs: dict[int, list[tuple[tuple[str, ...], Value]]] = defaultdict(list)
        # The classes that it lists and the fee table does not.
        self.strangers: dict[str, None] = {}
        self._pages: list[int] = []
        for layout, cell in table.cells():
            page = layout.page.number
            if cell.kind is not CellKind.AMOUNT or not cell.bare or (self._pages and page > self._pages[0] + 1):
                continue
            headings = table.headings(layout, cell)
            if years := years_in(headings.column_text) or years_in(headings.line_text):
                column = spot_over(headings.column[::-1]) if headings.column else None
                value = found(plain(cell.amount), cell.token.spot(page), next(iter(headings.line), None), column)
                self._costs[years].append((self._classes(headings), value))
                self._pages.append(page)

    def values(self, share_class: ShareClass, rates: Rates | None) -> dict[str, Value]:
        return {name: self._value(share_class, years, rates) for name, years in YEARS.items()}

    def lacks(self, share_class: ShareClass) -> bool:
        return bool(self._pages) and not any(self._printed(share_class, years) for years in YEARS.values())

    def _classes(self, headings: Headings) -> tuple[str, ...]:
        """A class that the fee table lacks keeps its own name, so that its costs go to no other."""
        for text in (headings.column_text, headings.line_text):
            listed = names_in_heading(text, alone=True) if self._table.names else []
            if listed and not mention_in(text, self._table.names).names and not headings.is_for_every_class:
                self.strangers |= dict.fromkeys(listed)
                return tuple(listed)
        return headings.classes(self._table.names)

    def _printed(self, share_class: ShareClass, years: int) -> list[Value]:
        """An example that names no class is taken to be in the order of the fee table."""
        costs, classes = self._costs[years], self._table.classes
        if any(names for names, _ in costs):
            return [value for names, value in costs if share_class.name in names]
        return [value for _, value in costs[classes.index(share_class) :: len(classes)]]

    def _value(self, share_class: ShareClass, years: int, rates: Rates | None) -> Value:
        printed = self._printed(share_class, years)
        if not printed:
            return self._unlabelled(years, rates)
        # Selling never costs less than holding.
        value = max(printed, key=lambda each: each.amount or 0).with_runners_up(printed)
        others = [each for _, each in self._costs[years]]
        if rates is None:
            return value.with_runners_up(others).doubted("No total of expenses was found that would confirm this cost.")
        if years == 1 and (sold := self._with_deferred_charge(value, rates)):
            return value.with_runners_up(sold).doubted("This may be the cost if the shares are not sold.")
        if rates.allow(value.amount, years):
            return value.with_runners_up(others)
        period = "a year" if years == 1 else f"{years} years"
        doubt = f"The share class's fees would come to about ${rates.cost(years, rates.gross):,.0f} in {period}."
        return value.with_runners_up([*self._fitting(years, rates), *others]).doubted(doubt)

    def _with_deferred_charge(self, value: Value, rates: Rates) -> list[Value]:
        """The greater costs that fit a class which pays only on selling, and that no other class is named for."""
        if rates.load or not rates.deferred or not replace(rates, deferred=Decimal(0)).allow(value.amount, 1):
            return []
        named = [cost.evidence for names, cost in self._costs[1] if names]
        taken = {evidence.figure for evidence in named if evidence}
        greater = (each for each in self._fitting(1, rates) if (each.amount or 0) > (value.amount or 0) + 2)
        return [each for each in greater if each.evidence and each.evidence.figure not in taken]

    def _unlabelled(self, years: int, rates: Rates | None) -> Value:
        """A new fund gives only the first two periods."""
        near = (each for each in self._table.layouts if self._pages and 0 <= each.page.number - self._pages[0] <= 1)
        is_headed = any(is_a(f"fund_years.{years}", each.whole.text) for layout in near for each in layout.phrases)
        if years > 3 and self._costs[3] and not self._costs[years] and not is_headed:
            return NOT_REPORTED
        if rates and (fitting := self._fitting(years, rates)):
            return fitting[0].doubted("This figure fits the fees, but its headings were not found.", confidence=0.8)
        return missing("The cost example was not found.")

    def _fitting(self, years: int, rates: Rates) -> list[Value]:
        """The nearest to what the fees come to is first."""
        expected = rates.cost(years, rates.gross) + (100 * rates.deferred if years == 1 and not rates.load else 0)
        fitting = [
            found(plain(cell.amount), cell.token.spot(layout.page.number))
            for layout, cell in self._table.cells()
            if cell.kind is CellKind.AMOUNT and rates.allow(cell.amount, years)
        ]
        return sorted(fitting, key=lambda each: abs((each.amount or 0) - expected))


def rates_of(fees: Mapping[str, Value], deferred: Decimal, cheapest: Decimal) -> Rates | None:
    gross, net = fees["total_expense_ratio"].amount, fees["net_expense_ratio"].amount
    if (after := gross if net is None else net) is None:
        return None
    return Rates(
        after if gross is None else gross, after, fees["max_sales_charge"].amount or Decimal(0), deferred, cheapest
    )
