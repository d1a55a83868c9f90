"""A scale that is stated once for the whole report: on its cover, in a form's general information, or in its notes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from extraction.geometry import Box, Spot
from extraction.layout.page import lines_on
from extraction.pages import Document, pages_from, printed_lines
from extraction.tables.model import ScaleNote
from extraction.tables.scale_notes import names_currency, scale_note_in, whole_units_note
from extraction.text.folding import spaced
from extraction.text.scales import ONE, factor_of, scale_mentions
from extraction.text.vocabulary import has_word, word_pattern

_COVER_PAGES, _OPENING_PAGES, _PAGES_OF_POLICIES = 2, 5, 25
_MOST_COVER_LINES = 25
_SENTENCE_END = re.compile(r"(?<=[a-z)]{2}[.;])\s+(?=[A-ZÀ-Ý])")
_NOWHERE = Box(0, 0, 0, 0)
# How many characters after the report is named its scale may come.
_REACH = 220


def report_note(document: Document, statement_pages: Sequence[int]) -> ScaleNote | None:
    """None unless all that the report says about the scale of its statements agrees."""
    first, last = min(statement_pages), max(statement_pages)
    around = pages_from(document, first - 2, last - first + _PAGES_OF_POLICIES)
    numbers = sorted({*pages_from(document, 1, _OPENING_PAGES), *around})
    notes = [note for number in numbers for note in _notes_on(number, document.text(number))]
    return _with_its_place(document, notes[0]) if len({note.money for note in notes}) == 1 else None


def _notes_on(page: int, text: str) -> Iterator[ScaleNote]:
    lines = printed_lines(text)
    if page <= _COVER_PAGES and len(lines) <= _MOST_COVER_LINES and not re.search(r"\d[,. ]\d{3}", text):
        for spot in (Spot(page, _NOWHERE, line) for line in lines if len(line) < 90):
            note = scale_note_in(spot, in_prose=True) or (whole_units_note(spot) if " " in spot.text else None)
            if note and note.money_stated:
                yield note
    if has_word("scale.of_report", text):
        for sentence, following in pairwise([*_SENTENCE_END.split(" ".join(lines)), ""]):
            # "They are presented in euros. All amounts are rounded to the nearest thousand."
            goes_on = has_word("scale.announcing", following) and has_word("scale.presented", sentence)
            yield from _notes_in(Spot(page, _NOWHERE, f"{sentence} {following}" if goes_on else sentence))


def _notes_in(sentence: Spot) -> Iterator[ScaleNote]:
    """What the notes alone are in says nothing about the statements, and "$5 million" is an amount."""
    words = word_pattern("scale.of_notes").sub("notes", spaced(sentence.text))
    for subject in word_pattern("scale.of_report").finditer(words):
        said = words[subject.start() : subject.end() + _REACH]
        # Once the statements' unit has been given, the sentence may go on to that of the notes.
        heads = (said[: notes.start()] for notes in word_pattern("scale.notes").finditer(said))
        said = next((head for head in heads if _names_scale(head) or names_currency(head)), said)
        if has_word("scale.presented", said):
            named = [each for each in scale_mentions().finditer(said) if _is_unit(each)]
            scales = [factor_of(each) for each in named] + [ONE] * has_word("scale.unscaled", said)
            yield from (ScaleNote(sentence, scale, scale) for scale in scales)


def _is_unit(mention: re.Match[str]) -> bool:
    before = mention.string[: mention.start()]
    return not re.search(r"\d $", before) and (len(mention[0]) > 3 or " " in mention[0] or bool(mention["prefix"]))


def _with_its_place(document: Document, note: ScaleNote) -> ScaleNote | None:
    """Cites the line of the sentence that names the scale, or else its longest."""
    page, sentence = note.spot.page, spaced(note.spot.text)
    lines = [line.whole for line in lines_on(document.page(page))]
    lines = [line for line in lines if any(_shares_words(part, sentence) for part in _SENTENCE_END.split(line.text))]
    best = max(lines, key=lambda line: (_names_scale(line.text), len(line.text)), default=None)
    return replace(note, spot=best.spot(page)) if best else None


def _shares_words(text: str, sentence: str) -> bool:
    words = spaced(text)
    return bool(words) and (words in sentence or " ".join(words.split()[-2:]) in sentence)


def _names_scale(text: str) -> bool:
    return scale_mentions().search(spaced(text)) is not None or has_word("scale.unscaled", text)
