"""Each lesson as one sentence that a reviewer or an admin can judge."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from textwrap import shorten
from typing import assert_never

from extraction.lessons import kinds
from extraction.lessons.table_parts import ColumnDescription, Direction, Part
from extraction.tables.model import STATEMENT_NAMES
from extraction.text.labels import label_key
from extraction.text.punctuation import with_full_stop
from extraction.text.scales import scale_name

_WORDINGS_SHOWN = 3
_LONGEST_TITLE = 110
_YEARS = {
    "[year+1]": "[next year]",
    "[year]": "[this year]",
    "[year-1]": "[last year]",
    "[year-2]": "[two years ago]",
    "[year-3]": "[three years ago]",
}
_TABLE_ROWS = {
    Direction.DOWN: "line",
    Direction.ACROSS: "column",
    Direction.BLOCKS: "block of lines",
    Direction.FIGURES: "figure",
}
_PERIODS = {0: "for the latest period", 1: "for the period before the latest"}
_SIGNS = {
    kinds.SignRule.NEGATIVE: "is recorded negative, however it is printed",
    kinds.SignRule.POSITIVE: "is recorded positive, however it is printed",
    kinds.SignRule.REVERSED: "is recorded with the opposite of its printed sign",
    kinds.SignRule.AS_PRINTED: "keeps its printed sign",
}


def describe(lesson: kinds.Lesson, field_label: str) -> str:
    return describe_all([lesson], field_label)


def describe_all(lessons: Sequence[kinds.Lesson], field_label: str) -> str:
    first = lessons[0]
    if isinstance(first, kinds.IdentityLesson):
        return _identity(first)
    if isinstance(first, kinds.GuidanceLesson):
        return f"A note on {field_label}: “{first.text}”"
    predicates = _listed(map(_predicate, lessons), "and")
    for mark, words in _YEARS.items():
        predicates = predicates.replace(mark, words)
    return f"{field_label} {predicates}" + ("" if predicates.endswith(".”") else ".")


def _predicate(lesson: kinds.Lesson) -> str:
    match lesson:
        case kinds.RowLesson(descriptions):
            return f"is {_rows(descriptions)}"
        case kinds.FormulaLesson(terms):
            return f"is {_formula(terms)}"
        case kinds.PlaceLesson(place):
            return f"is read from {_place(place)}"
        case kinds.ColumnLesson():
            return f"is read from {_column(lesson)}"
        case kinds.ScaleLesson():
            return f"is printed {_scale(lesson)}"
        case kinds.SignLesson(rule):
            return _SIGNS[rule]
        case kinds.AbsentLesson(mistaken):
            return f"is not reported: “{mistaken}” is something else" if mistaken else "is not reported"
        case kinds.AnchorLesson():
            return _anchors(lesson)
        case kinds.TableLesson():
            return _table(lesson)
        case kinds.StatementLesson():
            return _statement(lesson)
        case kinds.ClassLesson(wordings):
            places = list(dict.fromkeys(map(_class_place, wordings)))
            others = f", or in {len(places) - _WORDINGS_SHOWN} other places" * (len(places) > _WORDINGS_SHOWN)
            return ", or ".join(places[:_WORDINGS_SHOWN]) + others
        case kinds.IdentityLesson() | kinds.GuidanceLesson():
            raise ValueError("This kind of lesson makes a sentence of its own.")
        case _:
            assert_never(lesson)


def _rows(descriptions: Sequence[kinds.RowDescription]) -> str:
    first = descriptions[0]
    others = list(dict.fromkeys(f"“{each.label}”" for each in descriptions[1:] if each.label not in ("", first.label)))
    if len(others) > _WORDINGS_SHOWN:
        others[_WORDINGS_SHOWN - 1 :] = [f"in {len(others) - _WORDINGS_SHOWN + 1} other ways"]
    parts = [f"{_row(first)} in {_place(first.place)}"]
    if first.column:
        parts.append(f"in {_column(first.column)}")
    if first.scale:
        parts.append(_scale(first.scale))
    signs = {each.value_sign for each in descriptions}
    if len({each.negated for each in descriptions}) > 1:
        usual = {1: "as a positive figure", -1: "as a negative figure"}.get(signs.pop() if len(signs) == 1 else 0)
        parts.append(f"normally {usual}" if usual else "with its sign made to agree between filings")
    elif first.negated:
        parts.append("with its printed sign reversed")
    return ", ".join(parts) + (f" (also worded {_listed(others, 'or')})" if others else "")


def _row(description: kinds.RowDescription) -> str:
    section = description.section[-1].rstrip(": ") if description.section else ""
    if not description.label and section:
        return f"the unlabelled total of “{section}”"
    if not description.label:
        ranked = f"unlabelled row {description.occurrence + 1}"
        return f"the unlabelled total below “{description.above}”" if description.above else ranked
    if not label_key(description.label):
        # It is only a date or a figure, and so fits any other.
        return f"a row such as “{description.label}”"
    repeated = any(label_key(description.label) in label_key(other) for other in description.look_alikes)
    repeated &= " " not in description.label or label_key(description.label) in map(label_key, description.look_alikes)
    return f"the row “{description.label}”" + (f" under “{section}”" if section and repeated else "")


def _formula(terms: Sequence[kinds.RowDescription]) -> str:
    """A table is named after the last of each run of its terms."""
    runs = [
        f"{' '.join(map(_term, run))} in {place}" for place, run in groupby(terms, key=lambda term: _place(term.place))
    ]
    return ", ".join(runs).removeprefix("plus ")


def _term(term: kinds.RowDescription) -> str:
    words = f"{'minus' if term.negated else 'plus'} {f'“{term.label}”' if term.label else _row(term)}"
    return f"{words} in {_column(term.column)}" if term.column else words


def _place(place: kinds.Place) -> str:
    name = STATEMENT_NAMES[place.statement] if place.statement else ""
    if place.is_primary:
        return f"the {name or 'primary statements'}"
    if place.title:
        return f"the table “{place.title}”"
    table = f"the other {name}" if name else "the table"
    return f"{table} that lists “{place.landmarks[0]}”" if place.landmarks[0] else f"{table} that has no labels"


def _column(lesson: kinds.ColumnLesson) -> str:
    if label_key(lesson.header):
        return f"the column headed “{lesson.header}”"
    return f"column {lesson.position}"


def _scale(lesson: kinds.ScaleLesson) -> str:
    if lesson.phrase:
        return f"in {scale_name(lesson.scale)}, going by the words “{lesson.phrase}”"
    if lesson.misread is None:
        return f"in {scale_name(lesson.scale)} when its table names no scale"
    return f"in {scale_name(lesson.scale)} although the table is in {scale_name(lesson.misread)}"


def _anchors(lesson: kinds.AnchorLesson) -> str:
    if lesson.means:
        return f"is {lesson.means} where the page prints " + (f"“{lesson.printed}”" if lesson.printed else "none")
    places, scale = list(dict.fromkeys(map(_anchor, lesson.anchors))), lesson.anchors[0].scale
    if len(places) > _WORDINGS_SHOWN:
        places[_WORDINGS_SHOWN - 1 :] = [f"is worded in {len(places) - _WORDINGS_SHOWN + 1} other ways"]
    return _listed(places, "or") + (f", in {scale_name(scale)}" if scale != 1 else "")


def _anchor(anchor: kinds.Anchor) -> str:
    if anchor.caption or anchor.heading:
        return f"stands over “{anchor.caption}”" if anchor.caption else f"stands under “{anchor.heading}”"
    if anchor.before and label_key(anchor.closing):
        return f"fills the gap in “{anchor.before} … {' '.join(anchor.closing.split()[:4])}”"
    return f"follows “{anchor.before}”" if anchor.before else f"comes before “{anchor.after}”"


def _table(lesson: kinds.TableLesson) -> str:
    place, column, scale = lesson.place, lesson.column, lesson.scale
    where = (
        f"the table “{shorten(place.title, _LONGEST_TITLE, placeholder='…')}”" if place.title else "an untitled table"
    )
    section = next((f" under “{each.rstrip(': ')}”" for each in reversed(lesson.section)), "")
    parts = [f"is read from {where}", f"with a row for each {_TABLE_ROWS[lesson.direction]}{section}"]
    if cells := _table_cells(column, lesson.direction):
        parts.append(cells)
    if scale and scale.scale != (scale.misread or 1):
        parts.append(_scale(scale))
    if lesson.sign != kinds.SignRule.AS_PRINTED:
        parts.append(f"and {_SIGNS[lesson.sign]}")
    if left_out := [f"“{row.label}”" for row in lesson.rows if not (row.taken or row.total) and row.label]:
        parts.append(f"without {_some(left_out)}")
    if renamed := [f"“{row.label}” as “{' · '.join(row.called)}”" for row in lesson.rows if row.called]:
        parts.append(f"naming {_some(renamed)}")
    return re.sub(r"\[year\+([2-9])]", r"[in \1 years]", ", ".join(parts))


def _class_place(wording: kinds.ClassWording) -> str:
    sign = f", and {_SIGNS[wording.sign]}" * (wording.sign != kinds.SignRule.AS_PRINTED)
    whose = "for the class that the text before it names" if wording.for_one else "for every class of the fund"
    if wording.anchor:
        return f"{_anchor(wording.anchor)}, {whose}{sign}"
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


def _statement(lesson: kinds.StatementLesson) -> str:
    parts = [
        _predicate(each)
        for each in (lesson.place and kinds.PlaceLesson(lesson.place), lesson.column, lesson.scale)
        if each
    ]
    names = {each: f"“{each.label}”" if each.label else "the unlabelled line" for each in lesson.lines}
    if left_out := [name for each, name in names.items() if each.left_out]:
        parts.append(f"leaves out {_some(left_out)}")
    if scaled := [f"{name} in {scale_name(each.scale)}" for each, name in names.items() if each.scale]:
        parts.append(f"has {_some(scaled)}")
    if negated := [name for each, name in names.items() if each.negated]:
        parts.append(f"reverses the printed sign of {_some(negated)}")
    return _listed(parts, "and")


def _some(phrases: Sequence[str]) -> str:
    others = len(phrases) - _WORDINGS_SHOWN + 1
    return _listed([*phrases[: _WORDINGS_SHOWN - 1], f"{others} others"] if others > 1 else phrases, "and")


def _identity(lesson: kinds.IdentityLesson) -> str:
    if lesson.issuer:
        return with_full_stop(f"A filing that names “{lesson.printed}” is from {lesson.issuer}")
    return f"A filing titled “{lesson.printed}” is of the type {lesson.doc_type.replace('_', ' ')}."


def _listed(phrases: Iterable[str], conjunction: str) -> str:
    *first, last = phrases
    return f"{', '.join(first)} {conjunction} {last}" if first else last
