"""Find the presentation currency."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

from extraction.geometry import Spot
from extraction.layout.page import lines_on
from extraction.pages import Document, pages_from
from extraction.tables.model import Column, Table
from extraction.text.currencies import CURRENCY_SIGN, currency_named_in, currency_names
from extraction.text.folding import spaced
from extraction.text.vocabulary import data_file, has_word
from extraction.values import Evidence, Value

_DECLARATION = re.compile(
    r"(?:(?:presented|expressed|stated|reported|prepared) in|(?:presentation|reporting) currency(?: \w+){0,5} is)"
    r"(?: \S+){1,6}"
)
_SIGN = re.compile(rf"{CURRENCY_SIGN}(?![a-z])|\b[A-Z]{{3}}\b")
_PAGES_AFTER_STATEMENTS = 10
_OPENING_PAGES = 4


def read_currency(document: Document, statements: Sequence[tuple[Table, Column | None]]) -> Value:
    """The statements' headings and scale notes decide; then the signs beside their figures; then the notes."""
    pages = list(dict.fromkeys(table.pages[0] for table, _ in statements))
    last_page = max(pages, default=0)
    headings = [spot for table, column in statements for spot in _unit_spots(table, column)]
    for spot in chain(headings, _signs(document, pages)):
        if code := currency_named_in(spot.text):
            return Value(code, evidence=Evidence(spot), confidence=0.99)
        for sign, codes in data_file("currencies")["shared"].items():
            if re.search(rf"(?<!\S)(?:{sign})(?!\S)", spaced(spot.text)):
                return _resolve_shared_sign(document, spot, codes, last_page)
    return _declared(document, last_page)


def _signs(document: Document, pages: Sequence[int]) -> Iterator[Spot]:
    """Each currency sign or code on the pages, the commonest first. Not names: "Sterling" may be a company."""
    found: dict[str, list[Spot]] = {}
    for page in pages:
        for token in (token for line in lines_on(document.page(page)) for token in line.tokens):
            if sign := _SIGN.search(token.text):
                found.setdefault(sign[0], []).append(token.spot(page))
    for spots in sorted(found.values(), key=len, reverse=True):
        yield spots[0]


def _unit_spots(table: Table, column: Column | None) -> Iterator[Spot]:
    if column and column.header:
        yield column.header
    if table.scale_note:
        yield table.scale_note.spot
    yield from (spot for spot in reversed(table.caption) if len(spot.text) < 120 and has_word("scale.in", spot.text))


def _resolve_shared_sign(document: Document, sign: Spot, codes: Sequence[str], last_page: int) -> Value:
    """Decide whose dollar, rupee or crown is meant: by what the filing declares, else by where the issuer is."""
    evidence = Evidence(sign)
    cover = spaced(" ".join(document.text(number) for number in pages_from(document, 1, 2)))
    if "USD" in codes and re.search(r"\bform 10 [kq]\b", cover):
        return Value("USD", evidence=evidence, confidence=0.99)
    text = " ".join(spaced(document.text(number)) for number in _pages_to_search(document, last_page))
    declared = Counter(currency_named_in(match[0]) for match in _DECLARATION.finditer(text))
    if stated := [code for code, _ in declared.most_common() if code in codes]:
        return Value(stated[0], evidence=evidence, confidence=0.97)
    named = Counter(match.lastgroup for match in currency_names().finditer(text))
    places = data_file("currencies")["places"]
    clues = {code: len(re.findall(rf"\b(?:{'|'.join(places[code])})\b", text)) + named[code] for code in codes}
    best, *others = sorted(codes, key=lambda code: -clues[code])
    value = Value(best, evidence=evidence, confidence=0.93)
    if clues[best] > 2 * max(clues[code] for code in others):
        return value
    reason = f"Several currencies are written “{sign.text[:30]}”, and the filing does not say which it means."
    return value.doubted(reason).with_runners_up(Value(code, evidence=evidence) for code in others[:3])


def _declared(document: Document, last_page: int) -> Value:
    for number in _pages_to_search(document, last_page):
        for match in _DECLARATION.finditer(spaced(document.text(number))):
            if code := currency_named_in(match[0]):
                lines = (line.whole for line in lines_on(document.page(number)))
                if line := next((line for line in lines if currency_named_in(line.text) == code), None):
                    return Value(code, evidence=Evidence(line.spot(number)), confidence=0.93)
    return Value(doubts=("The statements name no currency.",), confidence=0.3)


def _pages_to_search(document: Document, last_page: int) -> list[int]:
    """The opening pages, the statements and first notes, and the back cover."""
    pages = {*range(1, _OPENING_PAGES + 1), *range(last_page - 5, last_page + _PAGES_AFTER_STATEMENTS + 1)}
    return sorted(number for number in pages | {document.page_count} if 1 <= number <= document.page_count)
