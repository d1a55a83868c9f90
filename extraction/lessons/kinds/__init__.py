"""The kinds of lesson. Each says how to read a value, never what the value was.

The names of their attributes are the keys of stored facts and of memory exports, so they cannot be changed.
"""

from typing import Any, get_args

import msgspec

from extraction.lessons.kinds.columns import ClassLesson, ClassWording, StatementLesson, TableLesson
from extraction.lessons.kinds.forms import Filling, LabelLesson, Landmark, Piece, RegionLesson, Side
from extraction.lessons.kinds.phrases import PhraseLesson, PhraseWording
from extraction.lessons.kinds.values import (
    AbsentLesson,
    Anchor,
    AnchorLesson,
    ColumnLesson,
    FormulaLesson,
    GuidanceLesson,
    IdentityLesson,
    Kind,
    Place,
    PlaceLesson,
    RowDescription,
    RowLesson,
    ScaleLesson,
    SignLesson,
    SignRule,
)

__all__ = [
    "FOR_COLUMNS",
    "FOR_FORMS",
    "LOCATING",
    "AbsentLesson",
    "Anchor",
    "AnchorLesson",
    "ClassLesson",
    "ClassWording",
    "ColumnLesson",
    "Filling",
    "FormulaLesson",
    "GuidanceLesson",
    "IdentityLesson",
    "Kind",
    "LabelLesson",
    "Landmark",
    "Lesson",
    "LessonError",
    "PhraseLesson",
    "PhraseWording",
    "Piece",
    "Place",
    "PlaceLesson",
    "RegionLesson",
    "RowDescription",
    "RowLesson",
    "ScaleLesson",
    "Side",
    "SignLesson",
    "SignRule",
    "StatementLesson",
    "TableLesson",
    "competing_kinds",
    "lesson_from_json",
    "lesson_to_json",
]

Lesson = (
    RowLesson
    | PlaceLesson
    | ColumnLesson
    | ScaleLesson
    | SignLesson
    | AbsentLesson
    | FormulaLesson
    | AnchorLesson
    | PhraseLesson
    | IdentityLesson
    | GuidanceLesson
    | TableLesson
    | StatementLesson
    | ClassLesson
    | LabelLesson
    | RegionLesson
)
_CLASSES: dict[str, type[Lesson]] = {each.kind: each for each in get_args(Lesson)}

# The kinds about a column of a table of values. No other kind applies to one, and they apply to nothing else.
FOR_COLUMNS = frozenset({Kind.TABLE, Kind.STATEMENT, Kind.CLASS})
# The kinds about a box on a form. Those that are learned belong to a layout.
FOR_FORMS = frozenset({Kind.LABEL, Kind.REGION})
# The kinds that say where a value is. They compete with each other, while the rest adjust what was found.
LOCATING = frozenset(
    {Kind.ROW, Kind.PLACE, Kind.ABSENT, Kind.FORMULA, Kind.ANCHOR, Kind.PHRASE, *FOR_COLUMNS, *FOR_FORMS}
)


def competing_kinds(kind: str) -> frozenset[str]:
    return frozenset(LOCATING) if kind in LOCATING else frozenset({kind})


class LessonError(ValueError):
    """The lesson is malformed; the message says how."""


def lesson_to_json(lesson: Lesson) -> dict[str, Any]:
    return {"kind": lesson.kind.value, **msgspec.json.decode(msgspec.json.encode(lesson))}


def lesson_from_json(stored: dict[str, Any]) -> Lesson:
    kind = stored.get("kind")
    if not isinstance(kind, str) or kind not in _CLASSES:
        raise LessonError(f"“{kind}” is not a kind of lesson.")
    try:
        return msgspec.convert(stored, _CLASSES[kind])
    except msgspec.ValidationError as error:
        raise LessonError(f"This {kind} lesson is malformed: {error}.") from error
