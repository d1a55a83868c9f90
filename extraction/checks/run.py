"""Run every check that a filing's values allow. It needs no PDF, because it runs again after each correction."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType

from extraction.checks import arithmetic
from extraction.checks.admin_rules import AdminRule
from extraction.checks.earlier_filings import comparatives_tie, scale_holds
from extraction.checks.formulas import parse_formula, with_terms
from extraction.checks.result import CheckResult
from extraction.checks.supporting_figures import SupportingFigures
from extraction.field_types import TypeHandler
from extraction.fields import FieldSpec
from extraction.values import ApprovedFiling, Value, grouped


def run_checks(
    values: Mapping[str, Value],
    *,
    fields: Sequence[FieldSpec],
    doc_type: str,
    supporting: SupportingFigures,
    history: Sequence[ApprovedFiling] = (),
    expected: Mapping[str, str | None] = MappingProxyType({}),
    rules: Sequence[AdminRule] = (),
) -> tuple[CheckResult, ...]:
    """A check whose fields are blank is left out: it has neither passed nor failed.

    One that fails on a formula field names its terms too, since only they can be put right.
    """
    specs = {spec.name: spec for spec in fields if spec.name in values}
    amounts = {
        name: amount for name, spec in specs.items() if (amount := spec.handler.amount(values[name].text)) is not None
    }
    on_statements = {name: amount for name, amount in amounts.items() if _is_from(values[name], supporting.pages)}
    supporting = supporting.rescaled_to(on_statements)
    formulas = {name: parse_formula(spec.formula) for name, spec in specs.items() if spec.formula}
    read = {name: spec for name, spec in specs.items() if name not in formulas}
    results = (
        *arithmetic.subtotals_foot(on_statements, supporting),
        *arithmetic.balance_sheet_balances(on_statements, supporting),
        *arithmetic.eps_fits(on_statements, supporting),
        *arithmetic.net_income_agrees(on_statements, supporting),
        *arithmetic.net_expenses_within_gross(amounts),
        *comparatives_tie(values, read, doc_type, history),
        *scale_holds(values, read, doc_type, history),
        *_as_expected(values, specs, expected),
        *filter(None, (rule.check(amounts, {spec.name: spec.label for spec in fields}) for rule in rules)),
    )
    return tuple(each if each.passed else replace(each, fields=with_terms(each.fields, formulas)) for each in results)


def _is_from(value: Value, pages: Sequence[int]) -> bool:
    return not pages or value.evidence is None or value.evidence.figure.page in pages


def _as_expected(
    values: Mapping[str, Value], specs: Mapping[str, FieldSpec], expected: Mapping[str, str | None]
) -> Iterator[CheckResult]:
    for name, wanted in expected.items():
        if spec := specs.get(name):
            found, handler = values[name].text, spec.handler
            passed = handler.same(found, wanted)
            differ = (
                f"The upload expected {_said(handler, wanted)} for {spec.label}, but it is {_said(handler, found)}."
            )
            message = f"{spec.label} is as the upload expected." if passed else differ
            yield CheckResult(f"{name}_expected", passed, message, (name,))


def _said(handler: TypeHandler, text: str | None) -> str:
    amount = handler.amount(text)
    return "blank" if text is None else f"“{text}”" if amount is None else grouped(amount)
