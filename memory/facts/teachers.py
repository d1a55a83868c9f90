"""Which wordings a finding teaches, and whose corrections taught them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from django.db.models import Q

from extraction.lessons.kinds import Lesson, RowLesson
from extraction.lessons.wordings import wording_key, wordings_of
from memory.models import Fact, Filing, Finding, Intent


def wordings_taught(lesson: Lesson) -> set[str]:
    """Their keys, also as a wide fact has them: it drops a row's scale when that rests on no printed words."""
    rows = lesson.sightings if isinstance(lesson, RowLesson) else ()
    return {*wordings_of(lesson), *(wording_key(replace(row, scale=None)) for row in rows)}


def taught_by_issuers_of(filings: Sequence[Filing], fact: Fact) -> dict[int, set[str]]:
    """By filing, the wordings that its issuer's corrections taught. One with no known issuer is an issuer by itself."""
    theirs = Q(issuer__in={each.issuer_id for each in filings} - {None}) | Q(filing__in=filings)
    findings = Finding.objects.filter(theirs, field=fact.field, kind=fact.kind, standing=True)
    taught: dict[int, set[str]] = defaultdict(set)
    for finding in findings.filter(episode__intent=Intent.CORRECTION).only("issuer", "filing", "rule"):
        taught[finding.issuer_id or -finding.filing_id] |= wordings_taught(finding.lesson)
    return {each.pk: taught[each.issuer_id or -each.pk] for each in filings}
