"""The key that ties a fact to the findings that bear it out."""

from collections import Counter
from collections.abc import Iterable

from extraction.lessons.keys import lesson_key
from extraction.lessons.kinds import Lesson, RowLesson


def fact_key(lesson: Lesson, findings: Iterable[tuple[str, Lesson]]) -> str:
    """The key for a fact with this lesson, given the key and lesson of each of its issuer's findings.

    That is the lesson's own key, except for a row that has been renamed, whose findings all keep its first name's key.
    """
    wordings = {lesson_key(RowLesson((row,))) for row in lesson.sightings} if isinstance(lesson, RowLesson) else set()
    keys = Counter(key for key, taught in findings if lesson_key(taught) in wordings)
    return keys.most_common(1)[0][0] if keys else lesson_key(lesson)
