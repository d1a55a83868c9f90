"""Everything that the review screen says about one field."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

import msgspec
from django.db.models import Model

from extraction.fields import FieldSpec
from extraction.values import Influence, Value
from reviewapp.documents.earlier_values import Earlier
from reviewapp.documents.models import FieldState, FieldValue
from reviewapp.learning.reviewer_feedback import in_todays_words
from reviewapp.screens.review.choices import ValueChoice
from reviewapp.screens.review.evidence_boxes import Mark
from reviewapp.screens.review.learned import LearnedSentence
from reviewapp.web.display import amount, field_value
from reviewapp.workflow.same_fix import SameFix


@dataclass(frozen=True, slots=True)
class FieldCard:
    row: FieldValue
    field: FieldSpec
    value: Value
    remembered: Sequence[Influence]
    marks: Sequence[Mark]
    failed_checks: Sequence[str]
    earlier: Earlier | None
    choices: Sequence[ValueChoice]
    lesson: LearnedSentence | None
    same_fix: SameFix | None

    @property
    def state(self) -> str:
        row = self.row
        if row.needs_attention:
            return "disputed" if row.disputed else "flagged"
        return "unchecked" if row.unchecked else row.state

    @property
    def doubts(self) -> Sequence[str]:
        """Without one that only repeats what was remembered, such as a colleague's note."""
        if self.row.state == FieldState.CORRECTED:
            return ()
        remembered = {influence.sentence for influence in self.value.influences}
        return [in_todays_words(doubt) for doubt in self.value.doubts if doubt not in remembered]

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
    def marks_json(self) -> str:
        return msgspec.json.encode(self.marks).decode()

    @property
    def digits(self) -> tuple[str, str]:
        """The value as shown, split before the zeros that its scale added, so that the printed digits stand out."""
        shown = field_value(self.value, self.field.type)
        zeros = amount(self.value.scale).removeprefix("1")
        if self.field.type.is_numeric and zeros.startswith(",") and shown.endswith(zeros):
            return shown.removesuffix(zeros), zeros
        return shown, ""


def _columns(record: Model) -> list[object]:
    return [getattr(record, column.attname) for column in record._meta.fields]
