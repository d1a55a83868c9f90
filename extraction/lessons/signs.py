"""Getting a sign right when issuers, or one issuer's years, differ on whether costs stand in brackets."""

from decimal import Decimal
from itertools import product

from extraction.lessons.kinds import Sighting, SignLesson, SignRule
from extraction.lessons.outcome import Outcome, negated
from extraction.lessons.ties import Tie
from extraction.lessons.view import Position, sign_of
from extraction.lessons.wording import is_profit, may_be_negative
from extraction.tables.model import StatementKind
from extraction.values import Value

CONVENTION_CHANGED = "This filing seems to print the figure with the opposite sign to earlier ones."
# Rows between two profit lines. Any more, and some choice of signs would add up by chance.
_MOST_TERMS = 6


def effect_on_profit(position: Position) -> int:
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
                steps = numbers[start + 1 : end]
                for signs in product((1, -1), repeat=length):
                    if (
                        numbers[start] + sum(sign * step for sign, step in zip(signs, steps, strict=True))
                        == numbers[end]
                    ):
                        effects.add(signs[index - start - 1])
        if effects:
            return effects.pop() if len(effects) == 1 else 0
    return 0


def needs_negating(sighting: Sighting, position: Position, tie: Tie | None) -> bool:
    """By last period's approved value, else by the statement's arithmetic, else by what is usual for the row."""
    if not sighting.value_sign:
        return sighting.negated
    if tie and tie.telling:
        return tie.negated
    if sighting.effect and (effect := effect_on_profit(position)):
        return effect != sighting.effect
    if tie:
        return tie.negated
    printed = {sign_of(cell.number) for cell in position.row.cells} - {0}
    if len(printed) == 1 and not may_be_negative(position.name):
        return printed != {sighting.value_sign}
    return sighting.negated


def apply_sign(lesson: SignLesson, value: Value, tie: Tie | None = None) -> Outcome:
    printed = sign_of(value.amount) * (-1 if value.negated else 1)
    wanted = {
        SignRule.NEGATIVE: printed > 0,
        SignRule.POSITIVE: printed < 0,
        SignRule.REVERSED: True,
        SignRule.AS_PRINTED: False,
    }[lesson.rule]
    follows_print = lesson.rule in (SignRule.REVERSED, SignRule.AS_PRINTED)
    if follows_print and tie and lesson.printed_sign == -printed and tie.negated != wanted:
        return Outcome(with_negation(value, tie.negated).doubted(CONVENTION_CHANGED), sure=False)
    return Outcome(with_negation(value, wanted))


def with_negation(value: Value, wanted: bool) -> Value:
    return value if value.negated == wanted else negated(value)
