"""A rate, with the counts behind it and its confidence interval."""

from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

# A rate of fewer cases is marked as uncertain, because one more case would move it by over three points.
ENOUGH_CASES = 30
_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True, slots=True)
class Rate:
    part: int
    whole: int

    @property
    def share(self) -> float | None:
        return self.part / self.whole if self.whole else None

    @property
    def basis(self) -> str:
        return f"{self.part:,} of {self.whole:,}"

    @property
    def has_few_cases(self) -> bool:
        return 0 < self.whole < ENOUGH_CASES

    @property
    def interval(self) -> tuple[float, float] | None:
        """Wilson's, at 95%. Unlike the normal approximation, it does not claim certainty from no errors."""
        if not self.whole:
            return None
        centre = (self.part + _Z**2 / 2) / (self.whole + _Z**2)
        reach = _Z * sqrt(self.part * (self.whole - self.part) / self.whole + _Z**2 / 4) / (self.whole + _Z**2)
        return max(0.0, centre - reach), min(1.0, centre + reach)
