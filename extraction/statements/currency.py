"""Find the presentation currency."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

from extraction.geometry import Spot
from extraction.layout.page import lines_on
from extraction.pages import Document, pages_from
from extraction.statements.origin import Origin, clear_leader
from extraction.tables.model import Column, Table
from extraction.text.currencies import CURRENCY_SIGN, currency_named_in, currency_names
from extraction.text.folding import spaced
from extraction.text.vocabulary import alternatives, data_file, has_word
from extraction.values import Evidence, Value

_DECLARATION = re.compile(rf"(?<!\S){alternatives('currency.declaration')}(?: \S+){{1,6}}")
_SIGN = re.compile(rf"{CURRENCY_SIGN}(?![a-z])|\b[A-Z]{{3}}\b|\b(?:kr|FCFA)\b")


def read_currency(document: Document, statements: Sequence[tuple[Table, Column | None]]) -> Value:
    """The statements' headings and scale notes decide; then the signs beside their figures; then the notes."""
    pages = list(dict.fromkeys(table.pages[0] for table, _ in statements))
    origin = Origin(document, max(pages, default=0))
    headings = [spot for table, column in statements for spot in _unit_spots(table, column)]
    for spot in chain(headings, _signs(document, pages)):
        if code := currency_named_in(spot.text):
            return Value(code, evidence=Evidence(spot), confidence=0.99)
        if codes := _sharing(spot.text):
            # Another heading may spell the sign out: "$" under "in thousands of pesos".
            for other in (spot, *headings):
                named = [currency_named_in(other.text)]
                codes = [code for code in codes if code in (named if any(named) else _sharing(other.text))] or codes
                if len(codes) == 1:
                    return Value(codes[0], evidence=Evidence(other), confidence=0.99)
            return _resolve_shared_sign(document, spot, codes, origin)
    return _declared(document, origin) or _only_one_named(document, origin)


def _sharing(text: str) -> list[str]:
    """The currencies that are written with every shared sign or word in the text."""
    shared = data_file("currencies")["shared"].items()
    found = [codes for sign, codes in shared if re.search(rf"(?<!\S)(?:{sign})(?!\S)", spaced(text))]
    return [code for code in found[0] if all(code in codes for codes in found)] or found[0] if found else []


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
    if column and column.sign and column.sign.text != "$":
        yield column.sign
    if table.scale_note:
        yield table.scale_note.spot
    yield from (spot for spot in reversed(table.caption) if len(spot.text) < 120 and has_word("scale.in", spot.text))


def _resolve_shared_sign(document: Document, sign: Spot, codes: Sequence[str], origin: Origin) -> Value:
    """Decide whose dollar, rupee or crown is meant: by what the filing declares, else by where the issuer is."""
    evidence = Evidence(sign)
    cover = spaced(" ".join(document.text(number) for number in pages_from(document, 1, 2)))
    if "USD" in codes and re.search(r"\bform 10 [kq]\b", cover):
        return Value("USD", evidence=evidence, confidence=0.99)
    declared = Counter(currency_named_in(match[0]) for match in _DECLARATION.finditer(origin.text))
    if stated := [code for code, _ in declared.most_common() if code in codes]:
        return Value(stated[0], evidence=evidence, confidence=0.97)
    named = Counter(match.lastgroup for match in currency_names().finditer(origin.text))
    if origin.language != "en":
        del named["USD"]  # it is spelt out there because it is the foreign one
    clues = {code: count + named[code] for code, count in origin.places_named(origin.likely_among(codes)).items()}
    best, *others = sorted(clues, key=lambda code: -clues[code])
    value = Value(best, evidence=evidence, confidence=0.93)
    if clear_leader(clues):
        return value
    reason = f"Several currencies are written “{sign.text[:30]}”, and the filing does not say which it means."
    return value.doubted(reason).with_runners_up(Value(code, evidence=evidence) for code in others[:3])


def _declared(document: Document, origin: Origin) -> Value | None:
    for number in origin.pages:
        for match in _DECLARATION.finditer(spaced(document.text(number))):
            if (code := currency_named_in(match[0])) and (line := _line_with(document, number, code)):
                return Value(code, evidence=Evidence(line), confidence=0.93)
            if (codes := _sharing(match[0])) and (line := _line_with(document, number, codes[0])):
                return _resolve_shared_sign(document, line, codes, origin)
    return None


def _only_one_named(document: Document, origin: Origin) -> Value:
    """A guess, such as the currency of the share capital on the cover."""
    doubt = "The statements name no currency."
    codes = {match.lastgroup for match in currency_names().finditer(origin.text)}
    if len(codes) == 1 and (code := codes.pop()):
        naming = (number for number in origin.pages if currency_named_in(document.text(number)))
        if line := _line_with(document, next(naming, 1), code):
            return Value(code, evidence=Evidence(line)).doubted(f"{doubt} This is the only one near them.")
    return Value(doubts=(doubt,), confidence=0.3)


def _line_with(document: Document, page: int, code: str) -> Spot | None:
    """The first line that names the currency, or else that has a sign which it shares. A declaration comes first."""
    lines = [line.whole for line in lines_on(document.page(page))]
    found = [line for line in lines if currency_named_in(line.text) == code]
    found = found or [line for line in lines if code in _sharing(line.text)]
    found.sort(key=lambda line: not _DECLARATION.search(spaced(line.text)))
    return found[0].spot(page) if found else None
