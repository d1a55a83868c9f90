"""The phrases that the sentences of several kinds of lesson share."""

from collections.abc import Iterable, Sequence

from extraction.lessons import kinds
from extraction.tables.model import STATEMENT_NAMES
from extraction.text.labels import label_key
from extraction.text.scales import scale_name

WORDINGS_SHOWN = 3
SIGN_PHRASES = {
    kinds.SignRule.NEGATIVE: "is recorded negative, however it is printed",
    kinds.SignRule.POSITIVE: "is recorded positive, however it is printed",
    kinds.SignRule.REVERSED: "is recorded with the opposite of its printed sign",
    kinds.SignRule.AS_PRINTED: "keeps its printed sign",
}


def place_phrase(place: kinds.Place) -> str:
    name = STATEMENT_NAMES[place.statement] if place.statement else ""
    if place.is_primary:
        return f"the {name or 'primary statements'}"
    if place.title:
        return f"the table “{place.title}”"
    table = f"the other {name}" if name else "the table"
    return f"{table} that lists “{place.landmarks[0]}”" if place.landmarks[0] else f"{table} that has no labels"


def column_phrase(lesson: kinds.ColumnLesson) -> str:
    if label_key(lesson.header):
        return f"the column headed “{lesson.header}”"
    return f"column {lesson.position}"


def scale_phrase(lesson: kinds.ScaleLesson) -> str:
    if lesson.phrase:
        return f"in {scale_name(lesson.scale)}, going by the words “{lesson.phrase}”"
    if lesson.misread is None:
        return f"in {scale_name(lesson.scale)} when its table names no scale"
    return f"in {scale_name(lesson.scale)} although the table is in {scale_name(lesson.misread)}"


def anchor_phrase(anchor: kinds.Anchor) -> str:
    if anchor.caption or anchor.heading:
        return f"stands over “{anchor.caption}”" if anchor.caption else f"stands under “{anchor.heading}”"
    if anchor.before and label_key(anchor.closing):
        return f"fills the gap in “{anchor.before} … {' '.join(anchor.closing.split()[:4])}”"
    return f"follows “{anchor.before}”" if anchor.before else f"comes before “{anchor.after}”"


def some_listed(phrases: Sequence[str]) -> str:
    others = len(phrases) - WORDINGS_SHOWN + 1
    return listed([*phrases[: WORDINGS_SHOWN - 1], f"{others} others"] if others > 1 else phrases, "and")


def listed(phrases: Iterable[str], conjunction: str) -> str:
    *first, last = phrases
    return f"{', '.join(first)} {conjunction} {last}" if first else last
