"""Made-up accounts that foot, and that agree from one report to the next.

Amounts are in thousands. Quarters count from the year 0, so 4 * 2024 + 3 ends on 31 December 2024.
"""

from collections import Counter
from datetime import date, timedelta
from random import Random

Amounts = dict[str, int]


def last_day(quarter: int) -> date:
    year, index = divmod(quarter + 1, 4)
    return date(year, 3 * index + 1, 1) - timedelta(days=1)


class Financials:
    def __init__(self, name: str, size: int) -> None:
        """`size` is about a quarter's revenue."""
        self._name, self._size = name, size
        self.shares = size // 7

    def flows(self, first: int, last: int) -> Amounts:
        """Income and cash flows over these quarters."""
        total: Counter[str] = Counter()
        for quarter in range(first, last + 1):
            total.update(self._earned(quarter))
        opening, closing = self.balances(first - 1)["cash"], self.balances(last)["cash"]
        operating = total["net_income"] + total["depreciation"] + total["working_capital"]
        investing = total["disposals"] - total["capital"]
        financing = closing - opening - operating - investing
        return {
            **total,
            "operating_cash_flow": operating,
            "investing": investing,
            "borrowing": financing + total["dividends"],
            "financing": financing,
            "change": closing - opening,
            "opening": opening,
            "closing": closing,
        }

    def balances(self, quarter: int) -> Amounts:
        held = self._drawn(quarter, cash=0.52, receivables=0.44, inventories=0.31, property=2.4, goodwill=0.35)
        owed = self._drawn(quarter, payables=0.38, accrued=0.17, debt=1.1, deferred_tax=0.12)
        assets, liabilities, capital = sum(held.values()), sum(owed.values()), self._size * 3 // 5
        return {
            **held,
            **owed,
            "current_assets": held["cash"] + held["receivables"] + held["inventories"],
            "total_assets": assets,
            "current_liabilities": owed["payables"] + owed["accrued"],
            "total_liabilities": liabilities,
            "stock": capital,
            "retained": assets - liabilities - capital,
            "total_equity": assets - liabilities,
        }

    def _earned(self, quarter: int) -> Amounts:
        income = self._drawn(quarter, revenue=1, cost=0.56, research=0.06, selling=0.17, interest=0.014)
        cash = self._drawn(
            quarter, depreciation=0.05, working_capital=-0.02, capital=0.08, disposals=0.006, dividends=0.03
        )
        expenses = income["cost"] + income["research"] + income["selling"]
        before_tax = income["revenue"] - expenses - income["interest"]
        tax = before_tax * 23 // 100
        return {
            **income,
            **cash,
            "expenses": expenses,
            "operating_income": income["revenue"] - expenses,
            "before_tax": before_tax,
            "tax": tax,
            "net_income": before_tax - tax,
        }

    def _drawn(self, quarter: int, **shares: float) -> Amounts:
        level = self._size * 1.015 ** (quarter - 4 * 2025)
        return {
            name: round(level * share * Random(f"{self._name} {quarter} {name}").uniform(0.95, 1.05))
            for name, share in shares.items()
        }
