"""Deciding whether a point or a comma marks the decimals of a table, a page or a document."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from extraction.layout.lines import Line, Token
from extraction.pages import Document, pages_from
from extraction.text.folding import spaced
from extraction.text.numbers import Unit, cell_number, decimal_mark_shown_by
from extraction.text.vocabulary import word_pattern

_FEWEST_POINTS = 10
_PAGES_AROUND, _FEWEST_SHOWING = 30, 3
# "1.234.567", "1.234,5" and "12,5 %" show a decimal comma. A bare "3.5" may be a section's number.
_SHOWING = {
    mark: re.compile(
        rf"(?<![\d.,])(?:\d{{1,3}}(?:[{group}]\d{{3}})+(?:[{group}]\d{{3}}|[{mark}]\d\d?)(?![.,]?\d)"
        rf"|\d+[{mark}]\d\d?(?=\s?(?:%|[Mm]i[lo])))"
    )
    for mark, group in (".,", ",.")
}


@dataclass(frozen=True, slots=True)
class NumberStyle:
    decimal_mark: str
    certain: bool


def number_style(figures: Sequence[Token], lines: Sequence[Line]) -> NumberStyle:
    """Decide what "18.000" means in a table: by its other numbers, else the page's, else the page's language."""
    texts = [figure.text for figure in figures]
    numbers = {text: number for text in texts if (number := cell_number(text)) and number.depends_on_mark}
    either_way = [text for text in texts if text in numbers]
    if not either_way:
        return NumberStyle(".", certain=True)
    on_page = [token.text for line in lines for token in line.tokens if token.text[-1:] in "0123456789)"]
    if mark := decimal_mark_shown_by(texts) or decimal_mark_shown_by(t for t in on_page if "." in t and "," in t):
        return NumberStyle(mark, certain=True)
    # A rate such as "2.189%" has decimals, though a rise of "1,200%" has none.
    if any(number.unit is Unit.PERCENT and "." in number.digits for number in numbers.values()):
        return NumberStyle(".", certain=True)
    points, commas = sum("." in text for text in either_way), sum("," in text for text in either_way)
    # One figure with a space in it may be two that were set close together.
    if 3 * sum(bool(re.search(r"\d[ '’]\d{3}", text)) for text in texts) >= len(either_way):
        return NumberStyle("," if commas > points else ".", certain=True)
    if commas >= points:
        return NumberStyle(".", certain=True)
    words = spaced(" ".join(line.whole.text for line in lines))
    continental = len(word_pattern("language.decimal_comma").findall(words))
    shown = decimal_mark_shown_by(on_page)
    if shown == "," or continental > len(word_pattern("language.decimal_point").findall(words)):
        return NumberStyle(",", certain=shown == "," or points >= 5)
    # Amounts with three decimals would have them throughout, so "231" among "8.386" and "54.367" shows thousands.
    whole = sum(re.fullmatch(r"\D*[1-9]\d{0,2}\D*", text) is not None for text in texts)
    if points >= 5 and whole:
        return NumberStyle(",", certain=points >= max(_FEWEST_POINTS, len(texts) / 4) and whole > 1)
    return NumberStyle(".", certain=False)


def decimal_mark_of(document: Document, page: int) -> str | None:
    """The mark that the pages round this one agree on, in figures that can be read only one way."""
    text = "\n".join(map(document.text, pages_from(document, page - _PAGES_AROUND, 2 * _PAGES_AROUND)))
    votes = {mark: len(pattern.findall(text)) for mark, pattern in _SHOWING.items()}
    mark = max(votes, key=lambda mark: votes[mark])
    return mark if votes[mark] >= max(_FEWEST_SHOWING, 0.9 * sum(votes.values())) else None
