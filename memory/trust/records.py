"""Each wording's own record: who taught it, and what reviewers made of the values that it gave."""

from collections.abc import Container, Mapping
from dataclasses import dataclass

from django.db.models import Count, Q

from extraction.lessons.sentences import describe
from extraction.lessons.wordings import wordings_of
from extraction.text.equality import same_text
from extraction.values import Origin, Value
from memory.models import Fact, Filing, Finding, Intent, WordingUse
from memory.scopes import Scope


@dataclass(frozen=True, slots=True)
class WordingRecord:
    key: str
    sentence: str
    # Issuers whose corrections taught it.
    taught_by: int = 0
    # Values that it gave in approved documents. Those that nobody looked at neither stood nor were overruled.
    offered: int = 0
    stood: int = 0
    overruled: int = 0


def wording_records(fact: Fact) -> list[WordingRecord]:
    """In the rule's order, on documents in the fact's scope, including those from before it was a fact."""
    wordings, inside = wordings_of(fact.lesson), Scope.of(fact).inside()
    taught = Finding.objects.filter(
        inside, field=fact.field, key__in=wordings, standing=True, episode__intent=Intent.CORRECTION
    )
    teachers = dict(taught.values_list("key").annotate(Count("issuer", distinct=True)))
    uses = WordingUse.objects.filter(inside, field=fact.field, wording__in=wordings).values_list("wording")
    counted = uses.annotate(
        offered=Count("pk"), stood=Count("pk", filter=Q(kept=True)), overruled=Count("pk", filter=Q(kept=False))
    )
    counts = {key: rest for key, *rest in counted}
    return [
        WordingRecord(key, describe(lesson, fact.field_label), teachers.get(key, 0), *counts.get(key, ()))
        for key, lesson in wordings.items()
    ]


def is_suggestion(value: Value) -> bool:
    return value.origin in (Origin.MODEL, Origin.GUESS) or any(influence.suggestion for influence in value.influences)


def what_was_kept(
    filing: Filing, proposed: Mapping[str, Value], accepted: Container[str] | None
) -> dict[str, bool | None]:
    """By field, whether the proposed value was approved. None if nobody accepted one flagged or not found."""
    kept: dict[str, bool | None] = {}
    for name, value in proposed.items():
        is_unseen = (value.doubts or is_suggestion(value)) and accepted is not None and name not in accepted
        is_unseen = is_unseen or name not in filing.approved
        kept[name] = same_text(value.text, filing.approved.get(name)) and (None if is_unseen else True)
    return kept


def record_wording_uses(filing: Filing, proposed: Mapping[str, Value], kept: Mapping[str, bool | None]) -> None:
    uses = [
        WordingUse(filing=filing, field=name, wording=each.wording, kept=kept[name], **Scope.of(filing).columns)
        for name, value in proposed.items()
        for each in value.influences
        if each.wording
    ]
    WordingUse.objects.bulk_create(uses, ignore_conflicts=True)
