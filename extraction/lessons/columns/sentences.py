"""What a lesson about a column says, as the part of its sentence that follows the column's name."""

import re
from textwrap import shorten

from extraction.lessons import kinds
from extraction.lessons.phrases import (
    SIGN_PHRASES,
    WORDINGS_SHOWN,
    anchor_phrase,
    column_phrase,
    listed,
    place_phrase,
    scale_phrase,
    some_listed,
)
from extraction.lessons.table_parts import ColumnDescription, Direction, Part
from extraction.text.scales import scale_name

_LONGEST_TITLE = 110
_TABLE_ROWS = {
    Direction.DOWN: "line",
    Direction.ACROSS: "column",
    Direction.BLOCKS: "block of lines",
    Direction.FIGURES: "figure",
}
_PERIODS = {0: "for the latest period", 1: "for the period before the latest"}


def table_predicate(lesson: kinds.TableLesson) -> str:
    place, column, scale = lesson.place, lesson.column, lesson.scale
    where = (
        f"the table “{shorten(place.title, _LONGEST_TITLE, placeholder='…')}”" if place.title else "an untitled table"
    )
    section = next((f" under “{each.rstrip(': ')}”" for each in reversed(lesson.section)), "")
    parts = [f"is read from {where}", f"with a row for each {_TABLE_ROWS[lesson.direction]}{section}"]
    if cells := _table_cells(column, lesson.direction):
        parts.append(cells)
    if scale and scale.scale != (scale.misread or 1):
        parts.append(scale_phrase(scale))
    if lesson.sign != kinds.SignRule.AS_PRINTED:
        parts.append(f"and {SIGN_PHRASES[lesson.sign]}")
    if left_out := [f"“{row.label}”" for row in lesson.rows if not (row.taken or row.total) and row.label]:
        parts.append(f"without {some_listed(left_out)}")
    if renamed := [f"“{row.label}” as “{' · '.join(row.called)}”" for row in lesson.rows if row.called]:
        parts.append(f"naming {some_listed(renamed)}")
    return re.sub(r"\[year\+([2-9])]", r"[in \1 years]", ", ".join(parts))


def class_predicate(lesson: kinds.ClassLesson) -> str:
    places = list(dict.fromkeys(map(_class_place, lesson.wordings)))
    others = f", or in {len(places) - WORDINGS_SHOWN} other places" * (len(places) > WORDINGS_SHOWN)
    return ", or ".join(places[:WORDINGS_SHOWN]) + others


def _class_place(wording: kinds.ClassWording) -> str:
    sign = f", and {SIGN_PHRASES[wording.sign]}" * (wording.sign != kinds.SignRule.AS_PRINTED)
    whose = "for the class that the text before it names" if wording.for_one else "for every class of the fund"
    if wording.anchor:
        return f"{anchor_phrase(wording.anchor)}, {whose}{sign}"
    if wording.passage:
        return f"stands with its class's name in the sentence “{shorten(wording.passage, 120, placeholder='…')}”{sign}"
    line = f"on the line “{wording.line}”" if wording.line else "on its class's line"
    column = f"in the column “{wording.column}”" if wording.column else "in its class's column"
    if wording.for_all or wording.for_one:
        printed = (line * bool(wording.line), column * bool(wording.column))
        return f"is {' '.join(filter(None, printed))}, {whose}{sign}"
    rank = f" (number {wording.occurrence + 1} of those)" * bool(wording.occurrence)
    return f"is {line} {column}{rank}{sign}"


def _table_cells(column: ColumnDescription, direction: Direction) -> str:
    if column.part != Part.COLUMN or direction == Direction.FIGURES:
        return ""
    words = []
    if direction != Direction.DOWN:
        under = f" under “{column.section}”" if column.section else ""
        words.append((f"from the line “{column.line}”" if column.line else "from the unlabelled line") + under)
    if column.heading:
        words.append(f"in the column headed “{column.heading}”")
    if column.periods_back is not None:
        words.append(_PERIODS.get(column.periods_back, f"for {column.periods_back} periods before the latest"))
    if column.of > 1:
        words.append(
            f"(number {column.occurrence + 1} of {column.of})" if words else f"in column {column.occurrence + 1}"
        )
    return " ".join(words)


def statement_predicate(lesson: kinds.StatementLesson) -> str:
    sources = (lesson.place and place_phrase(lesson.place), lesson.column and column_phrase(lesson.column))
    parts = [f"is read from {each}" for each in sources if each]
    if lesson.scale:
        parts.append(f"is printed {scale_phrase(lesson.scale)}")
    names = {each: f"“{each.label}”" if each.label else "the unlabelled line" for each in lesson.lines}
    if left_out := [name for each, name in names.items() if each.left_out]:
        parts.append(f"leaves out {some_listed(left_out)}")
    if scaled := [f"{name} in {scale_name(each.scale)}" for each, name in names.items() if each.scale]:
        parts.append(f"has {some_listed(scaled)}")
    if negated := [name for each, name in names.items() if each.negated]:
        parts.append(f"reverses the printed sign of {some_listed(negated)}")
    return listed(parts, "and")
