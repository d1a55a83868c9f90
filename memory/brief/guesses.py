"""What memory adds to the guess for a field that nothing else finds: other issuers' lessons, and those to avoid."""

from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import replace
from typing import Any

from django.db.models import Q

from extraction.agent.confidence import BUILT_IN_FIELDS
from extraction.brief import Reach
from extraction.fields import WITH_READERS
from extraction.funds.share_classes import is_added_column
from extraction.lessons.kinds import Kind, lesson_from_json, lesson_to_json
from extraction.lessons.learn.merging import for_other_issuers
from extraction.lessons.wordings import wordings_of
from memory.brief.queries import BriefItem, suggestions_from
from memory.models import Fact, FactStatus, Finding
from memory.models.facts import BLOCKED, IN_USE
from memory.scopes import WIDE, Scope

_FINDING_KINDS = (Kind.ROW, Kind.FORMULA, Kind.ANCHOR, Kind.PHRASE)


def from_other_issuers(scope: Scope, fields: Sequence[str], collections: Container[str] | None) -> list[BriefItem]:
    """Suggestions for fields and columns that are not built in, where one issuer's lesson is better than a blank."""
    return [*_for_columns(scope, fields, collections), *_for_fields(scope, fields, collections)]


def stopped_lessons(scope: Scope, fields: Sequence[str]) -> dict[str, list[dict[str, Any]]]:
    """By field, the lessons that are blocked, struck out, or not for this issuer. A guess must not bring one back."""
    facts = scope.covering_facts(carried=True).filter(field__in=_added(fields)).exclude(kind=Kind.GUIDANCE)
    # A fact that decayed because its evidence was withdrawn was turned down by nobody.
    lapsed = Q(status=FactStatus.DECAYED, findings=None)
    stopped = defaultdict(list)
    for fact in facts.filter(Q(status__in=BLOCKED) | Q(excepted=True) | ~Q(struck=[])).exclude(lapsed).order_by("pk"):
        if fact.status in BLOCKED or fact.excepted:
            stopped[fact.field].append(fact.rule)
        struck = Finding.objects.filter(field=fact.field, key__in=fact.struck).order_by("key", "pk").distinct("key")
        stopped[fact.field] += struck.values_list("rule", flat=True)
    return dict(stopped)


def _for_columns(scope: Scope, fields: Sequence[str], collections: Container[str] | None) -> list[BriefItem]:
    """For the columns added to `share_classes` that have no wide fact yet."""
    if not (added := [each for each in fields if is_added_column(each)]):
        return []
    wide = Fact.objects.filter(WIDE, field__in=added, kind=Kind.CLASS).values("field")
    findings = Finding.objects.filter(_of_others(scope), field__in=added, kind=Kind.CLASS).exclude(field__in=wide)
    items = suggestions_from(findings, scope, collections)
    return [replace(item, advice=replace(item.advice, reach=Reach.DOC_TYPE)) for item in items]


def _for_fields(scope: Scope, fields: Sequence[str], collections: Container[str] | None) -> list[BriefItem]:
    """For the fields that this issuer has taught nothing about. Of a form's lessons, only a phrase fits any layout."""
    if not (added := _added(fields)):
        return []
    kinds = _FINDING_KINDS if scope.doc_type in WITH_READERS else (Kind.PHRASE,)
    own = Finding.objects.filter(issuer=scope.issuer_id or 0, doc_type__in=scope.related_types, standing=True)
    facts = Fact.objects.filter(field__in=added)
    # A person's rule has replaced its findings, and a wide fact that is in use speaks for its own.
    speaking = facts.filter(Q(authored=True) | (WIDE & Q(status__in=IN_USE)))
    findings = Finding.objects.filter(_of_others(scope), field__in=added, kind__in=kinds)
    findings = findings.exclude(field__in=own.filter(refuted_by=None, kind__in=_FINDING_KINDS).values("field"))
    findings = findings.exclude(facts__in=speaking)
    # The wordings that a person has struck out, or has given a scope of their own choosing.
    decided: dict[str, set[str]] = defaultdict(set)
    for fact in facts.filter(Q(authored=True) | ~Q(struck=[])).only("field", "rule", "authored", "struck"):
        decided[fact.field].update(fact.struck, wordings_of(fact.lesson) if fact.authored else ())
    guesses = []
    for item in suggestions_from(findings, scope, collections):
        advice = item.advice
        taught = lesson_from_json(advice.rule)
        lesson = for_other_issuers(taught)
        if decided[advice.field].isdisjoint((*wordings_of(taught), *wordings_of(lesson))):
            reach = Reach.OTHER_TYPE if advice.reach.is_carried else Reach.DOC_TYPE
            rule = lesson_to_json(lesson)
            guesses.append(replace(item, advice=replace(advice, rule=rule, reach=reach, is_guess=True)))
    return guesses


def _of_others(scope: Scope) -> Q:
    """The best explanation of each value, unless its fact is blocked."""
    return Q(doc_type__in=scope.related_types, rank=0) & ~Q(issuer=scope.issuer_id) & ~Q(facts__status__in=BLOCKED)


def _added(fields: Sequence[str]) -> list[str]:
    """The single fields that have no built-in reader. For any other, one issuer's lesson is that issuer's quirk."""
    return [each for each in fields if each not in BUILT_IN_FIELDS and "." not in each]
