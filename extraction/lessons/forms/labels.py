"""Running a label lesson: finding its label, and the box that goes with it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import dropwhile

from extraction.fields import FieldSpec
from extraction.layout.form_labels import LONGEST_LABEL, head_of, is_currency_sign, is_filler
from extraction.layout.form_page import FormPage, form_key, form_page, gap_between, part_of, scale_between
from extraction.layout.marks import form_pages
from extraction.layout.page import Phrase
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.find.column_totals import doubted_if_totalled
from extraction.lessons.forms.boxes import read_box
from extraction.lessons.forms.wrapping import is_near_label
from extraction.lessons.kinds import LabelLesson, Side
from extraction.lessons.result import LessonResult
from extraction.pages import TextSource
from extraction.text.labels import letters
from extraction.values import Value

_MOVED = "The label is not where, or as often as, this layout has it."
_SEVERAL_PAGES = "Another page prints a different value by the same label."
# As parts of the page: a label is in its place within the first, and is another label beyond the second.
_NEAR, _FAR = 0.03, 0.15
_SLACK = 0.012
_FIRST_PAGES, _LAST_PAGES = 3, 4


def apply_label(filing: FilingIndex, spec: FieldSpec, lesson: LabelLesson) -> LessonResult | None:
    found: list[Value] = []
    for number in pages_with(filing, lesson.label, last_first=bool(lesson.last_page)):
        page = form_page(filing.document.page(number))
        if value := _on_page(filing, page, spec, lesson):
            found.append(value)
        # Only an amount may be a running total, of which the last counts.
        if found and (lesson.last_page is not None or not spec.type.is_numeric):
            break
    if not found:
        return None
    differ = any(each.text != found[0].text for each in found)
    value = found[-1].doubted(_SEVERAL_PAGES).with_runners_up(found) if differ else found[0]
    return LessonResult(value, sure=not value.doubts)


def pages_with(filing: FilingIndex, label: str, *, last_first: bool = False) -> list[int]:
    """A few at either end, of those that may print it. On a scan, a letter of it may have been misread."""
    own = form_pages(filing.document)
    pages = [number for number in filing.pages_having(letters(label)) if number in own]
    if not pages and filing.document.page(own[0]).source == TextSource.OCR:
        pages = [number for number in own if filing.page_letters[number]]
    return sorted({*(pages or [own[0]])[:_FIRST_PAGES], *pages[-_LAST_PAGES:]}, reverse=last_first)


def whole_printings(page: FormPage, label: str, *, joined: bool) -> list[Phrase]:
    """Those that are no part of a longer label."""
    return [each for each in page.printings(label) if _is_whole(page, each, joined=joined)]


def box_of(page: FormPage, label: Phrase, lesson: LabelLesson) -> Phrase | None:
    """The phrase that fills the label's box. None if the box is empty."""
    at = page.place(label)
    scale = scale_between(at.right - at.left, lesson.width)
    left, right = (at.left + scale * each for each in lesson.span) if lesson.span else (at.left, at.right)

    def is_on_the_way(phrase: Phrase) -> bool:
        is_rest_of_label = not (lesson.joined or page.starts_phrase(phrase))
        may_be_passed = lesson.further or is_rest_of_label or is_currency_sign(phrase)
        return may_be_passed and page.place(phrase).right < left - _SLACK

    if lesson.side == Side.RIGHT:
        beside = list(dropwhile(is_on_the_way, page.right_of(label)))
        if not beside:
            return None
        is_in_reach = page.place(beside[0]).left < right + _SLACK if lesson.span else is_near_label(label, beside[0])
        return beside[0] if is_in_reach else None
    column = page.column(label, min(left, at.left + _SLACK), right, down=lesson.side == Side.BELOW)
    if lesson.row:
        column = page.column(label, left, right)
        return next((each for each in column if form_key(row_label(page, each)) == form_key(lesson.row)), None)
    if not (box := next(column, None)) or gap_between(label, box) > lesson.gap + 1:
        return None
    return in_column_of(page, label, box)


def row_label(page: FormPage, box: Phrase) -> str:
    """The nearest words to the left of a figure."""
    row = next((each for each in page.left_of(box) if each.whole.is_wordy and not is_filler(each)), None)
    return head_of(row).whole.text if row else ""


def with_label(value: Value, page: FormPage, label: Phrase, side: Side) -> Value:
    """The label becomes part of the evidence."""
    spot = label.whole.spot(page.page.number)
    row, column = (spot, None) if side == Side.RIGHT else (None, spot)
    return replace(value, evidence=value.evidence and replace(value.evidence, row=row, column=column))


def _on_page(filing: FilingIndex, page: FormPage, spec: FieldSpec, lesson: LabelLesson) -> Value | None:
    if not (chosen := _label_on(page, lesson)):
        return None
    label, is_sure = chosen
    box = box_of(page, label, lesson)
    if not (value := box and read_box(filing, page, box, spec, lesson.filling)):
        return None
    if box and lesson.side == Side.BELOW and not lesson.row:
        below = (read_box(filing, page, each, spec, lesson.filling) for each in page.stacked(box))
        value = doubted_if_totalled(value, below, spec)
    value = with_label(value, page, label, lesson.side)
    return value if is_sure else value.doubted(_MOVED)


def _label_on(page: FormPage, lesson: LabelLesson) -> tuple[Phrase, bool] | None:
    """The printing that is meant, and whether that is sure."""
    whole = whole_printings(page, lesson.label, joined=lesson.joined or not lesson.at)
    if lesson.heading:
        headed = [each for each in whole if form_key(row_label(page, each)) == form_key(lesson.heading)]
        if len(headed) == 1:
            return headed[0], True
    if not lesson.at:
        alone = [each for each in whole if _is_whole(page, each, joined=False)] or whole
        return (alone[lesson.occurrence], len(alone) == 1 or bool(lesson.occurrence)) if _has(alone, lesson) else None
    # One that was taught in the middle of a phrase is looked for there.
    whole, of, (x, y) = whole if lesson.of else list(page.printings(lesson.label)), lesson.of or 1, lesson.at

    def distance(label: Phrase) -> float:
        return abs(page.place(label).left - x) + abs(page.place(label).top - y) / 3

    is_last = lesson.occurrence == -1 and len(whole) > of
    if (len(whole) == of or is_last) and _has(whole, lesson):
        label = whole[lesson.occurrence]
        if abs(page.place(label).left - x) < _FAR:
            return label, not is_last
    # A long value may have run into the label, or OCR may have misread it.
    near = [each for each in page.printings(lesson.label, misread=True) if distance(each) < _NEAR]
    if not (found := sorted(near or whole, key=distance)):
        return None
    return found[0], len(near) == 1


def _has(printings: Sequence[Phrase], lesson: LabelLesson) -> bool:
    return -len(printings) <= lesson.occurrence < len(printings)


def _is_whole(page: FormPage, label: Phrase, *, joined: bool) -> bool:
    has_colon = label.whole.text.endswith(":")
    before = None if page.starts_phrase(label) else page.left_of(label)[0].tokens[-1]
    # In a line of several labels and values, the value before it ends in a figure or is in another type.
    follows_a_value = before is not None and (not before.text.isalpha() or before.bold != label.whole.bold)
    is_telling = has_colon or len(label.tokens) > 2
    starts = before is None or (follows_a_value and is_telling) or len(label.tokens) >= LONGEST_LABEL
    is_head = before is None and head_of(page.whole_of(label)).tokens == label.tokens
    return starts and (joined or has_colon or is_head or page.rest_after(label) is None)


def in_column_of(page: FormPage, other: Phrase, phrase: Phrase) -> Phrase:
    """Long labels or values may touch their neighbours. Each starts where the `other`, over or under it, does."""
    slack = phrase.whole.height / 3
    # An item's letter or number is no neighbour.
    has_neighbour = any(each.whole.overlap(phrase.whole) > 0 for each in page.left_of(other) if each.whole.text[3:])
    lefts = list(enumerate(token.left for token in phrase.tokens))
    start = next((at for at, left in lefts if abs(left - other.whole.left) < slack and has_neighbour), 0)
    edges = [each.whole.left for each in page.right_of(page.whole_of(other))]
    stops = (at for at, left in lefts if at > start and any(abs(left - edge) < slack for edge in edges))
    return part_of(phrase, start, next(stops, None))
