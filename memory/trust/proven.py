"""Which wordings of a fact have earned the right to fill one document without a flag."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from django.db import connection
from django.db.models import Q

from extraction.lessons.kinds import Kind, SignLesson, SignRule
from extraction.lessons.wordings import wordings_of
from extraction.text.equality import same_text
from memory.models import Fact, Finding, WordingUse
from memory.scopes import Scope
from memory.trust.precedents import Precedents

_SEVERAL = 3
# A wording that is wrong more often than this needs several right answers for an issuer, and not just one.
_UNRELIABLE = 0.1
_LATEST_USES = 40
# The ORM cannot take the first rows of each group without reading all the rest. A document whose issuer is unknown
# counts as an issuer of its own. A layout's wording has a record only on that layout.
_LATEST_USES_SQL = """
    SELECT wanted.field, wanted.wording, latest.issuer_id, latest.kept
    FROM unnest(%s::text[], %s::text[], %s::bigint[]) AS wanted (field, wording, layout_id), LATERAL (
        SELECT coalesce(issuer_id, -filing_id) AS issuer_id, kept FROM memory_wordinguse
        WHERE field = wanted.field AND wording = wanted.wording AND kept IS NOT NULL
            AND (wanted.layout_id IS NULL OR layout_id = wanted.layout_id) ORDER BY id DESC LIMIT %s
    ) AS latest
"""


@dataclass(slots=True)
class _Record:
    """One wording's results. "Here" is on this issuer's filings that have this document's layout, by their ids."""

    filings_here: set[int] = field(default_factory=set)
    is_wrong_here: bool = False
    issuers: set[int | None] = field(default_factory=set)
    results: list[bool] = field(default_factory=list)

    def add_here(self, filing_id: int, is_right: bool) -> None:
        self.filings_here.add(filing_id)
        self.is_wrong_here |= not is_right

    def add(self, issuer_id: int | None, is_right: bool) -> None:
        self.issuers.add(issuer_id)
        self.results.append(is_right)

    @property
    def is_proven(self) -> bool:
        is_unreliable = self.results.count(False) > _UNRELIABLE * len(self.results)
        if self.filings_here:
            return not self.is_wrong_here and len(self.filings_here) >= (_SEVERAL if is_unreliable else 1)
        return all(self.results) and len(self.issuers - {None}) >= _SEVERAL


def proven_wordings(facts: Iterable[Fact], precedents: Precedents) -> dict[int, tuple[str, ...]]:
    """By fact. A fact that needs no proof is left out.

    A wording is proven once it has been right for this issuer on this layout, or for several issuers and never wrong.
    """
    keys = {fact: list(wordings_of(fact.lesson)) for fact in facts if _needs_proof(fact)}
    if not keys:
        return {}
    own = precedents.own_of_this_layout()
    records: dict[tuple[str, str], _Record] = defaultdict(_Record)
    for name, key, filing_id, is_right in _results_on(list(own.values()), [fact.field for fact in keys]):
        records[name, key].add_here(filing_id, is_right)
    wide = [(fact.field, key, fact.layout_id) for fact in keys if Scope.of(fact).is_wide for key in keys[fact]]
    for name, key, issuer_id, is_right in _latest_uses(wide):
        records[name, key].add(issuer_id, is_right)
    for fact in keys:
        for trial in (each for each in fact.backtest["trials"] if each.get("wording") and not each["taught"]):
            record, is_right = records[fact.field, trial["wording"]], same_text(trial["with_lesson"], trial["approved"])
            record.add(trial["issuer_id"], is_right)
            if trial["document"] in own:
                record.add_here(own[trial["document"]], is_right)
        # A renamed row's findings all keep its first key, so they vouch for each of the issuer's own wordings.
        for key in keys[fact] if not Scope.of(fact).is_wide else ():
            records[fact.field, key].filings_here |= records[fact.field, fact.key].filings_here
    return {fact.pk: tuple(key for key in keys[fact] if records[fact.field, key].is_proven) for fact in keys}


def _needs_proof(fact: Fact) -> bool:
    """Not a note, a sign that holds however it is printed, or what a person wrote for this very issuer."""
    if fact.kind == Kind.GUIDANCE or (fact.authored and not Scope.of(fact).is_wide):
        return False
    lesson = fact.lesson
    return not (isinstance(lesson, SignLesson) and lesson.rule in (SignRule.NEGATIVE, SignRule.POSITIVE))


def _results_on(filings: Sequence[int], fields: Sequence[str]) -> Iterator[tuple[str, str, int, bool]]:
    """The field, wording, filing and result of each use on these filings, and of each finding that was a test."""
    there = Q(filing__in=filings, field__in=fields)
    uses = WordingUse.objects.filter(there, kept__isnull=False).values_list("field", "wording", "filing", "kept")
    yield from ((name, key, pk, bool(kept)) for name, key, pk, kept in uses)
    taught = Finding.objects.filter(there, standing=True, tests_lesson=True).values_list("field", "key", "filing")
    yield from ((name, key, pk, True) for name, key, pk in taught)


def _latest_uses(wordings: Sequence[tuple[str, str, int | None]]) -> list[tuple[str, str, int, bool]]:
    if not wordings:
        return []
    with connection.cursor() as cursor:
        cursor.execute(_LATEST_USES_SQL, [*map(list, zip(*wordings, strict=True)), _LATEST_USES])
        return list(cursor.fetchall())
