"""Discover which rows of a column add up to which."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from itertools import combinations
from math import comb

_MOST_ROUNDING = 3
_MOST_MIXED, _MOST_WITH_MEMO = 10, 6
_NEAR = 7
_FEWEST_UNITS_CUT = 100_000
_SOME_ODDS, _SAFE_ODDS = 1, 30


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
    return difference <= Decimal(1).scaleb(exponent) * min((terms + 1) // 2, _MOST_ROUNDING)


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


# A row's figure in each column of its statement, with zero for a blank.
Amounts = tuple[Decimal, ...]


def sums_across(rows: Sequence[Amounts], named: Container[int] = ()) -> list[Sum]:
    """Every row that is a sum of rows above it, top first. `named` are those that their labels call totals.

    Several columns rule chance out, so unlike `sums_in` this finds mixed signs and rows that are not adjacent. A sum
    that is plain in some columns is given though it fails in others: see `differences`.
    """
    columns = list(zip(*rows, strict=True))

    def plain(open_rows: list[int], _: list[int], total: int) -> dict[int, int]:
        return _surest(rows, total, _adjacent(columns, open_rows, total, (1,)), 0 if total in named else _SOME_ODDS)

    added = {found.total: found.terms for found in _walk(rows, plain)}

    def any_kind(open_rows: list[int], totals: list[int], total: int) -> dict[int, int]:
        # Any term of a sum is also its total less the others, so the terms of a later sum are kept for it.
        kept = {row for later, terms in added.items() if later > total for row in terms}
        open_rows, totals = ([row for row in each if row not in kept] for each in (open_rows, totals))
        if total - 1 in kept and total not in named:
            return {}
        adjacent = _adjacent(columns, open_rows, total, (1, -1))
        return (
            _surest(rows, total, adjacent, 0 if total in named else _SOME_ODDS)
            or _unusual_terms(rows, open_rows, totals, total, named=total in named, in_all=True)
            or _surest(rows, total, adjacent, _SAFE_ODDS if total in named else _SAFE_ODDS**4, in_all=False)
            or (_unusual_terms(rows, open_rows, totals, total, named=True, in_all=False) if total in named else {})
        )

    return _walk(rows, lambda open_rows, totals, total: added.get(total) or any_kind(open_rows, totals, total))


def _walk(rows: Sequence[Amounts], terms_of: Callable[[list[int], list[int], int], dict[int, int]]) -> list[Sum]:
    """`terms_of` is given the rows that are in no sum yet, the totals so far, and a row."""
    sums: dict[int, Sum] = {}
    open_rows: list[int] = []
    for index, row in enumerate(rows):
        if any(row) and (terms := terms_of(open_rows, list(sums), index)):
            first = min(terms)
            sums[index] = Sum(index, terms, sums[first].start if first in sums else first)
            open_rows = [each for each in open_rows if each not in terms]
        open_rows.append(index)
    return list(sums.values())


def differences(rows: Sequence[Amounts], total: int, terms: Mapping[int, int]) -> list[Decimal | None]:
    """In each column, what rounding has left between the total and its terms. None where they do not agree."""
    found: list[Decimal | None] = []
    for column, printed in enumerate(rows[total]):
        amounts = [sign * rows[row][column] for row, sign in terms.items()]
        difference = printed - sum(amounts)
        # A small total of large rows carries their rounding.
        largest = abs(printed) + max(map(abs, amounts))
        # Japanese statements cut their figures short, so that each term may lack up to one unit.
        is_cut = abs(difference) < min(len(terms), 2 * _MOST_ROUNDING) and largest > _FEWEST_UNITS_CUT
        found.append(difference if is_cut or agree(largest, largest + difference, len(terms)) else None)
    return found


def _adjacent(
    columns: Sequence[Amounts], open_rows: list[int], total: int, signs: Sequence[int]
) -> list[dict[int, int]]:
    return sorted(filter(None, (_terms(each, open_rows, each[total], signs) for each in columns)), key=len)


def _surest(
    rows: Sequence[Amounts], total: int, candidates: Iterable[dict[int, int]], odds: int, *, in_all: bool = True
) -> dict[int, int]:
    return next((terms for terms in candidates if _odds(rows, total, terms, in_all=in_all) > odds), {})


def _unusual_terms(
    rows: Sequence[Amounts], open_rows: list[int], totals: list[int], total: int, *, named: bool, in_all: bool
) -> dict[int, int]:
    """The search is made in the column whose total has the most digits, and only its finds are tried in the others."""
    column = rows[total].index(max(rows[total], key=abs))
    amounts = [float(row[column]) for row in rows[: total + 1]]
    for tried, candidates in _unusual_rows(open_rows, totals):
        for terms in _with_any_signs(amounts, candidates, amounts[total]):
            # A total less its own rows is nothing, and could be added to any sum.
            may_cancel = len({rows[row] for row in terms}) < len(terms) or (-1 in terms.values() and not named)
            is_plausible = not may_cancel or all(row in open_rows for row in terms)
            if is_plausible and _odds(rows, total, terms, in_all=in_all) > _SAFE_ODDS * tried:
                return terms
    return {}


def _unusual_rows(open_rows: list[int], totals: list[int]) -> Iterator[tuple[int, Sequence[int]]]:
    """The rows just above, then a few from further up. Each comes with about how many ways are tried."""
    for count in range(2, min(len(open_rows), _MOST_MIXED) + 1):
        yield 2**count, open_rows[-count:]
    # A line that belongs to no sum, such as a memorandum, may stand among the rows.
    for count in range(4, min(len(open_rows), _MOST_WITH_MEMO) + 1):
        yield from ((2**count * count, each) for each in combinations(open_rows[-count:], count - 1))
    near = sorted({*open_rows[-_NEAR:], *totals[-_NEAR:]}, reverse=True)
    for count, among in ((2, near), (3, near[:_NEAR])):
        yield from ((2**count * comb(len(among), count), each[::-1]) for each in combinations(among, count))


def _with_any_signs(amounts: Sequence[float], rows: Sequence[int], total: float) -> Iterator[dict[int, int]]:
    reached = [0.0]
    for row in rows:
        reached = [each + amounts[row] for each in reached] + [each - amounts[row] for each in reached]
    for ways, each in enumerate(reached):
        if abs(each - total) <= _MOST_ROUNDING:
            yield {row: -1 if ways >> place & 1 else 1 for place, row in enumerate(rows)}


def _odds(rows: Sequence[Amounts], total: int, terms: Mapping[int, int], *, in_all: bool) -> Decimal:
    """About how unlikely it is that the rows add up by chance, in all columns or in those where they do."""
    odds = Decimal(1)
    for column, difference in enumerate(differences(rows, total, terms)):
        if difference is None and in_all:
            return Decimal(0)
        sizes = sorted(abs(rows[row][column]) for row in (total, *terms))
        if difference is not None and sizes[-3]:
            # A total that is near one large term proves only as many digits as the other terms have.
            unit = Decimal(1).scaleb(min(int(size.as_tuple().exponent) for size in sizes))
            odds *= max(2 * min(sizes[-3], abs(rows[total][column])) / (unit + 2 * abs(difference)), Decimal(1))
    return odds
