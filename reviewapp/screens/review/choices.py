"""The other values that a reviewer can give a field with one number key."""

from collections.abc import Sequence
from dataclasses import dataclass

from extraction.values import Value
from reviewapp.documents.models import Document, FieldState, FieldValue, Review, Stage
from reviewapp.web.labels import Labels
from reviewapp.workflow.second_review import both_reviews

MOST_CHOICES = 4


@dataclass(frozen=True, slots=True)
class ValueChoice:
    value: Value
    # Whose value it is, when it is not merely a runner-up.
    source: str = ""


@dataclass(frozen=True, slots=True)
class ReviewedValue:
    """What one of two disagreeing reviews left in a field."""

    source: str
    value: Value
    unchecked: bool
    note: str


@dataclass(frozen=True, slots=True)
class DisagreeingReview:
    review: Review
    values: dict[str, Value]

    @property
    def source(self) -> str:
        return f"{self.review.get_stage_display()}, by {self.review.user}"

    @property
    def doc_type_label(self) -> str:
        return Labels().types.get(self.review.doc_type, self.review.doc_type)


def disagreeing_reviews(document: Document) -> list[DisagreeingReview]:
    reviews = both_reviews(document) if document.stage == Stage.SETTLEMENT else ()
    return [DisagreeingReview(review, review.values) for review in reviews]


def reviewed_values(name: str, reviews: Sequence[DisagreeingReview]) -> list[ReviewedValue]:
    return [
        ReviewedValue(each.source, each.values[name], name in each.review.unchecked, each.review.notes.get(name, ""))
        for each in reviews
        if name in each.values
    ]


def choices_for(row: FieldValue, reviews: Sequence[DisagreeingReview]) -> list[ValueChoice]:
    proposed = row.proposed
    sides = [ValueChoice(each.value, each.source) for each in reviewed_values(row.field_id, reviews)]
    offered = sides if len({side.value.text for side in sides}) > 1 else []
    others = [ValueChoice(proposed, "As extracted")] if row.state == FieldState.CORRECTED else []
    for choice in (*others, *map(ValueChoice, proposed.runners_up)):
        if choice.value.text not in (row.text, *(known.value.text for known in offered)):
            offered.append(choice)
    return offered[:MOST_CHOICES]
