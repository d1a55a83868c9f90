"""A row that a lesson may mean, and how well it fits."""

from dataclasses import dataclass

from extraction.lessons.filing_index import CellPosition
from extraction.lessons.find.prior_period import PriorPeriodMatch
from extraction.lessons.find.resemblance import Resemblance
from extraction.lessons.kinds import RowDescription

SAME_TABLE = 0.6


@dataclass(frozen=True, slots=True)
class RowMatch:
    description: RowDescription
    position: CellPosition
    likeness: Resemblance
    fit: float
    column_is_sure: bool
    prior: PriorPeriodMatch | None
    other_period: bool

    @property
    def confirmed(self) -> bool:
        return self.prior is not None and self.prior.is_strong

    @property
    def is_exact(self) -> bool:
        return self.likeness.exact and self.fit >= SAME_TABLE and not self.other_period

    @property
    def score(self) -> float:
        """The taught label scores most, so that a rule can be changed. Next comes a match with the prior period."""
        words = self.likeness.name * (0.4 if self.likeness.is_look_alike else 1)
        words *= 0.9 if self.description.tentative else 1
        prior = 1.0 if self.confirmed and not self.likeness.is_look_alike else 0.25 if self.prior else 0.0
        exact = (0.1 if self.description.tentative else 1.3) * self.is_exact
        return words + 0.4 * self.likeness.context + 0.6 * self.fit + prior + exact
