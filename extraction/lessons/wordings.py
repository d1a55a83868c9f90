"""A lesson's wordings: each row, anchor or place that it is known by. Any other lesson is its own single wording."""

from collections.abc import Container
from dataclasses import replace

from extraction.lessons.keys import lesson_key
from extraction.lessons.kinds import (
    Anchor,
    AnchorLesson,
    ClassLesson,
    ClassWording,
    Lesson,
    PhraseLesson,
    RowDescription,
    RowLesson,
)


def wording_key(wording: RowDescription | Anchor | ClassWording) -> str:
    """The key of a lesson that has only this wording, which is also the key of the findings that teach it."""
    if isinstance(wording, ClassWording):
        return lesson_key(ClassLesson((wording,)))
    return lesson_key(RowLesson((wording,)) if isinstance(wording, RowDescription) else AnchorLesson((wording,)))


def wordings_of(lesson: Lesson) -> dict[str, Lesson]:
    """Each wording as a lesson of its own, by key, in the lesson's order."""
    if isinstance(lesson, RowLesson):
        return {wording_key(each): RowLesson((each,)) for each in lesson.sightings}
    if isinstance(lesson, AnchorLesson) and lesson.anchors:
        return {wording_key(each): AnchorLesson((each,)) for each in lesson.anchors}
    if isinstance(lesson, ClassLesson):
        return {wording_key(each): ClassLesson((each,)) for each in lesson.wordings}
    if isinstance(lesson, PhraseLesson):
        parts = [*(PhraseLesson((each,)) for each in lesson.wordings), PhraseLesson(otherwise=lesson.otherwise)]
        return {lesson_key(each): each for each in parts if each.wordings or each.otherwise}
    return {lesson_key(lesson): lesson}


def without_wordings(lesson: Lesson, keys: Container[str]) -> Lesson | None:
    """None if no wording is left."""
    if all(key in keys for key in wordings_of(lesson)):
        return None
    if isinstance(lesson, RowLesson):
        return RowLesson(tuple(each for each in lesson.sightings if wording_key(each) not in keys))
    if isinstance(lesson, AnchorLesson):
        return replace(lesson, anchors=tuple(each for each in lesson.anchors if wording_key(each) not in keys))
    if isinstance(lesson, ClassLesson):
        return ClassLesson(tuple(each for each in lesson.wordings if wording_key(each) not in keys))
    if isinstance(lesson, PhraseLesson):
        kept = tuple(each for each in lesson.wordings if lesson_key(PhraseLesson((each,))) not in keys)
        return PhraseLesson(kept, "" if lesson_key(PhraseLesson((), lesson.otherwise)) in keys else lesson.otherwise)
    return lesson
