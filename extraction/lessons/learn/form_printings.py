"""Where a form's page prints a known value, and how its box must be read to give just that."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import islice, takewhile

from extraction.fields import FieldSpec, FieldType
from extraction.layout.form_page import FormPage, form_key, part_of
from extraction.layout.page import Phrase
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.forms.boxes import ASIDE, PIECES, day_first_on, read_box, shape_of, with_range
from extraction.lessons.forms.wrapping import wrappings
from extraction.lessons.kinds import Filling, Piece
from extraction.text.currencies import is_currency_word
from extraction.text.dates import find_dates
from extraction.text.folding import has_digit
from extraction.text.labels import letters
from extraction.text.numbers import TELLING_DIGITS, significant_digits


def boxes_giving(
    filing: FilingIndex, page: FormPage, spec: FieldSpec, text: str, *, pointed: bool
) -> Iterator[tuple[Phrase, Filling]]:
    """Each phrase, or end of one, that gives the value. An amount's box starts with its currency."""
    for phrase, start in _starts(page, spec, text, pointed=pointed):
        has_currency = spec.type.is_numeric and start == 1 and is_currency_word(phrase.tokens[0].text)
        box = part_of(phrase, start - has_currency)
        for how in _fillings(filing, page, box, spec, text, pointed=pointed):
            value = read_box(filing, page, box, spec, how)
            if value and value.evidence and spec.handler.same(value.text, text):
                shape = shape_of(value.evidence.figure.text if spec.type.is_numeric else text, spec)
                yield box, replace(how, shape=shape)
                # A range of one day is its own first part and its last.
                if spec.type != FieldType.DATE:
                    break


def _starts(page: FormPage, spec: FieldSpec, text: str, *, pointed: bool) -> Iterator[tuple[Phrase, int]]:
    """A quick test of each word, since reading a box takes long."""
    amount, wanted = spec.handler.amount(text), form_key(text)
    digits = significant_digits(amount) if amount else ""
    for phrase, keys in page.keys:
        for start, key in enumerate(keys):
            if amount is not None:
                may_start = digits in key if amount else pointed and (not letters(key) or start == len(keys) - 1)
            elif spec.type == FieldType.DATE:
                may_start = has_digit("".join(keys[start : start + 2])) and text[2:4] in _ahead(page, phrase, start)
            else:
                may_start = bool(key) and (wanted.startswith(key) or wanted in key)
            yield from [(phrase, start)] if may_start else ()


def _ahead(page: FormPage, phrase: Phrase, start: int) -> str:
    """The rest of its line, which may hold the other end of a range."""
    beyond = (each.whole.text for each in page.lines[phrase.line] if each.whole.left > phrase.whole.left)
    return " ".join((*(token.text for token in phrase.tokens[start:]), *islice(beyond, 2)))


def _fillings(
    filing: FilingIndex, page: FormPage, box: Phrase, spec: FieldSpec, text: str, *, pointed: bool
) -> Iterator[Filling]:
    if (amount := spec.handler.amount(text)) is not None:
        # A scale or a sign that is not printed needs a pointer.
        scales = spec.handler.scales if pointed and len(significant_digits(amount)) >= TELLING_DIGITS else (Decimal(1),)
        yield from (Filling(scale=each, negated=sign) for each in scales for sign in (False, pointed))
    else:
        yield from (_of_dates if spec.type == FieldType.DATE else _of_texts)(filing, page, box, text)


def _of_dates(filing: FilingIndex, page: FormPage, box: Phrase, text: str) -> Iterator[Filling]:
    """Only for a box that starts with a date, and not with the end of a label or of a range."""
    printed = " ".join(each.whole.text for each in with_range(page, box))
    if not (dates := find_dates(printed, day_first=False)) or dates[0].start:
        return
    before = next(iter(page.left_of(box)), None)
    if before and PIECES.fullmatch(before.tokens[-1].text) and has_digit(before.whole.text):
        return
    orders = {False: dates, True: find_dates(printed, day_first=True)}
    for piece, at in {Piece.FIRST: 0, Piece.LAST: -1}.items() if len(dates) > 1 else [(Piece.WHOLE, 0)]:
        if right := [order for order, found in orders.items() if found[at].day.isoformat() == text]:
            shown = right[0] if len(right) == 1 else day_first_on(filing, page.page.number, printed)
            yield Filling(piece, day_first=shown)


def _of_texts(filing: FilingIndex, page: FormPage, box: Phrase, text: str) -> Iterator[Filling]:
    yield from (by_lines := list(wrappings(filing, page, box)))
    for length in range(1, len(box.tokens)):
        if form_key(part_of(box, 0, length).whole.text) == form_key(text):
            following = takewhile(lambda word: not has_digit(word), (each.text for each in box.tokens[length:]))
            words = list(islice(following, 2))
            # What follows a label is its own value, which varies.
            words = words[:1] if words and words[0].endswith(":") else words
            stop = ASIDE if box.tokens[length].text.startswith(ASIDE) else " ".join(words)
            yield Filling(stop=stop, length=length, shape="digits" * (length == 1))
    yield from (replace(by_lines[0], piece=piece) for piece in (Piece.FIRST, Piece.LAST))
