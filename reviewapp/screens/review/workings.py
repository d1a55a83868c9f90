"""What a formula field's card says of how its value came about."""

from collections.abc import Mapping
from dataclasses import dataclass

from reviewapp.documents.formula_values import formula_in_labels, terms_of
from reviewapp.documents.models import FieldValue, Review
from reviewapp.screens.review.evidence_boxes import Mark, marks_of
from reviewapp.web.display import field_value


@dataclass(frozen=True, slots=True)
class Term:
    name: str
    label: str
    shown: str
    flagged: bool
    unchecked: bool


@dataclass(frozen=True, slots=True)
class Working:
    formula: str
    terms: list[Term]
    # Without the terms' column headings, which would be drawn over each other.
    marks: list[Mark]
    # The term that the key for a link goes to: the first that is flagged, or else the first.
    linked: str | None
    # As it was shown, if the document was reopened and this has changed since.
    approved_as: str | None


def working_of(row: FieldValue, rows: Mapping[str, FieldValue], last_review: Review | None) -> Working | None:
    if not row.formula:
        return None
    terms = terms_of(row, rows)
    marks = (mark for each in terms for mark in marks_of(each.current))
    approved = last_review.values.get(row.name) if last_review and last_review.reopened_at else None
    return Working(
        formula=formula_in_labels(row),
        terms=[
            Term(
                each.name,
                each.spec.label,
                field_value(each.current, each.spec.type),
                each.needs_attention,
                each.unchecked,
            )
            for each in terms
        ],
        marks=list(dict.fromkeys(mark for mark in marks if mark.kind != "column")),
        linked=next((each.name for each in sorted(terms, key=lambda each: not each.needs_attention)), None),
        approved_as=field_value(approved, row.spec.type) if approved and approved.text != row.text else None,
    )
