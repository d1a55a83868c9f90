"""Discover which rows of a column add up to which."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache


@dataclass(frozen=True, slots=True)
class Sum:
    """`terms` has each row's sign. A subtotal among them stands for its own rows, back to `start`."""

    total: int
    terms: dict[int, int]
    start: int

    def involves(self, row: int) -> bool:
        return row == self.total or row in self.terms


def agree(first: Decimal, second: Decimal, terms: int = 2) -> bool:
    """Equal, but for the rounding of each printed term."""
    if first == second:
        return True
    difference = abs(first - second)
    if difference * 50 > abs(first):
        return False
    exponent = min(int(first.as_tuple().exponent), int(second.as_tuple().exponent), 0)
    return difference <= Decimal(1).scaleb(exponent) * min((terms + 1) // 2, 3)


@lru_cache(maxsize=128)
def sums_in(amounts: tuple[Decimal, ...], signs: tuple[int, ...] = (1, -1)) -> tuple[Sum, ...]:
    """Every row that is the sum of the rows just above it, top first."""
    sums: dict[int, Sum] = {}
    open_rows: list[int] = []
    for index, amount in enumerate(amounts):
        if terms := _terms(amounts, open_rows, amount, signs):
            first = min(terms)
            sums[index] = Sum(index, terms, sums[first].start if first in sums else first)
            del open_rows[-len(terms) :]
        open_rows.append(index)
    return tuple(sums.values())


def sums_above_parts(amounts: tuple[Decimal, ...]) -> tuple[Sum, ...]:
    """Every row that is the sum of the rows just under it. `start` is the last of those."""
    last = len(amounts) - 1
    upside_down = sums_in(amounts[::-1], (1,))
    return tuple(Sum(last - s.total, {last - row: 1 for row in s.terms}, last - s.start) for s in upside_down)


def _terms(
    amounts: Sequence[Decimal], open_rows: Sequence[int], total: Decimal, signs: Sequence[int]
) -> dict[int, int]:
    running = Decimal(0)
    for position in range(len(open_rows) - 1, -1, -1) if total else ():
        first, rest = open_rows[position], open_rows[position + 1 :]
        # Costs are often printed without a sign, to be taken from the line above them.
        for sign in signs if rest else ():
            if agree(total, amounts[first] + sign * running, len(rest) + 1):
                return {first: 1} | dict.fromkeys(rest, sign)
        running += amounts[first]
    return {}
