"""Each lesson as one sentence that a reviewer or an admin can judge."""

from collections.abc import Sequence
from itertools import groupby
from typing import assert_never

from extraction.lessons import kinds
from extraction.lessons.answers.sentences import phrase_predicate
from extraction.lessons.columns.sentences import class_predicate, statement_predicate, table_predicate
from extraction.lessons.forms.sentences import label_predicate, region_predicate
from extraction.lessons.phrases import (
    SIGN_PHRASES,
    WORDINGS_SHOWN,
    anchor_phrase,
    column_phrase,
    listed,
    place_phrase,
    scale_phrase,
)
from extraction.text.labels import label_key
from extraction.text.punctuation import with_full_stop
from extraction.text.scales import scale_name

_YEARS = {
    "[year+1]": "[next year]",
    "[year]": "[this year]",
    "[year-1]": "[last year]",
    "[year-2]": "[two years ago]",
    "[year-3]": "[three years ago]",
}


def describe(lesson: kinds.Lesson, field_label: str) -> str:
    return describe_all([lesson], field_label)


def describe_all(lessons: Sequence[kinds.Lesson], field_label: str) -> str:
    first = lessons[0]
    if isinstance(first, kinds.IdentityLesson):
        return _identity(first)
    if isinstance(first, kinds.GuidanceLesson):
        return f"A note on {field_label}: “{first.text}”"
    predicates = listed(map(_predicate, lessons), "and")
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
            return f"is read from {place_phrase(place)}"
        case kinds.ColumnLesson():
            return f"is read from {column_phrase(lesson)}"
        case kinds.ScaleLesson():
            return f"is printed {scale_phrase(lesson)}"
        case kinds.SignLesson(rule):
            return SIGN_PHRASES[rule]
        case kinds.AbsentLesson(mistaken):
            return f"is not reported: “{mistaken}” is something else" if mistaken else "is not reported"
        case kinds.AnchorLesson():
            return _anchors(lesson)
        case kinds.PhraseLesson():
            return phrase_predicate(lesson)
        case kinds.TableLesson():
            return table_predicate(lesson)
        case kinds.StatementLesson():
            return statement_predicate(lesson)
        case kinds.ClassLesson():
            return class_predicate(lesson)
        case kinds.LabelLesson():
            return label_predicate(lesson)
        case kinds.RegionLesson():
            return region_predicate(lesson)
        case kinds.IdentityLesson() | kinds.GuidanceLesson():
            raise ValueError("This kind of lesson makes a sentence of its own.")
        case _:
            assert_never(lesson)


def _rows(descriptions: Sequence[kinds.RowDescription]) -> str:
    first = descriptions[0]
    others = list(dict.fromkeys(f"“{each.label}”" for each in descriptions[1:] if each.label not in ("", first.label)))
    if len(others) > WORDINGS_SHOWN:
        others[WORDINGS_SHOWN - 1 :] = [f"in {len(others) - WORDINGS_SHOWN + 1} other ways"]
    parts = [f"{_row(first)} in {place_phrase(first.place)}"]
    if first.column:
        parts.append(f"in {column_phrase(first.column)}")
    if first.scale:
        parts.append(scale_phrase(first.scale))
    signs = {each.value_sign for each in descriptions}
    if len({each.negated for each in descriptions}) > 1:
        usual = {1: "as a positive figure", -1: "as a negative figure"}.get(signs.pop() if len(signs) == 1 else 0)
        parts.append(f"normally {usual}" if usual else "with its sign made to agree between filings")
    elif first.negated:
        parts.append("with its printed sign reversed")
    return ", ".join(parts) + (f" (also worded {listed(others, 'or')})" if others else "")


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
        f"{' '.join(map(_term, run))} in {place}"
        for place, run in groupby(terms, key=lambda term: place_phrase(term.place))
    ]
    return ", ".join(runs).removeprefix("plus ")


def _term(term: kinds.RowDescription) -> str:
    words = f"{'minus' if term.negated else 'plus'} {f'“{term.label}”' if term.label else _row(term)}"
    return f"{words} in {column_phrase(term.column)}" if term.column else words


def _anchors(lesson: kinds.AnchorLesson) -> str:
    if lesson.means:
        return f"is {lesson.means} where the page prints " + (f"“{lesson.printed}”" if lesson.printed else "none")
    places, scale = list(dict.fromkeys(map(anchor_phrase, lesson.anchors))), lesson.anchors[0].scale
    if len(places) > WORDINGS_SHOWN:
        places[WORDINGS_SHOWN - 1 :] = [f"is worded in {len(places) - WORDINGS_SHOWN + 1} other ways"]
    return listed(places, "or") + (f", in {scale_name(scale)}" if scale != 1 else "")


def _identity(lesson: kinds.IdentityLesson) -> str:
    if lesson.issuer:
        return with_full_stop(f"A filing that names “{lesson.printed}” is from {lesson.issuer}")
    return f"A filing titled “{lesson.printed}” is of the type {lesson.doc_type.replace('_', ' ')}."
