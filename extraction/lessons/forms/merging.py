"""Making one label or region lesson out of those that several documents taught."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from extraction.lessons.kinds import LabelLesson, Lesson, RegionLesson


def merged_form_lesson(first: LabelLesson | RegionLesson, others: Sequence[Lesson]) -> Lesson:
    """The newest, with whatever only the others could show."""
    same = [first, *(each for each in others if isinstance(each, LabelLesson | RegionLesson))]
    how = replace(
        first.filling,
        wraps=_first_known(each.filling.wraps for each in same),
        day_first=_first_known(each.filling.day_first for each in same),
        stop=next(filter(None, (each.filling.stop for each in same)), ""),
    )
    if isinstance(first, RegionLesson):
        return replace(first, filling=how)
    last_page = _first_known(each.last_page for each in same if isinstance(each, LabelLesson))
    return replace(first, filling=how, last_page=last_page)


def habits_of_form(lesson: LabelLesson | RegionLesson) -> tuple[object, ...]:
    """What changes its reading and is not part of its key."""
    how = lesson.filling
    return how.wraps, how.day_first, how.stop, lesson.last_page if isinstance(lesson, LabelLesson) else None


def _first_known(answers: Iterable[bool | None]) -> bool | None:
    return next((each for each in answers if each is not None), None)
