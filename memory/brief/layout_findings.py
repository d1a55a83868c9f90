"""Suggestions for a form: what its layout's documents taught, and guesses from the type's other layouts."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace

import msgspec
from django.db.models import Q, QuerySet

from extraction.brief import Reach
from extraction.fields import WITH_READERS
from extraction.lessons.kinds import FOR_FORMS, Kind, lesson_from_json, lesson_to_json
from extraction.lessons.learn.merging import merged
from memory.brief.queries import (
    BriefItem,
    FindingRow,
    governing_facts,
    newest_rows,
    suggestion_of,
    why_filtered,
    why_governed,
)
from memory.models import Finding
from memory.models.facts import BLOCKED
from memory.scopes import Scope


def from_layouts(
    scope: Scope, fields: Sequence[str], collections: Container[str] | None, facts: Sequence[BriefItem]
) -> list[BriefItem]:
    """`facts` are the document's own. A field that one of them serves needs no guess."""
    if scope.doc_type in WITH_READERS:
        return []
    usable = [each for each in facts if each.advice.rule["kind"] in FOR_FORMS and not each.unused]
    fact_keys = {each.advice.field: each.key for each in usable if each.advice.reach == Reach.LAYOUT}
    findings = Finding.objects.filter(field__in=fields, doc_type=scope.doc_type, layout__isnull=False)
    for item in (each for each in facts if getattr(each.fact, "excepted", False)):
        # A fact that this sender is an exception to must not return as other senders' findings.
        findings = findings.exclude(~Q(issuer=scope.issuer_id), field=item.advice.field, key=item.key)
    unserved = findings.exclude(field__in=[each.advice.field for each in usable])
    guesses = _guesses(unserved.exclude(layout=scope.layout_id), scope, collections)
    if not scope.layout_id:
        return guesses
    return [*_of_this_layout(findings.filter(layout=scope.layout_id), scope, fact_keys, collections), *guesses]


def _of_this_layout(
    findings: QuerySet[Finding], scope: Scope, fact_keys: dict[str, str], collections: Container[str] | None
) -> Iterator[BriefItem]:
    """The sender's own lessons come first, unless its forms follow the layout's fact. More documents outrank newer."""
    own = newest_rows(findings.filter(issuer=scope.issuer_id)) if scope.issuer_id else []
    rows = sorted({*own, *newest_rows(findings)}, key=lambda each: (-each.seen_at.timestamp(), each.rank))
    governing, taught, lessons = governing_facts(pk__in=[each.pk for each in rows]), defaultdict(set), defaultdict(list)
    for row in rows:
        taught[row.episode_id, row.field].add(row.key)
    latest = {row.field: taught[row.episode_id, row.field] for row in reversed(own)}
    for row in rows:
        together, fact_key = taught[row.episode_id, row.field], fact_keys.get(row.field)
        # Another sender's fact has no say here.
        facts = [
            each for each in governing[row.pk] if each.issuer_id in (None, scope.issuer_id) or each.status in BLOCKED
        ]
        unused = why_filtered(collections, row.collection or "", row.enabled is not False)
        is_own = row in own and fact_key not in latest[row.field]
        # Beside the layout's fact, only its rivals matter: they flag a form on which they differ from it.
        if is_own or not fact_key or fact_key in together:
            lessons[row.field, row.key, unused or why_governed(row, facts, together)].append((row, is_own))
    for (*_, unused), same in lessons.items():
        item = _merged_suggestion([row for row, _ in same], scope, unused)
        reach = Reach.ISSUER if any(is_own for _, is_own in same) else Reach.LAYOUT
        yield replace(item, advice=replace(item.advice, reach=reach), seen_at=rows[0].seen_at)


def _merged_suggestion(same: Sequence[FindingRow], scope: Scope, unused: str | None) -> BriefItem:
    """It has the oldest one's coordinates, so that one more approval does not have every waiting form read again."""
    item = suggestion_of(same, scope, unused)
    lesson = merged([lesson_from_json(msgspec.json.decode(each.rule_json)) for each in reversed(same)])
    return replace(item, advice=replace(item.advice, rule=lesson_to_json(lesson)), rank=min(each.rank for each in same))


def _guesses(findings: QuerySet[Finding], scope: Scope, collections: Container[str] | None) -> list[BriefItem]:
    """One for each label that best explained a value."""
    labels = findings.filter(kind=Kind.LABEL, rank=0, standing=True, refuted_by=None).exclude(facts__status__in=BLOCKED)
    oldest = labels.order_by("field", "key", "seen_at").distinct("field", "key").values("pk")
    rows = newest_rows(Finding.objects.filter(pk__in=oldest))
    usable = (row for row in rows if not why_filtered(collections, row.collection or "", row.enabled is not False))
    items = (suggestion_of([row], scope, None) for row in usable)
    return [replace(item, advice=replace(item.advice, reach=Reach.OTHER_LAYOUT, is_guess=True)) for item in items]
