"""The questions on a page: a field's options where they are printed as such, with the words that ask for one."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from extraction.field_types import NO, YES
from extraction.fields import FieldSpec, FieldType
from extraction.lessons.anchor_text import AnchorText
from extraction.lessons.answers.ticks import AFTER, BEFORE, SIGNS, Ticks, box_state, has_printed_box, is_box, read_ticks
from extraction.pages import Document
from extraction.text.equality import ABBREVIATION, same_text
from extraction.text.folding import spaced
from extraction.text.vocabulary import whole_pattern
from extraction.values import Evidence

_LONGEST_QUESTION = 45
_FULL_LINE = 8
_WORDS_BETWEEN_YES_AND_NO = 3
_SENTENCE_END = re.compile(r"[.!?][”\")]?$")
_IN_A_LIST = re.compile(r"[,“”\"]")


@dataclass(frozen=True, slots=True)
class Option:
    answer: str
    span: range


@dataclass(frozen=True, slots=True)
class Question:
    text: AnchorText
    # The words that ask it. There may be none.
    asking: range
    options: tuple[Option, ...]
    # For a row of a table whose columns are the options. Each option's span is then its box in that row.
    in_columns: Ticks | None = None

    def ticks(self, document: Document, side: int = 0) -> Ticks | None:
        """None if it has no boxes."""
        return self.in_columns or read_ticks(document, self.text, [each.span for each in self.options], side)

    def evidence(self, option: Option, asking: range | None = None) -> Evidence:
        asking = self.asking if asking is None else asking
        return Evidence(self.text.spot(option.span), row=self.text.spot(asking) if asking else None)


def printed_options(text: AnchorText, spec: FieldSpec) -> list[Option]:
    """Every printing of an answer, in reading order. "Large firm" is not also a printing of "Firm"."""
    if spec.type == FieldType.BOOLEAN:
        named = ((at, answer) for at, word in enumerate(text.texts) if (answer := yes_or_no(word)))
        return [Option(answer, range(at, at + 1)) for at, answer in named]
    spelled = (Option(answer, span) for answer in spec.handler.answers for span in text.spelling(answer))
    found = [each for each in spelled if same_text(text.text(each.span).strip(f"{SIGNS}()"), each.answer.strip("()"))]
    whole = (each for each in found if not any(is_inside(each.span, other.span) for other in found))
    return sorted(whole, key=lambda each: each.span.start)


def yes_or_no(words: str) -> str | None:
    return next((answer for answer in (YES, NO) if whole_pattern(f"answer.{answer}").fullmatch(spaced(words))), None)


def is_inside(span: range, other: range) -> bool:
    return other.start <= span.start and span.stop <= other.stop and len(span) < len(other)


def questions_on(text: AnchorText, spec: FieldSpec) -> list[Question]:
    printed = printed_options(text, spec)
    in_options = {index for each in printed for index in each.span}
    offered = [each for each in printed if _stands_apart(text, each.span, in_options)]
    taken = {index for each in offered for index in each.span}
    groups, questions = list(_groups(text, offered, spec)), []
    for group, following in zip(groups, [*groups[1:], None], strict=False):
        rows = range(group[-1].span.stop, following[0].span.start if following else len(text.words))
        in_columns = list(_rows_under(text, group, rows, taken))
        questions += in_columns or [Question(text, _asking(text, group[0].span.start, taken), tuple(group))]
    return questions


def _stands_apart(text: AnchorText, span: range, in_options: Container[int]) -> bool:
    """Whether it is printed as an option or an answer, and not as words of a sentence."""
    boxed_before, boxed_after = (has_printed_box(text, span, side) for side in (BEFORE, AFTER))
    first, last, before = text.words[span[0]], text.words[span[-1]], text.between(span.start - 1, span.start)
    if _IN_A_LIST.search(first.text[0] + last.text[-1]) and not (boxed_before or boxed_after):
        return False
    opens = first.starts_phrase or before.endswith((":", "?")) or span.start - 1 in in_options or boxed_before
    closes = last.ends_phrase or last.text.endswith((".", ";")) or span.stop in in_options or boxed_after
    if first.text.lstrip(SIGNS)[:1].isupper():
        opens, closes = opens or boxed_after or span.stop in in_options, closes or boxed_before
    return opens and (closes or text.between(span.stop, span.stop + 1).startswith("("))


def _groups(text: AnchorText, options: Sequence[Option], spec: FieldSpec) -> Iterator[list[Option]]:
    """Neighbouring options, until one comes again or another question is put."""
    group: list[Option] = []
    for option in options:
        if group:
            between = text.texts[group[-1].span.stop : option.span.start]
            is_near = text.words[option.span.start].line - text.words[group[-1].span[-1]].line <= 2
            if spec.type == FieldType.BOOLEAN:
                is_near &= len(between) <= _WORDS_BETWEEN_YES_AND_NO and all(map(is_box, between))
            is_asked = any(word.endswith((":", "?")) for word in between[-2:])
            if is_asked or not is_near or any(each.answer == option.answer for each in group):
                yield group
                group = []
        group.append(option)
    if group:
        yield group


def _rows_under(text: AnchorText, heads: Sequence[Option], rows: range, taken: Container[int]) -> Iterator[Question]:
    """If the options head columns, a question for each line that has a box or a tick under them."""
    is_one_line = len(heads) > 1 and len({text.words[each.span.start].line for each in heads}) == 1
    if not is_one_line or any(has_printed_box(text, each.span, side) for each in heads for side in (BEFORE, AFTER)):
        return
    columns = [(head.answer, text.spot(head.span).box) for head in heads]
    for _, line in groupby(rows, key=lambda index: text.words[index].line):
        marks = (
            index for index in line if box_state(text.texts[index]) is not None and text.words[index].starts_phrase
        )
        cells = [
            Option(answer, range(index, index + 1))
            for index in marks
            for answer, head in columns
            if text.words[index].box.left < head.right and head.left < text.words[index].box.right
        ]
        if cells and text.on_same_line(cells[0].span.start):
            ticked = tuple(at for at, cell in enumerate(cells) if box_state(text.text(cell.span)))
            yield Question(text, _asking(text, cells[0].span.start, taken), tuple(cells), Ticks(ticked))


def _asking(text: AnchorText, first: int, taken: Container[int]) -> range:
    """The sentence or label before a question's first option or, on a form, the heading over it."""
    while text.on_same_line(first) and is_box(text.texts[first - 1]):
        first -= 1
    stop = first
    over = text.stacked(first, below=False) if first in text.phrases else None
    is_heading = over is not None and over not in taken and not is_box(text.texts[over])
    if over is not None and is_heading and (not text.on_same_line(first) or text.is_row_of_labels(over, over=first)):
        stop = next(index + 1 for index in range(over, len(text.words)) if text.words[index].ends_phrase)
    start = stop
    while start > max(stop - _LONGEST_QUESTION, 0) and start - 1 not in taken:
        if _is_sign(text, start - 1) or (start < stop and _starts_anew(text, start, stop)):
            break
        start -= 1
    return range(start, stop)


def _is_sign(text: AnchorText, index: int) -> bool:
    return is_box(text.texts[index]) and (not text.texts[index].isalpha() or text.words[index].ends_phrase)


def _starts_anew(text: AnchorText, index: int, stop: int) -> bool:
    """Whether a sentence or a label starts at this word. One that runs over from a full line does not."""
    word, before = text.words[index], text.words[index - 1]
    if _SENTENCE_END.search(before.text) and not ABBREVIATION.search(before.text) and word.text[0] != "(":
        return True
    if not word.starts_phrase:
        return False
    is_full = index >= _FULL_LINE and text.words[index - _FULL_LINE].line == before.line
    is_tail = not word.text[0].isupper() or (stop - index < _FULL_LINE / 2 and text.texts[stop - 1].endswith("."))
    runs_on = word.text[0].islower() or (is_full and (before.text.islower() or is_tail))
    return word.line == before.line or not runs_on
