"""Fields that are worked out from others, such as `operating_income + depreciation`."""

import ast
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter

from extraction.checks.expressions import Parser, evaluate, require_known
from extraction.field_types import MAX_DECIMALS, MAX_WHOLE_DIGITS
from extraction.fields import FieldSpec
from extraction.values import Blank, Comparative, Origin, Value, plain, total

_PARSER = Parser("formula", "Join fields and numbers with + - * / and abs(), as in: operating_income + depreciation.")


@dataclass(frozen=True, slots=True)
class Formula:
    text: str
    # The fields that it names, from the left.
    terms: tuple[str, ...]
    # As `Parser.parse` gives it.
    expression: ast.expr

    def value(self, values: Mapping[str, Value], flagged: Sequence[str] = ()) -> Value:
        """From the `values` of its terms. `flagged` has the labels of those that are in doubt."""
        terms = [values[name] for name in self.terms]
        doubts = tuple(f"It is worked out from {label}, which is flagged." for label in flagged)
        blank = Value(origin=Origin.FORMULA, doubts=doubts, confidence=min(term.confidence for term in terms))
        if blanks := {term.blank for term in terms if term.blank}:
            return replace(blank, unreadable=Blank.UNREADABLE in blanks, absent=blanks == {Blank.NOT_REPORTED})
        try:
            amount = self._amount([Decimal(str(term.text)) for term in terms])
        except ZeroDivisionError:
            return replace(blank, doubts=(*doubts, "It has no value, because its formula divides by zero."))
        except OverflowError:
            return replace(
                blank, doubts=(*doubts, f"It has no value, because it would pass {MAX_WHOLE_DIGITS} digits.")
            )
        together = total(sorted(terms, key=lambda term: term.evidence is None))
        if evidence := together.evidence:
            # Formulas over formulas may reach a figure twice. The result is in base units, so no scale is its own.
            addends = dict.fromkeys(spot for spot in evidence.addends if spot != evidence.figure)
            evidence = replace(evidence, addends=tuple(addends), scale_note=None)
        return replace(
            blank,
            text=plain(amount),
            evidence=evidence,
            currency=next((term.currency for term in terms if term.currency), None),
            period_end=together.period_end,
            months=together.months,
            comparatives=self._comparatives(terms, together.comparatives),
        )

    def _amount(self, amounts: Sequence[Decimal]) -> Decimal:
        """Rounded once, to the decimals that a value can have. A half goes away from zero, as in a spreadsheet."""
        exact = evaluate(self.expression, dict(zip(self.terms, amounts, strict=True)))
        units = int(abs(exact) * 10**MAX_DECIMALS + Fraction(1, 2))
        if units >= 10 ** (MAX_WHOLE_DIGITS + MAX_DECIMALS):
            raise OverflowError
        return Decimal(plain(Decimal(-units if exact < 0 else units).scaleb(-MAX_DECIMALS)))

    def _comparatives(self, terms: Sequence[Value], shared: Sequence[Comparative]) -> tuple[Comparative, ...]:
        printed = [{(each.period_end, each.months): each.amount for each in term.comparatives} for term in terms]
        found = []
        for each in shared:
            with suppress(ZeroDivisionError, OverflowError):
                found.append(replace(each, amount=self._amount([by[each.period_end, each.months] for by in printed])))
        return tuple(found)


@lru_cache(maxsize=1000)
def parse_formula(text: str) -> Formula:
    """Raises ValueError. Only `parse_formulas` can tell whether its terms exist."""
    # People who know spreadsheets start with "=".
    text = " ".join(text.split()).removeprefix("=").lstrip()
    expression = _PARSER.parse(text)
    return Formula(text, _PARSER.fields_in([expression]), expression)


def parse_formulas(fields: Collection[FieldSpec]) -> dict[str, Formula]:
    """The formulas among all of a type's fields, by field, each after those that it names.

    Raises ValueError, with a message for the person who wrote them.
    """
    numeric = {field.name for field in fields if field.type.is_numeric}
    formulas = {field.name: _formula_of(field, numeric) for field in fields if field.formula}
    try:
        order = list(TopologicalSorter({name: each.terms for name, each in formulas.items()}).static_order())
    except CycleError as error:
        labels = {field.name: field.label for field in fields}
        first, *others = (f"“{labels[name]}”" for name in reversed(error.args[1]))
        raise ValueError(f"The formula is circular: {first} needs {', which needs '.join(others)}.") from None
    return {name: formulas[name] for name in order if name in formulas}


def formulas_using(name: str, fields: Collection[FieldSpec]) -> list[FieldSpec]:
    """The fields whose formulas name this one."""
    return [field for field in fields if field.formula and name in parse_formula(field.formula).terms]


def with_terms(names: Sequence[str], formulas: Mapping[str, Formula]) -> tuple[str, ...]:
    """These fields, and all that they are worked out from."""
    found = list(names)
    for name in found:
        found += [term for term in formulas[name].terms if term not in found] if name in formulas else []
    return tuple(found)


def worked_out(values: Mapping[str, Value], fields: Collection[FieldSpec]) -> dict[str, Value]:
    """A value for each of `fields`: the one in `values`, or what its formula gives."""
    known, labels = dict(values), {field.name: field.label for field in fields}
    for name, formula in parse_formulas(fields).items():
        known[name] = formula.value(known, [labels[term] for term in formula.terms if known[term].needs_attention])
    return {name: known[name] for name in labels}


def _formula_of(field: FieldSpec, numeric: set[str]) -> Formula:
    if not field.type.is_numeric:
        raise ValueError(f"“{field.label}” is not a numeric field, so it cannot have a formula.")
    try:
        formula = parse_formula(field.formula)
        # If it names itself, the circle is the cause to give.
        require_known([term for term in formula.terms if term != field.name], numeric - {field.name})
    except ValueError as error:
        raise ValueError(f"{field.label}: {error}") from None
    return formula
