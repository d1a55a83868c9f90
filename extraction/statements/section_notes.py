"""A scale note that holds for a whole section, as "Item 7 (amounts in millions)" does."""

import re

from extraction.geometry import Box, Spot
from extraction.layout.page import lines_on
from extraction.pages import Document, printed_lines
from extraction.tables.model import ScaleNote
from extraction.tables.scale_notes import scale_note_in, scale_notes_in
from extraction.text.folding import spaced
from extraction.text.vocabulary import has_word, word_pattern

_PAGES_BACK = 80
# A section's heading may wrap, and its note follows within this many lines.
_LINES_UNDER_HEADING = 3
_NOWHERE = Box(0, 0, 0, 0)
# A quick test, which spares most lines the grammar of notes.
_MAY_HOLD_SCALE = re.compile(
    r"000|illi[oae]|ousand|ausend|uizend|ilj[oa]|\bmiles\b|illones|crore|la[ck]|[£€$]m|EUR"
    r"|igliaia|ilioni|ilh[aõ]|usen|[kKTM]SEK|[tTM]kr|ibuan|utaan"
)
_ITEM = re.compile(r"item \d", re.I)


def section_note(document: Document, page: int) -> ScaleNote | None:
    """The last such note on or before the page, unless a section that has none began since."""
    for number in range(page, max(page - _PAGES_BACK, 0), -1):
        lines = printed_lines(document.text(number))
        for index in reversed(range(len(lines))):
            if _MAY_HOLD_SCALE.search(lines[index]) and _holds_for_section(lines, index):
                note = scale_note_in(Spot(number, _NOWHERE, " ".join(lines[index : index + 2])), in_prose=True)
                if note and note.money_stated:
                    return _on_its_page(document, number, note)
            if number < page and _ITEM.match(lines[index]) and len(lines[index].split()) > 2:
                return None
    return None


def _holds_for_section(lines: list[str], index: int) -> bool:
    heads = (spaced(line) for line in lines[max(index - _LINES_UNDER_HEADING + 1, 0) : index + 1])
    is_under_heading = "(" in lines[index] and any(map(word_pattern("page.section").match, heads))
    return is_under_heading or has_word("scale.sweeping", lines[index])


def _on_its_page(document: Document, page: int, note: ScaleNote) -> ScaleNote | None:
    """The note that was found in plain text, with its place."""
    placed = scale_notes_in((line.whole.spot(page) for line in lines_on(document.page(page))), in_prose=True)
    return next((each for each in placed if each.money == note.money), None)
