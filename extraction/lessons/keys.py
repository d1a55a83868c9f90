"""Keys that are equal when two lessons teach the same thing. They are stored, so a change needs a migration."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import assert_never

from extraction.layout.form_page import form_key
from extraction.lessons import kinds
from extraction.lessons.printed.words import topic
from extraction.text.equality import text_key
from extraction.text.folding import spaced, squashed
from extraction.text.labels import context_key, identifiers, label_key, letters, without_period
from extraction.text.likeness import topic_stems
from extraction.text.vocabulary import word_pattern
from extraction.values import plain

_ANCHOR_WORDS = 3


def lesson_key(lesson: kinds.Lesson) -> str:
    """Leaves out what merely helps to find a value again, such as pages and neighbouring rows."""
    return _digest((lesson.kind.value, _essentials(lesson)))


def fact_key(lesson: kinds.Lesson, findings: Iterable[tuple[str, kinds.Lesson]]) -> str:
    """The key for a fact with this lesson, given the key and lesson of each of its issuer's findings.

    That is the lesson's own key, except for a row that has been renamed, whose findings all keep its first name's key.
    """
    rows = lesson.sightings if isinstance(lesson, kinds.RowLesson) else ()
    wordings = {lesson_key(kinds.RowLesson((row,))) for row in rows}
    keys = Counter(key for key, taught in findings if lesson_key(taught) in wordings)
    return keys.most_common(1)[0][0] if keys else lesson_key(lesson)


def lesson_subject(lesson: kinds.Lesson) -> str:
    """What a lesson is about, beyond its field. Two facts conflict only if they share it."""
    if isinstance(lesson, kinds.IdentityLesson):
        return printed_subject(lesson.printed)
    return lesson_key(lesson) if isinstance(lesson, kinds.GuidanceLesson) else ""


def printed_subject(printed: str) -> str:
    """The subject of an identity lesson about this name or title; empty if there is nothing to go by."""
    return _digest(name_letters(printed)) if name_letters(printed) else ""


def name_letters(text: str) -> str:
    """A name or title without case, punctuation and years; other digits stay, since they tell forms apart."""
    words = "".join(each if each.isalnum() else " " for each in text.casefold()).split()
    return "".join(word for word in words if not (len(word) == 4 and word.isdigit() and word[:2] in ("19", "20")))


def row_key(description: kinds.RowDescription) -> tuple[object, ...]:
    label = label_key(description.label)
    needs_section = not label or any(label_key(other) == label for other in description.look_alikes)
    return (
        description.place.statement.value if description.place.statement else "",
        description.place.is_primary,
        label,
        (label_key(description.section[-1]) if description.section else description.occurrence)
        if needs_section
        else "",
        description.negated,
        description.column and _essentials(description.column),
        description.scale and _essentials(description.scale),
    )


def anchor_key(anchor: kinds.Anchor) -> tuple[object, ...]:
    before, after = " ".join(anchor.before.split()[-_ANCHOR_WORDS:]), " ".join(anchor.after.split()[:_ANCHOR_WORDS])
    beside = (
        context_key(before),
        "" if before else context_key(after),
        *sorted(identifiers(anchor.before or after, in_sentence=True)),
    )
    return label_key(anchor.caption or anchor.heading) or beside, str(anchor.scale.normalize()), anchor.negated


def phrase_subject(wording: kinds.PhraseWording) -> tuple[object, ...]:
    """What a wording looks for, whatever answer it gives."""
    words = squashed(wording.words) if wording.answer else label_key(wording.words)
    return words, bool(wording.answer), wording.boxed, wording.side, squashed(wording.despite)


def class_wording_key(wording: kinds.ClassWording) -> tuple[object, ...]:
    """The same whichever way the table runs."""
    cell = tuple(sorted(map(heading_key, (wording.line, wording.column))))
    words = anchor_key(wording.anchor) if wording.anchor else tuple(sorted(topic_stems(wording.passage))) or cell
    return words, wording.occurrence, wording.sign.value, wording.for_one


@lru_cache(maxsize=4096)
def heading_key(text: str) -> tuple[str, str]:
    """The years that a fund's heading names, however they are spelt, and its other words."""
    for years in ("1", "3", "5", "10"):
        if (rest := word_pattern(f"fund_years.{years}").sub("", spaced(text))) != spaced(text):
            return years, letters(rest)
    return "", label_key(word_pattern("fund_cue.total").sub("total", spaced(text)))


def _essentials(lesson: kinds.Lesson) -> object:
    match lesson:
        case kinds.RowLesson(descriptions):
            return sorted({repr(row_key(each)) for each in descriptions})
        case kinds.FormulaLesson(terms):
            return sorted(repr(row_key(each)) for each in terms)
        case kinds.PlaceLesson(place):
            return str(place.statement or ""), label_key(place.title), place.occurrence
        case kinds.ColumnLesson():
            return label_key(without_period(lesson.header)) or lesson.position, lesson.months, lesson.years_back
        case kinds.ScaleLesson(scale, misread, phrase):
            return str(scale.normalize()), misread and str(misread.normalize()), label_key(phrase)
        case kinds.SignLesson(rule):
            return rule.value
        case kinds.AbsentLesson(mistaken):
            return label_key(mistaken)
        case kinds.AnchorLesson():
            return sorted({repr(anchor_key(each)) for each in lesson.anchors}), lesson.printed, lesson.means
        case kinds.PhraseLesson(phrases, otherwise):
            return sorted({repr((phrase_subject(each), text_key(each.answer))) for each in phrases}), text_key(
                otherwise
            )
        case kinds.IdentityLesson():
            return name_letters(lesson.printed), lesson.issuer, lesson.doc_type
        case kinds.GuidanceLesson(text):
            return " ".join(text.casefold().split())
        case kinds.TableLesson():
            return _table_essentials(lesson)
        case kinds.StatementLesson(place, column, scale, lines):
            parts = (place and kinds.PlaceLesson(place), column, scale)
            changes = (
                (label_key(each.label), each.left_out, each.scale and plain(each.scale), each.negated) for each in lines
            )
            return [each and _essentials(each) for each in parts], sorted(map(repr, changes))
        case kinds.ClassLesson(wordings):
            return sorted({repr(class_wording_key(each)) for each in wordings})
        case kinds.LabelLesson():
            words = form_key(lesson.label), form_key(lesson.row)
            return words, lesson.side.value, lesson.occurrence, lesson.further, _filling_essentials(lesson.filling)
        case kinds.RegionLesson():
            return lesson.page, [round(edge, 2) for edge in lesson.box[:2]], _filling_essentials(lesson.filling)
        case _:
            assert_never(lesson)


def _filling_essentials(how: kinds.Filling) -> object:
    return how.piece.value, plain(how.scale), how.negated, how.stop == "("


def _table_essentials(lesson: kinds.TableLesson) -> object:
    """Without its rows, which come and go, and its title, which is reworded more often than its headings."""
    column, scale = lesson.column, lesson.scale
    return (
        (lesson.direction.value, lesson.earlier_period),
        (column.part.value, *map(label_key, (column.heading, column.line, column.section))),
        (column.periods_back or 0, column.occurrence),
        [label_key(topic(each)) for each in lesson.section[-1:] if topic(each)],
        [(each.part.value, label_key(each.heading)) for each in lesson.names],
        (scale and scale.misread not in (None, scale.scale) and _essentials(scale)) or None,
        lesson.sign.value,
    )


def _digest(essence: object) -> str:
    return hashlib.blake2b(repr(essence).encode(errors="replace"), digest_size=16).hexdigest()
