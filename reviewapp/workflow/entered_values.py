"""Turning what a reviewer typed or clicked into a value with evidence. Nothing here writes."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal

from extraction.capture import capture
from extraction.errors import NotUnderstoodError, UnreadableFileError
from extraction.field_types import Conventions
from extraction.fields import FieldSpec
from extraction.geometry import Box
from extraction.lessons.answers.marking import evidence_for, marked_answer
from extraction.lessons.filing_index import FilingIndex
from extraction.locate import locate, matching_known_value
from extraction.pdf.document import PdfDocument
from extraction.statements.field_signs import with_field_sign
from extraction.statements.reading import Reading
from extraction.statements.scale_evidence import has_guessed_scale
from extraction.text.scales import scale_name
from extraction.values import Origin, Value, grouped, total
from reviewapp.base.errors import InvalidInputError, reraise
from reviewapp.base.text import storable
from reviewapp.documents.formula_values import require_no_formula
from reviewapp.documents.locking import require_status
from reviewapp.documents.lookup import get_value
from reviewapp.documents.models import Document, Status, StoredCell, StoredTable, StoredValue
from reviewapp.documents.originals import open_original, opened_when_needed
from reviewapp.documents.tables import rows_numbered

NOWHERE_WARNING = "This value is not printed anywhere in the document. Check it for a typo."
_THOUSANDFOLD = 1000


@dataclass(frozen=True, slots=True)
class EnteredValue:
    """A reviewer's value for the field or cell named `field`. `page` and `boxes` are where they pointed, if they did.

    It stays flagged for its `doubts` until they accept it. `page_scale` is set when the page gives it another scale.
    """

    field: str
    value: Value
    page: int | None = None
    boxes: tuple[Box, ...] = ()
    note: str | None = None
    warning: str = ""
    doubts: tuple[str, ...] = ()
    page_scale: Decimal | None = None


def understand_for(field: FieldSpec, typed: str, *, literal: bool) -> str:
    if "\0" in typed:
        raise InvalidInputError(f"{field.label}: the text holds an invisible control character. Type it again.")
    try:
        return field.handler.parse(storable(typed), Conventions(literal=literal))
    except NotUnderstoodError as error:
        raise InvalidInputError(f"{field.label}: {error}") from error


def typed_value(
    document: Document,
    name: str,
    typed: str | None,
    *,
    page: int | None = None,
    box: Box | None = None,
    note: str | None = None,
    literal: bool = False,
) -> EnteredValue:
    """None is "not reported". With `literal`, the text is a program's: 18.000 is a decimal, and its scale is meant."""
    with opened_when_needed(document) as source:
        return typed_for(
            document, value_to_enter(document, name), source, typed, page=page, box=box, note=note, literal=literal
        )


def typed_for(
    document: Document,
    row: StoredValue,
    source: Callable[[], PdfDocument],
    typed: str | None,
    *,
    page: int | None = None,
    box: Box | None = None,
    note: str | None = None,
    literal: bool = False,
) -> EnteredValue:
    """As `typed_value`, for a caller that enters many values and opens the file once."""
    require_place(document, page, [box] if box else [])
    entered = EnteredValue(row.name, Value(), page, (box,) if box else (), note)
    if typed is None:
        return entered
    field = row.spec
    text = understand_for(field, typed, literal=literal)
    if field.handler.is_answer:
        return _with_answer(entered, row, source, text)
    found = matching_known_value(text, field, [row.current, row.proposed, *row.proposed.runners_up], page, box)
    if found is None:
        with suppress(UnreadableFileError):
            found = locate(source(), text, field, first_pages=_likely_pages(document, row, page), box=box)
    if found is None:
        return replace(entered, value=Value(text), warning=NOWHERE_WARNING)
    entered = replace(entered, value=found)
    is_settled = text == row.text and not row.entered_doubts
    printed = None if is_settled or not field.handler.is_large else as_on_the_page(source, row, found)
    if printed and (warning := _scale_warning(found, printed)):
        return replace(entered, warning=warning, doubts=() if literal else (warning,), page_scale=printed.scale)
    return entered


def clicked_value(
    document: Document, name: str, *, page: int, boxes: Sequence[Box], note: str | None = None
) -> EnteredValue:
    """One box takes that figure with its scale and its printed sign; several are summed."""
    value = value_at(document, value_to_enter(document, name).spec, page, boxes)
    return EnteredValue(name, value, page, tuple(boxes), note)


def value_at(document: Document, field: FieldSpec, page: int, boxes: Sequence[Box]) -> Value:
    require_place(document, page, boxes)
    with reraise(UnreadableFileError, ValueError), open_original(document) as source:
        value = capture(source, page=page, boxes=boxes, field=field)
    if value.text is None:
        raise InvalidInputError(f"{field.label}: there is nothing to take at that spot.")
    return replace(value, text=understand_for(field, value.text, literal=True))


def picked_value(
    document: Document,
    name: str,
    picks: Sequence[tuple[int, Box]],
    *,
    note: str | None = None,
    answer: str | None = None,
) -> EnteredValue:
    """Each pick is a page and a box. A sum over several pages points at the page of its first term.

    For a yes/no or a choice they mark a phrase, and `answer` is what it means, unless the words themselves tell.
    """
    by_page: dict[int, list[Box]] = {}
    for page, box in picks:
        by_page.setdefault(page, []).append(box)
    row = value_to_enter(document, name)
    if len(by_page) > 1 and not row.spec.type.is_numeric:
        raise InvalidInputError(f"{row.spec.label} is not a number, so its text must come from one page.")
    if row.spec.handler.is_answer:
        [(page, boxes)] = by_page.items()
        return EnteredValue(name, _marked(document, row, page, boxes, answer), page, tuple(boxes), note)
    first, *others = (clicked_value(document, name, page=page, boxes=on, note=note) for page, on in by_page.items())
    value = first.value
    if row.spec.type.is_numeric:
        value = with_field_sign(total([each.value for each in (first, *others)]), row.spec, row.current)
    return replace(first, value=value, warning=" ".join(value.doubts), doubts=value.doubts)


def chosen_value(name: str, value: Value, *, note: str | None = None) -> EnteredValue:
    """For a value that is already whole, such as a runner-up or the other reviewer's."""
    if value.evidence is None:
        return EnteredValue(name, value, note=note)
    figure = value.evidence.figure
    boxes = tuple(spot.box for spot in (figure, *value.evidence.addends) if spot.page == figure.page)
    return EnteredValue(name, value, figure.page, boxes, note)


def as_reviewed(value: Value) -> Value:
    return replace(
        value, origin=Origin.REVIEWER, confidence=1, doubts=(), influences=(), runners_up=(), unreadable=False
    )


def as_on_the_page(source: Callable[[], PdfDocument], row: StoredValue, typed: Value) -> Value | None:
    """The typed amount's figure, at the scale that Errata gives it."""
    if not typed.evidence:
        return None
    figure = typed.evidence.figure
    for extracted in (row.proposed, *row.proposed.runners_up):
        if extracted.evidence and extracted.evidence.figure == figure:
            return extracted
    with suppress(UnreadableFileError, ValueError):
        return capture(source(), page=figure.page, boxes=[figure.box], field=row.spec)
    return None


def _scale_warning(typed: Value, printed: Value) -> str:
    """For a typed figure that the page prints at another scale. Typed zeros outrank a scale that is only a guess."""
    if not typed.evidence or max(typed.scale, printed.scale) < _THOUSANDFOLD * min(typed.scale, printed.scale):
        return ""
    if typed.scale != 1 and has_guessed_scale(printed):
        return ""
    figure, amount = typed.evidence.figure, typed.with_scale(printed.scale).amount or Decimal(0)
    return (
        f"Check the scale: “{figure.text}” on page {figure.page} seems to be in {scale_name(printed.scale)}, "
        f"which makes it {grouped(amount)}."
    )


def value_to_enter(document: Document, name: str) -> StoredValue:
    """A field or a cell of a document that is in review."""
    require_status(document, (Status.IN_REVIEW,))
    if isinstance(row := get_value(document, name), StoredTable):
        raise InvalidInputError(f"“{row.spec.label}” is a table. Give the value to one of its cells.")
    require_no_formula(row)
    return row


def require_place(document: Document, page: int | None, boxes: Sequence[Box]) -> None:
    if boxes and page is None:
        raise InvalidInputError("A box needs its page.")
    if page is not None and not 1 <= page <= (document.page_count or 0):
        raise InvalidInputError(f"There is no page {page}: the document has {document.page_count}.")
    if not all(0 <= box.left <= box.right <= 1 and 0 <= box.top <= box.bottom <= 1 for box in boxes):
        raise InvalidInputError("A box is left, top, right and bottom, as fractions of the page from 0 to 1.")


def _with_answer(
    entered: EnteredValue, row: StoredValue, source: Callable[[], PdfDocument], answer: str
) -> EnteredValue:
    """An answer needs no evidence, since it may rest on what is not printed. A box that marks nothing is a warning."""
    known = (each for each in (row.current, row.proposed, *row.proposed.runners_up) if each.text == answer)
    placed = (each for each in known if each.evidence and entered.page in (None, each.evidence.figure.page))
    if not entered.boxes and (value := next(placed, None)):
        return replace(entered, value=value)
    try:
        filing = FilingIndex(Reading(source(), ""))
        if entered.page and entered.boxes:
            return replace(entered, value=marked_answer(filing, row.spec, entered.page, entered.boxes, answer))
        return replace(entered, value=Value(answer, evidence=evidence_for(filing, row.spec, answer, entered.page)))
    except (UnreadableFileError, ValueError) as error:
        return replace(entered, value=Value(answer), warning=f"No phrase was marked. {error}" if entered.boxes else "")


def _marked(document: Document, row: StoredValue, page: int, boxes: Sequence[Box], answer: str | None) -> Value:
    """Words that do not tell the answer are for the one that stands, unless that rests on their absence."""
    field = row.spec
    require_place(document, page, boxes)
    answer = understand_for(field, answer, literal=False) if answer else None
    with reraise(UnreadableFileError, ValueError), open_original(document) as source:
        filing = FilingIndex(Reading(source, ""))
        value = marked_answer(filing, field, page, boxes, answer)
        if value.text is None and row.text in field.handler.answers and (row.is_reviewed or row.current.evidence):
            value = marked_answer(filing, field, page, boxes, row.text)
    if value.text is None:
        raise InvalidInputError(f"{field.label}: choose the answer that these words mean.")
    return value


def _likely_pages(document: Document, row: StoredValue, pointed_at: int | None) -> list[int]:
    """Where the reviewer pointed, then where this value was read, or the cells round it, then where the fields were."""
    near = [row.proposed]
    if isinstance(row, StoredCell) and not row.proposed.evidence and row.row in (ids := row.table.row_ids):
        at = ids.index(row.row)
        rows = rows_numbered(row.table, [row.row, *ids[max(at - 1, 0) : at], *ids[at + 1 : at + 2]])
        near = [each.cells[row.column].current for each in rows] + [cell.current for cell in rows[0].cells.values()]
    own = (each.evidence.figure.page for each in near if each.evidence)
    others = document.field_values.order_by("id").values_list("proposed_json__evidence__figure__page", flat=True)
    return list(dict.fromkeys(filter(None, (pointed_at, *own, *others))))
