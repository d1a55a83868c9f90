"""Finding the printed rows that add up to a corrected amount."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import combinations, permutations, product
from operator import mul

from extraction.fields import FieldSpec
from extraction.geometry import Spot
from extraction.lessons.filing_index import CellPosition, FilingIndex, Grid
from extraction.lessons.find.row_description import describe_row
from extraction.lessons.kinds import FormulaLesson
from extraction.text.numbers import TELLING_DIGITS, significant_digits

Terms = tuple[tuple[int, int], ...]
_LONGEST_RUN = 12
_MOST_SIGNED_TERMS = 6
# A sum counts only if chance would give one less often than this, since enough rows can add up to anything.
_MOST_CHANCE = Decimal("0.1")
_NEARBY = Decimal("0.1")


def _formula_of(filing: FilingIndex, spec: FieldSpec, terms: Sequence[tuple[CellPosition, Decimal]]) -> FormulaLesson:
    """Each term is a cell and what it adds to the sum. The terms keep their printed signs, whatever those become."""
    return FormulaLesson(tuple(replace(describe_row(filing, spec, *term), value_sign=0, effect=0) for term in terms))


def clicked_formulas(
    filing: FilingIndex, spec: FieldSpec, spots: Sequence[Spot], amount: Decimal
) -> list[FormulaLesson]:
    """The plainest way in which the clicked cells give the amount, if there is one. They may be in different tables."""
    found = [filing.position_of(spot) for spot in sorted(spots, key=lambda each: (each.page, each.box.centre[::-1]))]
    positions = list(dict.fromkeys(filter(None, found)))
    if not all(found) or len(positions) < 2:
        return []
    count = len(positions)
    free = product((1, -1), repeat=count) if count <= _MOST_SIGNED_TERMS else [(1,) * count, (-1,) * count]
    for signs, amounts in product(free, _readings(filing, spec, positions)):
        terms = list(map(mul, signs, amounts))
        if sum(terms) == amount:
            return [_formula_of(filing, spec, list(zip(positions, terms, strict=True)))]
    return []


def find_formulas(filing: FilingIndex, spec: FieldSpec, grid: Grid, amount: Decimal) -> list[FormulaLesson]:
    """The simplest sums of the table's current column that give the amount."""
    column = filing.reading.current_column(grid.table)
    # A round figure is likelier an estimate or a slip than a sum.
    if not column or len(significant_digits(amount)) < TELLING_DIGITS:
        return []
    read = {each.index: filing.value_at(each, spec.type).amount for each in grid.figures_in(column)}
    amounts = {index: each for index, each in read.items() if each and not grid.is_per_share(index)}
    step = min((_step(grid, index, each) for index, each in amounts.items()), default=Decimal(1))
    found: list[Terms] = []
    nearby = 0
    for family in _kinds_of_sum(list(amounts)):
        sums = [(terms, sum((sign * amounts[index] for index, sign in terms), Decimal(0))) for terms in family]
        nearby += len({each for _, each in sums if 0 < abs(abs(each) - abs(amount)) <= _NEARBY * abs(amount)})
        if nearby * step > _MOST_CHANCE * 2 * _NEARBY * abs(amount):
            break
        found += [terms for terms, each in sums if each == amount]
        found += [tuple((i, -1) for i, _ in terms) for terms, each in sums if each == -amount and terms[1][1] > 0]
        if len(found) > 1:
            break
    return [
        _formula_of(filing, spec, [(CellPosition(grid, index, column), sign * amounts[index]) for index, sign in terms])
        for terms in found[:3]
    ]


def _readings(filing: FilingIndex, spec: FieldSpec, positions: Sequence[CellPosition]) -> Iterator[list[Decimal]]:
    """What the cells may stand for: each in its own table's scale, else as the reviewer may have rescaled the sum."""
    values = [filing.value_at(each, spec.type) for each in positions]
    amounts = [each.amount or Decimal(0) for each in values]
    yield amounts
    for scale in spec.handler.scales:
        yield [(each.number or Decimal(0)) * scale for each in positions]
    for scale, shown in product(spec.handler.scales, dict.fromkeys(each.scale for each in values)):
        yield [each * scale / shown for each in amounts]


def _kinds_of_sum(rows: Sequence[int]) -> Iterator[list[Terms]]:
    """Two rows added, a run of rows, one row less another, and last, any three."""
    yield [((a, 1), (b, 1)) for a, b in combinations(rows, 2)]
    lengths = range(3, _LONGEST_RUN + 1)
    yield [tuple((i, 1) for i in rows[at : at + n]) for n in lengths for at in range(len(rows) - n + 1)]
    yield [((a, 1), (b, -1)) for a, b in permutations(rows, 2)]
    if len(rows) <= 45:
        yield [((a, 1), (b, 1), (c, 1)) for a, b, c in combinations(rows, 3) if c - a > 2]


def _step(grid: Grid, index: int, amount: Decimal) -> Decimal:
    """What the last printed digit of a row is worth."""
    number = next(cell.number for cell in grid.table.rows[index].cells if cell.number)
    scale = Decimal(10) ** (3 * round((amount.adjusted() - number.adjusted()) / 3))
    return scale.scaleb(int(number.as_tuple().exponent))
