"""What one lesson makes of one filing."""

from dataclasses import dataclass

from extraction.values import Value


@dataclass(frozen=True, slots=True)
class LessonResult:
    value: Value
    # The page says just what the lesson expects. Anything less is a guess, and the value says why in its doubts.
    sure: bool = True
    # Its comparative figure is what was approved for that period.
    confirmed: bool = False
    # Its comparative figure differs from what was approved for that period.
    contradicted: bool = False
    score: float = 0.0
    # The key of the wording that found it, for a lesson that can have several.
    wording: str = ""
