"""An edit as the browser holds it until it is saved.

Each kind names its result outright ("negative", not "flip"), so one that is sent twice does no more than once.
"""

from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Annotated, TypeVar, cast

import msgspec

from extraction.fields import FieldSpec
from extraction.geometry import Box
from extraction.statements.scale_evidence import without_scale_doubts
from extraction.text.equality import same_text
from extraction.text.folding import squashed
from extraction.values import Value, plain
from reviewapp.base.errors import ConflictError, InvalidInputError
from reviewapp.documents.models import Document, StoredValue
from reviewapp.documents.originals import opened_when_needed
from reviewapp.screens.review.choices import choices_for, disagreeing_reviews
from reviewapp.workflow import entered_values
from reviewapp.workflow.entered_values import EnteredValue

# A typed number this many times smaller than the value it replaces was probably copied without its table's scale.
_UNSCALED_RATIO = 30
_MOST_TERMS = 50
_T = TypeVar("_T")


class _Edit(msgspec.Struct, frozen=True, kw_only=True, tag_field="kind", tag=str.lower):
    note: str | None = None


class Typed(_Edit, frozen=True):
    text: str
    in_table_scale: bool = False


class Pick(msgspec.Struct, frozen=True):
    page: int
    box: Box


class Picked(_Edit, frozen=True):
    """Several numbers are summed. The result is taken at `scale`, or else its own, moved on by `scale_steps`."""

    picks: Annotated[tuple[Pick, ...], msgspec.Meta(min_length=1, max_length=_MOST_TERMS)]
    scale: Decimal | None = None
    scale_steps: int = 0
    # For a yes/no or a choice: the answer that the marked words mean.
    text: str | None = None


class Chosen(_Edit, frozen=True):
    text: str | None


class Scaled(_Edit, frozen=True):
    scale: Decimal


class Signed(_Edit, frozen=True):
    negative: bool


class Blank(_Edit, frozen=True):
    """Not reported."""


class Note(_Edit, frozen=True):
    """The value stays as it is."""


UnsavedEdit = Typed | Picked | Chosen | Scaled | Signed | Blank | Note


@dataclass(frozen=True, slots=True)
class TableReading:
    """What a typed number comes to in the scale of the table that prints it, or that the field was read from."""

    text: str
    scale: Decimal


def read_edit(encoded: str) -> UnsavedEdit:
    return decoded(encoded, cast("type[UnsavedEdit]", UnsavedEdit))


def decoded(encoded: str, shape: type[_T]) -> _T:
    """JSON from the screen's script."""
    try:
        return msgspec.json.decode(encoded, type=shape)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InvalidInputError(f"This edit cannot be understood: {error}") from error


def entry_for(document: Document, row: StoredValue, edit: UnsavedEdit) -> EnteredValue:
    name = row.name
    match edit:
        case Typed():
            with opened_when_needed(document) as source:
                entry = entered_values.typed_for(document, row, source, completed(row.spec, edit.text))
                if edit.in_table_scale and (reading := table_reading(row, edit.text, entry)):
                    entry = entered_values.typed_for(document, row, source, reading.text, literal=True)
        case Picked():
            picks, answer = [(each.page, each.box) for each in edit.picks], completed(row.spec, edit.text or "")
            entry = _rescaled(entered_values.picked_value(document, name, picks, answer=answer), row.spec, edit)
        case Chosen(text) if text in row.spec.handler.answers and not _derived(document, row, edit).evidence:
            entry = entered_values.typed_value(document, name, text)
        case _:
            entry = entered_values.chosen_value(name, _derived(document, row, edit))
    # A new sign leaves a guess at the scale standing.
    return replace(entry, note=edit.note, doubts=row.entered_doubts if isinstance(edit, Signed) else entry.doubts)


def completed(field: FieldSpec, typed: str) -> str:
    """The one choice that starts with what was typed, or else what was typed."""
    starting = [each for each in field.choices if squashed(typed) and squashed(each).startswith(squashed(typed))]
    is_whole = any(same_text(each, typed) for each in field.choices)
    return starting[0] if len(starting) == 1 and not is_whole else typed


def table_reading(row: StoredValue, typed: str, entry: EnteredValue) -> TableReading | None:
    """None unless the number looks copied from a table that is printed in thousands or more."""
    current, amount = row.current, row.spec.handler.amount(entry.value.text)
    if not amount or any(character.isalpha() for character in typed):
        return None
    if entry.page_scale and entry.value.scale == 1:
        return TableReading(plain(amount * entry.page_scale), entry.page_scale)
    if current.scale <= 1 or not current.amount or abs(amount) * _UNSCALED_RATIO > abs(current.amount):
        return None
    return TableReading(plain(amount * current.scale), current.scale)


def _rescaled(entry: EnteredValue, field: FieldSpec, edit: Picked) -> EnteredValue:
    """A scale that the reviewer chose is no longer a guess."""
    scales = field.handler.scales_for(entry.value)
    if not scales or (edit.scale is None and not edit.scale_steps):
        return entry
    value = entry.value if edit.scale is None else _at_scale(entry.value, field, edit.scale)
    value = without_scale_doubts(value.with_scale(scales[(scales.index(value.scale) + edit.scale_steps) % len(scales)]))
    return replace(entry, value=value, warning=" ".join(value.doubts), doubts=value.doubts)


def _at_scale(value: Value, field: FieldSpec, scale: Decimal) -> Value:
    if not scale.is_finite() or scale not in field.handler.scales_for(value):
        raise InvalidInputError(f"{field.label} cannot have that scale.")
    return value.with_scale(scale)


def _derived(document: Document, row: StoredValue, edit: UnsavedEdit) -> Value:
    field, current = row.spec, row.current
    match edit:
        case Blank():
            return Value()
        case Chosen():
            values = [*(choice.value for choice in choices_for(row, disagreeing_reviews(document))), current]
            if chosen := next((value for value in values if value.text == edit.text), None):
                return chosen
            raise ConflictError(f"{field.label}: that value is no longer among the choices.")
        case Scaled():
            return _at_scale(current, field, edit.scale)
        case Signed():
            if not field.type.is_numeric:
                raise InvalidInputError(f"{field.label} is not a number, so it has no sign.")
            return current.with_sign(negative=edit.negative)
    return current
