"""Fields that are worked out from others, such as `operating_income + depreciation`."""

import ast
from collections.abc import Collection
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from extraction.checks.expressions import Parser
from extraction.fields import FieldSpec

_PARSER = Parser("formula", "Join fields and numbers with + - * / and abs(), as in: operating_income + depreciation.")


@dataclass(frozen=True, slots=True)
class Formula:
    text: str
    # The fields that it names, from the left.
    terms: tuple[str, ...]
    # As `Parser.parse` gives it.
    expression: ast.expr


def parse_formulas(fields: Collection[FieldSpec]) -> dict[str, Formula]:
    """The formulas among all of a type's fields, by field, each after those that it names.

    Raises ValueError, with a message for the person who wrote them.
    """
    numeric = {field.name for field in fields if field.type.is_numeric}
    formulas = {field.name: _parse(field, numeric) for field in fields if field.formula}
    try:
        order = list(TopologicalSorter({name: each.terms for name, each in formulas.items()}).static_order())
    except CycleError as error:
        labels = {field.name: field.label for field in fields}
        first, *others = (f"“{labels[name]}”" for name in reversed(error.args[1]))
        raise ValueError(f"The formula is circular: {first} needs {', which needs '.join(others)}.") from None
    return {name: formulas[name] for name in order if name in formulas}


def formulas_using(name: str, fields: Collection[FieldSpec]) -> list[FieldSpec]:
    """The fields whose formulas name this one."""
    formulas = parse_formulas(fields)
    return [field for field in fields if field.formula and name in formulas[field.name].terms]


def _parse(field: FieldSpec, numeric: set[str]) -> Formula:
    if not field.type.is_numeric:
        raise ValueError(f"“{field.label}” is not a numeric field, so it cannot have a formula.")
    # People who know spreadsheets start with "=".
    text = " ".join(field.formula.split()).removeprefix("=").lstrip()
    try:
        expression = _PARSER.parse(text)
        # Its own name is not offered as a choice. If it is used, the circle is the cause to give.
        is_own = any(isinstance(node, ast.Name) and node.id == field.name for node in ast.walk(expression))
        return Formula(text, _PARSER.fields_in([expression], numeric if is_own else numeric - {field.name}), expression)
    except ValueError as error:
        raise ValueError(f"{field.label}: {error}") from None
