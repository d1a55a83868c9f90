"""Reading a field's value from the phrase that fills its box on a form."""

import re
from dataclasses import replace
from itertools import accumulate, pairwise
from statistics import median

from extraction.field_types import UNKNOWN, Conventions
from extraction.fields import FieldSpec, FieldType
from extraction.geometry import Spot, enclosing
from extraction.layout.form_labels import is_currency_sign, tail_of
from extraction.layout.form_page import FormPage, form_key, part_of
from extraction.layout.page import Phrase
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.forms.wrapping import is_label, is_near_label, wrapped_lines
from extraction.lessons.kinds import Filling, Piece
from extraction.pages import HARD_TO_READ
from extraction.text.currencies import CURRENCY_SIGN, is_currency_word
from extraction.text.dates import day_first_shown_by, find_dates
from extraction.text.equality import text_key
from extraction.text.folding import has_digit
from extraction.text.labels import letters
from extraction.values import Evidence, Value, plain

OTHER_SHAPE = "This does not look like what the box held on other documents."
EITHER_ORDER = "This date could be day first or month first."
MAY_WRAP = "It is not plain whether the line under this is part of it."
CUT_OFF = "The text is longer than its box, and the page does not show its end."
_LONGER_THAN_A_LABEL = 20
_RUNS_INTO_A_LABEL = "This seems to run into another label."
_EITHER_MARK = "It is not plain whether the mark in this number stands before its decimals or its thousands."
_RUNS_INTO_A_BOX = "This seems to run into the next box."
_SEVERAL_DATES = "The box holds several dates."
# As a `Filling.stop`: the text ends before a bracket.
ASIDE = "("
PIECES = re.compile(r"\s*[/|–—-]\s*")
_MONEY = re.compile(rf"{CURRENCY_SIGN}|\d[.,]\d\d\)?$")
_WITH_POINTS = re.compile(r"[0-3]\d\.(?:0\d|1[0-2])\.(?:19|20)\d\d\.?")
_WITH_DASHES = re.compile(r"\d\d?-\d\d?-")
_STREET = re.compile(r"\d+[A-Za-z]?,? \w.* [^\W\d]{2}|[^\d ]{6,} \d{1,3}[a-z]?$")
_LONGEST_LABEL = 5


def shape_of(text: str, spec: FieldSpec) -> str:
    """Enough to tell a name from a reference number, a date or a street, or a count from a sum of money."""
    if spec.type == FieldType.DATE:
        return ""
    if text.endswith("%") or (spec.type.is_numeric and "%" in text):
        return "percentage"
    if spec.type.is_numeric:
        return "money" if _MONEY.search(text) else "number"
    if any(each.end - each.start >= len(text) for each in find_dates(text)):
        return "date"
    if all(map(has_digit, text.split())) or sum(map(str.isdigit, text)) > sum(map(str.isalpha, text)):
        return "digits"
    return "street" if _STREET.match(text) else "words"


def read_box(filing: FilingIndex, page: FormPage, box: Phrase, spec: FieldSpec, how: Filling) -> Value | None:
    """None if it holds no such value. The value's doubts are about its reading, and not about the choice of box."""
    read = _number if spec.type.is_numeric else _date if spec.type == FieldType.DATE else _text
    if _is_next_label(box, how) or not (found := read(filing, page, box, spec, how)):
        return None
    value, parts = found
    printed = " ".join(part.whole.text for part in parts)
    spot = Spot(page.page.number, enclosing(part.whole.box for part in parts), printed)
    value = replace(value, evidence=Evidence(spot), confidence=0.9)
    if how.shape and how.shape != shape_of(printed if spec.type.is_numeric else value.text or "", spec):
        value = value.doubted(OTHER_SHAPE)
    return value.doubted(HARD_TO_READ) if any(part.whole.uncertain for part in parts) else value


def day_first_on(filing: FilingIndex, page: int, written: str) -> bool | None:
    """What the page's dates show, if they all agree. Those who write points put the day first."""
    # Other numbers have dashes too, so those count only for a date that is `written` with them.
    words = re.split(r"[^\d-]+" if _WITH_DASHES.match(written) else r"[^\d/.]+", filing.document.text(page))
    orders = set(map(day_first_shown_by, words)) - {None} or {True for each in words if _WITH_POINTS.fullmatch(each)}
    return orders.pop() if len(orders) == 1 else None


def with_range(page: FormPage, box: Phrase) -> list[Phrase]:
    """A range's dash, and its second date, may stand apart from the first."""
    parts = [box]
    for each in page.right_of(box)[:2]:
        is_joined = {each.tokens[0].text, parts[-1].tokens[-1].text} & set("-–—")
        if not is_joined or each.whole.left - parts[-1].whole.right > 4 * box.whole.height:
            break
        parts.append(each)
    return parts


def _is_next_label(box: Phrase, how: Filling) -> bool:
    """In a line of several labels, one that follows an empty box stands where the value would."""
    texts = [token.text for token in box.tokens]
    return _starts_with(texts, how.stop) or (texts[0].endswith(":") and not has_digit(texts[0]))


def _starts_with(texts: list[str], words: str) -> bool:
    """Whole words only, though OCR may have joined or split them."""
    return bool(key := form_key(words)) and key in accumulate(map(form_key, texts[:_LONGEST_LABEL]))


_Found = tuple[Value, list[Phrase]] | None


def _number(filing: FilingIndex, page: FormPage, box: Phrase, spec: FieldSpec, how: Filling) -> _Found:
    if is_currency_sign(box):
        # It may stand at the other end of the box.
        box = next((each for each in page.right_of(box)[:1] if is_near_label(box, each)), box)
    conventions, texts = Conventions(page.number_style.decimal_mark), [token.text for token in box.tokens]
    amounts = (at for at, text in enumerate(texts) if not (spec.handler.has_currency and "%" in text))
    found = [(at, each) for at in amounts if (each := spec.handler.read(texts, at, conventions))]
    if not found or any(letters(text) and not is_currency_word(text) for text in texts[: found[0][0]]):
        return None
    start, printed = found[-1 if how.piece == Piece.LAST else 0]
    if not (number := printed.number):
        return None
    value = Value(plain(number.amount)).with_scale(number.scale or how.scale).with_negation(how.negated)
    value = value.doubted(_EITHER_MARK) if number.depends_on_mark and not page.number_style.certain else value
    return value, [part_of(box, start - (start == 1), printed.end)]


def _date(filing: FilingIndex, page: FormPage, box: Phrase, spec: FieldSpec, how: Filling) -> _Found:
    parts, shown = with_range(page, box), day_first_on(filing, page.page.number, box.whole.text)
    day_first = how.day_first if shown is None else shown
    text = " ".join(part.whole.text for part in parts)
    dates = find_dates(text, day_first=bool(day_first))
    # Only a day of the week may come first.
    if not dates or len(text[: dates[0].start].split()) > 1:
        return None
    date = dates[-1 if how.piece == Piece.LAST else 0]
    value = Value(date.day.isoformat())
    value = value.doubted(EITHER_ORDER) if date.ambiguous and day_first is None else value
    if (how.piece == Piece.WHOLE) != (len(dates) == 1):
        value = value.doubted(_SEVERAL_DATES if len(dates) > 1 else OTHER_SHAPE)
    return value, _covering(parts, date.start, date.end) or parts


def _covering(parts: list[Phrase], start: int, end: int) -> list[Phrase]:
    """The words that hold these characters of the parts' text."""
    words, offset = [], 0
    for part in parts:
        for at, token in enumerate(part.tokens):
            words += [part_of(part, at, at + 1)] if offset < end and offset + len(token.text) > start else []
            offset += len(token.text) + 1
    return words


def _text(filing: FilingIndex, page: FormPage, box: Phrase, spec: FieldSpec, how: Filling) -> _Found:
    parts, doubts = [part_of(box, 0, _end_of_text(filing, box, how))], []
    if at := _next_column(page, parts[0]):
        parts, doubts = [part_of(box, 0, at)], [_RUNS_INTO_A_BOX]
    # A long value may run into the next label, but the first word of a label is no value.
    is_a_value = how.stop or has_digit(parts[0].whole.text) or len(parts[0].whole.text) > _LONGER_THAN_A_LABEL
    if is_label(filing, parts[0] if is_a_value else box):
        return None
    if how.shape != "digits" and not how.length:
        lines, is_sure = wrapped_lines(filing, page, parts[0], how)
        parts, doubts = parts + lines, doubts if is_sure else [*doubts, MAY_WRAP]
    text = " ".join(part.whole.text for part in parts)
    text = text if how.piece == Piece.WHOLE else PIECES.split(text)[-1 if how.piece == Piece.LAST else 0]
    printed = spec.handler.read(text.strip("/|–—- ").split() if _dangles(text) else text.split(), 0, UNKNOWN)
    if not printed or not form_key(printed.text):
        return None
    doubts += [_RUNS_INTO_A_LABEL] if any(token.text.endswith(":") for token in parts[0].tokens) else []
    doubts += [CUT_OFF] if _is_cut_off(filing, page, parts[-1]) else []
    return Value(printed.text, doubts=tuple(doubts)), parts


def _is_cut_off(filing: FilingIndex, page: FormPage, text: Phrase) -> bool:
    """Whether the file's text goes on with a word that the page does not show, as when a box clips a long name."""
    following = re.search(rf"{re.escape(text.whole.text)} \(?([^\W_]+)", filing.document.text(page.page.number))
    return following is not None and not any(following[1] in word.text for word in page.page.words)


def _next_column(page: FormPage, text: Phrase) -> int | None:
    """Where a long text meets its neighbour: after an odd gap, at a word that starts where the lines round it do."""
    gaps = [one.left - last.right for last, one in pairwise(text.tokens)]
    if len(gaps) < _LONGEST_LABEL:
        return None
    usual, near = median(gaps), page.lines[max(text.line - 2, 0) : text.line + 3]
    edges = [each.whole.left for line in near for each in line]
    odd = (at for at, gap in enumerate(gaps, 1) if not usual / 2 < gap < 1.6 * usual)
    return next((at for at in odd if any(abs(text.tokens[at].left - edge) < 0.5 for edge in edges)), None)


def _dangles(text: str) -> bool:
    """Whether it ends in the mark before an empty second part, as "4021 /" does."""
    return PIECES.fullmatch(text.rpartition(" ")[2]) is not None


def _end_of_text(filing: FilingIndex, box: Phrase, how: Filling) -> int | None:
    """Before the words that followed it when it was taught, or before a label that it has run into."""
    texts = [token.text for token in box.tokens]
    for at in range(1, len(texts)):
        tail = " ".join(texts[at:])
        is_next_label = text_key(tail.partition(":")[0]) in filing.labels and (":" in tail or at < len(texts) - 1)
        changes_type = box.tokens[at].bold != box.tokens[0].bold and ":" in " ".join(texts[at : at + _LONGEST_LABEL])
        is_stop = tail.startswith(ASIDE) if how.stop == ASIDE else _starts_with(texts[at:], how.stop)
        if is_stop or is_next_label or changes_type:
            return at
    if how.shape == "digits" and how.length:
        return how.length
    # Nothing has taught where it ends, and another label follows.
    colon = next((at for at, text in enumerate(texts) if at and text.endswith(":")), None)
    label = tail_of(part_of(box, 0, colon + 1)) if colon and how.shape == "digits" else None
    return (box.tokens.index(label.tokens[0]) or None) if label else None
