"""How much a set of findings proves. Only evidence that could have gone against a lesson supports it."""

from collections.abc import Iterable

from extraction.text.equality import text_key
from memory.models import Finding

# The columns that `supporting` reads.
SUPPORT_COLUMNS = ("filing_id", "tests_lesson", "typed")


def supporting(findings: Iterable[Finding]) -> list[Finding]:
    """One finding for each document that really tests the lesson.

    A value that was only typed counts once however many documents have it, since a rule that always gave that value
    would do as well.
    """
    counted: dict[int, Finding] = {}
    values: set[str] = set()
    for finding in findings:
        value = text_key(finding.typed)
        if finding.tests_lesson and finding.filing_id not in counted and not (value and value in values):
            counted[finding.filing_id] = finding
            values.add(value)
    return list(counted.values())
