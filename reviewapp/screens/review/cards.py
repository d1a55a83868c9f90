"""Everything that the review screen says about one field or cell."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from html import escape

import msgspec
from django.db.models import Model
from django.utils.safestring import mark_safe

from extraction.fields import FieldSpec
from extraction.values import Blank, Influence, Value, plain
from reviewapp.documents.earlier_values import Earlier
from reviewapp.documents.models import FieldState, StoredCell, StoredValue
from reviewapp.learning.reviewer_feedback import in_todays_words
from reviewapp.screens.review.choices import ReviewedValue, ValueChoice
from reviewapp.screens.review.evidence_boxes import Mark
from reviewapp.screens.review.learned import LearnedSentence
from reviewapp.screens.review.workings import Working
from reviewapp.web.display import amount, field_value
from reviewapp.workflow.same_fix import SameFix

_MANY = 3


@dataclass(frozen=True, slots=True)
class Link:
    """The cell that prints a field's figure, or the field that was read from a cell's."""

    name: str
    label: str
    disagrees: bool


@dataclass(frozen=True, slots=True)
class FieldCard:
    row: StoredValue
    field: FieldSpec
    value: Value
    marks: Sequence[Mark] = ()
    remembered: Sequence[Influence] = ()
    failed_checks: Sequence[str] = ()
    earlier: Earlier | None = None
    choices: Sequence[ValueChoice] = ()
    reviewed: Sequence[ReviewedValue] = ()
    lesson: LearnedSentence | None = None
    same_fix: SameFix | None = None
    link: Link | None = None
    working: Working | None = None
    # Flagged only for reasons that it shares with many other fields.
    is_routine: bool = False

    @property
    def is_cell(self) -> bool:
        return isinstance(self.row, StoredCell)

    @property
    def state(self) -> str:
        row = self.row
        if row.needs_attention and row.formula:
            return "waiting"
        if row.needs_attention:
            return "disputed" if row.disputed else "flagged"
        return "unchecked" if row.unchecked else row.state

    @property
    def doubts(self) -> Sequence[str]:
        """Without one that only repeats what was remembered, such as a colleague's note."""
        if self.row.state == FieldState.CORRECTED:
            return self.row.entered_doubts
        remembered = {influence.sentence for influence in self.value.influences}
        return [in_todays_words(doubt) for doubt in self.value.doubts if doubt not in remembered]

    @property
    def reasons(self) -> set[str]:
        """Why it is flagged, if it is."""
        look = self.row.second_look
        return {*self.doubts, *([look.reason] if look else [])} if self.row.awaits_reviewer else set()

    @property
    def scales(self) -> tuple[Decimal, ...]:
        return self.field.handler.scales_for(self.value)

    @property
    def has_sign(self) -> bool:
        return self.field.type.is_numeric and bool(self.value.amount)

    @property
    def fingerprint(self) -> bytes:
        """Differs whenever anything on the card does, so that a save need not draw the other cards again."""
        return msgspec.msgpack.encode(self, enc_hook=_columns)

    @property
    def attributes(self) -> str:
        """What the screen's script needs to act on the value. It labels a cell itself, from the row and the column."""
        row, value, field = self.row, self.value, self.field
        data = {
            "name": row.name,
            "label": None if self.is_cell else field.label,
            "example": field.handler.example,
            "numeric": field.type.is_numeric,
            "answer": field.handler.is_answer,
            "state": self.state,
            "moved-in": row.moved_in,
            "marks": msgspec.json.encode(self.marks).decode(),
            "flagged": bool(row.flagged or row.second_look_json) and not row.formula,
            "second-look": bool(row.second_look and row.needs_attention),
            "routine": self.is_routine,
            "fails": bool(self.failed_checks),
            "text": value.text,
            "shown": field_value(value, field.type),
            "note": row.note,
            "scale": plain(value.scale),
            "scales": " ".join(map(plain, self.scales)),
            "signed": self.has_sign,
            "choices": msgspec.json.encode([choice.value.text for choice in self.choices]).decode(),
            "link": self.link and self.link.name,
            "term": self.working and (self.working.linked or ""),
        }
        # Django's `flatatt` does this, but would take most of the time that a page of cells does.
        given = ((name, each) for name, each in data.items() if each is not None and each is not False)
        return mark_safe("".join(f' data-{name}="{"" if each is True else escape(str(each))}"' for name, each in given))

    @property
    def digits(self) -> tuple[str, str]:
        """The value as shown, split before the zeros that its scale added, so that the printed digits stand out."""
        if self.row.formula and self.value.blank == Blank.NOT_FOUND:
            return "No result", ""
        shown = field_value(self.value, self.field.type)
        zeros = amount(self.value.scale).removeprefix("1")
        if self.field.type.is_numeric and zeros.startswith(",") and shown.endswith(zeros):
            return shown.removesuffix(zeros), zeros
        return shown, ""


def with_routine_marked(cards: Sequence[FieldCard]) -> list[FieldCard]:
    """One doubt about a whole table flags many fields, which must not hide a field with a problem of its own."""
    counts = Counter(reason for card in cards for reason in card.reasons)
    common = {reason for reason, count in counts.items() if count >= _MANY}
    return [
        replace(card, is_routine=True)
        if card.reasons and card.reasons <= common and not (card.failed_checks or card.row.disputed)
        else card
        for card in cards
    ]


def _columns(record: Model) -> list[object]:
    return [getattr(record, column.attname) for column in record._meta.fields]
