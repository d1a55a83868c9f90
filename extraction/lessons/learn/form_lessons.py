"""From a corrected value on a form to the label and region lessons that may give it, the likeliest first."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile, islice

from extraction.fields import FieldSpec
from extraction.geometry import Spot
from extraction.layout.form_labels import (
    LONGEST_LABEL,
    has_figure,
    head_of,
    is_currency_sign,
    is_filler,
    is_numbered,
    is_question,
    label_in,
    tail_of,
)
from extraction.layout.form_page import FormPage, form_page, gap_between
from extraction.layout.marks import form_pages
from extraction.layout.page import Phrase
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.forms.label_likeness import label_likeness, piece_named_by
from extraction.lessons.forms.labels import in_column_of, pages_with, row_label, whole_printings
from extraction.lessons.forms.regions import describe_region
from extraction.lessons.forms.wrapping import is_label, is_near_label
from extraction.lessons.kinds import Filling, LabelLesson, Piece, RegionLesson, Side
from extraction.lessons.learn.explanation import Pointer
from extraction.lessons.learn.form_printings import boxes_giving
from extraction.locate import pages_printing
from extraction.text.equality import text_key
from extraction.text.folding import has_digit
from extraction.text.labels import letters
from extraction.text.vocabulary import has_word

_MOST_PAGES = 3
# In the heights of a line.
_BOX_HEIGHT = 3.5
# A lesson that scores less than the best by this much is no rival to it.
_RIVALS_WITHIN = 2.0
_REGION = 0.7
_IN_A_LIST = 3
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_Scored = tuple[float, LabelLesson | RegionLesson]


def form_lessons(filing: FilingIndex, spec: FieldSpec, text: str, pointer: Pointer) -> list[LabelLesson | RegionLesson]:
    """Empty if the value is printed only in sentences, or in a statement. They have not been proved."""
    first = pointer.page or form_pages(filing.document)[0]
    others = (number for number in pages_printing(filing.document, spec.handler, text) if number != first)
    scored: list[_Scored] = []
    for number in (first, *islice(others, _MOST_PAGES)):
        page = form_page(filing.document.page(number))
        for box, how in boxes_giving(filing, page, spec, text, pointed=number == pointer.page):
            if spec.type.is_numeric and _is_in_a_statement(filing, box.whole.spot(number)):
                return []
            is_pointed_at = any(each.page == number and _touches(each.box, box) for each in pointer.spots)
            bonus = 3 * is_pointed_at + 0.5 * (number == pointer.page) - 0.3 * page.place(box).top
            bonus += 0.5 * (how.piece != Piece.WHOLE and how.piece == piece_named_by(spec))
            scored += [(score + bonus, each) for score, each in _lessons_for(filing, page, box, spec, how)]
    scored.sort(key=lambda pair: -pair[0])
    rivals = [lesson for score, lesson in scored if score > scored[0][0] - _RIVALS_WITHIN]
    # A place, or a label that heads each of a list's items, fits a value by chance too easily to be a rival.
    labels = [each for each in rivals[1:] if isinstance(each, LabelLesson) and each.of < _IN_A_LIST]
    # But what looks like a label may be another value, and only the next form can show that.
    places = [
        each for each in rivals[1:] if isinstance(each, RegionLesson) and _may_be_a_value(filing, spec, rivals[0])
    ]
    return rivals[:1] + places[:1] + labels


def _may_be_a_value(filing: FilingIndex, spec: FieldSpec, lesson: LabelLesson | RegionLesson) -> bool:
    if not isinstance(lesson, LabelLesson) or (lesson.side == Side.RIGHT and not lesson.further) or lesson.row:
        return False
    is_known = is_question(lesson.label) or text_key(lesson.label) in filing.labels
    return not (is_known or has_word("form.total", lesson.label) or label_likeness(spec.label, lesson.label))


def _is_in_a_statement(filing: FilingIndex, figure: Spot) -> bool:
    """Whether its table has a column for each period, which a row lesson follows better."""
    if len(set(_YEAR.findall(filing.document.text(figure.page)))) < 2 or not (cell := filing.position_of(figure)):
        return False
    years = {column.year for column in cell.table.columns if cell.row.cell(column)} - {None}
    # A payslip's title is that of a statement too.
    return bool(cell.table.kind and len(years) > 1) or (cell.column.year or 0) - 1 in years


def _touches(pointed: Sequence[float], box: Phrase) -> bool:
    left, top, right, bottom = box.whole.box
    return pointed[0] < right and pointed[2] > left and pointed[1] < (top + bottom) / 2 < pointed[3]


def _lessons_for(filing: FilingIndex, page: FormPage, box: Phrase, spec: FieldSpec, how: Filling) -> Iterator[_Scored]:
    whole = page.whole_of(box)
    before, after = whole.tokens.index(box.tokens[0]), len(box.tokens) - (how.length or 1)
    is_labelled = before > 0 and whole.tokens[before - 1].text.endswith((":", "#"))
    is_answer = before > 0 and is_numbered(whole.whole.text) and after <= LONGEST_LABEL // 2
    if not is_labelled and not is_answer and (before > LONGEST_LABEL or (before and after > LONGEST_LABEL // 2)):
        return
    scored: list[_Scored] = [] if before else [(_REGION, describe_region(filing, page, box, how))]
    for score, label, draft in _labels_of(filing, page, box, spec):
        lesson = _placed(filing, page, label, box, replace(draft, filling=how))
        named = label_likeness(spec.label, f"{lesson.heading} {lesson.label}")
        repeated = 0.8 if lesson.of >= _IN_A_LIST and named < 0.9 else 0.1 * (lesson.of > 1)
        scored.append((score + 1.5 * named + 0.3 * is_label(filing, label) - repeated, lesson))
    # One box has one label, so a second is kept only if it is as likely, or tells a table's column from its row.
    best = max((score for score, _ in scored), default=0)
    for score, each in scored:
        names_the_row = spec.type.is_numeric and isinstance(each, LabelLesson) and each.side == Side.RIGHT
        if score > best - 0.2 or names_the_row or isinstance(each, RegionLesson):
            yield score, each


def _labels_of(
    filing: FilingIndex, page: FormPage, box: Phrase, spec: FieldSpec
) -> Iterator[tuple[float, Phrase, LabelLesson]]:
    """The phrases that may be its label, each with how much it looks like one."""
    beside = list(dropwhile(lambda each: spec.type.is_numeric and is_currency_sign(each), page.left_of(box)))
    is_joined = bool(beside) and page.whole_of(beside[0]) is page.whole_of(box)
    if beside and (label := (tail_of if is_joined else label_in)(beside[0])):
        is_marked = label.whole.text.endswith((":", "#")) or label.whole.bold != box.whole.bold
        # An amount may be at the other edge of the page.
        is_near = is_near_label(label, box) or _is_total(spec, label) or _is_in_a_list(page, box)
        score = 0.3 + (0.7 if is_near else 0.5 * spec.type.is_numeric) + 0.4 * is_marked
        score -= 0.15 * (not (is_marked or is_joined) and _are_under_headings(page, label, box))
        yield score, label, LabelLesson(label.whole.text, joined=is_joined)
    if is_joined and beside[0].tokens[-1].text[-1] in ":#":
        return
    words = next((each for each in beside if each.whole.is_wordy), None) if spec.type.is_numeric else None
    row = words and label_in(words)
    is_total = bool(row and _is_total(spec, row))
    if row and words is not beside[0]:
        yield 0.9 if is_total or is_filler(beside[0]) else 0.75, row, LabelLesson(row.whole.text, further=True)
    above = page.over(box)
    room = gap_between(above, box) if above else _BOX_HEIGHT
    is_in_a_table = any(each.is_figure for each in (*beside[:1], *page.right_of(box)[:1]))
    over = next((each for each in page.stacked(box, down=False) if not each.is_figure), None)
    if over and is_total and is_in_a_table:
        if heading := _as_heading(page, over, box):
            yield 1.1, heading, LabelLesson(heading.whole.text, Side.BELOW, row=row_label(page, box))
    elif above and room < _BOX_HEIGHT and (heading := _as_heading(page, above, box)):
        is_aligned = abs(heading.whole.left - box.whole.left) < 2 * box.whole.height
        is_marked = heading.whole.text.endswith("#") or heading.whole.bold != box.whole.bold
        is_marked = is_marked or is_question(above.whole.text) or heading.whole.height < 0.92 * box.whole.height
        score = 0.55 + 0.25 * is_aligned + 0.25 * is_marked + 0.2 * _has_no_value_beside(page, heading, box)
        yield score, heading, LabelLesson(heading.whole.text, Side.BELOW, gap=round(room, 1))
    for below in islice(page.stacked(box), 1):
        if (gap := gap_between(below, box)) < 1.5 and (caption := _as_heading(page, below, box)):
            is_small_and_near = caption.whole.height < 0.95 * box.whole.height and room > 2 * gap + 0.5
            is_caption = (caption.whole.text.startswith("(") or is_small_and_near) and not is_question(below.whole.text)
            yield 1.3 if is_caption else 0.35, caption, LabelLesson(caption.whole.text, Side.ABOVE, gap=round(gap, 1))


def _are_under_headings(page: FormPage, one: Phrase, other: Phrase) -> bool:
    """Whether each starts right under words of one line, so that both may be values."""
    first, second = (page.over(each) for each in (one, other))
    if not (first and second) or first.line != second.line or has_figure(first) or has_figure(second):
        return False
    return all(abs(upper.whole.left - each.whole.left) < 2 for upper, each in ((first, one), (second, other)))


def _is_in_a_list(page: FormPage, box: Phrase) -> bool:
    """Of amounts, whose labels may be at the other edge of the page."""
    near = (*islice(page.stacked(box), 1), *islice(page.stacked(box, down=False), 1))
    return box.is_figure and any(each.is_figure and gap_between(each, box) < 1.5 for each in near)


def _is_total(spec: FieldSpec, label: Phrase) -> bool:
    return spec.type.is_numeric and has_word("form.total", label.whole.text)


def _as_heading(page: FormPage, phrase: Phrase, box: Phrase) -> Phrase | None:
    """The label that a phrase over or under the box gives it. One that holds a value of its own gives none."""
    heading = in_column_of(page, box, phrase)
    has_value = any(token.text.endswith(":") for token in heading.tokens[:-1])
    starts_column = in_column_of(page, heading, page.whole_of(box)).tokens[0] is box.tokens[0]
    if has_value or not starts_column or (has_figure(heading) and not is_question(heading.whole.text)):
        return None
    return head if len(letters((head := head_of(heading)).whole.text)) > 1 else None


def _has_no_value_beside(page: FormPage, heading: Phrase, box: Phrase) -> bool:
    """False where the two are neighbouring values, each with a label on its left."""
    one, other = (next(iter(page.left_of(each)), None) for each in (heading, box))
    if not (one and other and is_near_label(other, box)) or abs(one.whole.left - other.whole.left) > 2:
        return True
    return has_figure(other) or one.whole.bold != other.whole.bold


def _placed(filing: FilingIndex, page: FormPage, label: Phrase, box: Phrase, draft: LabelLesson) -> LabelLesson:
    """With what tells this printing of the label from the others."""
    same = [each.tokens[0] for each in whole_printings(page, draft.label, joined=draft.joined)]
    rank = same.index(label.tokens[0]) if label.tokens[0] in same else 0
    heading = row_label(page, label) if len(same) > 1 else ""
    pages, at, value = pages_with(filing, draft.label), page.place(label), page.place(box)
    return replace(
        draft,
        occurrence=-1 if 0 < rank == len(same) - 1 else rank,
        of=len(same),
        heading="" if has_digit(heading) else heading,
        last_page=page.page.number > pages[0] if len(pages) > 1 else None,
        at=(round(at.left, 3), round(at.top, 3)),
        span=(round(value.left - at.left, 3), round(value.right - at.left, 3)),
        width=round(at.right - at.left, 4),
    )
