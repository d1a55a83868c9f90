"""The other values that a reviewer can give a field with one number key."""

from collections.abc import Sequence
from dataclasses import dataclass

from extraction.values import Value
from reviewapp.documents.models import Document, FieldState, FieldValue, Stage
from reviewapp.workflow.second_review import latest_review

MOST_CHOICES = 4


@dataclass(frozen=True, slots=True)
class ValueChoice:
    value: Value
    # Whose value it is, when it is not merely a runner-up.
    source: str = ""


@dataclass(frozen=True, slots=True)
class ReviewedValues:
    """The values that one of two disagreeing reviews left."""

    source: str
    values: dict[str, Value]


def disagreeing_reviews(document: Document) -> list[ReviewedValues]:
    if document.stage != Stage.SETTLEMENT:
        return []
    reviews = [latest_review(document, stage) for stage in (Stage.FIRST, Stage.SECOND)]
    return [ReviewedValues(f"{review.get_stage_display()}, by {review.user}", review.values) for review in reviews]


def choices_for(row: FieldValue, reviews: Sequence[ReviewedValues]) -> list[ValueChoice]:
    name, proposed = row.field_id, row.proposed
    sides = [ValueChoice(review.values[name], review.source) for review in reviews if name in review.values]
    offered = sides if len({side.value.text for side in sides}) > 1 else []
    others = [ValueChoice(proposed, "As extracted")] if row.state == FieldState.CORRECTED else []
    for choice in (*others, *map(ValueChoice, proposed.runners_up)):
        if choice.value.text not in (row.text, *(known.value.text for known in offered)):
            offered.append(choice)
    return offered[:MOST_CHOICES]
