"""Guessing a value on a form from words that may label it: another layout's label, or the field's own name."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from extraction.fields import FieldSpec, FieldType
from extraction.layout.form_page import FormPage, form_page, gap_between, part_of
from extraction.layout.page import Phrase
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.forms.boxes import OTHER_SHAPE, is_label, is_near_label, read_box
from extraction.lessons.forms.labels import box_of, row_label, with_label
from extraction.lessons.kinds import Filling, LabelLesson, Piece, Side
from extraction.lessons.result import LessonResult
from extraction.text.folding import spaced
from extraction.text.likeness import opposed, stems, terms
from extraction.text.vocabulary import has_word, word_pattern
from extraction.values import Value

# In place of a wording's key, so that a guess adds nothing to the record that the lesson has on its own layout.
_GUESS = "guess"
_BY_NAME = "This is a guess: the words beside it are like the name of this field."
_LONGEST_LABEL = 6
_ALIKE = 0.5
_LAST_PAGES = 5
# These say only what type of value a label is for, so they count for little.
_KINDS = ("number", "name", "date", "amount", "first", "last")
_WEAK = 0.35


def guess_by_label(filing: FilingIndex, spec: FieldSpec, lesson: LabelLesson) -> LessonResult | None:
    """The lesson is another layout's, so only its words and the way that its value was read carry over."""
    how = replace(lesson.filling, stop="", length=0, wraps=None, next_line="")
    wanted = " ".join(filter(None, (lesson.heading, lesson.row, lesson.label)))
    if not (best := _best(filing, spec, wanted, how)):
        return None
    score, value = best
    value = value.doubted(f"This is a guess: another layout labels it “{wanted}”.")
    return LessonResult(value, sure=False, score=score, wording=_GUESS)


def guess_by_name(filing: FilingIndex, spec: FieldSpec) -> Value | None:
    """From the field's label, or else its description."""
    how = Filling(piece_named_by(spec), shape="digits" * _is_a_reference(spec))
    found = (_best(filing, spec, wanted, how) for wanted in (spec.label, spec.description) if wanted)
    return next((value.doubted(_BY_NAME) for _, value in filter(None, found)), None)


def piece_named_by(spec: FieldSpec) -> Piece:
    """A date that is called a start or an end may be one end of a range."""
    named = (each for each in (Piece.FIRST, Piece.LAST) if has_word(f"form.{each}", spec.label))
    return next(named, Piece.WHOLE) if spec.type == FieldType.DATE else Piece.WHOLE


def label_likeness(one: str, other: str) -> float:
    """From 0 to 1, by the words that two labels share. "Order / Revision" is nearly "Order"."""
    heads = (one.partition("/")[0], other.partition("/")[0])
    return max(_likeness(one, other), 0.95 * _likeness(*heads) if heads != (one, other) else 0)


def _likeness(one: str, other: str) -> float:
    mine, theirs = _weights(one), _weights(other)
    shared = [weight for word, weight in mine.items() if word in theirs]
    if not shared or opposed(terms(one), terms(other)):
        return 0
    if max(shared) == _WEAK:
        return _ALIKE * (mine.keys() == theirs.keys())
    return 2 * sum(shared) / (sum(mine.values()) + sum(theirs.values()))


@lru_cache(maxsize=4096)
def _weights(label: str) -> dict[str, float]:
    text, weights = spaced(label.replace("#", " number ")), dict[str, float]()
    for kind in _KINDS:
        text, count = word_pattern(f"form.{kind}").subn("", text)
        weights |= {f"({kind})": _WEAK} if count else {}
    return weights | dict.fromkeys(stems(text), 1.0)


def _is_a_reference(spec: FieldSpec) -> bool:
    return spec.type == FieldType.TEXT and "(number)" in _weights(spec.label)


def _best(filing: FilingIndex, spec: FieldSpec, wanted: str, how: Filling) -> tuple[float, Value] | None:
    """Amounts are often at the end of a form. Anything else is looked for there only if the first page lacks it."""
    found: list[tuple[float, Value]] = []
    is_range = spec.type == FieldType.DATE and how.piece != Piece.WHOLE
    for number in dict.fromkeys((1, *filing.pages[-_LAST_PAGES:])):
        if found and not spec.type.is_numeric:
            break
        if number > 1 and not any(stem in filing.page_letters[number] for stem in stems(wanted)):
            continue
        page = form_page(filing.document.page(number))
        for label, texts, printings in _labels_on(page):
            text = max(texts, key=lambda each: label_likeness(wanted, each))
            alike = label_likeness(wanted, text)
            # A range of dates is rare enough to be known by its shape.
            if alike >= _ALIKE or (is_range and printings == 1):
                score = alike + label_likeness(spec.label, text) / 2 - 0.4 * (printings > 2)
                score -= 0 if spec.type.is_numeric else page.place(label).top / 2
                values = _values_by(filing, page, label, spec, how)
                found += [
                    (score + fit, each) for fit, each in values if alike >= _ALIKE or OTHER_SHAPE not in each.doubts
                ]
    # Of two amounts whose labels fit alike, the larger is likelier to be the total.
    return max(found, key=lambda pair: (round(pair[0], 2), abs(spec.handler.amount(pair[1].text) or 0)), default=None)


@lru_cache(maxsize=32)
def _labels_on(page: FormPage) -> list[tuple[Phrase, tuple[str, ...], int]]:
    """Each phrase, or start of one, that may be a label; its text without and with its heading; its printings."""
    labels = []
    for phrase in page.phrases:
        texts = [token.text for token in phrase.tokens]
        colon = next((at + 1 for at, text in enumerate(texts) if text.endswith(":")), len(texts))
        # A form may number its items.
        figure = next((at for at, text in enumerate(texts) if at and any(map(str.isdigit, text))), len(texts))
        label = part_of(phrase, 0, min(colon, figure))
        if len(label.tokens) <= _LONGEST_LABEL and label.whole.is_wordy:
            heading = row_label(page, label) if set(_weights(label.whole.text).values()) == {_WEAK} else ""
            labels.append((label, (label.whole.text, f"{heading} {label.whole.text}")))
    printings = Counter(texts[1] for _, texts in labels)
    return [(label, texts, printings[texts[1]]) for label, texts in labels]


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
    if beside and is_near_label(label, beside[0]) and not _is_another_label(filing, label, beside):
        yield Side.RIGHT, beside[0], 0.1 + 0.1 * (has_colon or beside[0].whole.bold != label.whole.bold)
    if spec.type.is_numeric and beside and beside[0].is_figure and has_word("form.total", label.whole.text):
        yield from ((Side.RIGHT, each, 0.05) for each in beside[1:3] if each.is_figure)
    if page.rest_after(label) or not (below := box_of(page, label, LabelLesson(label.whole.text, Side.BELOW))):
        return
    column = page.stacked(label) if spec.type.is_numeric else []
    if total := next((each for each in column if has_word("form.total", row_label(page, each))), None):
        yield Side.BELOW, total, 0.15
    is_tight = gap_between(label, below) < 0.7 and abs(below.whole.left - label.whole.left) < 2 * label.whole.height
    yield Side.BELOW, below, 0.05 * is_tight + 0.1 * (is_tight and below.whole.bold != label.whole.bold)


def _is_another_label(filing: FilingIndex, label: Phrase, beside: list[Phrase]) -> bool:
    """In a row of labels over their boxes, the next phrase is no value."""
    text = beside[0].whole.text
    is_alike = beside[0].whole.bold == label.whole.bold and not label.whole.text.endswith(":")
    is_typed = any(has_word(f"form.{kind}", text) for kind in _KINDS) and not any(map(str.isdigit, text))
    return is_label(filing, beside[0]) or (is_alike and is_typed)
