"""Checks that an admin writes, such as `cash <= total_assets`."""

import ast
import operator
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise

from extraction.checks.expressions import Parser, evaluate, in_labels, require_known
from extraction.checks.result import CheckResult
from extraction.values import grouped

_COMPARISONS: dict[type[ast.cmpop], Callable[[Fraction, Fraction], bool]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}
_PARSER = Parser(
    "rule",
    "Compare fields and numbers with <, <=, =, !=, >= or >, using + - * / and abs(), as in: cash <= total_assets.",
)


@dataclass(frozen=True, slots=True)
class AdminRule:
    text: str
    fields: tuple[str, ...]
    comparison: ast.Compare

    def check(self, amounts: Mapping[str, Decimal], labels: Mapping[str, str]) -> CheckResult | None:
        """None when a field is blank or a divisor is zero: the rule then says nothing."""
        if any(field not in amounts for field in self.fields):
            return None
        try:
            sides = [evaluate(side, amounts) for side in (self.comparison.left, *self.comparison.comparators)]
        except ZeroDivisionError:
            return None
        steps = zip(self.comparison.ops, pairwise(sides), strict=True)
        passed = all(_COMPARISONS[type(relation)](*pair) for relation, pair in steps)
        found = ", ".join(f"{labels[field]} is {grouped(amounts[field])}" for field in self.fields)
        worded = in_labels(self.text, labels)
        message = f"The rule “{worded}” holds." if passed else f"The rule “{worded}” does not hold: {found}."
        return CheckResult(f"rule: {self.text}", passed, message, self.fields)


def parse_rule(text: str, field_names: Collection[str]) -> AdminRule:
    """Raises ValueError, with a message for the person who wrote the rule."""
    text = " ".join(text.split())
    comparison = _PARSER.parse(text)
    if not isinstance(comparison, ast.Compare) or any(type(step) not in _COMPARISONS for step in comparison.ops):
        raise ValueError(f"The rule compares nothing. {_PARSER.how}")
    fields = _PARSER.fields_in((comparison.left, *comparison.comparators))
    require_known(fields, field_names)
    return AdminRule(text, fields, comparison)
