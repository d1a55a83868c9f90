"""Making one class lesson out of several: one family's over its prospectuses, or many families'."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from extraction.lessons.columns.class_search import cell_fit
from extraction.lessons.find.anchor_context import subject_of
from extraction.lessons.keys import class_wording_key, heading_key
from extraction.lessons.kinds import ClassLesson, ClassWording, Lesson
from extraction.lessons.learn.backing import Use, with_backing
from extraction.text.likeness import terms, topic_stems

_AGREE, _AGREE_IN_PROSE = 0.55, 0.25


def merged_wordings(wordings: Iterable[ClassWording]) -> tuple[ClassWording, ...]:
    """They come newest first. One fund may not show what another does, such as a value that only some classes have."""
    merged: dict[object, ClassWording] = {}
    for older in wordings:
        newer = merged.setdefault(class_wording_key(older), older)
        merged[class_wording_key(older)] = replace(
            newer,
            for_all=newer.for_all or older.for_all,
            for_some=newer.for_some or older.for_some,
            zeros=tuple(sorted({*newer.zeros, *older.zeros} - {*newer.blanks})),
            blanks=tuple(sorted({*newer.blanks, *older.blanks} - {*newer.zeros})),
        )
    return tuple(merged.values())


def habits_of(wording: ClassWording) -> tuple[object, ...]:
    """What its key leaves out, and still changes a value or a flag."""
    flags = wording.tentative, wording.for_all, wording.for_some, wording.repeated, wording.beside_total
    return class_wording_key(wording), flags, wording.zeros, wording.blanks


def shared_wordings(
    taught: Sequence[tuple[int, Lesson]], needed: int, known: Lesson | None
) -> tuple[tuple[ClassWording, ...], tuple[int, ...]]:
    """The wordings, the best backed first, and the positions of the lessons on which enough issuers agree."""
    uses = (
        Use(issuer, each, class_wording_key(each), _words(each), [index])
        for index, (issuer, lesson) in enumerate(taught)
        if isinstance(lesson, ClassLesson)
        for each in lesson.wordings
    )
    earlier = known.wordings if isinstance(known, ClassLesson) else ()
    agreed = {class_wording_key(each) for each in earlier if not each.tentative}
    backed = sorted(with_backing(uses, _agree, needed=needed, known=agreed), key=lambda each: -each.backing)
    # What one family prints beside the value says nothing of another's table.
    wordings = (
        replace(each.wording, tentative=each.backing < needed, beside_total=False, for_some=False) for each in backed
    )
    return merged_wordings(wordings), tuple(at for each in backed if each.backing >= needed for at in each.positions)


def _words(wording: ClassWording) -> frozenset[str]:
    if wording.anchor or wording.passage:
        return subject_of(wording.anchor) if wording.anchor else topic_stems(wording.passage)
    labels = (wording.line, wording.column)
    return frozenset(filter(None, (word for label in labels for word in (*terms(label), *heading_key(label)))))


def _agree(one: Use[ClassWording], other: Use[ClassWording]) -> bool:
    if any(each.wording.anchor or each.wording.passage for each in (one, other)):
        return len(one.words & other.words) > _AGREE_IN_PROSE * len(one.words | other.words)
    pairs = ((one.wording, other.wording), (other.wording, one.wording))
    return all(
        cell_fit(wanted, (printed.line,), printed.column, printed.first_line) >= _AGREE for wanted, printed in pairs
    )
