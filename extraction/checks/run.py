"""Run every check that a filing's values allow. It needs no PDF, because it runs again after each correction."""

from collections.abc import Iterator, Mapping, Sequence
from types import MappingProxyType

from extraction.checks import arithmetic
from extraction.checks.admin_rules import AdminRule
from extraction.checks.earlier_filings import comparatives_tie, scale_holds
from extraction.checks.result import CheckResult, in_words, shown
from extraction.checks.supporting_figures import SupportingFigures
from extraction.text.folding import squashed
from extraction.values import ApprovedFiling, Value, as_amount


def run_checks(
    values: Mapping[str, Value],
    *,
    doc_type: str,
    supporting: SupportingFigures,
    history: Sequence[ApprovedFiling] = (),
    expected: Mapping[str, str | None] = MappingProxyType({}),
    rules: Sequence[AdminRule] = (),
) -> tuple[CheckResult, ...]:
    """A check whose fields are blank is left out: it has neither passed nor failed."""
    amounts = {name: amount for name, value in values.items() if (amount := as_amount(value.text)) is not None}
    on_statements = {name: amount for name, amount in amounts.items() if _is_from(values[name], supporting.pages)}
    supporting = supporting.rescaled_to(on_statements)
    return (
        *arithmetic.subtotals_foot(on_statements, supporting),
        *arithmetic.balance_sheet_balances(on_statements, supporting),
        *arithmetic.eps_fits(on_statements, supporting),
        *arithmetic.net_income_agrees(on_statements, supporting),
        *arithmetic.net_expenses_within_gross(amounts),
        *comparatives_tie(values, doc_type, history),
        *scale_holds(values, doc_type, history),
        *_as_expected(values, expected),
        *filter(None, (rule.check(amounts) for rule in rules)),
    )


def _is_from(value: Value, pages: Sequence[int]) -> bool:
    return not pages or value.evidence is None or value.evidence.figure.page in pages


def _as_expected(values: Mapping[str, Value], expected: Mapping[str, str | None]) -> Iterator[CheckResult]:
    for name, wanted in expected.items():
        if name in values:
            found = values[name].text
            passed = _comparable(found) == _comparable(wanted)
            differ = f"The upload expected {_said(wanted)} for {in_words(name)}, but it is {_said(found)}."
            message = f"The {in_words(name)} is as the upload expected." if passed else differ
            yield CheckResult(f"{name}_expected", passed, message, (name,))


def _comparable(text: str | None) -> object:
    amount = as_amount(text)
    return amount if amount is not None else text and squashed(text)


def _said(text: str | None) -> str:
    amount = as_amount(text)
    return "blank" if text is None else f"“{text}”" if amount is None else shown(amount)
