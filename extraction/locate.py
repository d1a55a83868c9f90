"""Finding where a known value is printed: for a typed correction, for a lesson, and for a model's citation."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from decimal import Decimal
from itertools import chain, islice

from extraction.capture import Figure, capture, figures_on, number_at
from extraction.field_types import TypeHandler
from extraction.fields import FieldSpec, FieldType
from extraction.geometry import Box, Spot
from extraction.layout.page import lines_on
from extraction.layout.running_text import RunningText, spans_of
from extraction.pages import Document
from extraction.statements.reading import Reading
from extraction.statements.scale_evidence import has_guessed_scale
from extraction.tables.reader import tables_on
from extraction.text.numbers import TELLING_DIGITS, significant_digits
from extraction.values import Evidence, Value, plain

# Laying out a page costs far more than searching its text.
_PAGES_TO_LAY_OUT = 8


def locate(
    document: Document, text: str, field: FieldSpec, *, first_pages: Sequence[int] = (), box: Box | None = None
) -> Value | None:
    """The value with its evidence, or None if nothing printed gives it. A box lies on the first of `first_pages`."""
    if box and (pointed := _at_box(document, text, field, first_pages[0], box)):
        return pointed
    if field.type is FieldType.DATE and (heading := _date_over_column(document, text, first_pages)):
        return heading
    if amount := field.handler.amount(text):
        return _amount_in(document, amount, field, pages_printing(document, field.handler, text, first_pages))
    if amount is None:
        for page in islice(pages_printing(document, field.handler, text, first_pages), _PAGES_TO_LAY_OUT):
            for words in _in_both_orders(document, page):
                for span in spans_of(words, field.handler, text):
                    return Value(text, evidence=Evidence(words.spot(span)))
    # Zero is often printed as a dash, and a currency as its sign, so it is no fault that they are not found.
    return Value(text) if amount is not None or field.handler.is_code else None


def matching_known_value(
    text: str, field: FieldSpec, known: Iterable[Value], page: int | None = None, box: Box | None = None
) -> Value | None:
    """The first known value whose printed figure gives `text`, if need be at another scale or sign."""
    placed = [value for value in known if value.evidence and _is_at(value.evidence.figure, page, box)]
    same = (value for value in placed if value.text == text)
    rescaled = (_rescaled(value, Decimal(text), field) for value in placed if field.type.is_numeric)
    return next(filter(None, chain(same, rescaled)), None)


def pages_printing(document: Document, handler: TypeHandler, text: str, first: Sequence[int] = ()) -> Iterator[int]:
    """The pages whose plain text may hold the value, starting with those in `first`."""
    pages = dict.fromkeys((*first, *range(1, document.page_count + 1)))
    return (page for page in pages if handler.may_be_in(document.text(page), text))


def figures_printing(document: Document, page: int, amount: Decimal) -> Iterator[Figure]:
    """The page's figures that are the amount at some scale and sign."""
    digits = significant_digits(amount)
    return (figure for figure in figures_on(document, page) if significant_digits(figure.number) == digits)


def _in_both_orders(document: Document, page: int) -> Iterator[RunningText]:
    """The page's words as written and then by line. The lines are worked out only if they are asked for."""
    yield RunningText.as_written(document, [page])
    yield RunningText.of_lines(page, lines_on(document.page(page)))


def _is_at(figure: Spot, page: int | None, box: Box | None) -> bool:
    return page in (None, figure.page) and (box is None or box.hits(figure.box))


def _rescaled(value: Value, amount: Decimal, field: FieldSpec) -> Value | None:
    scale = Decimal(plain(abs(amount / value.amount) * value.scale)) if value.amount else None
    if scale not in (*field.handler.scales, value.scale):
        return None
    return value.with_scale(scale).with_sign(negative=amount < 0)


def _at_box(document: Document, text: str, field: FieldSpec, page: int, box: Box) -> Value | None:
    try:
        return matching_known_value(text, field, [capture(document, page=page, boxes=[box], field=field)])
    except ValueError:
        return None


def _amount_in(document: Document, amount: Decimal, field: FieldSpec, pages: Iterable[int]) -> Value | None:
    """A figure that gives the amount at the scale that the page states, or else a long one at another scale.

    One whose scale is a guess comes last, so that it cannot hide a table that prints the digits in millions.
    """
    reading, others = Reading(document, ""), []
    for page in islice(pages, _PAGES_TO_LAY_OUT):
        for figure in figures_printing(document, page, amount):
            try:
                value = number_at(reading, page, figure.spot.box, field)
            except ValueError:  # such as "5 million" for a percentage
                continue
            if found := _rescaled(value, amount, field):
                is_guess, is_rescaled = has_guessed_scale(value), found.scale != value.scale
                if not (is_guess or is_rescaled):
                    return found
                if not is_rescaled or len(significant_digits(amount)) >= TELLING_DIGITS:
                    others.append(((is_guess, is_rescaled), found))
    return min(others, key=lambda pair: pair[0])[1] if others else None


def _date_over_column(document: Document, text: str, pages: Sequence[int]) -> Value | None:
    """A column's heading stacks its date over several lines, which the page's plain text keeps apart."""
    columns = (column for page in pages for table in tables_on(document, page) for column in table.columns)
    header = next(
        (each.header for each in columns if each.period_end == date.fromisoformat(text) and each.header), None
    )
    return Value(text, evidence=Evidence(header)) if header else None
