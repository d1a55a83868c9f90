"""What memory made of a document's corrections."""

from collections.abc import Sequence
from dataclasses import dataclass

from reviewapp.documents.models import Correction
from reviewapp.learning.reviewer_feedback import is_rule, learned_from_all


@dataclass(frozen=True, slots=True)
class LearnedSentence:
    correction: Correction
    # None while diagnosis is still running.
    sentence: str | None

    @property
    def is_rule(self) -> bool:
        return self.sentence is not None and is_rule(self.sentence)


def learned_from(corrections: Sequence[Correction]) -> list[LearnedSentence]:
    sentences = learned_from_all(corrections)
    return [LearnedSentence(correction, sentences.get(correction.pk)) for correction in corrections]
