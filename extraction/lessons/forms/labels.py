"""Running a label lesson: finding its label, and the box that goes with it."""

from collections.abc import Sequence
from dataclasses import replace

from extraction.fields import FieldSpec
from extraction.layout.form_page import FormPage, form_key, form_page, gap_between, part_of
from extraction.layout.page import Phrase
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.forms.boxes import is_near_label, read_box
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
    pages = filing.pages_having(letters(label))
    if not pages and filing.document.page(1).source == TextSource.OCR:
        pages = [number for number, text in filing.page_letters.items() if text]
    return sorted({*(pages or [1])[:_FIRST_PAGES], *pages[-_LAST_PAGES:]}, reverse=last_first)


def whole_printings(page: FormPage, label: str, *, joined: bool) -> list[Phrase]:
    """Those that are no part of a longer label."""
    return [each for each in page.printings(label) if _is_whole(page, each, joined=joined)]


def box_of(page: FormPage, label: Phrase, lesson: LabelLesson) -> Phrase | None:
    """The phrase that fills the label's box. None if the box is empty."""
    at = page.place(label)
    left, right = (at.left + each for each in lesson.span) if lesson.span else (at.left, at.right)
    if lesson.side == Side.RIGHT:
        beside = page.right_of(label)
        if lesson.further:
            beside = [each for each in beside if page.place(each).right > left - _SLACK]
        if not beside:
            return None
        is_in_reach = page.place(beside[0]).left < right + _SLACK if lesson.span else is_near_label(label, beside[0])
        return beside[0] if is_in_reach else None
    column = page.column(label, min(left, at.left + _SLACK), right, down=lesson.side == Side.BELOW)
    if lesson.row:
        column = page.column(label, left, right)
        return next((each for each in column if form_key(row_label(page, each)) == form_key(lesson.row)), None)
    if not column or gap_between(label, column[0]) > lesson.gap + 1:
        return None
    return _within_column(page, label, column[0])


def row_label(page: FormPage, box: Phrase) -> str:
    """The nearest words to the left of a figure."""
    return next((each.whole.text for each in page.left_of(box) if each.whole.is_wordy), "")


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
    x, y = lesson.at

    def distance(label: Phrase) -> float:
        return abs(page.place(label).left - x) + abs(page.place(label).top - y) / 3

    is_last = lesson.occurrence == -1 and len(whole) > lesson.of
    if (len(whole) == lesson.of or is_last) and _has(whole, lesson):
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
    starts = before is None or (has_colon and (not before.text.isalpha() or before.bold != label.whole.bold))
    return starts and (joined or has_colon or page.rest_after(label) is None)


def _within_column(page: FormPage, label: Phrase, box: Phrase) -> Phrase:
    """A long value may touch its neighbours. Each starts where its own label does."""
    edges = [each.whole.left for each in page.right_of(label)]
    slack = box.whole.height / 3
    start = next((at for at, token in enumerate(box.tokens) if abs(token.left - label.whole.left) < slack), 0)
    stops = (at for at, token in enumerate(box.tokens) if any(abs(token.left - edge) < slack for edge in edges))
    return part_of(box, start, next((at for at in stops if at > start), None))
