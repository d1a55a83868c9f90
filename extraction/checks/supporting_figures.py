"""The other printed figures that the checks compare the values with, in base units."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal

# One field of each statement. A change in its scale is taken as a change in the whole statement's.
SCALE_FIELDS = ("total_assets", "net_income", "operating_cash_flow")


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
class SupportingFigures:
    """Stored with each document as JSON, under these field names."""

    footings: tuple[Footing, ...] = ()
    # The pages of the statements. A value taken from elsewhere is not checked against their figures.
    pages: tuple[int, ...] = ()
    # What one unit of the last printed digit is worth, which bounds rounding errors.
    precision: Decimal = Decimal(1)
    liabilities_and_equity: Decimal | None = None
    # What stands between liabilities and the parent's equity: minorities, redeemable shares, hybrid capital.
    other_claims: tuple[Decimal, ...] = ()
    cash_flow_income: Decimal | None = None
    # What definitions of net income differ by: minorities, discontinued operations, preferred dividends.
    income_adjustments: tuple[Decimal, ...] = ()
    share_counts: tuple[Decimal, ...] = ()
    # The amounts of `SCALE_FIELDS` when these figures were read.
    yardsticks: dict[str, Decimal] = field(default_factory=dict)

    def rescaled_to(self, amounts: Mapping[str, Decimal]) -> "SupportingFigures":
        """When a reviewer or a lesson changes a statement's scale, its other figures change with it."""
        balance, income, cash_flow = (self._factor(name, amounts) for name in SCALE_FIELDS)
        claims, opening = self.liabilities_and_equity, self.cash_flow_income
        return replace(
            self,
            precision=self.precision * max(balance, income, cash_flow),
            liabilities_and_equity=claims and claims * balance,
            other_claims=tuple(claim * balance for claim in self.other_claims),
            cash_flow_income=opening and opening * cash_flow,
            income_adjustments=tuple(change * income for change in self.income_adjustments),
            share_counts=tuple({count * factor for count in self.share_counts for factor in (1, income)}),
        )

    def _factor(self, name: str, amounts: Mapping[str, Decimal]) -> Decimal:
        read, now = self.yardsticks.get(name), amounts.get(name)
        ratio = abs(now / read).normalize() if read and now else Decimal(1)
        return ratio if ratio.as_tuple().digits == (1,) and abs(ratio.adjusted()) > 1 else Decimal(1)
