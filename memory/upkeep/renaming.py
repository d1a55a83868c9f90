"""Bringing memory in line with what a field is now called, and how it is described."""

from collections.abc import Callable
from itertools import islice
from typing import TypeVar

import msgspec
from django.db.models import QuerySet

from extraction.fields import FieldSpec
from extraction.lessons.kinds import Kind
from extraction.lessons.sentences import describe, describe_all
from memory.episodes.diagnosis import explanations_of
from memory.facts.versions import Action, changing, save_version, set_lesson
from memory.models import Episode, Fact, Filing, Finding, Intent

Worded = TypeVar("Worded", Episode, Finding)
_BATCH = 500


def follow_definition(doc_type: str, field: FieldSpec) -> None:
    """For what memory holds about that type or, given none, for the facts that hold for every type. Idempotent."""
    about_it = {"doc_type": doc_type, "field": field.name}
    # The filings come first, because later lessons take the label from them.
    _redefine(Filing.objects.filter(doc_type=doc_type), field)
    findings = Finding.objects.filter(**about_it).exclude(kind=Kind.IDENTITY).only("rule", "sentence")
    _reword(findings, lambda each: describe(each.lesson, field.label))
    episodes = Episode.objects.filter(**about_it, intent=Intent.CORRECTION).exclude(explanations=[])
    _reword(
        episodes.only("explanations", "sentence"),
        lambda each: describe_all(explanations_of(each)[0].lessons, field.label),
        embedding=None,
        embedding_model="",
    )
    for fact in Fact.objects.filter(**about_it).exclude(kind=Kind.IDENTITY).exclude(field_label=field.label):
        with changing(fact):
            if fact.doc_type == doc_type and fact.field_label != field.label:
                reason = f"The field “{fact.field_label}” is now called “{field.label}”."
                fact.field_label = field.label
                set_lesson(fact, fact.lesson, key=fact.key)
                save_version(fact, Action.RENAMED, reason=reason)


def _redefine(filings: QuerySet[Filing], field: FieldSpec) -> None:
    as_stored = msgspec.json.decode(msgspec.json.encode(field))
    for stored in list(filings.order_by().values_list("field_specs", flat=True).distinct()):
        specs = [as_stored if each["name"] == field.name else each for each in stored]
        if specs != stored:
            filings.filter(field_specs=stored).update(field_specs=specs)


def _reword(items: QuerySet[Worded], sentence_of: Callable[[Worded], str], **cleared: object) -> None:
    worded = ((item.pk, item.sentence, sentence_of(item)) for item in items.iterator())
    outdated = (items.model(pk=pk, sentence=new, **cleared) for pk, old, new in worded if new != old)
    while batch := list(islice(outdated, _BATCH)):
        items.model.objects.bulk_update(batch, ["sentence", *cleared])
