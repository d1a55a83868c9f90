"""Guessing a value on a form from words that may label it: another layout's label, or the field's own name."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import dropwhile, islice, takewhile

from extraction.fields import FieldSpec, FieldType
from extraction.layout.form_labels import has_figure, head_of, is_filler, is_numbered, is_question, tail_of
from extraction.layout.form_page import FormPage, form_key, form_page, gap_between, part_of
from extraction.layout.marks import form_pages
from extraction.layout.page import Phrase
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.forms.boxes import OTHER_SHAPE, read_box
from extraction.lessons.forms.label_likeness import (
    ALIKE,
    is_a_reference,
    label_likeness,
    names_a_kind,
    names_only_a_kind,
    piece_named_by,
)
from extraction.lessons.forms.labels import box_of, row_label, with_label
from extraction.lessons.forms.wrapping import WITH_A_FIGURE, is_label, is_near_label
from extraction.lessons.kinds import Filling, LabelLesson, Piece, Side
from extraction.lessons.result import LessonResult
from extraction.text.dates import find_dates
from extraction.text.folding import has_digit
from extraction.text.labels import letters
from extraction.text.likeness import stems
from extraction.text.vocabulary import has_word
from extraction.values import Value

# In place of a wording's key, so that a guess adds nothing to the record that the lesson has on its own layout.
_GUESS = "guess"
_BY_NAME = "This is a guess: the words beside it are like the name of this field."
_LONGEST_LABEL = 6
_LAST_PAGES = 5


def guess_by_label(filing: FilingIndex, spec: FieldSpec, lesson: LabelLesson) -> LessonResult | None:
    """The lesson is another layout's, so only its words and the way that its value was read carry over."""
    how = replace(lesson.filling, stop="", length=0, wraps=None, next_line=WITH_A_FIGURE)
    wanted = " ".join(filter(None, (lesson.heading, lesson.row, lesson.label)))
    if not (best := _best(filing, spec, wanted, how)):
        return None
    score, value = best
    value = value.doubted(f"This is a guess: another layout labels it “{wanted}”.")
    return LessonResult(value, sure=False, score=score, wording=_GUESS)


def guess_by_name(filing: FilingIndex, spec: FieldSpec) -> Value | None:
    """From the field's label, or else its description."""
    how = Filling(piece_named_by(spec), shape="digits" * is_a_reference(spec), next_line=WITH_A_FIGURE)
    found = (_best(filing, spec, wanted, how) for wanted in (spec.label, spec.description) if wanted)
    return next((value.doubted(_BY_NAME) for _, value in filter(None, found)), None)


def _best(filing: FilingIndex, spec: FieldSpec, wanted: str, how: Filling) -> tuple[float, Value] | None:
    """Amounts are often at the end of a form. Anything else is looked for there only if the first page lacks it."""
    found: list[tuple[float, Value]] = []
    is_range = spec.type == FieldType.DATE and how.piece != Piece.WHOLE
    pages = form_pages(filing.document)
    for number in dict.fromkeys((pages[0], *pages[-_LAST_PAGES:])):
        if found and not spec.type.is_numeric:
            break
        if number > pages[0] and not any(stem in filing.page_letters[number] for stem in stems(wanted)):
            continue
        page = form_page(filing.document.page(number))
        for label, texts, printings in _labels_on(page):
            text = max(texts, key=lambda each: label_likeness(wanted, each))
            alike = label_likeness(wanted, text)
            # A range of dates is rare enough to be known by its shape.
            if alike >= ALIKE or (is_range and printings == 1 and label.line in _lines_by_a_range(page)):
                score = alike + label_likeness(spec.label, text) / 2 - 0.4 * (printings > 2)
                score += 0.1 * (form_key(text) == form_key(wanted))
                score -= 0 if spec.type.is_numeric else page.place(label).top / 2
                values = _values_by(filing, page, label, spec, how)
                found += [
                    (score + fit, each) for fit, each in values if alike >= ALIKE or OTHER_SHAPE not in each.doubts
                ]
    # Of two amounts whose labels fit alike, the larger is likelier to be the total.
    return max(found, key=lambda pair: (round(pair[0], 2), abs(spec.handler.amount(pair[1].text) or 0)), default=None)


@lru_cache(maxsize=32)
def _labels_on(page: FormPage) -> list[tuple[Phrase, tuple[str, ...], int]]:
    """Each phrase, or part of one, that may be a label; the ways to read it; and how often it is printed."""
    labels = []
    for phrase in page.phrases:
        head, colons = head_of(phrase), [at for at, token in enumerate(phrase.tokens) if token.text.endswith(":")]
        later = (tail_of(part_of(phrase, 0, at + 1)) for at in colons if at >= len(head.tokens))
        if is_question(phrase.whole.text):
            # Its answer follows all of it, or its question mark.
            ends = (at + 1 for at, token in enumerate(phrase.tokens) if token.text.endswith((":", "?")))
            end = next(ends, len(head.tokens) if has_figure(phrase) else None)
            labels.append(part_of(phrase, 0, end))
        elif len(head.tokens) <= _LONGEST_LABEL:
            labels.append(head)
        labels += filter(None, later)
    counts = Counter(each.whole.text for each in labels)
    worded = (each for each in labels if len(letters(each.whole.text)) > 1)
    read = [(each, _readings(page, each, is_repeated=counts[each.whole.text] > 1)) for each in worded]
    printings = Counter(texts[:2] for _, texts in read)
    return [(label, texts, printings[texts[:2]]) for label, texts in read]


@lru_cache(maxsize=32)
def _lines_by_a_range(page: FormPage) -> set[int]:
    """Those that print two dates, and those just over them."""
    texts = (" ".join(each.whole.text for each in line) for line in page.lines)
    return {number - up for number, text in enumerate(texts) if len(find_dates(text)) > 1 for up in range(-1, 4)}


def _readings(page: FormPage, label: Phrase, *, is_repeated: bool) -> tuple[str, ...]:
    """A bare "Date" goes with the words before it, those just over it, its section's heading or the form's title."""
    text = label.whole.text
    if not (names_only_a_kind(text) or (is_repeated and text.endswith(":"))):
        return (text,)
    headings = (line[0].whole for line in reversed(page.lines[: label.line]) if len(line) == 1)
    section = next((each.text for each in headings if each.bold and not has_digit(each.text)), "")
    if not names_only_a_kind(text):
        return text, f"{section} {text}"
    over = (each.whole.text for each in islice(page.stacked(label, down=False), 1) if gap_between(each, label) < 0.3)
    return text, *(f"{each} {text}" for each in (row_label(page, label) or section, *over, *page.titles))


def _values_by(
    filing: FilingIndex, page: FormPage, label: Phrase, spec: FieldSpec, how: Filling
) -> Iterator[tuple[float, Value]]:
    """What the boxes beside and under the label hold, and how likely each is to be the label's own."""
    for side, box, fit in _boxes(filing, page, label, spec):
        # Two dates with a slash between them are two boxes, and no range.
        value = None if how.piece != Piece.WHOLE and " / " in box.whole.text else read_box(filing, page, box, spec, how)
        if value and (OTHER_SHAPE not in value.doubts or spec.type == FieldType.DATE):
            yield fit - 0.6 * (OTHER_SHAPE in value.doubts), with_label(value, page, label, side)


def _boxes(filing: FilingIndex, page: FormPage, label: Phrase, spec: FieldSpec) -> Iterator[tuple[Side, Phrase, float]]:
    beside, has_colon = page.right_of(label), label.whole.text.endswith(":")
    figures = _figures_beside(page, label) if spec.type.is_numeric else []
    below = None if page.rest_after(label) else box_of(page, label, LabelLesson(label.whole.text, Side.BELOW))
    is_marked = has_colon or any(each.whole.bold != label.whole.bold for each in (figures or beside)[:1])
    if figures:
        yield Side.RIGHT, figures[0], 0.1 + 0.1 * is_marked
        yield from ((Side.RIGHT, each, 0.05) for each in figures[1:3] if has_word("form.total", label.whole.text))
    elif beside and not _is_another_label(filing, page, label, beside[0], below):
        if is_near_label(label, beside[0]):
            yield Side.RIGHT, beside[0], 0.1 + 0.1 * is_marked
        elif len(beside) == len(beside[0].tokens) == 1 and has_digit(beside[0].whole.text):
            # A date or a reference may be set against the right margin.
            yield Side.RIGHT, beside[0], 0.02
    if page.rest_after(label):
        return
    over = box_of(page, label, LabelLesson(label.whole.text, Side.ABOVE, gap=0))
    if over and not (has_colon or is_numbered(label.whole.text)) and over.whole.height > label.whole.height:
        # A caption is in smaller type than what is entered over it.
        is_caption = label.whole.text.startswith("(") or not below
        yield from [(Side.ABOVE, over, 0.1)] if is_caption and over.whole.text not in page.titles else ()
    yield from _boxes_under(page, label, spec, below)


def _boxes_under(
    page: FormPage, label: Phrase, spec: FieldSpec, below: Phrase | None
) -> Iterator[tuple[Side, Phrase, float]]:
    if spec.type.is_numeric and not below:
        near = (each for line in page.lines[label.line + 1 : label.line + 3] for each in line if each.is_figure)
        below = next((each for each in near if page.over(each) is page.whole_of(label)), None)
    if not below or is_numbered(below.whole.text):
        return
    if below.whole.text.startswith("(") and below.whole.text.endswith(")") and _is_same_type(label, below):
        # A hint, such as how to write the date.
        below = next(page.stacked(below), below)
    column = page.stacked(label) if spec.type.is_numeric else []
    if total := next((each for each in column if has_word("form.total", row_label(page, each))), None):
        yield Side.BELOW, total, 0.15
    is_tight = gap_between(label, below) < 0.7 and abs(below.whole.left - label.whole.left) < 2 * label.whole.height
    yield Side.BELOW, below, 0.05 * is_tight + 0.1 * (is_tight and below.whole.bold != label.whole.bold)


def _figures_beside(page: FormPage, label: Phrase) -> list[Phrase]:
    """However far away. A currency's sign, the line's number and the rest of the label may come first."""
    rest, others = page.rest_after(label), page.right_of(page.whole_of(label))
    if rest and (label.whole.text.endswith(":") or (rest.is_figure and "%" not in rest.whole.text)):
        return []
    return list(takewhile(_starts_with_figure, list(dropwhile(is_filler, others)) or others[-1:]))


def _starts_with_figure(phrase: Phrase) -> bool:
    return not phrase.tokens[0].is_wordy and any(has_digit(each.text) for each in phrase.tokens[:2])


def _is_another_label(filing: FilingIndex, page: FormPage, label: Phrase, beside: Phrase, below: Phrase | None) -> bool:
    """In a row of labels over their boxes, the next phrase is no value."""
    numbers_a_box = is_filler(beside) and any(each.whole.is_wordy for each in page.right_of(beside)[:1])
    if is_label(filing, beside) or is_numbered(beside.whole.text) or (numbers_a_box and beside.is_figure):
        return True
    if not _is_same_type(label, beside) or label.whole.text.endswith(":") or has_figure(beside):
        return False
    is_over_a_value = below is not None and (has_digit(below.whole.text) or not _is_same_type(label, below))
    return is_over_a_value or names_a_kind(beside.whole.text)


def _is_same_type(one: Phrase, other: Phrase) -> bool:
    return one.whole.bold == other.whole.bold and abs(one.whole.height / other.whole.height - 1) < 0.12
