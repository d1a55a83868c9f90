"""A reviewer's note as a typed lesson. The model only proposes: the lesson must then give the reviewer's value."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import TYPE_CHECKING, Annotated, Literal

import msgspec

from extraction.fields import FieldSpec
from extraction.lessons import kinds
from extraction.lessons.apply_brief import with_lessons
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.learn.explanation import Explanation
from extraction.lessons.validation import validate
from extraction.llm.hidden_text import shown_text
from extraction.llm.messages import Model, ModelRequest, one_line, to_json
from extraction.llm.schemas import read_arguments, tool_schema
from extraction.llm.untrusted import DATA_RULE
from extraction.tables.model import StatementKind
from extraction.text.scales import AMOUNT_SCALES, scale_name
from extraction.values import Value

_INSTRUCTIONS = (
    "A reviewer corrected a value from a financial document and left a note. If the note says how to read this field "
    "in future documents, give that as a lesson: row (one row), formula (rows added or subtracted), scale, sign, "
    "absent (not reported) or anchor (the value follows these words). Copy row labels exactly from those listed. "
    f"A lesson never holds the value itself. If none fits, answer none. {DATA_RULE}"
)
_SCALES = {scale_name(scale): scale for scale in AMOUNT_SCALES}
if TYPE_CHECKING:
    _ScaleName = str
else:
    _ScaleName = Literal[tuple(_SCALES)]
_MOST_LABELS = 70
_SECONDS = 300


@dataclass(frozen=True, slots=True)
class Term:
    label: str
    subtract: bool = False


@dataclass(frozen=True, slots=True)
class Draft:
    kind: Literal["none", "row", "formula", "scale", "sign", "absent", "anchor"]
    rows: Annotated[list[Term], msgspec.Meta(max_length=12)] = field(default_factory=list)
    statement: Literal["any", "income", "balance", "cash_flow"] = "any"
    scale: _ScaleName = "units"
    sign: Literal["positive", "negative", "reversed", "as_printed"] = "as_printed"
    words_before: str = ""


_TOOL = tool_schema("propose_lesson", "Give the lesson's kind, and only what that kind needs.", Draft)


def lesson_in_note(
    model: Model, filing: FilingIndex, spec: FieldSpec, note: str, *, corrected: str | None, baseline: Value
) -> Explanation | None:
    """None if the note holds no lesson, or none that the document bears out. Raises `ModelError`."""
    labels = {
        str(grid.table.kind): [
            shown_text(filing.document, row.label) for row in grid.table.rows[:_MOST_LABELS] if row.text
        ]
        for grid in filing.primaries()
    }
    data = {
        "field": {"label": spec.label, "type": spec.type, "description": spec.description},
        "note": one_line(note, 2000),
        "read_as": baseline.text,
        "corrected_to": corrected,
        "row_labels": labels,
    }
    request = ModelRequest(f"Read a note on {spec.name}", _INSTRUCTIONS, to_json(data), (_TOOL,), check=_draft_in)
    draft = _draft_in(model.ask(request, seconds=_SECONDS).arguments)
    for lesson in _lessons(draft, baseline):
        try:
            validate(lesson, spec.type)
        except kinds.LessonError:
            continue
        value = with_lessons(filing, spec, baseline, [lesson])
        if value.influences and spec.handler.same(value.text, corrected):
            return Explanation.of([lesson], value.evidence)
    return None


def _draft_in(arguments: str) -> Draft:
    return read_arguments(arguments, Draft)


def _lessons(draft: Draft, baseline: Value) -> Iterator[kinds.Lesson]:
    place = kinds.Place(None if draft.statement == "any" else StatementKind(draft.statement))
    rows = tuple(kinds.RowDescription(one_line(term.label), place, negated=term.subtract) for term in draft.rows)
    match draft.kind:
        case "row":
            yield kinds.RowLesson(rows[:1])
        case "formula":
            yield kinds.FormulaLesson(rows)
        case "scale":
            noted = baseline.evidence is not None and baseline.evidence.scale_note is not None
            yield kinds.ScaleLesson(_SCALES[draft.scale], baseline.scale if noted else None)
        case "sign":
            yield kinds.SignLesson(kinds.SignRule(draft.sign))
        case "absent":
            yield kinds.AbsentLesson(baseline.evidence.row.text if baseline.evidence and baseline.evidence.row else "")
        case "anchor":
            for scale, negated in product(_SCALES.values(), (False, True)):
                yield kinds.AnchorLesson((kinds.Anchor(one_line(draft.words_before), scale=scale, negated=negated),))
