"""Checks that an admin writes, such as `cash <= total_assets`. They are parsed, never executed as code."""

import ast
import operator
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from decimal import Context, Decimal, InvalidOperation, localcontext
from itertools import pairwise

from extraction.checks.result import CheckResult
from extraction.values import grouped

_LONGEST_RULE = 300
_SYMBOLS = str.maketrans({"≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "×": "*", "÷": "/"})
_COMPARISONS: dict[type[ast.cmpop], Callable[[Decimal, Decimal], bool]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}
_OPERATORS: dict[type[ast.operator], Callable[[Decimal, Decimal], Decimal]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_HOW = "Compare fields and numbers with <, <=, =, !=, >= or >, using + - * / and abs(), as in: cash <= total_assets."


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
            sides = [_evaluate(side, amounts) for side in (self.comparison.left, *self.comparison.comparators)]
        except (ZeroDivisionError, InvalidOperation):
            return None
        steps = zip(self.comparison.ops, pairwise(sides), strict=True)
        passed = all(_COMPARISONS[type(relation)](*pair) for relation, pair in steps)
        found = ", ".join(f"{labels[field]} is {grouped(amounts[field])}" for field in self.fields)
        worded = re.sub(r"\w+", lambda word: labels.get(word[0].lower(), word[0]), self.text)
        message = f"The rule “{worded}” holds." if passed else f"The rule “{worded}” does not hold: {found}."
        return CheckResult(f"rule: {self.text}", passed, message, self.fields)


def parse_rule(text: str, field_names: Collection[str]) -> AdminRule:
    """Raises ValueError, with a message for the person who wrote the rule."""
    text = " ".join(text.split())
    if len(text) > _LONGEST_RULE:
        raise ValueError(f"A rule can be at most {_LONGEST_RULE} characters long.")
    source = re.sub(r"(?<![<>=!])=(?!=)", "==", text.translate(_SYMBOLS).replace("<>", "!=")).lower()
    if re.search(r"\d,\d", source):
        raise ValueError("Write numbers without separators, and decimals with a point: 1500000 or 0.5.")
    try:
        # Names get the prefix "f_", so that a field may be called "yield" or "class".
        comparison = ast.parse(re.sub(r"\b(?!abs\s*\()(?=[a-z_])", "f_", source), mode="eval").body
    except (SyntaxError, ValueError):
        raise ValueError(f"The rule cannot be read. {_HOW}") from None
    if not isinstance(comparison, ast.Compare) or any(type(step) not in _COMPARISONS for step in comparison.ops):
        raise ValueError(f"The rule compares nothing. {_HOW}")
    # Working the rule out once, with zero for every field, shows which fields it names and anything it may not use.
    fields: dict[str, Decimal] = defaultdict(Decimal)
    with localcontext(Context(traps=[])):  # dividing by zero raises nothing
        for side in (comparison.left, *comparison.comparators):
            _evaluate(side, fields)
    if unknown := [name for name in fields if name not in field_names]:
        raise ValueError(
            f"“{unknown[0]}” is not a numeric field of this type. Choose from: {', '.join(sorted(field_names))}."
        )
    if not fields:
        raise ValueError(f"The rule names no field. {_HOW}")
    return AdminRule(text, tuple(fields), comparison)


def _evaluate(node: ast.expr, amounts: Mapping[str, Decimal]) -> Decimal:
    match node:
        case ast.Name(id=name):
            return amounts[name.removeprefix("f_")]
        case ast.Constant(value=int() | float() as number) if Decimal(str(number)).is_finite():
            return Decimal(str(number))
        case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign, operand=operand):
            return _evaluate(operand, amounts) * (-1 if isinstance(sign, ast.USub) else 1)
        case ast.Call(func=ast.Name(id="abs"), args=[operand], keywords=[]):
            return abs(_evaluate(operand, amounts))
        case ast.BinOp(left=left, op=operation, right=right) if type(operation) in _OPERATORS:
            return _OPERATORS[type(operation)](_evaluate(left, amounts), _evaluate(right, amounts))
    raise ValueError(f"The rule uses something that rules cannot. {_HOW}")
