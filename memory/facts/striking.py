"""Striking one wording out of a fact, and restoring it. A learned fact stays learned, and goes on learning others."""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace

from extraction.lessons.kinds import (
    AnchorLesson,
    ClassLesson,
    Lesson,
    PhraseLesson,
    RowLesson,
    lesson_from_json,
    lesson_to_json,
)
from extraction.lessons.wordings import without_wordings, wordings_of
from memory.facts.changes import Change, require_live
from memory.facts.governing import findings_teaching
from memory.facts.teachers import wordings_taught
from memory.facts.versions import Action, FactConflictError, set_lesson
from memory.facts.widening import findings_agreeing_with
from memory.models import Fact
from memory.scopes import Scope
from memory.trust.records import WordingRecord, wording_records


def striking(key: str, *, struck: bool) -> Change:
    def alter(fact: Fact) -> Action:
        require_live(fact)
        lesson = _without(fact, key) if struck else _with(fact, key)
        # An issuer's findings keep their first key whatever their wording, and so does the fact that they taught.
        keeps_key = not fact.authored and not Scope.of(fact).is_wide
        set_lesson(fact, lesson, key=fact.key if keeps_key else None)
        fact.struck = [*fact.struck, key] if struck else [each for each in fact.struck if each != key]
        return Action.STRUCK if struck else Action.RESTORED

    def link(fact: Fact) -> None:
        # A struck wording's findings are linked, which keeps them out of briefs. Restored, only evidence stays.
        taught = {each.pk for each in findings_teaching(fact) if key in wordings_taught(each.lesson)}
        if struck:
            fact.findings.add(*taught)
        elif Scope.of(fact).is_wide and (agreeing := findings_agreeing_with(fact)):
            fact.findings.remove(*taught - {each.pk for each in agreeing})

    return Change(alter, link)


def struck_records(fact: Fact) -> list[WordingRecord]:
    """The records of the wordings that are struck out, in the order in which they were."""
    records = []
    for key in fact.struck:
        if wordings := next(_earlier_wordings(fact, key), None):
            alone = copy(fact)
            alone.rule = lesson_to_json(wordings[key])
            records += wording_records(alone)
    return records


def _without(fact: Fact, key: str) -> Lesson:
    if key not in wordings_of(fact.lesson):
        raise FactConflictError("The fact has no such wording, or it is already struck out.")
    if lesson := without_wordings(fact.lesson, {key}):
        return lesson
    raise FactConflictError("The last wording cannot be struck out. Reject the fact instead.")


def _with(fact: Fact, key: str) -> Lesson:
    """The wording goes back before the first of those that used to follow it."""
    lesson, earlier = fact.lesson, next(_earlier_wordings(fact, key), None)
    if key not in fact.struck or not earlier:
        raise FactConflictError("The fact has no such wording struck out.")
    followers, wording = list(earlier)[list(earlier).index(key) :], earlier[key]
    at = next((index for index, each in enumerate(wordings_of(lesson)) if each in followers), len(wordings_of(lesson)))
    if isinstance(lesson, RowLesson) and isinstance(wording, RowLesson):
        return RowLesson(lesson.sightings[:at] + wording.sightings + lesson.sightings[at:])
    if isinstance(lesson, AnchorLesson) and isinstance(wording, AnchorLesson) and lesson.anchors:
        return replace(lesson, anchors=lesson.anchors[:at] + wording.anchors + lesson.anchors[at:])
    if isinstance(lesson, ClassLesson) and isinstance(wording, ClassLesson):
        return ClassLesson(lesson.wordings[:at] + wording.wordings + lesson.wordings[at:])
    if isinstance(lesson, PhraseLesson) and isinstance(wording, PhraseLesson):
        phrases = lesson.wordings[:at] + wording.wordings + lesson.wordings[at:]
        return PhraseLesson(phrases, wording.otherwise or lesson.otherwise)
    raise FactConflictError("The fact has become another kind of rule since that wording was struck out.")


def _earlier_wordings(fact: Fact, key: str) -> Iterator[dict[str, Lesson]]:
    """The wordings of each version that had this one, latest first."""
    rules = fact.versions.exclude(struck__contains=[key]).order_by("-number").values_list("rule", flat=True)
    return (wordings for rule in rules if key in (wordings := wordings_of(lesson_from_json(rule))))
