"""Getting a sign right when issuers, or one issuer's years, differ on whether costs stand in brackets."""

from decimal import Decimal
from itertools import product
from operator import mul

from extraction.lessons.filing_index import CellPosition, sign_of
from extraction.lessons.find.prior_period import PriorPeriodMatch
from extraction.lessons.kinds import RowDescription, SignLesson, SignRule
from extraction.lessons.result import LessonResult
from extraction.tables.model import StatementKind
from extraction.text.likeness import is_profit, may_be_negative
from extraction.values import Value

CONVENTION_CHANGED = "This filing seems to print the figure with the opposite sign to earlier ones."
UNSURE_SIGN = "Nothing on the page confirms the sign, and issuers differ in how they print it."
# The most rows to try between two profit lines. With more, some choice of signs would add up by chance.
_MOST_TERMS = 6


def effect_on_profit(position: CellPosition) -> int:
    """1 if the printed figure is added on the way to the next profit line, -1 if it is subtracted, else 0."""
    grid, index = position.grid, position.index
    if grid.table.kind not in (StatementKind.INCOME, StatementKind.COMPREHENSIVE_INCOME) or not position.number:
        return 0
    numbers = [(cell.number if (cell := row.cell(position.column)) else Decimal(0)) for row in grid.table.rows]
    for length in range(1, _MOST_TERMS + 1):
        effects = set()
        for start in range(max(index - length, 0), index):
            end = start + length + 1
            if end < len(numbers) and numbers[start] and is_profit(grid.names[end]):
                ways = _ways_to_reach(numbers[end], numbers[start:end])
                effects |= {signs[index - start - 1] for signs in ways}
        if effects:
            return effects.pop() if len(effects) == 1 else 0
    return 0


def negation(
    description: RowDescription, position: CellPosition, prior: PriorPeriodMatch | None, *, either_sign: bool
) -> tuple[bool, bool]:
    """Whether to reverse the printed sign, and whether that is well founded.

    Last period's approved value decides; else the statement's arithmetic; else what is usual for the row.
    With `either_sign`, the field may be negative whatever the row's label says.
    """
    if not description.value_sign or not position.number:
        return description.negated, True
    if prior and prior.is_strong:
        return prior.negated, True
    printed = {sign_of(cell.number) for cell in position.row.cells} - {0}
    as_usual = printed != {description.value_sign}
    words = " ".join((position.name, *position.grid.sections[position.index][-1:] * (" " not in position.name)))
    one_signed = len(printed) == 1 and not (either_sign or may_be_negative(words) or description.per_share_figures)
    if description.effect and (effect := effect_on_profit(position)):
        return effect != description.effect, not one_signed or (effect != description.effect) == as_usual
    if prior:
        return prior.negated, True
    if one_signed:
        return as_usual, True
    # A cost that another filing printed in brackets may here be printed plain.
    if description.negated and printed == {description.value_sign}:
        return False, False
    has_usual_sign = description.negated == (sign_of(position.number) != description.value_sign)
    return description.negated, description.effect >= 0 or has_usual_sign


def _ways_to_reach(total: Decimal, rows: list[Decimal]) -> list[tuple[int, ...]]:
    """Each choice of signs, for the rows after the first, that gives the total. None if the rows hold a subtotal."""
    if any(sum(rows[at:end]) == rows[end] for end in range(2, len(rows)) for at in range(end - 1)):
        return []
    first, *steps = rows
    return [signs for signs in product((1, -1), repeat=len(steps)) if first + sum(map(mul, signs, steps)) == total]


def apply_sign(lesson: SignLesson, value: Value, prior: PriorPeriodMatch | None = None) -> LessonResult:
    printed = sign_of(value.amount) * (-1 if value.negated else 1)
    wanted = {
        SignRule.NEGATIVE: printed > 0,
        SignRule.POSITIVE: printed < 0,
        SignRule.REVERSED: True,
        SignRule.AS_PRINTED: False,
    }[lesson.rule]
    follows_print = lesson.rule in (SignRule.REVERSED, SignRule.AS_PRINTED)
    if follows_print and prior and lesson.printed_sign == -printed and prior.negated != wanted:
        return LessonResult(value.with_negation(prior.negated).doubted(CONVENTION_CHANGED), sure=False)
    return LessonResult(value.with_negation(wanted))
