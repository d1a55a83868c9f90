"""Making one label or region lesson out of those that several documents taught."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from extraction.lessons.forms.wrapping import WITH_A_FIGURE
from extraction.lessons.kinds import LabelLesson, Lesson, RegionLesson

# A shape is a condition only if this share of the documents had it.
_USUAL = 0.75


def merged_form_lesson(first: LabelLesson | RegionLesson, others: Sequence[Lesson]) -> Lesson:
    """The newest, with whatever only the others could show."""
    same = [first, *(each for each in others if isinstance(each, LabelLesson | RegionLesson))]
    over_a_line = [each.filling for each in same if each.filling.wraps is not None]
    shape, count = Counter(each.filling.shape for each in same).most_common(1)[0]
    how = replace(
        first.filling,
        shape=shape if count >= _USUAL * len(same) else "",
        wraps=any(each.wraps for each in over_a_line) if over_a_line else None,
        next_line=next(filter(None, (each.next_line for each in over_a_line or [first.filling])), ""),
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
    last_page = lesson.last_page if isinstance(lesson, LabelLesson) else None
    return how.shape, how.wraps, how.next_line == WITH_A_FIGURE, how.day_first, how.stop, last_page


def _first_known(answers: Iterable[bool | None]) -> bool | None:
    return next((each for each in answers if each is not None), None)
