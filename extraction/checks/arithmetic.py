"""Checks of a filing against itself. Each allows for every usual way of defining the fields that it compares."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

from extraction.checks.result import CheckResult
from extraction.checks.supporting_figures import SupportingFigures
from extraction.values import grouped

Amounts = Mapping[str, Decimal]
# How far EPS may be from income over shares. Convertibles, participating securities and rounding all move it.
_EPS_TOLERANCE = Decimal("0.12")
# No issuer has this many shares.
_MOST_SHARES = 5 * 10**12
_ROUNDED_TERMS = 3


def adds_up(check: CheckResult) -> bool:
    """Whether it is a total that came out exactly, which the wrong figure would not do."""
    return check.passed and (check.name == "balance" or check.name.endswith("_foots"))


def subtotals_foot(amounts: Amounts, supporting: SupportingFigures) -> Iterator[CheckResult]:
    for footing in supporting.footings:
        if (amount := amounts.get(footing.field)) is None:
            continue
        # What the field would have to be for the rows to add up.
        needed = footing.read - footing.difference if footing.is_total else footing.read + footing.difference
        name, fields = f"{footing.field}_foots", (footing.field,)
        if abs(amount) == abs(needed):
            yield CheckResult(name, True, f"The rows add up to “{footing.label}”.", fields)
        elif abs(amount) == abs(footing.read):
            message = f"The rows do not add up to “{footing.label}”: they are {grouped(abs(footing.difference))} out."
            yield CheckResult(name, False, message, fields)


def balance_sheet_balances(amounts: Amounts, supporting: SupportingFigures) -> Iterator[CheckResult]:
    assets, liabilities, equity = (amounts.get(f"total_{name}") for name in ("assets", "liabilities", "equity"))
    if assets is None:
        return
    tolerance = _ROUNDED_TERMS * supporting.precision
    if (claims := supporting.liabilities_and_equity) is not None:
        passed = abs(assets - claims) <= tolerance
        differ = f"Total assets are {grouped(assets)}, but liabilities and equity total {grouped(claims)}."
        message = "Total assets equal the total of liabilities and equity." if passed else differ
        yield CheckResult("assets_equal_claims", passed, message, ("total_assets",))
    if liabilities is not None and equity is not None:
        gap = assets - abs(liabilities) - equity
        passed = any(abs(gap - other) <= tolerance for other in _combinations(supporting.other_claims))
        differ = f"The balance sheet does not balance: assets less liabilities and equity leave {grouped(gap)}."
        fields = ("total_assets", "total_liabilities", "total_equity")
        yield CheckResult("balance", passed, "The balance sheet balances." if passed else differ, fields)
    if (cash := amounts.get("cash")) is not None and cash > assets:
        yield CheckResult("cash_within_assets", False, "Cash is more than total assets.", ("cash", "total_assets"))


def eps_fits(amounts: Amounts, supporting: SupportingFigures) -> Iterator[CheckResult]:
    income, eps = amounts.get("net_income"), amounts.get("eps_diluted")
    counts = [count for count in supporting.share_counts if count > 0]
    if income is None or eps is None:
        return
    if not counts:
        if eps and abs(income / eps) > _MOST_SHARES:
            message = "Diluted EPS is far too small for this net income. It may be printed in the statement's scale."
            yield CheckResult("eps_fits", False, message, ("eps_diluted",))
        return
    incomes = [income + other for other in _combinations(supporting.income_adjustments)]
    passed = any(
        abs(amount / count - eps) <= abs(eps) * _EPS_TOLERANCE + Decimal("0.005") + supporting.precision / count
        for amount in incomes
        for count in (*counts, *(first + second for first in counts for second in counts if first != second))
    )
    implied = grouped(round(income / max(counts), 2))
    differ = f"Diluted EPS is {grouped(eps)}, but net income over the printed number of shares is about {implied}."
    message = "Diluted EPS fits net income and the number of shares." if passed else differ
    yield CheckResult("eps_fits", passed, message, ("eps_diluted", "net_income"))


def net_income_agrees(amounts: Amounts, supporting: SupportingFigures) -> Iterator[CheckResult]:
    income, other = amounts.get("net_income"), supporting.cash_flow_income
    if income is None or other is None:
        return
    tolerance = 2 * supporting.precision
    passed = any(abs(income + change - other) <= tolerance for change in _combinations(supporting.income_adjustments))
    differ = f"Net income is {grouped(income)}, but the cash flow statement starts from {grouped(other)}."
    message = "Net income agrees with the cash flow statement." if passed else differ
    yield CheckResult("net_income_agrees", passed, message, ("net_income",))


def net_expenses_within_gross(amounts: Amounts) -> Iterator[CheckResult]:
    fields = ("net_expense_ratio", "total_expense_ratio")
    net, gross = (amounts.get(field) for field in fields)
    if net is not None and gross is not None:
        relation = "does not exceed" if net <= gross else "exceeds"
        message = f"The net expense ratio, {grouped(net)}%, {relation} the total, {grouped(gross)}%."
        yield CheckResult("net_within_gross", net <= gross, message, fields)


def _combinations(amounts: Sequence[Decimal]) -> set[Decimal]:
    """Every sum of some of the amounts, with either sign: statements differ in how they sign deductions."""
    sums = {Decimal(0)}
    for amount in amounts:
        sums |= {total + sign * amount for total in sums for sign in (1, -1)}
    return sums
