"""How sure memory is of a lesson, and the status that this earns."""

from dataclasses import dataclass

from memory.models import FactStatus, Policy

# Added to the right tests and to the wrong ones, so that a few tests never give certainty.
_PRIOR = 0.3


@dataclass(frozen=True, slots=True)
class Tally:
    """The tests that a lesson has passed and failed. Each is a document or, for a wide fact, an issuer."""

    right: int
    wrong: int

    @property
    def confidence(self) -> float:
        """The chance that it passes the next."""
        return round((self.right + _PRIOR) / (self.right + self.wrong + 2 * _PRIOR), 4) if self.right else 0.0


def earned_status(confidence: float, *, broken: int, policy: Policy) -> FactStatus:
    if confidence > policy.active_above and not broken and not policy.frozen:
        return FactStatus.ACTIVE
    return FactStatus.PENDING if confidence >= policy.pending_from else FactStatus.CANDIDATE
