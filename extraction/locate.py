"""Finding where a typed value is printed, quickly enough to answer while the reviewer waits."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from itertools import chain, islice

from extraction.capture import capture, figures_on
from extraction.fields import FieldSpec, FieldType
from extraction.geometry import Box, Spot
from extraction.pdf.document import PdfDocument
from extraction.tables.reader import tables_on
from extraction.text.dates import find_dates
from extraction.text.folding import fold
from extraction.values import Comparative, Evidence, Value

_AMOUNT_SCALES = frozenset(Decimal(10) ** power for power in (0, 3, 5, 6, 7, 8, 9))
_SCALES = {
    FieldType.MONEY: _AMOUNT_SCALES,
    FieldType.COUNT: _AMOUNT_SCALES,
    FieldType.PER_SHARE: frozenset({Decimal(1), Decimal("0.01")}),
    FieldType.PERCENT: frozenset({Decimal(1)}),
}
# Laying out a page costs far more than searching its text.
_PAGES_TO_LAY_OUT = 8
# At some scale or other, a shorter number is on almost any page.
_TELLING_DIGITS = 3


def restated(
    text: str, field_type: FieldType, known: Iterable[Value], page: int | None = None, box: Box | None = None
) -> Value | None:
    """The first known value whose printed figure gives `text`, if need be at another scale or sign."""
    placed = [value for value in known if value.evidence and _is_at(value.evidence.figure, page, box)]
    same = (value for value in placed if value.text == text)
    rescaled = (_rescaled(value, text, field_type) for value in placed if field_type.is_numeric)
    return next(filter(None, chain(same, rescaled)), None)


def locate(
    document: PdfDocument, text: str, field: FieldSpec, *, first_pages: Sequence[int] = (), box: Box | None = None
) -> Value | None:
    """None when nothing printed gives the value. A box lies on the first of `first_pages`."""
    if box and (pointed := _at_box(document, text, field.type, first_pages[0], box)):
        return pointed
    pages = list(dict.fromkeys((*first_pages, *range(1, document.page_count + 1))))
    if field.type is FieldType.DATE:
        day = date.fromisoformat(text)
        return _date_over_column(document, day, first_pages) or _date_in(document, day, pages)
    if field.type is FieldType.TEXT:
        # A currency is usually printed as a sign, not as its code.
        return _words_in(document, text, text, pages) or (Value(text) if field.name == "currency" else None)
    # So is zero, as a dash or a word.
    return _amount_in(document, text, field.type, pages) if Decimal(text) else Value(text)


def _is_at(figure: Spot, page: int | None, box: Box | None) -> bool:
    return page in (None, figure.page) and (box is None or box.hits(figure.box))


def _rescaled(value: Value, text: str, field_type: FieldType) -> Value | None:
    if not value.amount or not value.evidence:
        return None
    factor = Decimal(text) / value.amount
    scale = abs(factor) * value.scale
    if scale not in _SCALES[field_type]:
        return None
    return replace(
        value,
        text=text,
        scale=Decimal(f"{scale.normalize():f}"),
        negated=value.negated != (factor < 0),
        evidence=value.evidence if scale == value.scale else replace(value.evidence, scale_note=None),
        comparatives=tuple(Comparative(c.period_end, c.months, c.amount * factor) for c in value.comparatives),
    )


def _at_box(document: PdfDocument, text: str, field_type: FieldType, page: int, box: Box) -> Value | None:
    try:
        return restated(text, field_type, [capture(document, page=page, boxes=[box], field_type=field_type)])
    except ValueError:
        return None


def _amount_in(document: PdfDocument, text: str, field_type: FieldType, pages: Sequence[int]) -> Value | None:
    digits = re.sub(r"\D", "", text).strip("0")
    spread = re.compile(r"[\s,.'’]{0,2}".join(digits) + r"(?![,.'’]?[1-9])")
    at_another_scale = None
    for page in islice((page for page in pages if spread.search(document.text(page))), _PAGES_TO_LAY_OUT):
        for value in _figures_with(document, page, digits, field_type):
            found = restated(text, field_type, [value])
            if found and found.scale == value.scale:
                return found
            if len(digits) >= _TELLING_DIGITS:
                at_another_scale = at_another_scale or found
    return at_another_scale


def _figures_with(document: PdfDocument, page: int, digits: str, field_type: FieldType) -> Iterator[Value]:
    for figure in figures_on(document, page):
        if re.sub(r"\D", "", f"{figure.number:f}").strip("0") == digits:
            yield capture(document, page=page, boxes=[figure.spot.box], field_type=field_type)


def _date_over_column(document: PdfDocument, day: date, pages: Sequence[int]) -> Value | None:
    """A heading stacks its date over several lines, which the page's plain text keeps apart."""
    columns = (column for page in pages for table in tables_on(document, page) for column in table.columns)
    header = next((column.header for column in columns if column.period_end == day and column.header), None)
    return Value(day.isoformat(), evidence=Evidence(header)) if header else None


def _date_in(document: PdfDocument, day: date, pages: Sequence[int]) -> Value | None:
    likely = (page for page in pages if f"{day:%y}" in document.text(page))
    for page in islice(likely, 4 * _PAGES_TO_LAY_OUT):
        content = document.text(page)
        for printed in (*find_dates(content), *find_dates(content, day_first=False)):
            if printed.day == day:
                words = fold(content)[printed.start : printed.end]
                return _words_in(document, words, day.isoformat(), pages) or Value(day.isoformat())
    return None


def _words_in(document: PdfDocument, words: str, text: str, pages: Sequence[int]) -> Value | None:
    spots = document.search(words)
    return Value(text, evidence=Evidence(min(spots, key=lambda spot: pages.index(spot.page)))) if spots else None
