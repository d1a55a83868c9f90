"""The other printed figures that the checks compare the values with, in base units."""

from dataclasses import dataclass
from decimal import Decimal


@dataclass(frozen=True, slots=True)
class Footing:
    """A subtotal that a field's row is, or is part of. `read` is the field's amount when `difference` was found."""

    field: str
    label: str
    read: Decimal
    is_total: bool
    # The printed total less the sum of its rows; zero when that is within rounding.
    difference: Decimal


@dataclass(frozen=True, slots=True)
class Witnesses:
    footings: tuple[Footing, ...] = ()
    # The pages of the statements. A value taken from elsewhere is not held to their figures.
    pages: tuple[int, ...] = ()
    # The last printed digit's worth, which bounds the rounding.
    precision: Decimal = Decimal(1)
    liabilities_and_equity: Decimal | None = None
    # What stands between liabilities and the parent's equity: minorities, redeemable shares, hybrid capital.
    other_claims: tuple[Decimal, ...] = ()
    cash_flow_income: Decimal | None = None
    # What definitions of net income differ by: minorities, discontinued operations, preferred dividends.
    income_adjustments: tuple[Decimal, ...] = ()
    share_counts: tuple[Decimal, ...] = ()
