"""Which wordings of a fact have earned the right to fill one document without a flag."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from django.db import connection

from extraction.lessons.kinds import Kind, SignLesson, SignRule
from extraction.lessons.wordings import wordings_of
from extraction.text.equality import same_text
from memory.models import Fact, Finding, WordingUse
from memory.scopes import Scope
from memory.trust.precedents import Precedents

_ISSUERS_FOR_A_CLEAN_RECORD = 3
_LATEST_USES = 40
# The ORM cannot take the first rows of each group without reading all the rest.
_LATEST_USES_SQL = """
    SELECT wanted.field, wanted.wording, latest.issuer_id, latest.kept
    FROM unnest(%s::text[], %s::text[]) AS wanted (field, wording), LATERAL (
        SELECT issuer_id, kept FROM memory_wordinguse
        WHERE field = wanted.field AND wording = wanted.wording AND kept IS NOT NULL ORDER BY id DESC LIMIT %s
    ) AS latest
"""


@dataclass(slots=True)
class _Record:
    """One wording's results. "Here" is on this issuer's filings that have this document's layout."""

    here: set[bool] = field(default_factory=set)
    right_for: set[int | None] = field(default_factory=set)
    was_wrong: bool = False

    def add(self, issuer_id: int | None, is_right: bool) -> None:
        self.right_for |= {issuer_id} if is_right else set()
        self.was_wrong |= not is_right

    @property
    def is_proven(self) -> bool:
        if self.here:
            return all(self.here)
        return not self.was_wrong and len(self.right_for) >= _ISSUERS_FOR_A_CLEAN_RECORD


def proven_wordings(facts: Iterable[Fact], precedents: Precedents) -> dict[int, tuple[str, ...]]:
    """By fact. A fact that needs no proof is left out.

    A wording is proven once it has been right for this issuer on this layout, or for several issuers and never wrong.
    """
    keys = {fact: list(wordings_of(fact.lesson)) for fact in facts if _needs_proof(fact)}
    if not keys:
        return {}
    own = precedents.own_of_this_layout()
    records: dict[tuple[str, str], _Record] = defaultdict(_Record)
    for name, key, is_right in _results_on(list(own), [fact.field for fact in keys]):
        records[name, key].here.add(is_right)
    wide = [(fact.field, key) for fact in keys if Scope.of(fact).is_wide for key in keys[fact]]
    for name, key, issuer_id, is_right in _latest_uses(wide):
        records[name, key].add(issuer_id, is_right)
    for fact in keys:
        for trial in (each for each in fact.backtest["trials"] if each.get("wording") and not each["taught"]):
            record, is_right = records[fact.field, trial["wording"]], same_text(trial["with_lesson"], trial["approved"])
            record.add(trial["issuer_id"], is_right)
            record.here |= {is_right} if trial["document"] in own.values() else set()
        # A renamed row's findings all keep its first key, so they vouch for each of the issuer's own wordings.
        for key in keys[fact] if not Scope.of(fact).is_wide else ():
            records[fact.field, key].here |= records[fact.field, fact.key].here & {True}
    return {fact.pk: tuple(key for key in keys[fact] if records[fact.field, key].is_proven) for fact in keys}


def _needs_proof(fact: Fact) -> bool:
    """Not a note, a sign that holds however it is printed, or what a person wrote for this very issuer."""
    if fact.kind == Kind.GUIDANCE or (fact.authored and not Scope.of(fact).is_wide):
        return False
    lesson = fact.lesson
    return not (isinstance(lesson, SignLesson) and lesson.rule in (SignRule.NEGATIVE, SignRule.POSITIVE))


def _results_on(filings: Sequence[int], fields: Sequence[str]) -> Iterator[tuple[str, str, bool]]:
    """The field, wording and result of each use on these filings, and of each finding that tested its lesson."""
    there = {"filing__in": filings, "field__in": fields}
    yield from WordingUse.objects.filter(kept__isnull=False, **there).values_list("field", "wording", "kept")
    yield from Finding.objects.filter(standing=True, tests_lesson=True, **there).values_list("field", "key", "standing")


def _latest_uses(wordings: Sequence[tuple[str, str]]) -> list[tuple[str, str, int | None, bool]]:
    if not wordings:
        return []
    with connection.cursor() as cursor:
        cursor.execute(_LATEST_USES_SQL, [*map(list, zip(*wordings, strict=True)), _LATEST_USES])
        return list(cursor.fetchall())
